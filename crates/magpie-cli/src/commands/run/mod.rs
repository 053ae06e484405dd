//! `magpie run`: a dump to pictures.

mod animation;
mod destination;
mod queue;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use magpie_emu::{BufferKind, Emulator, Finding};

use self::destination::Destination;
use self::queue::{Pace, Queue};
use crate::arguments::{Host, parse_number, require_memory};
use crate::blank::BlankFrames;
use crate::findings;
use crate::frames::Frames;
use crate::input::Input;
use crate::output::{self, counted};
use crate::replay::Replay;

const EXAMPLES: &str = "\
Examples:
  magpie run game.ctf --out frames
  magpie run game.ctf --out game.apng
  magpie run game.mgd --out frames --frames 100..110
  magpie run game.mgd --out frames --stop-at 1200
  magpie run list.bin --load 0x20000000=vertices.bin --out frames
  magpie run game.ctf --out frames --save 0x18000000:384000=color.bin";

/// Run a program or a dump, and write what the screens show as PNG
///
/// Each frame gives top_0000.png, bottom_0000.png and, in stereo, top_right_0000.png. A bare list shows its last
/// colour buffer as the top screen. The pictures replace all those of an earlier run in the same folder. Mistakes in
/// the dump are counted, and do not change the exit status. A frame past Magpie's limits is the last, and exits 2.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The folder for the pictures, or FILE.apng for one animation of both screens
    #[arg(short, long, value_name = "DIR|FILE.apng", default_value = "frames")]
    out: PathBuf,
    #[command(flatten)]
    frames: Frames,
    /// Skip every draw after this one, and write its colour buffer and its frame alone; draws count from 0 through the dump
    #[arg(long, value_name = "DRAW", conflicts_with = "range")]
    stop_at: Option<u64>,
    /// Also write LEN bytes of memory from a physical address, as they are at the end or after --stop-at; repeatable
    #[arg(long, value_name = "ADDR:LEN=FILE", value_parser = parse_save)]
    save: Vec<Save>,
    #[command(flatten)]
    host: Host,
}

#[derive(Clone)]
struct Save {
    address: u32,
    length: usize,
    path: PathBuf,
}

fn parse_save(text: &str) -> Result<Save, String> {
    let parts = text.split_once('=').and_then(|(range, path)| Some((range.split_once(':')?, path)));
    let ((address, length), path) = parts.ok_or("expected ADDR:LEN=FILE, such as 0x18000000:1024=vram.bin")?;
    let (address, length) = (parse_number(address)?, parse_number(length)?);
    require_memory(address, length.into())?;
    Ok(Save { address, length: length as usize, path: path.into() })
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let mut replay = Replay::open(&arguments.input, arguments.frames)?;
    arguments.save.iter().try_for_each(|save| output::check(&save.path))?;
    let mut emulator = arguments.host.emulator();
    let mut destination = Destination::open(&arguments.out)?;
    arguments.save.iter().try_for_each(|save| refuse_name_of_picture(&save.path, &arguments.out))?;
    let mut blank = BlankFrames::of(&arguments.input);
    let (written, found) = match arguments.stop_at {
        Some(draw) => arguments.run_to_draw(draw, &mut replay, &mut emulator, &mut destination)?,
        None => {
            let threads = arguments.host.threads();
            let pace = Pace::of(&arguments.input, threads);
            destination
                .fill(threads, pace, |queue| arguments.run_frames(&mut replay, &mut emulator, &mut blank, queue))?
        }
    };
    destination.finish()?;
    output::print(format_args!("Wrote {written} to {}", arguments.out.display()))?;
    findings::require_complete(replay.name(), &found)?;
    findings::print(replay.name(), &found);
    blank.note(&arguments.input, &emulator).into_iter().for_each(output::tell);
    Ok(ExitCode::SUCCESS)
}

/// The run's pictures would replace memory that is saved among them under such a name.
fn refuse_name_of_picture(path: &Path, pictures: &Path) -> Result<()> {
    let is_numbered = path.file_name().and_then(|name| output::parse_numbered_png(name.to_str()?)).is_some();
    let folder = std::path::absolute(path)?.parent().and_then(|folder| folder.canonicalize().ok());
    let is_among_pictures = folder.is_some() && folder == pictures.canonicalize().ok();
    ensure!(!(is_numbered && is_among_pictures), "cannot write {}: a picture may have that name", path.display());
    Ok(())
}

/// What a run has written, in words, and what it has found.
type Outcome = (String, Vec<Finding>);

impl Arguments {
    fn run_frames(
        &self,
        replay: &mut Replay,
        emulator: &mut Emulator,
        blank: &mut BlankFrames,
        queue: &mut Queue,
    ) -> Result<Outcome> {
        let (mut frames, mut pictures) = (0, 0);
        while let Some(frame) = replay.next_frame(emulator)? {
            pictures += queue.add_screens(frame, emulator)?;
            frames += 1;
            blank.glance(frame, emulator);
            if emulator.findings().iter().any(|finding| finding.code.drops_work()) {
                break;
            }
        }
        if pictures == 0 && self.save.is_empty() {
            output::tell("note: nothing is drawn and no screen is in use; --save ADDR:LEN=FILE writes memory");
        }
        self.save_memory(emulator)?;
        Ok((format!("{} of {}", counted(pictures, "picture"), counted(frames, "frame")), emulator.take_findings()))
    }

    fn run_to_draw(
        &self,
        draw: u64,
        replay: &mut Replay,
        emulator: &mut Emulator,
        destination: &mut Destination,
    ) -> Result<Outcome> {
        let frame = replay.run_to_draw(emulator, draw)?;
        let target = emulator.buffer(BufferKind::Color);
        if let Some(picture) = &target {
            destination.add_draw(draw, picture)?;
        }
        self.save_memory(emulator)?;
        let found = emulator.take_findings();
        replay.next_frame(emulator)?;
        let screens =
            destination.fill(self.host.threads(), Pace::Overlapped, |queue| queue.add_screens(frame, emulator))?;
        let pictures = screens + u64::from(target.is_some());
        Ok((format!("{} of frame {frame}, up to draw {draw},", counted(pictures, "picture")), found))
    }

    fn save_memory(&self, emulator: &Emulator) -> Result<()> {
        for Save { address, length, path } in &self.save {
            output::write_bytes(path, emulator.read_memory(*address, *length).context("--save leaves memory")?)?;
        }
        Ok(())
    }
}
