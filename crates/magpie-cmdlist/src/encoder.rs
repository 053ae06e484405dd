//! Turns field values into the words of a command list, and remembers what each register holds.

use alloc::{format, vec, vec::Vec};
use core::fmt::Debug;
use core::ops::RangeInclusive;

use magpie_pica::list::{ALL_BYTES, Header, mask_bits};
use magpie_pica::register::choices::Choice;
use magpie_pica::register::{self, Field, Kind};

use crate::Error;

/// Writes fields of one register, and keeps its other bits: `set!(out, texenv_scale[stage] { RGB: scale })`.
/// A value that does not fit its field returns an error from the calling function. Where it is the caller's, say what
/// the error should call it: `X: x => "the viewport's x"`.
macro_rules! set {
    ($out:expr, $register:ident $([$instance:expr])? { $($field:ident: $value:expr $(=> $what:expr)?),+ $(,)? }) => {{
        use magpie_pica::register::$register as register;
        let id = register::IDS[0 $(+ $instance)?];
        let bits = $({
            let what = None$(.or(Some($what)))?.unwrap_or(concat!(stringify!($register), "::", stringify!($field)));
            $crate::encoder::encode(what, register::$field, $value)?
        })|+;
        $out.write_bits(id, $(register::$field.mask())|+, bits);
    }};
}
pub(crate) use set;

/// What a field can be set to.
pub(crate) trait Value: Copy + Debug {
    /// The field's bits, unless it cannot hold this value.
    fn bits(self, field: Field) -> Option<u32>;
}

/// The bits of a number, or of an address, unless the field cannot hold it.
fn integer_bits(value: i64, field: Field) -> Option<u32> {
    let number = match field.kind {
        Kind::Address if value % 8 != 0 => return None,
        Kind::Address => value / 8,
        _ => value,
    };
    integers(field).contains(&number).then_some(number as u32)
}

/// The integers that a field holds.
fn integers(field: Field) -> RangeInclusive<i64> {
    let least = if field.kind == Kind::Signed { -1 << (field.width - 1) } else { 0 };
    least..=least + (1 << field.width) - 1
}

macro_rules! integer_values {
    ($($integer:ty),+) => {$(
        impl Value for $integer {
            fn bits(self, field: Field) -> Option<u32> {
                integer_bits(self as i64, field)
            }
        }
    )+};
}
integer_values!(bool, u8, u16, u32, i32, usize);

/// A blanket implementation for every `Choice` would clash with those for numbers, since the trait is another crate's.
macro_rules! choice_values {
    ($($choice:ident),+ $(,)?) => {$(
        impl Value for magpie_pica::register::choices::$choice {
            fn bits(self, field: Field) -> Option<u32> {
                self.code().bits(field)
            }
        }
    )+};
}
choice_values! {
    AlphaOperand, BlendEquation, BlendFactor, BumpMode, ColorOperand, Combine, CombinerScale, Comparison, Culling,
    DepthFormat, EarlyComparison, Filter, FogMode, GasComparison, GasInput, GeometryInput, GeometryStage, IndexFormat,
    LogicOperation, LookupInput, LookupScale, Primitive, ProceduralClamp, ProceduralFilter, ProceduralShape,
    ProceduralShift, ProceduralTable, Scissor, Semantic, Source, StencilAction, TextureMode, Wrap,
}

impl Value for f32 {
    fn bits(self, field: Field) -> Option<u32> {
        let Kind::Float(format) = field.kind else { return None };
        Some(format.encode(self)).filter(|&bits| format.decode(bits).is_finite())
    }
}

/// `value` at the field's place in its register. An error calls it `what`.
pub(crate) fn encode(what: &str, field: Field, value: impl Value) -> Result<u32, Error> {
    value.bits(field).map(|bits| field.encode(bits)).ok_or_else(|| misfit(what, field, &value))
}

fn misfit(what: &str, field: Field, value: &dyn Debug) -> Error {
    Error::InvalidValue.because(match field.kind {
        Kind::Address => format!("{what} is at {value:#010x?}, and must be aligned to 8 bytes"),
        Kind::Float(format) => {
            let largest = format.decode(format.encode(f32::INFINITY) - 1);
            format!("{what} is {value:?}, and must be a number within ±{largest:?}")
        }
        _ => {
            let (least, most) = integers(field).into_inner();
            format!("{what} is {value:?}, and must be from {least} to {most}")
        }
    })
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
        Error::OutOfMemory.unless(
            self.words.len().saturating_add(more) <= self.limit,
            format_args!("the call's commands do not fit in the list, whose capacity is {} bytes", 4 * self.limit),
        )
    }

    /// An empty buffer whose registers are as this one leaves them.
    pub fn successor(&self, limit: usize) -> Self {
        Self { registers: self.registers.clone(), ..Self::new(limit) }
    }

    /// The value that a register is known, or taken, to hold.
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
    pub fn preserving<T>(
        &mut self,
        ids: &[u16],
        write: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let saved: Vec<_> = ids.iter().map(|&id| (id, self.register(id))).collect();
        let result = write(self)?;
        for (id, old) in saved {
            let changed = self.register(id) ^ old;
            if changed != 0 {
                self.write_bits(id, changed, old & changed);
            }
        }
        Ok(result)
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
