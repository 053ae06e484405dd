//! The 3DSX format (documented: 3dbrew, 3DSX Format).
//!
//! A header is followed by the counts of each segment's relocations, the three segments, and the relocations.

use super::{Damage, Image, Segment, romfs};
use crate::memory::layout::IMAGE;
use crate::memory::{PAGE_SIZE, Permissions, words_in};

pub const MAGIC: &[u8] = b"3DSX";

const HEADER_BYTES: usize = 32;
const SIZES_AT: usize = 16;
/// A longer header has the offset of the RomFS here.
const ROMFS_OFFSET_AT: usize = 40;

const SEGMENTS: [(&str, Permissions); 3] = [
    ("the code", Permissions::READ.union(Permissions::EXECUTE)),
    ("the read-only data", Permissions::READ),
    ("the data", Permissions::READ_WRITE),
];

/// A segment's tables, in the order that they come. A loader skips any after these.
#[derive(Clone, Copy)]
enum Table {
    Absolute,
    Relative,
}

struct Reader<'a> {
    file: &'a [u8],
    offset: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, size: usize, what: &str) -> Result<&'a [u8], Damage> {
        let bytes = self.file[self.offset..].get(..size);
        let bytes = bytes.ok_or_else(|| Damage::at(self.file.len(), format!("the file is cut short, in {what}")))?;
        self.offset += size;
        Ok(bytes)
    }

    fn halfword(&mut self, what: &str) -> Result<usize, Damage> {
        self.take(2, what).map(|bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into())
    }
}

/// The relocated program, and the offset of its RomFS.
pub fn read(file: &[u8]) -> Result<(Image, Option<usize>), Damage> {
    let mut reader = Reader { file, offset: MAGIC.len() };
    let (header_size, counts_size) = (reader.halfword("the header")?, reader.halfword("the header")?);
    if header_size < HEADER_BYTES {
        return Err(Damage::at(4, format!("a header of {header_size} bytes is too short")));
    }
    reader.offset = 0;
    let header = reader.take(header_size, "the header")?;
    let mut counts: Vec<Vec<u32>> = Vec::new();
    for _ in SEGMENTS {
        counts.push(words_in(reader.take(counts_size, "the counts of relocations")?).collect());
    }

    let mut segments = read_segments(&mut reader, header)?;
    for (segment, counts) in segments.iter_mut().zip(counts) {
        for (index, count) in counts.into_iter().enumerate() {
            let table_offset = reader.offset;
            let entries = reader.take((count as usize).saturating_mul(4), "the relocations")?;
            if let Some(&table) = [Table::Absolute, Table::Relative].get(index) {
                relocate(segment, table, entries, table_offset)?;
            }
        }
    }

    let romfs_offset = header.get(ROMFS_OFFSET_AT..).and_then(|rest| words_in(rest).next()).filter(|&at| at != 0);
    if let Some(offset) = romfs_offset.filter(|&offset| offset as usize > file.len()) {
        return Err(Damage::at(ROMFS_OFFSET_AT, format!("the RomFS at byte {offset} is past the end of the file")));
    }
    if romfs_offset.is_some_and(|offset| romfs::is_cut_short(&file[offset as usize..])) {
        return Err(Damage::at(file.len(), "the file is cut short, in the RomFS"));
    }
    Ok((Image { entry: IMAGE.start, segments }, romfs_offset.map(|offset| offset as usize)))
}

fn read_segments(reader: &mut Reader<'_>, header: &[u8]) -> Result<Vec<Segment>, Damage> {
    let sizes: Vec<u32> = words_in(&header[SIZES_AT..HEADER_BYTES]).collect();
    let [code, constants, data, zeros] = sizes[..] else { unreachable!("the header has four sizes") };
    if code == 0 {
        return Err(Damage::at(SIZES_AT, "the program has no code"));
    }
    let stored_data = data.checked_sub(zeros);
    let stored_data =
        stored_data.ok_or_else(|| Damage::at(SIZES_AT + 12, "the bss is larger than the data that holds it"))?;

    let (mut segments, mut address) = (Vec::new(), IMAGE.start);
    for (index, (size, stored)) in [(code, code), (constants, constants), (data, stored_data)].into_iter().enumerate() {
        let (name, permissions) = SEGMENTS[index];
        if size > IMAGE.end - address {
            let cause =
                format!("{name}, of {size} bytes, is past the {} MiB that a program can have", IMAGE.len() >> 20);
            return Err(Damage::at(SIZES_AT + 4 * index, cause));
        }
        segments.push(Segment { address, bytes: reader.take(stored as usize, name)?.to_vec(), size, permissions });
        address += size.next_multiple_of(PAGE_SIZE);
    }
    Ok(segments)
}

/// Each entry has a number of words to skip, and then a number to patch. A word to patch holds an offset into the
/// program, with the kind of patch in its top four bits.
fn relocate(segment: &mut Segment, table: Table, entries: &[u8], table_offset: usize) -> Result<(), Damage> {
    let words = segment.bytes.as_chunks_mut::<4>().0;
    let mut next = 0_usize;
    for (entry_offset, entry) in (table_offset..).step_by(4).zip(words_in(entries)) {
        let first = next.saturating_add(entry as usize & 0xFFFF);
        next = first.saturating_add(entry as usize >> 16);
        for index in first..next {
            let word =
                words.get_mut(index).ok_or_else(|| Damage::at(entry_offset, "a relocation is outside its segment"))?;
            let (kind, offset) = (u32::from_le_bytes(*word) >> 28, u32::from_le_bytes(*word) & 0x0FFF_FFFF);
            let target = IMAGE.start + offset;
            let distance = target.wrapping_sub(segment.address + 4 * index as u32);
            let patched = match (table, kind) {
                (Table::Absolute, 0) => target,
                (Table::Relative, 0) => distance,
                // The tables for unwinding exceptions have offsets of 31 bits.
                (Table::Relative, 1) => distance & 0x7FFF_FFFF,
                _ => return Err(Damage::at(entry_offset, format!("a relocation is of the unknown kind {kind}"))),
            };
            *word = patched.to_le_bytes();
        }
    }
    Ok(())
}
