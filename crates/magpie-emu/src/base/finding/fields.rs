//! Finds reserved values and NaNs in register fields.

use magpie_pica::register::{Field, Kind};

use super::{Code, Findings, Subject};
use crate::base::registers::{ExternalRegisters, Registers};

/// Checks fields of one instance of some registers, by what the register table says of them.
pub struct Fields<'a> {
    words: &'a [u32],
    index: usize,
    subject: fn(u16) -> Subject,
    findings: &'a mut Findings,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    pub fn new(registers: &'a Registers, findings: &'a mut Findings) -> Self {
        Self { words: &registers.0, index: 0, subject: Subject::Register, findings }
    }

    pub fn external(registers: &'a ExternalRegisters, findings: &'a mut Findings) -> Self {
        Self { words: &registers.0, index: 0, subject: Subject::ExternalRegister, findings }
    }

    #[inline(always)]
    pub fn instance(self, index: usize) -> Self {
        Self { index, ..self }
    }

    /// Reports a choice that has no name, or a float that is no number.
    #[inline(always)]
    pub fn check(&mut self, field: Field) {
        let id = field.ids[self.index];
        let value = field.decode(self.words[usize::from(id)]);
        let code = match field.kind {
            Kind::Choice(names) if names.get(value as usize).is_none_or(|name| name.is_empty()) => Code::ReservedValue,
            Kind::Float(format) if format.is_nan(value) => Code::NanInUse,
            _ => return,
        };
        report(self.findings, code, (self.subject)(id), field.name, value);
    }
}

#[cold]
#[inline(never)]
fn report(findings: &mut Findings, code: Code, register: Subject, name: &str, value: u32) {
    // A register's fields differ in name, and each wrong value of one is a mistake of its own.
    let detail = name.bytes().fold(value, |hash, byte| hash.rotate_left(5) ^ u32::from(byte));
    findings.report(code.about(Some(register)).with(detail), || {
        let name = name.to_ascii_lowercase();
        match code {
            Code::NanInUse => format!("`{name}` of {register} is NaN"),
            _ => format!("`{name}` of {register} is {value}, which is reserved"),
        }
    });
}
