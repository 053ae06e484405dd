//! `magpie run`: a dump to pictures.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::arguments::{Host, parse_number, require_memory};
use crate::findings;
use crate::frames::Frames;
use crate::input::Input;
use crate::output::{self, counted};
use crate::replay::{Replay, screens};

const EXAMPLES: &str = "\
Examples:
  magpie run game.ctf --out frames
  magpie run game.mgd --out frames --frames 100..110
  magpie run list.bin --load 0x20000000=vertices.bin --out frames
  magpie run game.ctf --out frames --save 0x18000000:384000=color.bin";

/// Replay a dump, and write what the screens show as PNG
///
/// Each frame gives top_0000.png, bottom_0000.png and, in stereo, top_right_0000.png. A bare list shows its last
/// colour buffer as the top screen. Mistakes in the dump are counted, and do not change the exit status.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The folder for the pictures
    #[arg(short, long, value_name = "DIR", default_value = "frames")]
    out: PathBuf,
    #[command(flatten)]
    frames: Frames,
    /// Also write LEN bytes of memory from a physical address, as they are at the end; repeatable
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
    let mut emulator = arguments.host.emulator();
    output::create_directory(&arguments.out)?;
    let (mut frames, mut pictures) = (0, 0);
    while let Some(frame) = replay.next_frame(&mut emulator)? {
        for (screen, picture) in screens(&emulator) {
            output::write_rgb_png(&arguments.out.join(format!("{}_{frame:04}.png", screen.name())), &picture)?;
            pictures += 1;
        }
        frames += 1;
    }
    for Save { address, length, path } in &arguments.save {
        output::write_bytes(path, emulator.read_memory(*address, *length).context("--save leaves memory")?)?;
    }
    let (pictures, frames) = (counted(pictures, "picture"), counted(frames, "frame"));
    output::print(format_args!("Wrote {pictures} of {frames} to {}", arguments.out.display()))?;
    findings::print(replay.dump().name(), emulator.findings());
    Ok(ExitCode::SUCCESS)
}
