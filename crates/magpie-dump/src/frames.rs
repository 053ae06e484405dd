//! Frames as users type them, for the command line and the host layer.

use std::str::FromStr;

/// One frame or more: `N`, `A..B`, `A..=B`, `A..` or `..B`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRange {
    /// Counted from 0.
    pub first: u64,
    /// It is in the range too.
    pub last: u64,
}

impl FromStr for FrameRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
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
            _ => Err("this holds no frame: A..B stops before B, and A..=B includes it"),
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
