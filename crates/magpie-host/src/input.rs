//! Scripted buttons and touches.

use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use magpie_dump::FrameRange;

/// libctru's names for the keys, with their bits (documented: libctru, hid.h).
const KEYS: [(&str, u32); 26] = [
    ("A", 0),
    ("B", 1),
    ("SELECT", 2),
    ("START", 3),
    ("RIGHT", 4),
    ("LEFT", 5),
    ("UP", 6),
    ("DOWN", 7),
    ("DRIGHT", 4),
    ("DLEFT", 5),
    ("DUP", 6),
    ("DDOWN", 7),
    ("R", 8),
    ("L", 9),
    ("X", 10),
    ("Y", 11),
    ("ZL", 14),
    ("ZR", 15),
    ("CSTICK_RIGHT", 24),
    ("CSTICK_LEFT", 25),
    ("CSTICK_UP", 26),
    ("CSTICK_DOWN", 27),
    ("CPAD_RIGHT", CIRCLE_PAD),
    ("CPAD_LEFT", CIRCLE_PAD + 1),
    ("CPAD_UP", CIRCLE_PAD + 2),
    ("CPAD_DOWN", CIRCLE_PAD + 3),
];
const TOUCH: u32 = 20;
const CIRCLE_PAD: u32 = 28;
/// How far the circle pad goes (documented: 3dbrew, HID Shared Memory).
const CIRCLE_PAD_REACH: i16 = 156;
const TOUCH_SCREEN: [u16; 2] = [320, 240];

/// What the player holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held {
    pub keys: u32,
    pub touch: [u16; 2],
}

impl Held {
    pub fn circle_pad(self) -> [i16; 2] {
        let push = |direction: u32| (self.keys >> (CIRCLE_PAD + direction) & 1) as i16 * CIRCLE_PAD_REACH;
        [push(0) - push(1), push(2) - push(3)]
    }

    fn and(self, other: Self) -> Self {
        Self {
            keys: self.keys | other.keys,
            touch: if other.keys & 1 << TOUCH == 0 { self.touch } else { other.touch },
        }
    }
}

/// Presses such as `A@3, L+UP@10..20, 160x120@30..`.
pub struct Script(Vec<(Held, RangeInclusive<u64>)>);

impl Script {
    pub fn held_in(&self, frame: u64) -> Held {
        let presses = self.0.iter().filter(|(_, frames)| frames.contains(&frame));
        presses.map(|&(held, _)| held).fold(Held::default(), Held::and)
    }
}

impl FromStr for Script {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let presses = text.split(|letter: char| letter.is_whitespace() || ",;\u{FEFF}".contains(letter));
        let parse = |press: &str| parse_press(&press.to_ascii_uppercase()).with_context(|| format!("in {press:?}"));
        presses.filter(|press| !press.is_empty()).map(parse).collect::<Result<_>>().map(Self)
    }
}

fn parse_press(press: &str) -> Result<(Held, RangeInclusive<u64>)> {
    let (keys, frames) = press.split_once('@').context("expected KEYS@FRAMES without spaces, such as A+UP@10..20")?;
    let held = keys.split('+').try_fold(Held::default(), |held, key| parse_key(key).map(|key| held.and(key)))?;
    let FrameRange { first, last } = frames.parse().map_err(Error::msg)?;
    Ok((held, first..=last))
}

fn parse_key(key: &str) -> Result<Held> {
    if let Some(&(_, bit)) = KEYS.iter().find(|(name, _)| *name == key.trim_start_matches("KEY_")) {
        return Ok(Held { keys: 1 << bit, ..Held::default() });
    }
    let touch = key.split_once('X').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?])).with_context(|| {
        format!("{key:?} is neither a touch, such as 160x120, nor one of {}", KEYS.map(|(name, _)| name).join(" "))
    })?;
    let [width, height] = TOUCH_SCREEN;
    ensure!(touch[0] < width && touch[1] < height, "the touch is off the screen, which is {width}x{height}");
    Ok(Held { keys: 1 << TOUCH, touch })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn presses_add_up_frame_by_frame() {
        let script: Script = "a@1, KEY_B+x@1..3;\r\n start@4..".parse().unwrap();
        assert_eq!([0, 1, 2, 3, 4, 99].map(|frame| script.held_in(frame).keys), [0, 0x403, 0x402, 0, 8, 8]);
    }

    #[test]
    fn touches_and_the_circle_pad_have_positions() {
        let held = "10x20@..=0 cpad_left+cpad_up@0".parse::<Script>().unwrap().held_in(0);
        assert_eq!((held.keys, held.touch, held.circle_pad()), (0x6010_0000, [10, 20], [-156, 156]));
    }

    #[test]
    fn a_bad_press_is_named() {
        for press in ["A", "Q@1", "A@", "A@3..3", "A@-1", "A+@1", "320x0@1"] {
            let refusal = format!("B@0 {press}").parse::<Script>().err().expect(press);
            assert_eq!(refusal.to_string(), format!("in {press:?}"));
        }
    }
}
