//! Drops the steps that do not lead to the result, and fits the others into few columns.
//!
//! The compiler numbers its values as if each had a column: first the inputs, and then one for each step.

use super::Combiner;
use super::step::{Constants, Input, PlacedStep, Step};

/// A bit for each value.
#[derive(Clone, Copy)]
struct ValueSet(u128);

impl ValueSet {
    fn with(self, value: u8) -> Self {
        Self(self.0 | 1 << value)
    }

    fn contains(self, value: u8) -> bool {
        self.0 >> value & 1 != 0
    }
}

struct LiveStep {
    step: Step,
    value: u8,
    /// The values that later steps read.
    needed_later: ValueSet,
}

pub fn allocate(steps: &[Step], result: u8) -> Combiner {
    let mut needed = ValueSet(0).with(result);
    let mut live_steps = Vec::new();
    for (index, mut step) in steps.iter().copied().enumerate().rev() {
        let value = (Input::COUNT + index) as u8;
        if needed.contains(value) {
            live_steps.push(LiveStep { step, value, needed_later: needed });
            needed = step.sources().into_iter().fold(needed, |needed, source| needed.with(*source));
        }
    }

    let mut column_of: Vec<u8> = (0..(Input::COUNT + steps.len()) as u8).collect();
    let mut column_count = Input::COUNT as u8;
    // It is a stack, since the columns that were just read are the likeliest to be in the cache.
    let mut free = Vec::new();
    let mut placed = Vec::new();
    for LiveStep { mut step, value, needed_later } in live_steps.into_iter().rev() {
        for source in step.sources() {
            // Gas reads texture 0 after the combiners.
            let is_last_use = !needed_later.contains(*source) && *source != Input::Texture0 as u8;
            *source = column_of[usize::from(*source)];
            if is_last_use && !free.contains(source) {
                free.push(*source);
            }
        }
        let target = free.pop().unwrap_or(column_count);
        column_count = column_count.max(target + 1);
        column_of[usize::from(value)] = target;
        placed.push(PlacedStep { step, target });
    }
    Combiner {
        steps: placed.into(),
        constants: Constants::default(),
        result: column_of[usize::from(result)],
        columns: column_count,
        inputs: (needed.0 % (1 << Input::COUNT)) as u8,
    }
}
