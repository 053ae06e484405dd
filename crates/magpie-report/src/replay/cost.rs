//! What draws and frames would cost a console, in microseconds.

use magpie_emu::timing::{DrawCost, FrameCost, Stage, microseconds};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
pub struct Cost {
    time: f32,
    /// The time of each stage, in the order of [`stage_names`].
    stages: Vec<f32>,
    limit: &'static str,
    hint: String,
    triangles: u64,
    fragments: u64,
    hidden: u64,
    estimates: Vec<&'static str>,
}

impl Cost {
    pub fn of(cost: &DrawCost) -> Self {
        let rounded = |cycles| ((microseconds(cycles) * 100.0).round() / 100.0) as f32;
        Self {
            time: rounded(cost.cycles),
            stages: Stage::ALL.iter().map(|&stage| rounded(cost.stage_cycles(stage))).collect(),
            limit: cost.limit.name(),
            hint: cost.hint(),
            triangles: cost.work.triangles,
            fragments: cost.work.pixels.fragments,
            hidden: cost.work.pixels.hidden_fragments,
            estimates: cost.estimates.names().collect(),
        }
    }
}

pub fn stage_names() -> Vec<&'static str> {
    Stage::ALL.iter().map(|stage| stage.name()).collect()
}

pub fn of_frame(cost: &FrameCost) -> Value {
    json!({
        "lists": cost.p3d_cycles.ok().map(microseconds),
        "drawing": cost.drawing_cycles.ok().map(microseconds),
        "hang": cost.drawing_cycles.err().map(|code| code.name()),
    })
}
