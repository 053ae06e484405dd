//! The `--frames` option.

use clap::Args;
use magpie_dump::FrameRange;
use serde::de::{Deserialize, Deserializer, Error};

// The frames that a subcommand works on.
#[derive(Args, Clone, Copy, Default)]
pub struct Frames {
    /// Only frames A up to but not including B, counted from 0; also N, A.., ..B and A..=B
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

    pub fn contains(self, frame: u64) -> bool {
        (self.first()..=self.last()).contains(&frame)
    }
}

impl<'de> Deserialize<'de> for Frames {
    /// A bare 3 is refused, as it could be a frame or a number of frames.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer);
        let text = text.map_err(|_| Error::custom(r#"expected frames in quotes: "3" for one, or "0..3" for three"#))?;
        Ok(Self { range: Some(text.parse().map_err(Error::custom)?) })
    }
}
