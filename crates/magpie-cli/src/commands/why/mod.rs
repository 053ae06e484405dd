//! `magpie why`: why a draw does not show.

mod missing;

use std::collections::HashMap;
use std::process::ExitCode;

use anyhow::Result;
use magpie_emu::{Command, Verdict, Why};
use serde_json::{Value, json};

use self::missing::Missing;
use crate::arguments::Host;
use crate::frames::Frames;
use crate::input::Input;
use crate::output::{self, counted};
use crate::replay::Replay;
use crate::{findings, follow, verdicts};

const EXAMPLES: &str = "\
Examples:
  magpie why game.3dsx
  magpie why game.ctf --frame 41
  magpie why game.ctf --draw 1200 --json
  magpie why list.txt --load 0x20000000=vertices.bin";

/// More draws than this are summed up by cause.
const MOST_LISTED: usize = 12;

/// Say why a draw does not show
///
/// Each draw of a frame is followed down the pipeline, and through transfers, copies and textures to the screens. For
/// one that does not show, this names the stage that lost it, the registers responsible and the likely remedy.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The frame, counted from 0 [default: the first that has draws]
    #[arg(long, value_name = "N", conflicts_with = "range")]
    frame: Option<u64>,
    #[command(flatten)]
    frames: Frames,
    /// Only this draw; draws count from 0 through the dump
    #[arg(long, value_name = "N")]
    draw: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: Host,
}

/// What a replay has found out about the draws in question.
struct Answer {
    name: String,
    /// The first and the last frame that were looked at.
    frames: [u64; 2],
    /// Whether all their draws were asked about.
    is_whole: bool,
    verdicts: Vec<Verdict>,
    /// The line of each draw, in a script.
    lines: HashMap<u64, u64>,
    missing: Missing,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let answer = arguments.answer()?;
    if arguments.json { output::print_json(&answer.to_json()) } else { output::print(answer.text()) }?;
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    fn answer(&self) -> Result<Answer> {
        let frames = self.frame.map_or(self.frames, Frames::only);
        let mut replay = Replay::open(&self.input, frames)?;
        let (mut emulator, mut why) = (self.host.emulator(), Why::default());
        let (first_draw, mut last_frame, mut lines) = (self.draw.unwrap_or(0), 0, HashMap::new());
        // Unless frames are named, the question ends with the frame that has the first draw in question.
        let ends_early = self.draw.is_some() || frames == Frames::default();
        while !replay.is_over()
            && let Some((frame, command)) = replay.next_command_for(&emulator)?
        {
            let followed = frames.contains(frame).then_some(first_draw);
            let places = follow::step(&mut why, &mut emulator, &command, followed);
            for place in places.map_err(|refusal| replay.error_here(refusal))? {
                lines.extend(place.draw.zip(replay.line_of(&place)));
            }
            last_frame = frame;
            if command == Command::EndFrame && ends_early && emulator.draw_count() > first_draw {
                break;
            }
        }
        let (draw_count, found) = (emulator.draw_count(), emulator.take_findings());
        follow::look_ahead(&mut replay, &mut emulator, |emulator, command| {
            follow::step(&mut why, emulator, &command, Some(0)).map(drop)
        });
        let mut verdicts = why.verdicts();
        verdicts.retain(|verdict| verdict.draw < draw_count && self.draw.is_none_or(|draw| draw == verdict.draw));
        match self.draw {
            Some(draw) if verdicts.is_empty() && frames == Frames::default() => {
                return Err(replay.no_such_draw(draw, draw_count));
            }
            Some(draw) if verdicts.is_empty() => anyhow::bail!("{}: those frames have no draw {draw}", replay.name()),
            _ => findings::print(replay.name(), &found),
        }
        let first_frame = verdicts.first().filter(|_| ends_early).map_or(frames.first(), |first| first.place.frame);
        let missing = Missing::of(&verdicts, &replay);
        let (frames, is_whole) = ([first_frame, last_frame], self.draw.is_none());
        Ok(Answer { name: replay.name().into(), frames, is_whole, verdicts, lines, missing })
    }
}

impl Answer {
    fn to_json(&self) -> Value {
        let draw = |verdict: &Verdict| {
            let mut value = verdicts::to_json(verdict);
            value["line"] = json!(self.lines.get(&verdict.draw));
            value
        };
        json!({ "draws": self.verdicts.iter().map(draw).collect::<Value>(), "missing": self.missing.to_json() })
    }

    fn text(&self) -> String {
        let origin_of = |verdict: &Verdict| match self.lines.get(&verdict.draw) {
            Some(line) => format!("{}:{line}", self.name),
            None => self.name.clone(),
        };
        let mut parts = if self.verdicts.len() <= MOST_LISTED {
            self.verdicts.iter().map(|verdict| verdicts::describe(verdict, &origin_of(verdict))).collect()
        } else {
            verdicts::describe_by_cause(self.verdicts.iter(), origin_of)
        };
        parts.extend(self.missing.text());
        parts.extend(self.is_whole.then(|| self.totals()));
        parts.join("\n\n")
    }

    fn totals(&self) -> String {
        let frames = match self.frames {
            [first, last] if first == last => format!("frame {first}"),
            [first, last] => format!("frames {first} to {last}"),
        };
        let (all, shown) = (self.verdicts.len(), self.verdicts.iter().filter(|it| it.loss.is_none()).count());
        let hint = if all > MOST_LISTED { " `--draw N` gives the counts of any one." } else { "" };
        match (all, shown) {
            (0, _) => format!(
                "There is no draw in {frames}. `magpie check` says if a list ends before its draws. A strip makes no \
                 draw if `cull_back_faces` drops all of it, or if it is hollow and not edged."
            ),
            (_, 0) => format!("No draw shows in {frames}.{hint}"),
            (_, 1) => format!("1 of {} shows in {frames}.{hint}", counted(all as u64, "draw")),
            _ => format!("{shown} of {all} draws show in {frames}.{hint}"),
        }
    }
}
