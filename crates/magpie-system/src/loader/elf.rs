//! The ELF files that devkitARM's linker makes. They are linked at the address at which a 3DSX is loaded.

use object::Endianness;
use object::elf::{EM_ARM, ET_EXEC, FileHeader32, PF_W, PF_X, PT_LOAD, SHT_SYMTAB, STT_FUNC};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, Sym};

use super::symbols::{Function, Symbols};
use super::{Damage, Image, Segment};
use crate::memory::layout::IMAGE;
use crate::memory::{Permissions, contains};

pub const MAGIC: &[u8] = b"\x7FELF";

const CLASS_AT: usize = 4;
const TYPE_AT: usize = 16;
const MACHINE_AT: usize = 18;
const ENTRY_AT: usize = 24;
const MAX_SEGMENTS: usize = 16;

type Header = FileHeader32<Endianness>;
const LITTLE: Endianness = Endianness::Little;

pub fn read(file: &[u8]) -> Result<(Image, Symbols), Damage> {
    if file.len() < size_of::<Header>() {
        return Err(Damage::at(file.len(), "the file is cut short, in the header"));
    }
    let foreign = |offset| Damage::at(offset, "this ELF file is not for the 3DS, which has a 32-bit little-endian ARM");
    let header =
        Header::parse(file).ok().filter(|header| header.is_little_endian()).ok_or_else(|| foreign(CLASS_AT))?;
    if header.e_machine(LITTLE) != EM_ARM {
        return Err(foreign(MACHINE_AT));
    }
    if header.e_type(LITTLE) != ET_EXEC {
        return Err(Damage::at(TYPE_AT, "this ELF file is not a linked program"));
    }
    let image = Image { entry: header.e_entry(LITTLE), segments: read_segments(header, file)? };
    if !image.is_code(image.entry) {
        return Err(Damage::at(ENTRY_AT, format!("the entry point, {:#010x}, is not in the code", image.entry)));
    }
    // A program runs without its symbols, so damage to them is no reason to refuse it.
    Ok((image, read_symbols(header, file).unwrap_or_default()))
}

fn read_segments(header: &Header, file: &[u8]) -> Result<Vec<Segment>, Damage> {
    let table_offset = header.e_phoff(LITTLE) as usize;
    let table = header.program_headers(LITTLE, file);
    let table = table.map_err(|_| Damage::at(table_offset, "the table of segments is cut short or damaged"))?;
    let mut segments: Vec<Segment> = Vec::new();
    for (index, entry) in table.iter().enumerate() {
        let (address, size) = (entry.p_vaddr(LITTLE), entry.p_memsz(LITTLE));
        if entry.p_type(LITTLE) != PT_LOAD || size == 0 {
            continue;
        }
        let damage = |cause: &str| {
            Damage::at(table_offset + index * size_of_val(entry), format!("the segment at {address:#010x} {cause}"))
        };
        let bytes = entry.data(LITTLE, file).map_err(|()| damage("is past the end of the file"))?;
        if !contains(&IMAGE, &(address..address.saturating_add(size))) {
            return Err(damage(&format!("is outside {IMAGE:#010x?}, where a 3DS program lies")));
        }
        if bytes.len() > size as usize {
            return Err(damage("has more bytes than its size"));
        }
        if segments.last().is_some_and(|last| address < last.address + last.size) {
            return Err(damage("does not come after the one before"));
        }
        if segments.len() == MAX_SEGMENTS {
            return Err(damage(&format!("is past the limit of {MAX_SEGMENTS} segments")));
        }
        let mut permissions = Permissions::READ;
        permissions.set(Permissions::WRITE, entry.p_flags(LITTLE) & PF_W != 0);
        permissions.set(Permissions::EXECUTE, entry.p_flags(LITTLE) & PF_X != 0);
        segments.push(Segment { address, bytes: bytes.to_vec(), size, permissions });
    }
    Ok(segments)
}

fn read_symbols(header: &Header, file: &[u8]) -> object::Result<Symbols> {
    let sections = header.sections(LITTLE, file)?;
    let table = sections.symbols(LITTLE, file, SHT_SYMTAB)?;
    let names = sections.section(table.string_section())?.data(LITTLE, file)?;
    let functions = table.iter().filter(|symbol| symbol.st_type() == STT_FUNC).map(|symbol| Function {
        // Bit 0 marks Thumb code.
        address: symbol.st_value(LITTLE) & !1,
        size: symbol.st_size(LITTLE),
        name_offset: symbol.st_name(LITTLE) as usize,
    });
    Ok(Symbols::new(functions.collect(), names.to_vec()))
}
