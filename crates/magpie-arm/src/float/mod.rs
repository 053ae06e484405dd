//! IEEE 754 arithmetic as the VFP does it, with its four rounding modes, flush to zero, default NaN and exception flags.
//!
//! A float is passed as its bits, in a `u64`. `exact` computes with integers alone and covers every case. `host` is a
//! shortcut through the host's floats, for the ordinary cases in which every host gives that same result.

mod convert;
mod exact;
mod format;
mod fpscr;
mod host;
mod round;

pub(crate) use format::Precision;
pub(crate) use fpscr::Fpscr;
pub(crate) use round::Rounding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Its one operand is given twice.
    SquareRoot,
}

impl Fpscr {
    /// Computes under this register's modes, and raises its exception flags.
    #[inline(always)]
    pub fn compute(&mut self, operation: Operation, precision: Precision, a: u64, b: u64) -> u64 {
        match self.compute_on_host(operation, precision, a, b) {
            Some(result) => result,
            None => self.compute_exactly(operation, precision, a, b),
        }
    }
}
