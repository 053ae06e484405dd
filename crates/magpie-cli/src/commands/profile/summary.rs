//! What a profile keeps: a line for each frame, and the dearest draws of one. It is also the JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use magpie_emu::Code;
use magpie_emu::timing::{self, DrawCost, FrameCost, Stage, Unit};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Summary {
    pub budget_us: f64,
    pub frames: Vec<Frame>,
    /// The slowest of the frames that have a time.
    pub slowest: Option<Slowest>,
}

/// A frame that hangs or is incomplete has no times.
#[derive(Serialize)]
pub struct Frame {
    pub frame: u64,
    pub p3d_us: Option<f64>,
    pub drawing_us: Option<f64>,
    pub over_budget: bool,
    pub hangs: Option<&'static str>,
    /// The limit at which Magpie has left out some of its work.
    pub incomplete: Option<&'static str>,
    pub draws: u64,
    /// What the largest part of the time goes to.
    pub limit: Option<&'static str>,
    pub estimates: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct Slowest {
    pub frame: u64,
    pub drawing_us: f64,
    /// The time of the draws that each stage limits, and of the fills, the transfers and the system.
    pub parts_us: BTreeMap<&'static str, f64>,
    pub draws: Vec<Draw>,
    pub estimates: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct Draw {
    pub draw: u64,
    list: Option<u32>,
    word: Option<u32>,
    pub us: f64,
    cycles: u64,
    pub limit: &'static str,
    pub hint: String,
    pub estimates: Vec<&'static str>,
    stage_cycles: BTreeMap<&'static str, u64>,
    counts: BTreeMap<&'static str, u64>,
}

impl Summary {
    pub fn new(budget_us: f64) -> Self {
        Self { budget_us: to_nanosecond(budget_us), ..Self::default() }
    }

    pub fn add(&mut self, cost: &FrameCost, listed_draws: usize) {
        let (drawing_us, parts) = (cost.drawing_cycles.ok().map(microseconds), parts(cost));
        self.frames.push(Frame {
            frame: cost.number,
            p3d_us: cost.p3d_cycles.ok().map(microseconds),
            drawing_us,
            over_budget: drawing_us.is_none_or(|time| time > self.budget_us),
            hangs: cost.drawing_cycles.err().filter(|code| code.hangs()).map(Code::name),
            incomplete: cost.drawing_cycles.err().filter(|code| code.drops_work()).map(Code::name),
            draws: cost.draw_count,
            limit: parts.iter().max_by_key(|&(_, cycles)| cycles).map(|(&name, _)| name),
            estimates: cost.estimates.names().collect(),
        });
        if let Some(time) = drawing_us.filter(|&time| self.slowest.as_ref().is_none_or(|it| time > it.drawing_us)) {
            let mut draws: Vec<_> = cost.draws.iter().collect();
            draws.sort_by_key(|draw| Reverse(draw.cycles));
            self.slowest = Some(Slowest {
                frame: cost.number,
                drawing_us: time,
                parts_us: parts.into_iter().map(|(name, cycles)| (name, microseconds(cycles))).collect(),
                draws: draws.into_iter().take(listed_draws).map(Draw::new).collect(),
                estimates: cost.estimates.names().collect(),
            });
        }
    }

    /// How many frames are over the budget, or have no time.
    pub fn late_frames(&self) -> u64 {
        self.frames.iter().filter(|frame| frame.over_budget).count() as u64
    }
}

/// Divides a frame's cycles among their causes.
fn parts(cost: &FrameCost) -> BTreeMap<&'static str, u64> {
    let mut parts = BTreeMap::new();
    let Ok(total) = cost.drawing_cycles else { return parts };
    let mut add = |name, cycles: u64| *parts.entry(name).or_default() += cycles;
    let mut elapsed = 0;
    for job in &cost.jobs {
        add("system", job.start.saturating_sub(elapsed));
        // A fill can run beside the one before it.
        let end = job.start.saturating_add(job.cycles.unwrap_or_default()).max(elapsed);
        let mut rest = end - job.start.max(elapsed);
        for draw in &cost.draws[job.draws.clone()] {
            add(draw.limit.name(), draw.cycles);
            rest = rest.saturating_sub(draw.cycles);
        }
        match job.unit {
            Unit::P3d if cost.draw_count > cost.draws.len() as u64 => add("unlisted", rest),
            Unit::P3d => add(Stage::Commands.name(), rest),
            Unit::Transfer => add("transfers", rest),
            _ => add("fills", rest),
        }
        elapsed = end;
    }
    add("unlisted", total.saturating_sub(elapsed));
    parts.retain(|_, cycles| *cycles > 0);
    parts
}

impl Draw {
    fn new(cost: &DrawCost) -> Self {
        let (work, pixels) = (&cost.work, &cost.work.pixels);
        Self {
            draw: cost.number,
            list: cost.place.list,
            word: cost.place.word,
            us: microseconds(cost.cycles),
            cycles: cost.cycles,
            limit: cost.limit.name(),
            hint: cost.hint(),
            estimates: cost.estimates.names().collect(),
            stage_cycles: Stage::ALL.iter().map(|&stage| (stage.name(), cost.stage_cycles(stage))).collect(),
            counts: BTreeMap::from([
                ("command_words", work.command_words),
                ("vertices", work.vertices),
                ("shaded_vertices", work.shaded_vertices),
                ("scattered_vertices", work.scattered_vertices),
                ("vertex_instructions", work.vertex_shader.instructions),
                ("geometry_instructions", work.geometry_shader.instructions),
                ("triangles", work.triangles),
                ("fragments", pixels.fragments),
                ("hidden_fragments", pixels.hidden_fragments),
                ("quads", pixels.quads),
                ("tiles", pixels.tiles),
                ("dropped_tiles", pixels.dropped_tiles),
                ("texture_fcram_bytes", pixels.texture_bytes.fcram),
                ("texture_vram_bytes", pixels.texture_bytes.vram),
            ]),
        }
    }
}

fn microseconds(cycles: u64) -> f64 {
    to_nanosecond(timing::microseconds(cycles))
}

fn to_nanosecond(microseconds: f64) -> f64 {
    (microseconds * 1e3).round() / 1e3
}
