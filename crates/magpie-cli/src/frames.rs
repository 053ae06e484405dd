//! The `--frames` option.

use clap::Args;
use magpie_dump::FrameRange;

// The frames that a subcommand works on.
#[derive(Args, Clone, Copy, Default, PartialEq)]
pub struct Frames {
    /// Only frames A up to but not including B, counted from 0; also N, A.., ..B and A..=B. A program runs 60 unless B is given
    #[arg(long = "frames", value_name = "A..B")]
    range: Option<FrameRange>,
}

impl Frames {
    pub fn only(frame: u64) -> Self {
        Self { range: Some(FrameRange { first: frame, last: frame }) }
    }

    pub fn first(self) -> u64 {
        self.range.map_or(0, |range| range.first)
    }

    pub fn last(self) -> u64 {
        self.range.map_or(u64::MAX, |range| range.last)
    }

    /// The same, with `count` frames if no last one was given.
    pub fn ending_after(self, count: u64) -> Self {
        let first = self.first();
        let last = if self.last() == u64::MAX { first.saturating_add(count - 1) } else { self.last() };
        Self { range: Some(FrameRange { first, last }) }
    }

    pub fn contains(self, frame: u64) -> bool {
        (self.first()..=self.last()).contains(&frame)
    }
}

impl From<FrameRange> for Frames {
    fn from(range: FrameRange) -> Self {
        Self { range: Some(range) }
    }
}
