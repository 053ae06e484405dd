//! Whether a converted dump draws what its input drew.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use magpie_dump::{Command, Dump};
use magpie_emu::Emulator;

use crate::replay::opaque;

/// A hash of what every screen shows, so that the pictures of a long dump need not be kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(emulator: &Emulator) -> Self {
        let mut hasher = DefaultHasher::new();
        for (screen, picture) in emulator.pictures() {
            (screen, picture.width(), opaque(&picture).pixels().as_flattened()).hash(&mut hasher);
        }
        Self(hasher.finish())
    }
}

/// Replays `dump`, and gives the first of its frames that is missing or does not show what is `expected`.
pub fn first_difference(expected: &[Fingerprint], dump: Dump, mut emulator: Emulator) -> Result<Option<u64>> {
    let (mut drawn, mut is_frame_open) = (Vec::new(), false);
    for command in dump {
        let command = command?;
        emulator.execute(&command)?;
        is_frame_open = command != Command::EndFrame;
        if !is_frame_open {
            drawn.push(Fingerprint::of(&emulator));
        }
    }
    if is_frame_open {
        drawn.push(Fingerprint::of(&emulator));
    }
    Ok((0..expected.len()).find(|&frame| drawn.get(frame) != Some(&expected[frame])).map(|frame| frame as u64))
}
