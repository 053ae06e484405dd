//! `magpie check`: why a dump would hang a console, or draw wrongly.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use magpie_emu::{Command, Emulator, Finding, Severity, Subject};
use serde::Serialize;

use crate::arguments::Host;
use crate::blank::BlankFrames;
use crate::findings;
use crate::frames::Frames;
use crate::input::{Input, Reading};
use crate::output::{self, counted};
use crate::policy::Policy;
use crate::replay::Replay;

const EXAMPLES: &str = "\
Examples:
  magpie check game.ctf
  magpie check frames/*.mgd --deny warnings
  magpie check game.ctf --allow texture-size --json

Exit status: 0 if there is no error, 1 if there is one, and 2 if a file cannot be used.";

/// Say why a program or a dump would hang a console, or draw wrongly
///
/// Each file is replayed on a new GPU. Repeats of a mistake are folded, and `magpie explain CODE` gives its rule.
/// The frames before those of --frames run too, and their mistakes count.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Programs, or dumps in any form, gzipped or not; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    frames: Frames,
    #[command(flatten)]
    policy: Policy,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: Host,
}

/// A finding of one file, at the severity that the user has given it.
struct Located {
    finding: Finding,
    severity: Severity,
    file: String,
    line: Option<u64>,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let (mut all, mut unusable, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for file in &arguments.files {
        let first = all.len();
        let outcome = arguments.check(&Input { file: file.clone(), reading: arguments.reading.clone() }, &mut all);
        if !arguments.json {
            all[first..].iter().try_for_each(Located::print)?;
        }
        match outcome {
            Ok(note) => notes.extend(note),
            Err(error) => {
                output::tell(format_args!("error: {error:#}"));
                unusable.push(Unusable { file: file.display().to_string(), message: format!("{error:#}") });
            }
        }
    }
    let severities = all.iter().map(|located| located.severity);
    let has_error = severities.clone().any(|severity| severity == Severity::Error);
    let status = if unusable.is_empty() { has_error.into() } else { crate::UNUSABLE };
    let files = |count: usize| counted(count as u64, "file");
    match findings::tally(severities) {
        _ if arguments.json => output::print_json(&Report { findings: all.iter().map(Entry::new).collect(), unusable }),
        Some(tally) => output::print(format_args!("Found {tally} in {}", files(arguments.files.len()))),
        None if unusable.is_empty() => {
            output::print(format_args!("Found no mistakes in {}", files(arguments.files.len())))
        }
        None => Ok(()),
    }?;
    notes.into_iter().for_each(output::tell);
    Ok(status.into())
}

impl Arguments {
    /// Adds a file's findings in the order of their places, even those before a fault that ends the replay.
    /// Returns a note if it has a frame in which no draw shows.
    fn check(&self, input: &Input, all: &mut Vec<Located>) -> Result<Option<String>> {
        let mut replay = Replay::open(input, self.frames)?;
        let (mut emulator, mut lines) = (self.host.emulator(), Vec::new());
        let outcome = self.run(&mut replay, &mut emulator, &mut lines, BlankFrames::of(input));
        let first = all.len();
        all.extend(emulator.take_findings().into_iter().zip(lines).filter_map(|(finding, line)| {
            Some(Located { severity: self.policy.severity(finding.code)?, finding, file: replay.name().into(), line })
        }));
        // A shader's faults are found later than the other mistakes of its list.
        all[first..].sort_by_key(|Located { finding: Finding { place, .. }, .. }| {
            (place.command, place.draw.is_none(), place.draw)
        });
        Ok(outcome?.note(input, &emulator))
    }

    /// Replays a dump, and notes the line of each finding while the dump still knows it.
    fn run(
        &self,
        replay: &mut Replay,
        emulator: &mut Emulator,
        lines: &mut Vec<Option<u64>>,
        mut blank: BlankFrames,
    ) -> Result<BlankFrames> {
        while let Some((frame, command)) = replay.next_command_for(emulator)? {
            replay.execute(emulator, &command)?;
            let new = &emulator.findings()[lines.len()..];
            lines.extend(new.iter().map(|finding| replay.line_of(&finding.place)));
            if command == Command::EndFrame && self.frames.contains(frame) {
                blank.glance(frame, emulator);
            }
        }
        Ok(blank)
    }
}

impl Located {
    fn print(&self) -> Result<()> {
        let origin = self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file));
        output::print(findings::describe(&self.finding, self.severity, &origin) + "\n")
    }
}

#[derive(Serialize)]
struct Report<'a> {
    findings: Vec<Entry<'a>>,
    unusable: Vec<Unusable>,
}

#[derive(Serialize)]
struct Unusable {
    file: String,
    message: String,
}

#[derive(Serialize)]
struct Entry<'a> {
    code: &'static str,
    severity: &'static str,
    hangs: bool,
    message: &'a str,
    count: u64,
    file: &'a str,
    line: Option<u64>,
    frame: u64,
    command: u64,
    list: Option<u32>,
    word: Option<u32>,
    draw: Option<u64>,
    register: Option<String>,
    shader: Option<&'static str>,
    instruction: Option<u16>,
    effect: &'static str,
    remedy: &'static str,
    certainty: &'static str,
}

impl<'a> Entry<'a> {
    fn new(Located { finding, severity, file, line }: &'a Located) -> Self {
        let Finding { code, place, subject, message, count, .. } = finding;
        let (shader, instruction) = match *subject {
            Some(Subject::VertexInstruction(word)) => Some(("vertex", word)),
            Some(Subject::GeometryInstruction(word)) => Some(("geometry", word)),
            _ => None,
        }
        .unzip();
        Self {
            code: code.name(),
            severity: severity.name(),
            hangs: code.hangs(),
            message,
            count: *count,
            file,
            line: *line,
            frame: place.frame,
            command: place.command,
            list: place.list,
            word: place.word,
            draw: place.draw,
            register: subject.filter(|_| shader.is_none()).map(|register| register.to_string()),
            shader,
            instruction,
            effect: code.effect(),
            remedy: code.remedy(),
            certainty: code.certainty().name(),
        }
    }
}
