//! One pass over the input, which writes the frames that are kept.

use std::io::{Seek, Write};

use anyhow::Result;
use magpie_cmdlist::ConvertPixels;
use magpie_dump::{Command, Form, Writer};
use magpie_emu::Emulator;

use super::Arguments;
use super::pictures::Fingerprint;
use crate::findings;
use crate::replay::Replay;

/// Where the commands that are written come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// They are the input's own, and nothing is drawn.
    Copy,
    /// They are the input's own, and they run, to show what they draw.
    Replay,
    /// They are what the emulator records from frame `start` on. Frames before the first that is kept become part of it.
    Record { start: u64 },
}

/// What a pass has written.
#[derive(Default)]
pub struct Transcript {
    pub frames: u64,
    /// What each of the frames shows, if they ran.
    pub pictures: Vec<Fingerprint>,
    pub notes: Vec<String>,
}

impl Transcript {
    pub fn write(
        mut replay: Replay,
        arguments: &Arguments,
        form: Form,
        method: Method,
        out: impl Write + Seek + Send,
    ) -> Result<Self> {
        let mut emulator = arguments.host.emulator();
        let mut writer = Writer::new(form, out)?;
        let (mut transcript, mut is_recording) = (Self::default(), false);
        while let Some((frame, command)) = replay.next_command()? {
            if !is_recording && method == (Method::Record { start: frame }) {
                emulator.start_recording();
                is_recording = true;
            }
            if method != Method::Copy {
                replay.execute(&mut emulator, &command)?;
            }
            let commands = if let Method::Record { .. } = method { emulator.take_recording() } else { vec![command] };
            for command in commands {
                match command {
                    Command::EndFrame if frame < arguments.frames.first() => {}
                    Command::EndFrame => {
                        transcript.frames += 1;
                        transcript.pictures.extend((method != Method::Copy).then(|| Fingerprint::of(&emulator)));
                        writer.write(&command)?;
                    }
                    Command::PixelStore(_) if form == Form::CiTrace => {}
                    Command::ConvertPixels(conversion) if form == Form::CiTrace => {
                        transcript.note("a CiTrace cannot hold pixel conversions, so their results are memory loads");
                        result_of(conversion, &emulator).iter().try_for_each(|load| writer.write(load))?;
                    }
                    _ => writer.write(&command)?,
                }
            }
        }
        // A draw that was dropped has read no memory and drawn nothing, so it can be neither recorded nor compared.
        findings::require_complete(replay.name(), emulator.findings())?;
        transcript.notes.extend(writer.finish()?);
        if let Method::Record { start } = method
            && start < arguments.frames.first()
        {
            transcript
                .note(&format!("the cut needs what earlier frames drew, so it begins with the work of frame {start}"));
        }
        Ok(transcript)
    }

    fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.to_owned());
        }
    }
}

/// A load of what a pixel conversion has just written.
fn result_of(conversion: ConvertPixels, emulator: &Emulator) -> Option<Command> {
    let size = conversion.validate(emulator.pixel_store()).ok()?.target_size();
    Some(Command::Load { address: conversion.target, bytes: emulator.read_memory(conversion.target, size)?.into() })
}
