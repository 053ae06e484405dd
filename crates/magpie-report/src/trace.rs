//! Modelled GPU time as a trace that Perfetto opens, in the Trace Event format.

use std::io::{self, Write};

use magpie_emu::timing::{CYCLES_PER_FRAME, DrawCost, Estimates, FrameCost, JobCost, Stage, Unit, microseconds};
use serde_json::{Map, Value, json};

/// The track of the frames. Each unit's follows.
const FRAMES: usize = 1;

/// Writes frames as they come, with a track for each unit and the draws inside their lists.
///
/// Each frame begins at the first refresh of the screens after the one before has ended.
pub struct Trace<W: Write> {
    out: W,
    /// When the current frame begins.
    origin: u64,
}

impl<W: Write> Trace<W> {
    /// Begins a trace.
    ///
    /// # Errors
    /// Those of `out`, here and in every method.
    pub fn new(mut out: W) -> io::Result<Self> {
        let process = json!({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "PICA200 (modelled)"}});
        write!(out, "{{\"traceEvents\":[\n{process}")?;
        let mut trace = Self { out, origin: 0 };
        for (track, name) in (FRAMES..).zip(["frames"].into_iter().chain(Unit::ALL.iter().map(|unit| unit.name()))) {
            trace.write(&json!({"ph": "M", "pid": 1, "tid": track, "name": "thread_name", "args": {"name": name}}))?;
        }
        Ok(trace)
    }

    /// Adds a frame. One that hangs stops at a mark, and has no length.
    pub fn add(&mut self, frame: &FrameCost) -> io::Result<()> {
        let details = json!({"draws": frame.draw_count, "estimates": names(frame.estimates)});
        self.event(FRAMES, &format!("frame {}", frame.number), 0, frame.drawing_cycles.ok(), &details)?;
        let mut last_start = 0;
        for job in &frame.jobs {
            self.job(job, &frame.draws[job.draws.clone()])?;
            last_start = job.start;
            if job.cycles.is_err() {
                break;
            }
        }
        let refreshes = frame.drawing_cycles.unwrap_or(last_start).div_ceil(CYCLES_PER_FRAME).max(1);
        self.origin = self.origin.saturating_add(refreshes.saturating_mul(CYCLES_PER_FRAME));
        Ok(())
    }

    /// Ends the trace, and gives the writer back.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(b"\n]}\n").map(|()| self.out)
    }

    fn job(&mut self, job: &JobCost, draws: &[DrawCost]) -> io::Result<()> {
        let track = FRAMES + 1 + job.unit as usize;
        let name = match (job.cycles, job.unit) {
            (Err(code), _) => format!("hangs: {}", code.name()),
            (_, Unit::P3d) => "list".into(),
            (_, Unit::Transfer) => "transfer".into(),
            _ => "fill".into(),
        };
        let mut details = json!({"command": job.place.command, "estimates": names(job.estimates)});
        if job.unit != Unit::P3d {
            (details["fcram_bytes"], details["vram_bytes"]) = (job.bytes.fcram.into(), job.bytes.vram.into());
        }
        self.event(track, &name, job.start, job.cycles.ok(), &details)?;
        // Perfetto colours and groups slices by name, so a draw is named after what limits it.
        draws.iter().try_for_each(|draw| {
            self.event(track, draw.limit.name(), draw.start, Some(draw.cycles), &draw_details(draw))
        })
    }

    /// A slice or, without a length, a mark.
    fn event(&mut self, track: usize, name: &str, start: u64, cycles: Option<u64>, details: &Value) -> io::Result<()> {
        // Both ends fall on whole nanoseconds, so that slices which touch never overlap.
        let nanoseconds = |cycle: u64| (microseconds(self.origin.saturating_add(cycle)) * 1e3).round();
        let begin = nanoseconds(start);
        let mut event = json!({"ph": "i", "pid": 1, "tid": track, "name": name, "ts": begin / 1e3, "args": details});
        if let Some(cycles) = cycles {
            let length = nanoseconds(start.saturating_add(cycles)) - begin;
            (event["ph"], event["dur"]) = ("X".into(), (length / 1e3).into());
        }
        self.write(&event)
    }

    fn write(&mut self, event: &Value) -> io::Result<()> {
        self.out.write_all(b",\n")?;
        Ok(serde_json::to_writer(&mut self.out, event)?)
    }
}

fn draw_details(draw: &DrawCost) -> Value {
    let stages = Stage::ALL.iter().map(|&stage| (stage.name().into(), draw.stage_cycles(stage).into()));
    json!({
        "draw": draw.number,
        "triangles": draw.work.triangles,
        "fragments": draw.work.pixels.fragments,
        "stage_cycles": stages.collect::<Map<_, _>>(),
        "hint": draw.hint(),
        "estimates": names(draw.estimates),
    })
}

fn names(estimates: Estimates) -> Vec<&'static str> {
    estimates.names().collect()
}
