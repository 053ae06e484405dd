//! Pictures, the dump and messages.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use magpie_dump::{Draft, Form, Writer};
use magpie_emu::{Command, Emulator, Finding, Picture, Screen};
use magpie_snapshot::{encode_rgb_png, is_own_png};

use crate::settings::Settings;

/// Writes a line to standard error. If nobody listens there, the work still counts.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "magpie: {message}");
}

pub fn tell_finding(finding: &Finding) {
    let (effect, remedy) = (finding.code.effect(), finding.code.remedy());
    let _ = writeln!(io::stderr(), "{finding}\n   = on a console: {effect}\n   = help: {remedy}");
}

pub struct Output {
    folder: Option<PathBuf>,
    /// The frames of an earlier run that this one has not replaced.
    earlier: BTreeSet<PathBuf>,
    dump: Option<Recording>,
}

impl Output {
    /// The output in `slot`, which is opened first if need be.
    pub fn opened<'a>(slot: &'a mut Option<Self>, settings: &Settings) -> Result<&'a mut Self> {
        if let Some(output) = slot {
            return Ok(output);
        }
        let mut earlier = BTreeSet::new();
        if let Some(folder) = &settings.out {
            fs::create_dir_all(folder).with_context(|| format!("cannot create the folder {}", folder.display()))?;
            earlier = frames_in(folder).with_context(|| format!("cannot read the folder {}", folder.display()))?;
        }
        let dump = settings.dump.as_deref().map(|path| Recording::new(path).with_context(|| cannot_write(path)));
        Ok(slot.insert(Self { folder: settings.out.clone(), earlier, dump: dump.transpose()? }))
    }

    pub fn record(&mut self, commands: &[Command]) -> Result<()> {
        let Some(Recording { writer, draft }) = &mut self.dump else { return Ok(()) };
        commands.iter().try_for_each(|command| writer.write(command)).with_context(|| cannot_write(draft.target()))
    }

    pub fn write_pictures(&mut self, emulator: &Emulator, frame: u64) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        for (screen, picture) in emulator.pictures() {
            let path = folder.join(format!("{}_{frame:04}.png", screen.name()));
            write_png(&path, &picture).with_context(|| cannot_write(&path))?;
            self.earlier.remove(&path);
        }
        Ok(())
    }

    pub fn finish(self, frames: u64) -> Result<()> {
        // They would pass for frames of this run. Only those that bear Magpie's mark are ours to delete.
        for path in &self.earlier {
            if Draft::check(path).is_ok() && fs::read(path).is_ok_and(|file| is_own_png(&file)) {
                fs::remove_file(path).with_context(|| format!("cannot delete {}", path.display()))?;
            }
        }
        let frames = format!("{frames} frame{}", if frames == 1 { "" } else { "s" });
        if let Some(folder) = self.folder {
            tell(format_args!("wrote {frames} to {}", folder.display()));
        }
        if let Some(Recording { writer, draft }) = self.dump {
            let path = draft.target().to_owned();
            writer.finish().with_context(|| cannot_write(&path))?.iter().for_each(tell);
            draft.commit().with_context(|| cannot_write(&path))?;
            tell(format_args!("recorded {frames} in {}", path.display()));
        }
        Ok(())
    }
}

fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    Ok(Draft::write(path, &encode_rgb_png(picture)?[..])?)
}

/// The files in `folder` that are named as frames are.
fn frames_in(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let is_frame = |name: &str| {
        let parts = name.strip_suffix(".png").and_then(|stem| stem.rsplit_once('_'));
        parts.is_some_and(|(start, number)| {
            Screen::ALL.iter().any(|screen| screen.name() == start) && number.parse::<u64>().is_ok()
        })
    };
    let entries = fs::read_dir(folder)?.flatten();
    Ok(entries.filter(|entry| entry.file_name().to_str().is_some_and(is_frame)).map(|entry| entry.path()).collect())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A dump that appears once it is whole.
struct Recording {
    writer: Writer<'static>,
    draft: Draft,
}

impl Recording {
    fn new(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let mut forms = [Form::Native, Form::CiTrace, Form::Script].into_iter();
        let form = forms.find(|form| extension.eq_ignore_ascii_case(form.name()));
        let form = form.context("MAGPIE_DUMP must end in .mgd, .ctf or .mgs")?;
        let (draft, file) = Draft::create(path)?;
        Ok(Self { writer: Writer::new(form, BufWriter::new(file))?, draft })
    }
}
