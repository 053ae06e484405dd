//! Replays two dumps in step, each on a thread of its own, so that neither is ever held in memory.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use anyhow::{Result, anyhow};
use magpie_emu::{Command, Finding, Picture, Screen};

use super::Arguments;
use super::draw::Draw;
use super::pictures::Pictures;
use super::verdict::{DrawChange, LoneHang, PictureChange, Verdict};
use crate::findings;
use crate::input::Input;
use crate::program;
use crate::replay::{Replay, opaque_pictures};

/// How many events a replay may be ahead.
const LEAD: usize = 4;

enum Event {
    Draw(Box<Draw>),
    EndFrame(Box<EndedFrame>),
}

struct EndedFrame {
    number: u64,
    screens: Vec<(Screen, Picture)>,
    /// The first mistake so far that would hang a console.
    hang: Option<Finding>,
}

pub fn compare(arguments: &Arguments, verdict: &mut Verdict) -> Result<()> {
    let wants_draws = &AtomicBool::new(true);
    thread::scope(|scope| {
        // The two keep in step, so one progress bar serves both.
        let [a, b] = [(&arguments.a, true), (&arguments.b, false)].map(|(path, shows_progress)| {
            let (sender, receiver) = sync_channel(LEAD);
            scope.spawn(move || {
                if let Err(cause) = replay(path, shows_progress, arguments, wants_draws, &sender) {
                    let _ = sender.send(Err(cause));
                }
            });
            receiver
        });
        follow(arguments, [&a, &b], wants_draws, verdict)
    })
}

fn replay(
    path: &Path,
    shows_progress: bool,
    arguments: &Arguments,
    wants_draws: &AtomicBool,
    to: &SyncSender<Result<Event>>,
) -> Result<()> {
    let send = |event| to.send(Ok(event)).map_err(|_| anyhow!("the comparison has ended"));
    let mut input = Input::of(path.into());
    if program::is_program(path) || !path.is_file() {
        input.reading.program = arguments.program.clone();
    }
    let replay = Replay::open(&input, arguments.frames)?;
    let mut replay = if shows_progress { replay } else { replay.without_progress() };
    let (mut emulator, mut pictures) = (arguments.host.emulator(), Pictures::default());
    while let Some((frame, command)) = replay.next_command_for(&emulator)? {
        let is_compared = arguments.frames.contains(frame);
        if is_compared && wants_draws.load(Ordering::Relaxed) {
            replay.execute_with(&mut emulator, &command, |draw| {
                send(Event::Draw(Box::new(Draw::of(draw, &mut pictures))))
            })?;
        } else {
            replay.execute(&mut emulator, &command)?;
        }
        if is_compared && command == Command::EndFrame {
            findings::require_complete(replay.name(), emulator.findings())?;
            let screens = opaque_pictures(&emulator).collect();
            let hang = emulator.findings().iter().find(|finding| finding.code.hangs()).cloned();
            send(Event::EndFrame(Box::new(EndedFrame { number: frame, screens, hang })))?;
        }
    }
    Ok(())
}

fn follow(
    arguments: &Arguments,
    sides: [&Receiver<Result<Event>>; 2],
    wants_draws: &AtomicBool,
    verdict: &mut Verdict,
) -> Result<()> {
    let next = |side: usize| sides[side].recv().ok().transpose();
    let mut frames = [0; 2];
    let mut events = [next(0)?, next(1)?];
    while events.iter().any(Option::is_some) {
        let draws = events.each_ref().map(|event| match event {
            Some(Event::Draw(draw)) => Some(&**draw),
            _ => None,
        });
        let is_drawing = draws.iter().any(Option::is_some);
        match &events {
            [Some(Event::EndFrame(a)), Some(Event::EndFrame(b))] => {
                compare_screens(arguments, a.number, [&a.screens, &b.screens], verdict)?;
                verdict.hang = verdict.hang.take().or_else(|| LoneHang::between(a.hang.as_ref(), b.hang.as_ref()));
            }
            [Some(_), Some(_)] if wants_draws.load(Ordering::Relaxed) => {
                wants_draws.store(compare_draws(arguments, draws, verdict), Ordering::Relaxed);
            }
            _ => {}
        }
        // The end of a frame waits for the other side's.
        let moves = draws.map(|draw| draw.is_some() || !is_drawing);
        for side in (0..2).filter(|&side| moves[side]) {
            frames[side] += u64::from(matches!(events[side], Some(Event::EndFrame(..))));
            events[side] = next(side)?;
        }
    }
    verdict.frames = Some(frames);
    Ok(())
}

/// Says whether later draws are still of interest.
fn compare_draws(arguments: &Arguments, draws: [Option<&Draw>; 2], verdict: &mut Verdict) -> bool {
    let [Some(a), Some(b)] = draws else {
        verdict.first_draw.get_or_insert_with(|| DrawChange::new(draws));
        return true;
    };
    let pixels = a.color.as_ref().zip(b.color.as_ref()).and_then(|(a, b)| arguments.tolerance().compare(a, b));
    if verdict.first_draw.is_none() {
        let change = DrawChange::between(a, b, pixels);
        verdict.first_draw = (!change.is_empty()).then_some(change);
    }
    verdict.first_visible_draw = pixels.map(|_| DrawChange::between(a, b, pixels));
    pixels.is_none()
}

fn compare_screens(
    arguments: &Arguments,
    frame: u64,
    sides: [&Vec<(Screen, Picture)>; 2],
    verdict: &mut Verdict,
) -> Result<()> {
    for &screen in Screen::ALL {
        let shown = Some((frame, screen.name()));
        match sides.map(|pictures| pictures.iter().find(|picture| picture.0 == screen)) {
            [Some((_, a)), Some((_, b))] => arguments.compare(shown, [a, b], verdict)?,
            [Some(_), None] => verdict.pictures.push(PictureChange::new(shown, "only A shows it".into(), None)),
            [None, Some(_)] => verdict.pictures.push(PictureChange::new(shown, "only B shows it".into(), None)),
            [None, None] => {}
        }
    }
    Ok(())
}
