//! Puts a loss into words. Each file has the causes of one part of the pipeline, and tries the likeliest mistakes first.

mod clipping;
mod color;
mod geometry;
mod screen;
mod shader;
mod testing;

use std::fmt;

pub use self::screen::{FrameFacts, unseen};
use super::fragments::Fragments;
use super::loaded::DrawInput;
use super::repaint::{Repainter, Subject};
use super::verdict::{DrawCounts, Loss, MemoryContent, RegisterValue};
use crate::api::inspect::Cause;
use crate::base::registers::Registers;
use crate::engine::DrawView;

/// All that is known of a draw that has just been rendered.
pub struct Evidence<'a> {
    pub view: &'a DrawView<'a>,
    pub subject: &'a Subject,
    pub fragments: &'a Fragments,
    pub counts: &'a DrawCounts,
    pub inputs: &'a [DrawInput],
    /// The earlier frame whose depths its depth buffer still holds, if nothing has cleared that since.
    pub depths_left_by: Option<u64>,
}

impl Evidence<'_> {
    /// Why the draw leaves nothing to see in its own target, if that is so.
    pub fn loss(&self, repainter: &mut Repainter) -> Option<Loss> {
        if self.counts.fragments == 0 {
            Some(self.without_fragments())
        } else if self.fragments.passed.count == 0 {
            self.rejection(repainter)
        } else {
            self.without_color(repainter)
        }
    }

    fn registers(&self) -> &Registers {
        &self.view.processor.registers
    }

    fn blame(&self, cause: Cause, ids: &[u16], message: impl Into<String>, remedy: &'static str) -> Loss {
        let registers = ids.iter().map(|&id| RegisterValue { id, value: self.registers().word(id) }).collect();
        Loss { cause, message: message.into(), remedy, registers }
    }

    fn missing(&self, content: MemoryContent) -> Option<&DrawInput> {
        self.inputs.iter().find(|input| input.content == content && input.is_mostly_missing())
    }
}

/// The least and the greatest of some values. It displays as `1 to 2`, or as `1` if they are the same.
#[derive(Clone, Copy)]
struct Span<Value> {
    least: Value,
    most: Value,
}

impl<Value: Copy + PartialOrd + Default> Span<Value> {
    fn of(mut values: impl Iterator<Item = Value>) -> Self {
        let first = values.next().unwrap_or_default();
        values.fold(Self { least: first, most: first }, |Self { least, most }, value| Self {
            least: if value < least { value } else { least },
            most: if value > most { value } else { most },
        })
    }

    /// The only value, if all are the same.
    fn single(self) -> Option<Value> {
        (self.least == self.most).then_some(self.least)
    }

    fn text(self, show: impl Fn(Value) -> String) -> String {
        let [least, most] = [self.least, self.most].map(show);
        if least == most { least } else { format!("{least} to {most}") }
    }
}

impl fmt::Display for Span<f32> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text(short))
    }
}

impl fmt::Display for Span<u32> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text(|value| value.to_string()))
    }
}

/// A float to four digits.
fn short(value: f32) -> String {
    // Adding zero turns −0 into 0.
    let rounded = format!("{value:.3e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) { format!("{rounded}") } else { format!("{rounded:e}") }
}
