//! Where a list begins, what it writes when, and how it ends.

use magpie_pica::list::{END, Exit, Header};
use magpie_pica::placement::Alignment;
use magpie_pica::register::{self, finalize, geostage_config2, restart_primitive};

use crate::base::finding::{Code, Findings, Subject};
use crate::base::memory::Memory;
use crate::base::registers::Registers;
use crate::processor::List;

/// A list's size counts in units of this many words (documented: 3dbrew, GBATEK).
const UNIT_WORDS: u32 = 4;
/// How many words past a list's size a FINALIZE is still taken to be its own.
const NEARBY_WORDS: u32 = 64;

/// The register that FINALIZE is compared with. Only the CPU writes it (documented: GBATEK, `GPUREG_IRQ_CMP`).
const COMPARE_REGISTER: u16 = 0x020;
/// What libctru and the system's own programs leave there.
const USUAL_COMPARE_VALUE: u32 = END[0];

pub fn check_alignment(list: List<'_>, findings: &mut Findings) {
    if let Some(address) = list.address().filter(|&address| !Alignment::LIST.allows(address)) {
        let mistake = Code::MisalignedList.about(None).with(address);
        findings.report(mistake, || format!("the list at {address:#010x} is not aligned to 16 bytes"));
    }
}

/// Register `id` is about to take `value`.
#[inline(always)]
pub fn check_write(id: u16, value: u32, registers: &Registers, findings: &mut Findings) {
    if is_safe_during_vertex_input(id) {
        return;
    }
    if registers.flag(geostage_config2::ARRAYS) {
        findings.report(Code::WriteDuringVertexInput.at(id), || {
            format!("{} is written while bit 0 of GEOSTAGE_CONFIG2 is set", Subject::Register(id))
        });
    }
    if Exit::of(id, value, u32::MAX) == Some(Exit::Finalize) {
        check_finalize_value(value, registers, findings);
    }
}

/// The registers of the attribute loaders and of the shader units, and a restart (documented: 3dbrew and GBATEK, on
/// `GEOSTAGE_CONFIG2`).
#[inline(always)]
fn is_safe_during_vertex_input(id: u16) -> bool {
    matches!(id, 0x200..=0x254 | 0x280..=0x2DF | restart_primitive::ID)
}

/// One byte that matches raises the interrupt.
fn check_finalize_value(value: u32, registers: &Registers, findings: &mut Findings) {
    let wanted = Some(registers.word(COMPARE_REGISTER)).filter(|&set| set != 0).unwrap_or(USUAL_COMPARE_VALUE);
    if !(value ^ wanted).to_le_bytes().contains(&0) {
        let mistake = Code::FinalizeValue.at(finalize::ID).with(value);
        findings.report(mistake, || format!("no byte of {value:#010x}, written to FINALIZE, matches {wanted:#010x}"));
    }
}

/// The first value and the header of a command that begins at word `start`.
fn command(list: List<'_>, memory: &Memory, start: usize) -> Option<(u32, Header)> {
    match *list.read(memory, start, &mut [0; 2]) {
        [value, header] => Some((value, Header(header))),
        _ => None,
    }
}

/// The current word, a write to `register`, leaves the list. Magpie runs it even where a console drops it.
pub fn check_exit(list: List<'_>, register: u16, findings: &mut Findings) {
    if let List::InMemory { address, size } = list
        && findings.place.word.is_some_and(|word| word >= size / 4 / UNIT_WORDS * UNIT_WORDS)
    {
        findings.report(Code::FinalizeDropped.at(register).with(address), || {
            format!("{} lies in the last {} of this list's {size} bytes", Subject::Register(register), size % 16)
        });
    }
}

/// FINALIZE has run, and the next command begins at word `next`. Writes that change nothing known are padding.
pub fn check_rest(list: List<'_>, memory: &Memory, mut next: usize, findings: &mut Findings) {
    while let Some((_, header)) = command(list, memory, next) {
        let id = header.register();
        if header.mask() != 0 && id != finalize::ID && register::by_id(id).is_some() {
            let mistake = Code::CommandsAfterFinalize.at(id).with(list.address().unwrap_or(next as u32));
            return findings.report(mistake, || {
                format!("the commands from word {next} on follow FINALIZE; the first writes {}", Subject::Register(id))
            });
        }
        next += header.words();
    }
}

/// The list has ended with neither FINALIZE nor a jump.
pub fn ran_out(list: List<'_>, memory: &Memory, findings: &mut Findings) {
    let (words, detail) = match list {
        // That it leaves memory has been reported, and is the cause.
        List::InMemory { address, size } if !memory.contains(address, size.into()) => return,
        List::InMemory { address, size } => (size as usize / 4, address),
        List::Given(words) => (words.len(), words.len() as u32),
    };
    findings.report(Code::MissingFinalize.at(finalize::ID).with(detail), || {
        format!("this list never signals that it is done{}", cause(list, memory, words).unwrap_or_default())
    });
}

/// Why the FINALIZE that a list of `words` seems to have did nothing.
fn cause(list: List<'_>, memory: &Memory, words: usize) -> Option<String> {
    let longer = match list {
        List::InMemory { address, size } => List::InMemory { address, size: size.saturating_add(NEARBY_WORDS * 4) },
        given => given,
    };
    let mut commands = (0..).step_by(2).map_while(|start| Some((start, command(longer, memory, start)?)));
    let (start, (value, _)) = commands.find(|(_, (_, header))| *header == Header::new(finalize::ID, 0xF, 0, false))?;
    Some(match value {
        _ if start + 2 > words => format!(": FINALIZE, at word {start}, is past its size of {words} words"),
        0 => format!(": word {start} writes 0 to FINALIZE"),
        _ => format!(": a header with too great a count takes FINALIZE, at word {start}, as its data"),
    })
}
