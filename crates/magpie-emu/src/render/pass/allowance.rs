//! The limit on a frame's work, which keeps a few bytes of commands from running for minutes.
//!
//! Work is counted in steps, each about as dear to Magpie as one pixel. The count follows from the commands alone, so
//! a frame stops at the same draw on every machine and with any number of threads.

use crate::render::draw::{Draw, DrawReport};

/// A console needs about a second for this much, which is 60 of its frames.
pub const FRAME_STEPS: u64 = 1 << 29;

const STEPS_A_DRAW: u64 = 1024;
const STEPS_A_VERTEX: u64 = 32;
const STEPS_A_DECODED_TEXEL: u64 = 2;
const STEPS_A_LIST_WORD: u64 = 4;
const DMA_BYTES_A_STEP: u64 = 4;

/// Something that a frame does.
pub enum Work<'a> {
    Draw {
        draw: &'a Draw,
        report: &'a DrawReport,
        /// The pixels within the bounds of its triangles, all of which the rasteriser looks at.
        pixels: u64,
    },
    ListWords(usize),
    DmaBytes(usize),
}

impl Work<'_> {
    pub fn steps(&self) -> u64 {
        match *self {
            Self::Draw { draw, report, pixels } => {
                let vertices = (draw.vertices.count() as u64).max(report.triangles);
                let preparation = STEPS_A_DRAW + draw.decoded_texels * STEPS_A_DECODED_TEXEL;
                let instructions = report.vertex_instructions + report.geometry_instructions;
                preparation + vertices * STEPS_A_VERTEX + instructions + pixels
            }
            Self::ListWords(words) => words as u64 * STEPS_A_LIST_WORD,
            Self::DmaBytes(bytes) => bytes as u64 / DMA_BYTES_A_STEP,
        }
    }
}

/// What a frame may still do.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// This is `None` once some work has not fitted.
    steps_left: Option<u64>,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { steps_left: Some(FRAME_STEPS) }
    }
}

impl Allowance {
    /// Says whether the steps fit. Once some have not, no others do.
    pub fn spend(&mut self, steps: u64) -> bool {
        self.steps_left = self.steps_left.and_then(|left| left.checked_sub(steps));
        !self.is_exceeded()
    }

    pub fn is_exceeded(self) -> bool {
        self.steps_left.is_none()
    }
}
