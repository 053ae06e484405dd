//! Enough of the RomFS format to tell whether one is whole (documented: 3dbrew, RomFS). A program reads it by itself.
//!
//! It comes last in a 3DSX file, so it is the part that a broken download loses.

use crate::memory::words_in;

/// The header begins with its own length.
const HEADER_BYTES: usize = 40;
/// An entry in the table of files, without the name that follows it.
const ENTRY_BYTES: usize = 32;

/// Whether the header, the table of files or a file's contents pass the end. Data in another format is not judged.
pub fn is_cut_short(romfs: &[u8]) -> bool {
    if words_in(romfs).next().is_some_and(|length| length as usize != HEADER_BYTES) {
        return false;
    }
    end_of_contents(romfs).is_none_or(|end| end > romfs.len() as u64)
}

/// Where the last file ends, unless the header or the table is incomplete.
fn end_of_contents(romfs: &[u8]) -> Option<u64> {
    let header: Vec<u32> = words_in(romfs.get(..HEADER_BYTES)?).collect();
    let [.., table_offset, table_size, contents_offset] = header[..] else { return None };
    let mut table = romfs.get(table_offset as usize..)?.get(..table_size as usize)?;
    let mut end = 0;
    while let Some((entry, rest)) = table.split_at_checked(ENTRY_BYTES) {
        let entry: Vec<u64> = words_in(entry).map(u64::from).collect();
        let [_folder, _sibling, offset_low, offset_high, size_low, size_high, _next_in_bucket, name_bytes] = entry[..]
        else {
            return None;
        };
        let (offset, size) = (offset_high << 32 | offset_low, size_high << 32 | size_low);
        if size > 0 {
            end = end.max(offset.saturating_add(size).saturating_add(contents_offset.into()));
        }
        table = rest.get(usize::try_from(name_bytes.next_multiple_of(4)).ok()?..).unwrap_or_default();
    }
    Some(end)
}
