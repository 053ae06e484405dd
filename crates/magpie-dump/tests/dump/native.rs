use std::sync::Arc;

use magpie_cmdlist::{
    BlockCopy, ColorFormat, ConvertPixels, Downscale, Fill, FillUnit, FillWidth, Lines, PixelFormat, Tiling, Transfer,
    Unpack,
};
use proptest::prelude::*;

use super::*;

/// What `fixtures/version1.mgd` holds: every kind of record. Neither may ever change.
pub fn version_1() -> Vec<Command> {
    let (vram, fcram, list) = (0x1800_0000, 0x2000_0000, bytes_of(&LIST));
    let shrink = Transfer {
        source_width: 256,
        target_format: ColorFormat::Rgb565,
        tiling: Tiling::TiledToTiled,
        downscale: Downscale::X,
        flip: true,
        ..Transfer::new(vram, fcram + 0x10_0000, 128, 64)
    };
    let (source_format, target_format) = (PixelFormat::R5G6B5, "GL_RGB:GL_FLOAT".parse().unwrap());
    vec![
        load(fcram, &list),
        load(fcram + 0x100, &[1, 2, 3]),
        load(fcram + 0x200, &list),
        Command::RunList { address: fcram, size: 32 },
        Command::RunWords(LIST.into()),
        Command::Fill(Fill {
            address: vram,
            size: 288_000,
            value: 0x33_66_99,
            width: FillWidth::Bits24,
            unit: FillUnit::Second,
        }),
        Command::Transfer(shrink),
        Command::BlockCopy(BlockCopy {
            source: Lines { address: vram, unit: 16, interval: 32 },
            target: Lines::contiguous(fcram + 0x400),
            total: 64,
        }),
        Command::PixelStore(Unpack::RowLength(8).into()),
        Command::ConvertPixels(ConvertPixels {
            source: fcram,
            source_format,
            target: fcram + 0x800,
            target_format,
            width: 4,
            height: 2,
        }),
        Command::PresetRegisters { address: 0x1040_0468, values: [vram, vram, 0x41].into() },
        write_register(0x1040_0490, 720),
        Command::EndFrame,
        load(fcram + 0x300, &list),
        Command::EndFrame,
    ]
}

fn noise(length: usize) -> Vec<u8> {
    let states =
        std::iter::successors(Some(1u32), |state| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    states.map(|state| (state >> 24) as u8).take(length).collect()
}

#[test]
fn version_1_opens_for_good() {
    let dump = Dump::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/version1.mgd")).unwrap();
    assert_eq!(dump.collect::<Result<Vec<_>, _>>(), Ok(version_1()));
}

#[test]
fn every_command_survives() {
    let (file, losses) = write_with_losses(Form::Native, &version_1());
    assert_eq!((read(&file), losses), (Ok(version_1()), Vec::new()));
    assert_eq!(read(gzip(&file)), Ok(version_1()));
}

#[test]
fn equal_loads_are_stored_once_and_dropped_after_the_last() {
    let texture = noise(300_000);
    let commands = [load(0, &texture), load(16, &texture), load(32, &texture), Command::EndFrame];
    let file = write(Form::Native, &commands);
    assert!(file.len() < 301_000, "{}", file.len());
    let mut dump = Dump::from_reader("file", Cursor::new(file), None).unwrap();
    let Some(Ok(Command::Load { bytes, .. })) = dump.next() else { panic!("no load") };
    assert!(bytes[..] == texture && dump.by_ref().take(2).map(Result::unwrap).eq(commands[1..3].iter().cloned()));
    assert_eq!(Arc::strong_count(&bytes), 1);
}

#[test]
fn no_flipped_bit_changes_a_command() {
    let sound = write(Form::Native, &version_1());
    let outcomes = (0..sound.len() * 8).map(|bit| {
        let mut file = sound.clone();
        file[bit / 8] ^= 1 << (bit % 8);
        read_as(file, Some(Form::Native))
    });
    // A few bits of a deflate stream are padding, or another way to say the same.
    assert!(outcomes.flatten().all(|commands| commands == version_1()));
}

#[test]
fn a_later_version_and_a_tail_are_refused() {
    let mut file = write(Form::Native, &[Command::EndFrame]);
    assert_refused([&file[..], &[0]].concat(), &["more follows"]);
    file[8] = 2;
    assert_refused(file, &["at byte 8", "version 2"]);
}

fn any_command() -> impl Strategy<Value = Command> {
    let words = || prop::collection::vec(any::<u32>(), 0..5);
    prop_oneof![
        // So few different loads that many are equal.
        4 => (any::<u32>(), prop::collection::vec(0..2u8, 0..3)).prop_map(|(address, bytes)| load(address, &bytes)),
        1 => any::<(u32, u32)>().prop_map(|(address, value)| write_register(address, value)),
        1 => (any::<u32>(), words()).prop_map(|(address, values)| Command::PresetRegisters { address, values: values.into() }),
        1 => words().prop_map(|words| Command::RunWords(words.into())),
        1 => prop::sample::select(version_1()),
    ]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_commands_survive(commands in prop::collection::vec(any_command(), 0..40)) {
        prop_assert_eq!(read(write(Form::Native, &commands)), Ok(commands));
    }
}
