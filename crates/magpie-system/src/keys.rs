//! Buttons and touches, and scripts of them.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::str::FromStr;

use magpie_dump::FrameRange;
use magpie_pica::screen::{Panel, ROW_PIXELS};

/// libctru's names for the keys, with their bits (documented: libctru, hid.h).
const NAMES: [(&str, u32); 26] = [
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
    ("CSTICK_RIGHT", C_STICK),
    ("CSTICK_LEFT", C_STICK + 1),
    ("CSTICK_UP", C_STICK + 2),
    ("CSTICK_DOWN", C_STICK + 3),
    ("CPAD_RIGHT", CIRCLE_PAD),
    ("CPAD_LEFT", CIRCLE_PAD + 1),
    ("CPAD_UP", CIRCLE_PAD + 2),
    ("CPAD_DOWN", CIRCLE_PAD + 3),
];
const TOUCH: u32 = 20;
const C_STICK: u32 = 24;
const CIRCLE_PAD: u32 = 28;
/// How far the circle pad goes (documented: 3dbrew, HID Shared Memory). The C-stick is assumed to go as far.
const STICK_REACH: i16 = 156;
const TOUCH_SCREEN: [u16; 2] = [Panel::Bottom.rows() as u16, ROW_PIXELS as u16];
/// Past this many changes that a program has not seen, the oldest are lost.
const MAX_UNSEEN: usize = 1024;

/// Why text is not [`Keys`] or a [`KeyScript`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in {press:?}: {cause}")]
pub struct KeysError {
    press: String,
    cause: String,
}

/// What the player holds at one moment, parsed from text such as `A`, `L+CPAD_UP` or, for a touch, `160x120`.
///
/// The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    bits: u32,
    touch: Option<[u16; 2]>,
}

impl Keys {
    /// The keys as libctru's `hidKeysHeld` gives them.
    pub fn bits(self) -> u32 {
        self.bits | u32::from(self.touch.is_some()) << TOUCH
    }

    /// The pixel of the bottom screen that is touched.
    pub fn touch(self) -> Option<[u16; 2]> {
        self.touch
    }

    /// How far the circle pad is pushed right and up.
    pub fn circle_pad(self) -> [i16; 2] {
        self.stick(CIRCLE_PAD)
    }

    /// How far the C-stick is pushed right and up.
    pub fn c_stick(self) -> [i16; 2] {
        self.stick(C_STICK)
    }

    /// Both sets of keys at once. If both touch the screen, `other` says where.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits, touch: other.touch.or(self.touch) }
    }

    fn stick(self, first_bit: u32) -> [i16; 2] {
        let is_pushed = |direction: u32| self.bits & 1 << (first_bit + direction) != 0;
        let [right, left, up, down] = [0, 1, 2, 3].map(|direction| i16::from(is_pushed(direction)) * STICK_REACH);
        [right - left, up - down]
    }
}

impl FromStr for Keys {
    type Err = KeysError;

    fn from_str(text: &str) -> Result<Self, KeysError> {
        parse_keys(text).map_err(|cause| KeysError { press: text.into(), cause })
    }
}

/// Presses at given frames, parsed from text such as `A@3, L+UP@10..20, 160x120@30..`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyScript(Vec<(Keys, RangeInclusive<u64>)>);

impl KeyScript {
    /// The frame in which the last press begins, if there is any.
    pub fn last_press(&self) -> Option<u64> {
        self.0.iter().map(|(_, frames)| *frames.start()).max()
    }

    /// What is held during `frame`.
    pub fn held_in(&self, frame: u64) -> Keys {
        let presses = self.0.iter().filter(|(_, frames)| frames.contains(&frame));
        presses.map(|&(keys, _)| keys).fold(Keys::default(), Keys::and)
    }
}

impl FromStr for KeyScript {
    type Err = KeysError;

    fn from_str(text: &str) -> Result<Self, KeysError> {
        let parse = |press: String| parse_press(&press).map_err(|cause| KeysError { press, cause });
        presses(text).into_iter().map(parse).collect::<Result<_, _>>().map(Self)
    }
}

/// The changes of the keys that a program has yet to see. It gets each press and release, however slowly it looks.
#[derive(Debug, Default)]
pub struct KeyQueue {
    unseen: VecDeque<Keys>,
    seen: Keys,
}

impl KeyQueue {
    /// Queues what is held now, if that is a change.
    pub fn push(&mut self, keys: Keys) {
        if keys != *self.unseen.back().unwrap_or(&self.seen) {
            if self.unseen.len() == MAX_UNSEEN {
                self.unseen.pop_front();
            }
            self.unseen.push_back(keys);
        }
    }

    /// The oldest change that has not been seen, or else the same keys as last time.
    pub fn poll(&mut self) -> Keys {
        self.seen = self.unseen.pop_front().unwrap_or(self.seen);
        self.seen
    }

    /// What the last poll gave.
    pub fn seen(&self) -> Keys {
        self.seen
    }
}

/// Splits a script at commas, semicolons and white space. `L + UP @ 3` stays one press.
fn presses(script: &str) -> Vec<String> {
    const JOINERS: [char; 2] = ['+', '@'];
    let mut presses = Vec::new();
    for part in script.split([',', ';', '\n', '\r', '\u{FEFF}']) {
        let mut joined: Vec<String> = Vec::new();
        for word in part.split_whitespace() {
            match joined.last_mut() {
                Some(press) if press.ends_with(JOINERS) || word.starts_with(JOINERS) => press.push_str(word),
                _ => joined.push(word.into()),
            }
        }
        presses.append(&mut joined);
    }
    presses
}

fn parse_press(press: &str) -> Result<(Keys, RangeInclusive<u64>), String> {
    let (keys, frames) = press.split_once('@').ok_or("expected KEYS@FRAMES, such as A+UP@10..20")?;
    let keys = parse_keys(keys)?;
    let frames: FrameRange = frames.parse()?;
    Ok((keys, frames.first..=frames.last))
}

fn parse_keys(text: &str) -> Result<Keys, String> {
    let text = text.to_ascii_uppercase();
    text.split('+').try_fold(Keys::default(), |keys, key| Ok(keys.and(parse_key(key.trim())?)))
}

fn parse_key(key: &str) -> Result<Keys, String> {
    if let Some(&(_, bit)) = NAMES.iter().find(|(name, _)| *name == key.trim_start_matches("KEY_")) {
        return Ok(Keys { bits: 1 << bit, touch: None });
    }
    let Some([x, y]) = key.split_once('X').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?])) else {
        let names = NAMES.map(|(name, _)| name).join(" ");
        return Err(format!("{key:?} is neither a touch, such as 160x120, nor one of {names}"));
    };
    let [width, height] = TOUCH_SCREEN;
    if x >= width || y >= height {
        return Err(format!("the touch is off the screen, which is {width}x{height}"));
    }
    Ok(Keys { bits: 0, touch: Some([x, y]) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn presses_add_up_frame_by_frame() {
        let script: KeyScript = "a@1, KEY_B+x@1..3;\r\n start@4..".parse().unwrap();
        assert_eq!([0, 1, 2, 3, 4, 99].map(|frame| script.held_in(frame).bits()), [0, 0x403, 0x402, 0, 8, 8]);
    }

    #[test]
    fn touches_and_the_circle_pad_have_positions() {
        let held = "10x20@..=0 cpad_left+cpad_up@0".parse::<KeyScript>().unwrap().held_in(0);
        assert_eq!((held.bits(), held.touch(), held.circle_pad()), (0x6010_0000, Some([10, 20]), [-156, 156]));
    }

    #[test]
    fn spaces_may_stand_around_the_signs_of_a_press() {
        assert_eq!("\u{FEFF}L + up @ 3..5 a +b@ 7\r\n\r\n".parse::<KeyScript>(), "L+UP@3..5,A+B@7".parse());
    }

    #[test]
    fn a_bad_press_is_named() {
        for press in ["A", "Q@1", "A@", "A@3..3", "A@-1", "A+@1", "320x0@1"] {
            let refusal = format!("B@0 {press}").parse::<KeyScript>().expect_err(press);
            assert!(refusal.to_string().starts_with(&format!("in {press:?}: ")), "{refusal}");
        }
    }
}
