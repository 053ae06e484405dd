//! Times a program: its CPU and its GPU together, against a console's clock.

use std::collections::VecDeque;
use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use super::Arguments;
use crate::program::Transcript;
use crate::replay::Replay;

/// What a program's run comes to on a console. It is the same each time.
#[derive(Serialize)]
pub struct Course {
    #[serde(skip)]
    pub frames: u64,
    pub console_ms: f64,
    pub instructions: u64,
}

/// The milliseconds of each run, from the program's first instruction to its last frame.
pub fn time_runs(arguments: &Arguments) -> Result<(Vec<f64>, Option<Course>)> {
    let (mut times, mut course) = (Vec::new(), None);
    for _ in 0..arguments.repeat {
        let mut replay = Replay::open(&arguments.input, arguments.frames)?.without_progress();
        if let Some(running) = replay.program_mut() {
            running.transcript = Transcript::Kept(VecDeque::new());
        }
        let started = Instant::now();
        let mut emulator = arguments.host.emulator();
        while replay.next_frame(&mut emulator)?.is_some() {
            emulator.pictures().for_each(|picture| drop(black_box(picture)));
        }
        times.push(started.elapsed().as_secs_f64() * 1000.0);
        course = replay.program_mut().map(|running| Course {
            frames: running.system.frame(),
            console_ms: running.system.elapsed().as_secs_f64() * 1000.0,
            instructions: running.system.instructions(),
        });
    }
    Ok((times, course))
}
