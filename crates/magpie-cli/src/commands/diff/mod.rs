//! `magpie diff`: two dumps, or two pictures.

mod draw;
mod dumps;
mod pictures;
mod verdict;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use magpie_dump::FrameRange;
use magpie_emu::Picture;
use magpie_snapshot::{Tolerance, is_own_png, is_png};

use self::verdict::{PictureChange, Verdict};
use crate::arguments::Host;
use crate::frames::Frames;
use crate::input::read_png;
use crate::{output, program};

const EXAMPLES: &str = "\
Examples:
  magpie diff good.ctf bad.ctf
  magpie diff good.ctf bad.ctf --frames 41 --out difference.png
  magpie diff old.3dsx new.3dsx --keys A@30
  magpie diff expected.png actual.png --tolerance 1 --json

Exit status: 0 if nothing differs, 1 if something does, and 2 on input that cannot be used.";

/// Compare two dumps, programs or PNGs
///
/// For dumps and programs, it names the first draw that differs, with the registers, uniforms, shaders, textures and
/// vertices that differ there, and then each picture that differs. Draws are paired in their order within each frame.
/// The two also differ if one would hang a console before the other.
#[derive(clap::Args, Clone)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A dump in any form, a program, or a PNG
    a: PathBuf,
    /// What to compare it with
    b: PathBuf,
    #[command(flatten)]
    frames: Frames,
    /// Count a pixel as changed only if a channel is off by more than N, out of 255
    #[arg(long, value_name = "N", default_value_t = 0)]
    tolerance: u8,
    /// Write the first difference between pictures as a PNG; if there is none, an earlier run's PNG is deleted
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    program: program::Options,
    #[command(flatten)]
    host: Host,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { a, b, .. } = arguments;
    ensure!([a, b] != [Path::new("-"); 2], "only one of the two can be standard input");
    let has_no_program = [a, b].iter().all(|path| path.is_file() && !program::is_program(path));
    if has_no_program && arguments.program != program::Options::default() {
        output::tell("note: neither file is a program, so the options for programs do nothing");
    }
    output::protect(a);
    output::protect(b);
    arguments.out.iter().try_for_each(|path| output::check(path))?;
    let mut verdict = Verdict::default();
    match [(a, b), (b, a)].into_iter().find(|(one, _)| is_picture(one)) {
        None => arguments.compare_dumps(&mut verdict)?,
        Some((picture, other)) if other.is_file() && !is_picture(other) => {
            bail!("{} is a PNG and {} is not; `magpie run` turns a dump into PNGs", picture.display(), other.display())
        }
        Some(_) => {
            ensure!(arguments.frames == Frames::default(), "--frames is for dumps and programs, and these are PNGs");
            arguments.compare(None, [&read_png(a)?, &read_png(b)?], &mut verdict)?;
        }
    }
    verdict.conclude();
    if let Some(earlier) = &arguments.out
        && !verdict.has_drawn_difference
        && is_own_png(&output::head_of(earlier))
    {
        output::remove(earlier)?;
    }
    if arguments.json { output::print_json(&verdict) } else { output::print(&verdict) }?;
    Ok(if verdict.same { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A pipe is not looked into, as that would use it up. It is taken to be of the same kind as the other file.
fn is_picture(path: &Path) -> bool {
    is_png(&output::head_of(path))
}

impl Arguments {
    fn tolerance(&self) -> Tolerance {
        Tolerance::default().channel(self.tolerance)
    }

    fn compare_dumps(&self, verdict: &mut Verdict) -> Result<()> {
        dumps::compare(self, verdict)?;
        let is_unexplained = verdict.first_draw.is_none() && !verdict.pictures.is_empty();
        let Some(last) = self.frames.first().checked_sub(1).filter(|_| is_unexplained) else { return Ok(()) };
        // Comparing draws is slow, so the earlier frames are looked into only now that they may hold the cause.
        if self.a.is_file() && self.b.is_file() {
            let mut earlier = Verdict::default();
            let frames = FrameRange { first: 0, last }.into();
            dumps::compare(&Self { frames, out: None, ..self.clone() }, &mut earlier)?;
            verdict.earlier_draw = earlier.first_visible_draw.or(earlier.first_draw);
        } else {
            verdict.has_unseen_frames = true;
        }
        Ok(())
    }

    /// Compares two pictures, which for dumps are of one frame and screen.
    fn compare(&self, shown: Option<(u64, &'static str)>, [a, b]: [&Picture; 2], verdict: &mut Verdict) -> Result<()> {
        let Some(difference) = self.tolerance().compare(a, b) else { return Ok(()) };
        if let Some(path) = self.out.as_ref().filter(|_| !std::mem::replace(&mut verdict.has_drawn_difference, true)) {
            output::write_rgb_png(path, &self.tolerance().difference_picture(a, b))?;
        }
        verdict.pictures.push(PictureChange::new(shown, difference.to_string(), Some(difference)));
        Ok(())
    }
}
