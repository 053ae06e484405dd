use magpie_pica::register::{cmdbuf_addr, cmdbuf_jump, cmdbuf_size};
use proptest::prelude::*;

use super::*;

fn rows(bytes: &[u8], row: impl Fn(usize, &[u8]) -> String) -> String {
    bytes.chunks(16).enumerate().map(|(index, chunk)| row(index * 16, chunk) + "\n").collect()
}

fn words_in(bytes: &[u8], word: impl Fn(u32) -> String) -> String {
    bytes.as_chunks().0.iter().map(|&bytes| word(u32::from_le_bytes(bytes))).collect()
}

fn text_column(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| if (32..127).contains(&byte) { char::from(byte) } else { '.' }).collect()
}

/// `words` in each text form but Copy All.
pub fn texts(words: &[u32]) -> Vec<String> {
    let bytes = &bytes_of(words);
    let pairs = |row: &[u8]| row.chunks(2).map(|pair| format!("{:02x}{:02x} ", pair[0], pair[1])).collect::<String>();
    let singles = |row: &[u8], gap: &str| row.iter().map(|byte| format!("{byte:#04x}{gap}")).collect::<String>();
    let plain = |row: &[u8]| words_in(row, |word| format!("{word:08x} "));
    let commented = rows(bytes, |_, row| words_in(row, |word| format!("{word:#010x}u, ")) + "// 0x99, ");
    let underscored =
        rows(bytes, |_, row| words_in(row, |word| format!("0x{:04x}_{:04x}, ", word >> 16, word & 0xFFFF)));
    vec![
        rows(bytes, |_, row| plain(row)),
        format!("List at 0x20000000, 32 bytes\n{}", rows(bytes, |_, row| words_in(row, |word| format!("{word:#x}, ")))),
        rows(bytes, |at, row| format!("{at:08x}: {:40} {}", pairs(row), text_column(row))),
        rows(bytes, |at, row| format!("{at:08x}: {:36} {}", plain(row), text_column(row))),
        format!(
            "(gdb) x/8wx list\n{}(gdb) ",
            rows(bytes, |at, row| format!(
                "{:#x} <gpu::list<2>+{at}>:{}",
                0x140A0 + at,
                words_in(row, |word| format!("\t{word:#010x}"))
            ))
        ),
        rows(bytes, |at, row| format!("{at:#x}:\t{}", singles(row, "\t"))),
        format!(
            "#include \"3ds.h\"\n/* At 0x18000000 = {{ 1 }} */\nconst u32 list[8] ALIGN(16) = {{\n{commented}}};\n"
        ),
        format!("#[rustfmt::skip]\npub static LIST: [u32; 8] = [\n{underscored}];\n"),
        format!(
            "unsigned char list[] = {{\n{}}};\nunsigned int list_len = 32;\n",
            rows(bytes, |_, row| singles(row, ", "))
        ),
        format!("const LIST: &[u8] = &{bytes:?};\n"),
        format!("let list: [u8; 32] = {bytes:#?};\n"),
    ]
}

pub const COPY_ALL: &str = "GPUREG_VIEWPORT_XY\t068\t0011\t00000007\t\n\t2ff\t1111\t0000abcd\t\n";

/// `text` as different editors and shells save it.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        text.to_owned(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', "\n\n"),
        text.replace('\t', "    "),
        text.replace(' ', "\t"),
        text.to_uppercase(),
        text.trim_end().to_owned(),
        format!("\u{FEFF}{text}"),
        format!("```text\n{text}\n```\n"),
    ];
    texts.into_iter().map(String::into_bytes).chain([utf16, gzip(text.as_bytes())]).collect()
}

fn list(words: &[u32]) -> Result<Vec<Command>, Error> {
    Ok(vec![Command::RunWords(words.into())])
}

#[test]
fn every_text_form_gives_the_list_however_it_is_saved() {
    for file in texts(&LIST).iter().flat_map(|text| savings(text)) {
        assert_eq!(read(&file), list(&LIST), "{}", String::from_utf8_lossy(&file));
    }
    for file in savings(COPY_ALL) {
        assert_eq!(read(file), list(&[7, 0x0003_0068, 0xABCD, 0x000F_02FF]));
    }
}

#[test]
fn copy_all_parts_lists_drops_jumps_and_recovers_earlier_state() {
    let text = "A\t068\t0001\t00050007\t\nJ\t23c\t1111\t00000001\t\nF\t010\t1111\t12345678\t\n".repeat(2);
    let lists =
        [0x000F_0068, 0x0001_0068].map(|header| Command::RunWords([0x5_0007, header, FINALIZE[0], FINALIZE[1]].into()));
    assert_eq!(read(text), Ok(lists.into()));
}

#[test]
fn what_follows_the_end_of_a_list_may_be_anything() {
    let buffer = [&LIST[..], &[u32::MAX; 9]].concat();
    assert_eq!(read(bytes_of(&buffer)), list(&buffer));
}

#[test]
fn doubts_are_named_with_their_place() {
    assert_refused("", &["file: at byte 0", "empty"]);
    assert_refused("Dear reader,\n", &["file:1", "no dump"]);
    assert_refused([0; 64], &["no dump"]);
    assert_refused(&bytes_of(&LIST)[..20], &["at byte 16", "cut short"]);
    assert_refused(&bytes_of(&LIST)[..18], &["cut short"]);
    assert_refused(bytes_of(&LIST.map(u32::swap_bytes)), &["reversed"]);
    assert_refused("00000001 000f0110\n0000000z 000f0110\n", &["file:2", "`0000000z`"]);
    assert_refused("0000000z 000f0110\n00000001 000f0110\n", &["file:1", "`0000000z`"]);
    assert_refused("16\n00000001 000f0110\n12345678 000f0010\n", &["second word"]);
    let lacks_a_word = ["00000001 000f0110\n".repeat(4), "000f0110\n".into(), "7fffffff 000f0110\n".repeat(9)].concat();
    assert_refused(lacks_a_word, &["file:6", "is one missing"]);
    assert_refused("00: 00000001 000f0110\n10: 12345678 000f0010\n", &["file:2", "0x10", "0x8"]);
    assert_refused("u32 a[] = {1, 0xF0110};\nu32 b[] = {2, 0xF0110};", &["file:2", "second array"]);
    assert_refused("u32 a[] = {\n1, HEADER(2)};", &["file:2", "`HEADER`"]);
    assert_refused("u32 a[] = {00000010, 0xF0110};", &["octal"]);
    assert_refused("u8 a[] = {0x100};", &["too large"]);
    assert_refused("u32 a[] = {1, 0xF0110,\n", &["cut short"]);
    assert_refused("GPUREG_FINALIZE\t010\t\t12345678\n", &["file:1", "4 binary digits"]);
    assert_refused(format!("{COPY_ALL}GPUREG_FINALIZE\t010\t1111\t1234"), &["file:3", "8 hex digits"]);
}

#[test]
fn a_label_is_no_part_of_its_row_and_takes_none_of_it() {
    let words = [1, 0xF_0110, FINALIZE[0], FINALIZE[1]];
    for label in ["list:", "List = ", "[12:00:01 gpu]", "Frame 3, list 0: "] {
        assert_eq!(read(format!("{label}00000001 000f0110\n12345678 000f0010\n")), list(&words), "{label}");
        assert_eq!(read(format!("{label} 0x1, 0xf0110\n{label} 0x12345678, 0xf0010\n")), list(&words), "{label}");
    }
    for title in ["Address: 0x20000000", "Range: 0x20000000 0x20000010", "Saved 2024-01-02 10:30:15", "Size = 16"] {
        assert_eq!(read(format!("{title}\n00000001 000f0110\n12345678 000f0010\n")), list(&words), "{title}");
    }
    for first in [
        "words 00000001 000f0110",
        "list 1 f0110",
        "list: 00000001 00000110",
        "00000001 000f0110 <- start",
        "list: 01 00 00 00 10 01 0f 00",
    ] {
        assert_refused(format!("{first}\n12345678 000f0010\n"), &["file:1", "some of the list"]);
    }
    assert_eq!(read("list: 00000000 00000000\n12345678 000f0010\n"), list(&[0, 0, FINALIZE[0], FINALIZE[1]]));
    assert_refused(format!("Frame 1: \t2ff\t1111\t00000001\n{COPY_ALL}"), &["file:1", "expected a name"]);
}

#[test]
fn a_stray_nul_in_any_text_form_is_named_at_its_line() {
    for text in texts(&LIST).into_iter().chain([COPY_ALL.into()]) {
        assert_refused(format!("\n\0{text}"), &["file:2", "stray NUL"]);
        assert_refused(format!("{text}\0"), &["stray NUL"]);
    }
}

#[test]
fn a_written_list_ends_and_jumps_where_the_gpu_does() {
    let idle_end = [FINALIZE[0], Header::new(finalize::ID, 0, 0, false).0];
    let aim = [
        0x2000_0000 >> 3,
        Header::new(cmdbuf_addr::ID, 0xF, 0, false).0,
        4,
        Header::new(cmdbuf_size::ID, 0xF, 0, false).0,
    ];
    let jump_with_0 = [0, Header::new(cmdbuf_jump::ID, 0xF, 0, false).0];
    let first = [&idle_end[..], &aim, &jump_with_0].concat();
    let file = write(Form::Binary, &[load(0x2000_0000, &bytes_of(&LIST)), Command::RunWords(first[..].into())]);
    assert_eq!(file, bytes_of(&[&first[..6], &[0, 0], &LIST].concat()));
}

#[test]
fn a_named_form_takes_any_words() {
    assert_eq!(read_as("ffffffff ffffffff", Some(Form::Hex)), list(&[u32::MAX; 2]));
}

#[test]
fn a_gzip_bomb_is_refused_at_the_limit() {
    assert_refused(gzip(&[0; 1 << 20]).repeat(4096), &["limit of 16 MiB"]);
}

#[test]
fn a_written_list_follows_jumps_and_has_one_end() {
    let one = |register, value| [value, Header::new(register, 0xF, 0, false).0];
    let jump = [one(cmdbuf_addr::ID, 0x2000_0000 >> 3), one(cmdbuf_size::ID, 4), one(cmdbuf_jump::ID, 1)].concat();
    let commands =
        [Command::RunWords(LIST.into()), load(0x2000_0000, &bytes_of(&LIST)), Command::RunWords(jump[..].into())];
    let (file, losses) = write_with_losses(Form::Binary, &commands);
    assert_eq!(file, bytes_of(&[&LIST[..6], &jump[..4], &[0, 0], &LIST].concat()));
    assert!(losses[0].contains("no memory") && losses[1].contains("joined"), "{losses:?}");
    assert_eq!(write_with_losses(Form::Binary, &commands[..1]), (bytes_of(&LIST), Vec::new()));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_list_survives_every_form(writes in prop::collection::vec((any::<u32>(), 0x40..0x300u16, 1..16u8), 0..12)) {
        let commands = writes.iter().map(|&(value, register, mask)| [value, Header::new(register, mask, 0, false).0]);
        let words: Vec<u32> = commands.chain([FINALIZE]).flatten().collect();
        prop_assert_eq!(read(bytes_of(&words)), list(&words));
        for text in texts(&words) {
            prop_assert_eq!(read(&text), list(&words), "{}", text);
        }
    }
}
