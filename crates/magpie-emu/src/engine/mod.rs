//! Carries out commands: runs lists, sends their draws down the pipeline, and starts the DMA unit's jobs.
//!
//! The engine tells [`Watchers`] of each thing that happens, and knows nothing of what they do with it.

mod command;
mod draw;
mod list;
mod memory;
mod plans;
mod view;
mod watchers;

use std::num::NonZeroUsize;

pub use self::plans::Plans;
pub use self::view::{DrawView, Observer};
pub use self::watchers::Watchers;
use crate::base::finding::Findings;
use crate::base::memory::Memory;
use crate::base::simd::Level;
use crate::processor::Processor;
use crate::render::pass::Pass;

/// What the engine reaches outside itself, for the length of one command.
pub struct Bus<'a, 'b> {
    pub memory: &'a mut Memory,
    pub findings: &'a mut Findings,
    pub observer: Option<Observer<'b>>,
}

pub struct Engine {
    pub processor: Processor,
    pub pass: Pass,
    pub watchers: Watchers,
    plans: Plans,
    /// How many draws there have been.
    pub draws: u64,
    /// The number of the last draw to carry out.
    pub last_draw: u64,
    /// How many words the current submission has run.
    words_run: usize,
}

impl Engine {
    pub fn new(level: Level, threads: NonZeroUsize, is_timed: bool) -> Self {
        Self {
            processor: Processor::default(),
            pass: Pass::new(level, threads, is_timed),
            watchers: Watchers::new(is_timed),
            plans: Plans::default(),
            draws: 0,
            last_draw: u64::MAX,
            words_run: 0,
        }
    }
}
