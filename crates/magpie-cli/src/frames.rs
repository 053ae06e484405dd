//! The `--frames` option.

use std::str::FromStr;

use clap::Args;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct FrameRange {
    first: u64,
    last: u64,
}

impl FromStr for FrameRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |digits: &str| digits.trim().parse::<u64>().map_err(|_| "expected frames such as 3, 2..5 or 2..");
        let Some((start, end)) = text.split_once("..") else {
            return Ok(Self { first: number(text)?, last: number(text)? });
        };
        let first = if start.is_empty() { 0 } else { number(start)? };
        let last = match end.strip_prefix('=') {
            Some(last) => Some(number(last)?),
            None if end.is_empty() => Some(u64::MAX),
            None => number(end)?.checked_sub(1),
        };
        match last {
            Some(last) if first <= last => Ok(Self { first, last }),
            _ => Err("this holds no frame: A..B stops before B, and A..=B includes it".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_read_as_in_rust() {
        let bounds = |text: &str| text.parse().ok().map(|range: FrameRange| (range.first, range.last));
        assert_eq!(["3", "2..5", "2..=5", "..1"].map(bounds), [(3, 3), (2, 4), (2, 5), (0, 0)].map(Some));
        assert_eq!(bounds("7.."), Some((7, u64::MAX)));
        assert_eq!(["3..3", "..0", "5..2", "2-5", ""].map(bounds), [None; 5]);
    }
}
