//! Notices a frame in which no draw shows, for `run` and `check`.
//!
//! To follow draws costs several times as much as to render them. So a replay only glances at each finished frame,
//! and one that looks blank is followed in a second replay.

use anyhow::Result;
use magpie_emu::{Command, Emulator, Verdict, Why};

use crate::follow;
use crate::frames::Frames;
use crate::input::Input;
use crate::output::counted;
use crate::replay::Replay;

/// The frames that have draws and look blank. Only the first and the last are kept, which bounds the second replay.
#[derive(Default)]
pub struct BlankFrames {
    draws_so_far: u64,
    first: Option<u64>,
    last: Option<u64>,
}

impl BlankFrames {
    /// Glances at a frame that has just ended.
    pub fn glance(&mut self, frame: u64, emulator: &Emulator) {
        let has_draws = std::mem::replace(&mut self.draws_so_far, emulator.draw_count()) < emulator.draw_count();
        if has_draws && emulator.looks_blank() {
            self.first.get_or_insert(frame);
            self.last = Some(frame);
        }
    }

    /// A note that points to `magpie why`, if no draw shows in one of those frames.
    pub fn note(&self, input: &Input) -> Option<String> {
        let (first, last) = self.first.zip(self.last)?;
        if !input.can_reopen() {
            return Some(format!("note: frame {first} looks blank; `magpie why --frame {first}` follows its draws"));
        }
        // This is only a hint, and the first replay has told of any fault in the input.
        let (frame, verdicts) = first_blank(input, [first, last]).ok()??;
        let name = input.file.to_string_lossy();
        let file = shlex::try_quote(&name).ok()?;
        let draws = counted(verdicts.len() as u64, "draw");
        Some(format!(
            "note: no draw shows in frame {frame}, which has {draws}; `magpie why {file} --frame {frame}` says why"
        ))
    }
}

/// The first of two frames in which no draw shows, with the verdicts on its draws.
fn first_blank(input: &Input, suspects: [u64; 2]) -> Result<Option<(u64, Vec<Verdict>)>> {
    let mut replay = Replay::reopen(input, Frames::only(suspects[1].saturating_add(Why::LATER_FRAMES)))?;
    let (mut emulator, mut why) = (Emulator::new(), Why::default());
    let blank = |why: &Why, frame: u64| {
        let own: Vec<_> = why.verdicts().into_iter().filter(|verdict| verdict.place.frame == frame).collect();
        (!own.is_empty() && own.iter().all(|verdict| verdict.loss.is_some())).then_some((frame, own))
    };
    // The input may end before the later frames do.
    while let Ok(Some((frame, command))) = replay.next_command_for(&emulator) {
        let is_followed = suspects.iter().any(|&it| (it..=it.saturating_add(Why::LATER_FRAMES)).contains(&frame));
        follow::step(&mut why, &mut emulator, &command, is_followed.then_some(0))?;
        if command == Command::EndFrame
            && frame == suspects[0].saturating_add(Why::LATER_FRAMES)
            && let Some(found) = blank(&why, suspects[0])
        {
            return Ok(Some(found));
        }
    }
    Ok(suspects.into_iter().find_map(|frame| blank(&why, frame)))
}
