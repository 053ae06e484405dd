//! Replays in which draws are followed to the screens.

use magpie_emu::{Command, Emulator, Error, Place, Why};

use crate::replay::Replay;

/// Runs a command, and lets `why` follow its draws from the one numbered `first_draw` on. Returns their places.
pub fn step(
    why: &mut Why,
    emulator: &mut Emulator,
    command: &Command,
    first_draw: Option<u64>,
) -> Result<Vec<Place>, Error> {
    why.note(emulator, command);
    let mut places = Vec::new();
    match first_draw {
        None => emulator.execute(command)?,
        Some(first_draw) => emulator.execute_around(command, |draw| {
            if draw.number() >= first_draw {
                why.observe(draw);
                places.extend(draw.is_rendered().then(|| draw.place()));
            }
        })?,
    }
    Ok(places)
}

/// Has `run` run the frames in which a screen may yet show the draws so far. Nobody has asked about those frames, so a
/// fault in one only ends the look.
pub fn look_ahead(
    replay: &mut Replay,
    emulator: &mut Emulator,
    mut run: impl FnMut(&mut Emulator, Command) -> Result<(), Error>,
) {
    replay.run_on(Why::LATER_FRAMES);
    while let Ok(Some((_, command))) = replay.next_command_for(emulator) {
        if run(emulator, command).is_err() {
            break;
        }
    }
}
