//! Files that are often taken for dumps, and what to say of each.

use crate::error::Fault;

/// Where a signature lies, its bytes, and the cause of the refusal.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"DVLB", "this is a compiled shader (.shbin), not a dump"),
    (0, b"3DSX", "this is a program (.3dsx), not a dump"),
    (0, b"\x7FELF", "this is a program (ELF), not a dump"),
    (0, b"SMDH", "this is a program's icon (.smdh), not a dump"),
    (0, b"\x20\x20\0\0\0\0\0\0", "this is an installable title (.cia), not a dump"),
    (0x100, b"NCSD", "this is a game card's image (.3ds), not a dump"),
    (0x100, b"NCCH", "this is a title (.cxi), not a dump"),
    (0, b"MGSTATE", "this is an emulator's saved state, not a dump"),
    (0, b"PK\x03\x04", "this is a zip archive: unpack it, and open the dump that it holds"),
    (0, b"7z\xBC\xAF", "this is a 7z archive: unpack it, and open the dump that it holds"),
    (0, b"Rar!\x1A", "this is a RAR archive: unpack it, and open the dump that it holds"),
    (257, b"ustar", "this is a tar archive: unpack it, and open the dump that it holds"),
    (0, b"\xFD7zXZ", "this is compressed with xz: unpack it, as Magpie unpacks only gzip"),
    (0, b"\x28\xB5\x2F\xFD", "this is compressed with Zstandard: unpack it, as Magpie unpacks only gzip"),
    (4, b"1AY&SY", "this is compressed with bzip2: unpack it, as Magpie unpacks only gzip"),
    (0, b"\x1F\x8B\x08", "this is gzipped twice: unpack it once"),
    (0, b"\x89PNG", "this is a picture (PNG), not a dump"),
    (0, b"\xFF\xD8\xFF", "this is a picture (JPEG), not a dump"),
    (0, b"{\\rtf", "this is rich text: save it as plain text"),
];

/// Refuses the file that begins with `head`, if it is of a kind that is known to be no dump.
pub(crate) fn refuse(head: &[u8]) -> Result<(), Fault> {
    // These two may well stand for a dump, so they are not foreign.
    if head.starts_with(b"version https://git-lfs") {
        return Err(Fault::whole("this is a Git LFS pointer, not the file that it stands for: run `git lfs pull`"));
    }
    if is_unmarked_utf16(head) {
        return Err(Fault::whole("this text is UTF-16 without a byte-order mark: save it as UTF-8"));
    }
    other_kind(head).map_or(Ok(()), |cause| Err(Fault::whole(cause).foreign_if(true)))
}

fn other_kind(head: &[u8]) -> Option<&'static str> {
    let has = |offset: usize, signature: &[u8]| head.get(offset..).is_some_and(|rest| rest.starts_with(signature));
    if let Some(&(.., cause)) = SIGNATURES.iter().find(|(offset, signature, _)| has(*offset, signature)) {
        Some(cause)
    } else if is_web_page(head) {
        Some("this is a web page, not a dump: if it comes from a download, fetch the raw file")
    } else if is_t3x(head) {
        Some("this is a texture from tex3ds (.t3x), not a dump")
    } else {
        None
    }
}

fn is_web_page(head: &[u8]) -> bool {
    let text = head.trim_ascii_start();
    let begins = |tag: &[u8]| text.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag));
    begins(b"<!doctype html") || begins(b"<html")
}

fn is_unmarked_utf16(head: &[u8]) -> bool {
    let is_letter =
        |pair: &[u8; 2]| matches!(pair, [0, b' '..=b'~' | b'\t'..=b'\r'] | [b' '..=b'~' | b'\t'..=b'\r', 0]);
    head.first_chunk::<16>().is_some_and(|start| start.as_chunks().0.iter().all(is_letter))
}

/// A `.t3x` has no signature, so its header must agree with itself (documented: citro3d's `tex3ds.c`).
///
/// It has a count of subtextures, the texture's sides, format and mipmaps, and twelve bytes for each subtexture. The
/// compressed texels follow, behind a byte for their method and three for their size.
fn is_t3x(head: &[u8]) -> bool {
    const FORMATS: u8 = 14;
    const MOST_MIPMAPS: u8 = 8;
    const METHODS: [u8; 6] = [0x00, 0x10, 0x11, 0x24, 0x28, 0x30];
    let &[low, high, sides, format, mipmaps, ref rest @ ..] = head else { return false };
    let subtexture_bytes = 12 * usize::from(u16::from_le_bytes([low, high]));
    let Some(&[method, size0, size1, size2, ..]) = rest.get(subtexture_bytes..) else { return false };
    let texels = (8 << (sides & 7)) * (8 << (sides >> 3 & 7));
    // A texel has from half a byte to four, and a cube map with mipmaps has under eight times as many.
    let is_size_likely = (texels / 2..=texels * 32).contains(&u32::from_le_bytes([size0, size1, size2, 0]));
    format < FORMATS && mipmaps <= MOST_MIPMAPS && METHODS.contains(&method) && is_size_likely
}
