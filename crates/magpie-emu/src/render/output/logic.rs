//! The logic operations, which take the place of blending.

use magpie_pica::register::choices::LogicOperation;

use crate::base::simd::*;

/// An operation as its four results, so that one loop serves all sixteen. Each is a word of zeros or of ones.
#[derive(Clone, Debug)]
pub struct TruthTable {
    both: u32,
    only_source: u32,
    only_destination: u32,
    neither: u32,
}

impl TruthTable {
    pub fn new(operation: LogicOperation) -> Self {
        const SET: u32 = u32::MAX;
        Self {
            both: evaluate(operation, SET, SET),
            only_source: evaluate(operation, SET, 0),
            only_destination: evaluate(operation, 0, SET),
            neither: evaluate(operation, 0, 0),
        }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, source: Words<S>, destination: Words<S>) -> Words<S> {
        let with_source = destination & self.both | !destination & self.only_source;
        let without_source = destination & self.only_destination | !destination & self.neither;
        source & with_source | !source & without_source
    }
}

fn evaluate(operation: LogicOperation, source: u32, destination: u32) -> u32 {
    match operation {
        LogicOperation::Clear => 0,
        LogicOperation::And => source & destination,
        LogicOperation::AndReverse => source & !destination,
        LogicOperation::Copy => source,
        LogicOperation::AndInverted => !source & destination,
        LogicOperation::Noop => destination,
        LogicOperation::Xor => source ^ destination,
        LogicOperation::Or => source | destination,
        LogicOperation::Nor => !(source | destination),
        LogicOperation::Equivalent => !(source ^ destination),
        LogicOperation::Invert => !destination,
        LogicOperation::OrReverse => source | !destination,
        LogicOperation::CopyInverted => !source,
        LogicOperation::OrInverted => !source | destination,
        LogicOperation::Nand => !(source & destination),
        LogicOperation::Set => u32::MAX,
    }
}
