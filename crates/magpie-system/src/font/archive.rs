//! Wraps a font as a console stores it, for programs that read it from there (documented: 3dbrew, RomFS).

const LZ11: u32 = 0x11;
const HEADER_BYTES: u32 = 40;
const FOLDER_BYTES: u32 = 24;
/// The size of a file's entry without its name.
const FILE_BYTES: u32 = 32;
/// Ends a chain of entries.
const NONE: u32 = u32::MAX;

/// `bytes` in the LZ11 format, without compressing them: each eight follow a byte that says they are literal.
pub fn stored_as_lz11(bytes: &[u8]) -> Vec<u8> {
    let header = (LZ11 | (bytes.len() as u32) << 8).to_le_bytes();
    header.into_iter().chain(bytes.chunks(8).flat_map(|chunk| [&[0], chunk].concat())).collect()
}

/// A RomFS with one file in its root. Each hash table has one bucket, so no name need be hashed.
pub fn romfs_with(name: &str, contents: &[u8]) -> Vec<u8> {
    let mut name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let name_bytes = name.len() as u32;
    name.resize(name.len().next_multiple_of(4), 0);

    // The header has the offset and size of the folders' buckets, the folders, the files' buckets and the files.
    let mut header = vec![HEADER_BYTES];
    let mut offset = HEADER_BYTES;
    for size in [4, FOLDER_BYTES, 4, FILE_BYTES + name.len() as u32] {
        header.extend([offset, size]);
        offset += size;
    }
    header.push(offset);
    let bucket = [0];
    // Its parent, its sibling, its first folder, its first file, the next in its bucket, and the size of its name.
    let root = [0, NONE, NONE, 0, NONE, 0];
    // Its folder, its sibling, its offset and its size in 64 bits, the next in its bucket, and the size of its name.
    let file = [0, NONE, 0, 0, contents.len() as u32, 0, NONE, name_bytes];
    let words = [&header[..], &bucket, &root, &bucket, &file].concat();
    words.into_iter().flat_map(u32::to_le_bytes).chain(name).chain(contents.iter().copied()).collect()
}
