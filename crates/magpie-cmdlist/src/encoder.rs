//! Turns field values into the words of a command list, and remembers what each register holds.

use alloc::{vec, vec::Vec};

use magpie_pica::list::{Header, mask_bits};
use magpie_pica::register::{self, Field, Kind};

use crate::Error;

pub(crate) const ALL_BYTES: u8 = 0xF;

/// Writes fields of one register, and keeps its other bits: `set!(out, texenv_scale[stage] { RGB: scale })`.
/// A value that does not fit its field returns an error from the calling function.
macro_rules! set {
    ($out:expr, $register:ident $([$instance:expr])? { $($field:ident: $value:expr),+ $(,)? }) => {{
        use magpie_pica::register::$register as register;
        let id = *register::IDS.get(0 $(+ $instance)?).ok_or($crate::Error::InvalidValue)?;
        let bits = $($crate::encoder::encode(register::$field, $value)?)|+;
        $out.write_bits(id, $(register::$field.mask())|+, bits);
    }};
}
pub(crate) use set;

/// What a field can be set to.
pub(crate) trait Value {
    /// The field's bits, unless it cannot hold this value.
    fn bits(self, field: Field) -> Option<u32>;
}

impl Value for i64 {
    fn bits(self, field: Field) -> Option<u32> {
        let number = match field.kind {
            Kind::Address if self % 8 != 0 => return None,
            Kind::Address => self / 8,
            _ => self,
        };
        let least = if field.kind == Kind::Signed { -1 << (field.width - 1) } else { 0 };
        (least..least + (1 << field.width)).contains(&number).then_some(number as u32)
    }
}

macro_rules! integer_values {
    ($($integer:ty),+) => {$(
        impl Value for $integer {
            fn bits(self, field: Field) -> Option<u32> {
                i64::try_from(i128::from(self)).ok()?.bits(field)
            }
        }
    )+};
}
integer_values!(bool, u8, u16, u32, i32);

impl Value for usize {
    fn bits(self, field: Field) -> Option<u32> {
        i64::try_from(self).ok()?.bits(field)
    }
}

impl Value for f32 {
    fn bits(self, field: Field) -> Option<u32> {
        let Kind::Float(format) = field.kind else { return None };
        Some(format.encode(self)).filter(|&bits| format.decode(bits).is_finite())
    }
}

/// `value` at the field's place in its register.
pub(crate) fn encode(field: Field, value: impl Value) -> Result<u32, Error> {
    value.bits(field).map(|bits| field.encode(bits)).ok_or(Error::InvalidValue)
}

/// Refuses an argument unless it is `valid`.
pub(crate) fn require(valid: bool) -> Result<(), Error> {
    Error::InvalidValue.unless(valid)
}

/// A command buffer.
#[derive(Clone)]
pub(crate) struct Encoder {
    words: Vec<u32>,
    /// The most words that fit. Nothing is added once this is passed, which bounds the memory of any call.
    limit: usize,
    registers: Vec<u32>,
    /// The earlier value of each register that the current call wrote.
    undo: Vec<(u16, u32)>,
}

impl Encoder {
    pub fn new(limit: usize) -> Self {
        Self { words: Vec::new(), limit, registers: vec![0; register::COUNT], undo: Vec::new() }
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Fails unless the words so far and `more` fit in the buffer.
    pub fn require_room(&self, more: usize) -> Result<(), Error> {
        Error::OutOfMemory.unless(self.words.len().saturating_add(more) <= self.limit)
    }

    /// The value that this list last gave a register, or 0.
    pub fn register(&self, id: u16) -> u32 {
        self.registers[usize::from(id)]
    }

    /// The same for a field of a register's first instance.
    pub fn field(&self, field: Field) -> u32 {
        field.decode(self.register(field.ids[0]))
    }

    pub fn write(&mut self, id: u16, value: u32) {
        self.write_bytes(id, ALL_BYTES, value);
    }

    /// Writes only the bytes that hold `bits`, so that undocumented ones keep their values.
    pub fn write_bits(&mut self, id: u16, bits: u32, value: u32) {
        let bytes = (0..4).filter(|byte| bits >> (8 * byte) & 0xFF != 0).map(|byte| 1 << byte).sum();
        self.write_bytes(id, bytes, (self.register(id) & !bits | value) & mask_bits(bytes));
    }

    pub fn write_bytes(&mut self, id: u16, bytes: u8, value: u32) {
        let old = self.register(id);
        self.undo.push((id, old));
        self.registers[usize::from(id)] = old & !mask_bits(bytes) | value & mask_bits(bytes);
        self.append(&[value, Header::new(id, bytes, 0, false).0]);
    }

    /// Sends `values` to one data port.
    pub fn stream(&mut self, port: u16, values: &[u32]) {
        values.chunks(Header::MAX_VALUES).for_each(|chunk| self.burst(port, chunk, false));
    }

    /// Sends up to 256 `values` in one command, to one port or to `consecutive` ones.
    pub fn burst(&mut self, port: u16, values: &[u32], consecutive: bool) {
        let Some((&first, rest)) = values.split_first() else { return };
        self.append(&[first, Header::new(port, ALL_BYTES, rest.len() as u8, consecutive).0]);
        self.append(rest);
        self.append(&[0][..rest.len() % 2]);
    }

    pub fn append(&mut self, words: &[u32]) {
        if self.words.len() <= self.limit {
            self.words.extend_from_slice(words);
        }
    }

    /// Runs `write`, then gives the registers `ids` back the bytes that it changed.
    pub fn preserving(&mut self, ids: &[u16], write: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        let saved: Vec<_> = ids.iter().map(|&id| (id, self.register(id))).collect();
        write(self)?;
        for (id, old) in saved {
            let changed = self.register(id) ^ old;
            if changed != 0 {
                self.write_bits(id, changed, old & changed);
            }
        }
        Ok(())
    }

    /// Keeps the writes of the current call.
    pub fn commit(&mut self) {
        self.undo.clear();
    }

    /// Takes back the writes of the current call, which began at word `length`.
    pub fn roll_back(&mut self, length: usize) {
        self.words.truncate(length);
        for (id, old) in self.undo.drain(..).rev() {
            self.registers[usize::from(id)] = old;
        }
    }
}
