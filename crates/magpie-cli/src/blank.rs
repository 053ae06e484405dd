//! Notices a frame in which no draw shows, for `run` and `check`.
//!
//! To follow draws costs many times as much as to render them. So a replay only glances at each finished frame, and one
//! that looks blank is followed in a second replay. Nobody has asked for that replay, so it must be cheap: it is only
//! for small frames near the start of a dump. Of anything else, such as a program, only the last frame is judged, and
//! by its pictures alone.

use anyhow::Result;
use magpie_emu::{BufferKind, Command, Emulator, Picture, Verdict, Why};

use crate::follow;
use crate::frames::Frames;
use crate::input::Input;
use crate::output::counted;
use crate::replay::Replay;

/// The second replay goes no further than this many frames, and follows no frame with more than this many draws.
const MOST_REPLAYED_FRAMES: u64 = 32;
const MOST_FOLLOWED_DRAWS: u64 = 64;

/// What the glances at a replay's frames have found.
#[derive(Default)]
pub struct BlankFrames {
    draws_so_far: u64,
    /// The first and the last frame that look blank, of those that are cheap to follow.
    suspects: Option<[u64; 2]>,
    /// The latest frame, if it has draws and is not cheap to follow.
    unfollowed: Option<u64>,
    can_replay: bool,
}

impl BlankFrames {
    pub fn of(input: &Input) -> Self {
        Self { can_replay: input.is_stored_dump(), ..Self::default() }
    }

    /// Glances at a frame that has just ended.
    pub fn glance(&mut self, frame: u64, emulator: &Emulator) {
        let draws = emulator.draw_count() - std::mem::replace(&mut self.draws_so_far, emulator.draw_count());
        let is_cheap = self.can_replay && frame < MOST_REPLAYED_FRAMES && draws <= MOST_FOLLOWED_DRAWS;
        self.unfollowed = (draws > 0 && !is_cheap).then_some(frame);
        if draws > 0 && is_cheap && emulator.looks_blank() {
            self.suspects.get_or_insert([frame; 2])[1] = frame;
        }
    }

    /// A note that points to `magpie why`, if there is cause. `emulator` is at the end of the last frame.
    pub fn note(&self, input: &Input, emulator: &Emulator) -> Option<String> {
        self.note_of_suspects(input).or_else(|| {
            let frame = self.unfollowed.filter(|_| shows_no_draw(emulator))?;
            Some(format!("note: frame {frame} looks blank; `magpie why` with `--frame {frame}` follows its draws"))
        })
    }

    fn note_of_suspects(&self, input: &Input) -> Option<String> {
        // This is only a hint, and the first replay has told of any fault in the input.
        let (frame, verdicts) = first_blank(input, self.suspects?).ok()??;
        let name = input.file.to_string_lossy();
        let file = shlex::try_quote(&name).ok()?;
        let draws = counted(verdicts.len() as u64, "draw");
        Some(format!(
            "note: no draw shows in frame {frame}, which has {draws}; `magpie why {file} --frame {frame}` says why"
        ))
    }
}

/// Whether the first screen is of one colour, and so are the others or the last draw's colour buffer. The first alone
/// says nothing, as a program may draw only on the bottom screen.
fn shows_no_draw(emulator: &Emulator) -> bool {
    let is_flat = |picture: Picture| picture.pixels().windows(2).all(|pair| pair[0][..3] == pair[1][..3]);
    let mut screens = emulator.pictures().map(|(_, picture)| picture);
    screens.next().is_none_or(is_flat)
        && (screens.all(is_flat) || emulator.buffer(BufferKind::Color).is_some_and(is_flat))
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
