use super::*;

#[test]
fn a_file_of_another_kind_is_named() {
    let padded = |start: &[u8]| [start, &[0x9C; 64]].concat();
    // One subtexture that fills 8×8 RGBA8 texels, which are not compressed.
    let t3x = [1, 0, 0, 0, 0, 8, 0, 8, 0, 0, 0, 0, 4, 0, 4, 0, 0, 0, 0, 1, 0];
    for (file, cause) in [
        (padded(b"DVLB\x01\0\0\0\x8C\0\0\0DVLP"), ".shbin"),
        (padded(&t3x), ".t3x"),
        (padded(b"PK\x03\x04\x14\0\0\0"), "zip archive"),
        (padded(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), "picture"),
        (gzip(&[&[0; 257][..], b"ustar"].concat()), "tar archive"),
        (gzip(&gzip(&bytes_of(&LIST))), "twice"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n".into(), "git lfs pull"),
        (b"\n<!DOCTYPE html>\n<p>\nlist of files".into(), "web page"),
        ("clear 1 0 0\n".encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-16"),
    ] {
        assert_refused(file, &[cause]);
    }
}

#[test]
fn a_list_may_begin_with_another_format_s_signature() {
    let words = [u32::from_le_bytes(*b"DVLB"), LIST[5], FINALIZE[0], FINALIZE[1]];
    assert_eq!(read(bytes_of(&words)), Ok(vec![Command::RunWords(words.into())]));
}

#[test]
fn a_folder_is_called_one() {
    let error = Dump::open(env!("CARGO_MANIFEST_DIR")).err().unwrap();
    assert!(error.cause.starts_with("this is a folder"), "{error}");
}

#[test]
fn a_damaged_dump_is_told_from_a_file_that_is_none() {
    let is_foreign = |file: &[u8]| read(file).unwrap_err().is_foreign();
    let vertices = bytes_of(&[1.0f32, -0.5, 0.25, 3.0].map(f32::to_bits));
    let source = b"static const float quad[] = { 0.5f, 1.0f };\nint main() {\n  light = 1;\n}\n";
    for file in [&b"Notes\n\nClear the cache first.\n"[..], b"Dear reader,\n", source, &vertices, b"PK\x03\x04\x14\0"] {
        assert!(is_foreign(file), "{}", String::from_utf8_lossy(file));
    }
    for file in [
        &b"u32 list[] = {1, 0xF0110, 0x1234"[..],
        b"0000000z 000f0110\n12345678 000f0010\n",
        b"claer 0 0 0\n",
        b"version https://git-lfs.github.com/spec/v1\n",
        &bytes_of(&LIST)[..20],
    ] {
        assert!(!is_foreign(file), "{}", String::from_utf8_lossy(file));
    }
}
