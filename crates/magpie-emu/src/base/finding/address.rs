//! Things that lie outside the GPU's memory.

use std::fmt::Display;
use std::ops::Range;

use magpie_pica::map::{FCRAM, VRAM};

use super::{Code, Findings, Subject};

/// What a program sees where, and the physical address of that if it has one (documented: 3dbrew, Memory layout).
const VIRTUAL: [(Range<u32>, &str, Option<u32>); 5] = [
    (0x0010_0000..0x0400_0000, "the program's own data", None),
    (0x0800_0000..0x1000_0000, "the heap or the stack", None),
    (0x1400_0000..0x1C00_0000, "linear memory", Some(FCRAM.start)),
    (0x1F00_0000..0x1F60_0000, "VRAM", Some(VRAM.start)),
    (0x3000_0000..0x4000_0000, "linear memory", Some(FCRAM.start)),
];

/// Reports that `what`, which begins at `address`, is not wholly in memory.
pub fn report_outside(findings: &mut Findings, subject: Option<Subject>, what: impl Display, address: u32) {
    findings.report(Code::AddressOutsideMemory.about(subject).with(address), || describe(what, address));
}

pub fn describe(what: impl Display, address: u32) -> String {
    let fault = match VIRTUAL.iter().find(|(range, ..)| range.contains(&address)) {
        _ if VRAM.contains(&address) => "runs past the end of VRAM".into(),
        _ if FCRAM.contains(&address) => "runs past the end of FCRAM".into(),
        Some((range, name, Some(first))) => {
            let physical = address - range.start + first;
            format!("is outside memory: it looks like the virtual address of {physical:#010x}, in {name}")
        }
        Some((_, name, None)) => format!("is outside memory: it looks like a virtual address in {name}"),
        None => "is outside memory".into(),
    };
    format!("{what} at {address:#010x} {fault}")
}
