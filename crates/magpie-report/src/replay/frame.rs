//! The draws of one frame. Each frame stands alone, so the page unpacks only the one that it shows.

use std::collections::BTreeSet;

use magpie_emu::timing::FrameCost;
use magpie_emu::{DrawView, PixelRun};
use serde::Serialize;
use serde_json::Value;

use super::cost::{self, Cost};
use super::coverage;
use super::geometry::{self, VertexBudget, VertexTable};
use super::resources::Used;
use super::state::{Change, State};
use super::targets::{Targets, Update};
use crate::blobs::{Blobs, Draft, Slice};

pub const MAX_DRAWS: usize = FrameCost::MAX_LISTED;
pub const MAX_PIXEL_BYTES: usize = 512 << 20;

pub struct Frame {
    /// The state that the frame before left.
    initial: Vec<String>,
    targets: Targets,
    draws: Vec<Draw>,
    coverage: Draft,
    geometry: Draft,
    /// What has been stored of the draw that is about to be rendered.
    prepared: Prepared,
}

#[derive(Default)]
struct Prepared {
    updates: Vec<Update>,
    wireframe: Slice,
}

/// What the report's other parts have found out about a draw.
pub struct Seen<'a> {
    pub changes: Vec<Change>,
    pub used: Used,
    pub findings: Vec<usize>,
    pub coverage: &'a [PixelRun],
}

#[derive(Serialize)]
struct Draw {
    number: u64,
    place: String,
    target: usize,
    updates: Vec<Update>,
    coverage: Slice,
    wireframe: Slice,
    vertices: VertexTable,
    changes: Vec<Change>,
    #[serde(flatten)]
    used: Used,
    findings: Vec<usize>,
    cost: Option<Cost>,
}

#[derive(Serialize)]
struct Detail {
    initial: Vec<String>,
    targets: Vec<Value>,
    screens: Vec<Value>,
    draws: Vec<Draw>,
}

/// What the page knows of a frame without unpacking it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    number: u64,
    pub first_draw: u64,
    pub draws: usize,
    /// How many of its draws do not show.
    pub lost: usize,
    findings: BTreeSet<usize>,
    cost: Option<Value>,
    pub blobs: FrameBlobs,
}

#[derive(Serialize)]
pub struct FrameBlobs {
    detail: usize,
    pub verdicts: usize,
    patches: usize,
    coverage: usize,
    geometry: usize,
}

impl Frame {
    pub fn new(state: &State) -> Self {
        let (targets, draws, coverage, geometry, prepared) = Default::default();
        Self { initial: state.values(), targets, draws, coverage, geometry, prepared }
    }

    /// Records a draw's triangles, and what fills and transfers have done to its target since that was last drawn to.
    pub fn prepare(&mut self, draw: &DrawView<'_>, blobs: &mut Blobs) {
        let wireframe = self.geometry.append(&geometry::wireframe(draw));
        self.prepared = Prepared { updates: self.targets.update(draw, blobs), wireframe };
    }

    pub fn add_draw(&mut self, draw: &DrawView<'_>, seen: Seen<'_>, budget: &mut VertexBudget, blobs: &mut Blobs) {
        let Prepared { mut updates, wireframe } = std::mem::take(&mut self.prepared);
        updates.extend(self.targets.update(draw, blobs));
        let mut place = draw.place();
        place.draw = None;
        self.draws.push(Draw {
            number: draw.number(),
            place: place.to_string(),
            target: self.targets.number_of(draw),
            updates,
            coverage: self.coverage.append(&coverage::encode(seen.coverage)),
            wireframe,
            vertices: budget.store(draw, &mut self.geometry),
            changes: seen.changes,
            used: seen.used,
            findings: seen.findings,
            cost: None,
        });
    }

    pub fn is_too_large(&self) -> bool {
        let bytes = self.targets.bytes + self.coverage.length + self.geometry.length;
        self.draws.len() > MAX_DRAWS || bytes > MAX_PIXEL_BYTES
    }

    /// Stores the frame. Its summary still lacks the verdicts on its draws.
    pub fn finish(self, number: u64, screens: Vec<Value>, cost: Option<&FrameCost>, blobs: &mut Blobs) -> Summary {
        let Self { initial, targets, mut draws, coverage, geometry, .. } = self;
        let first_draw = draws.first().map_or(0, |draw| draw.number);
        for cost in cost.iter().flat_map(|cost| &cost.draws) {
            if let Some(draw) = cost.number.checked_sub(first_draw).and_then(|index| draws.get_mut(index as usize)) {
                draw.cost = Some(Cost::of(cost));
            }
        }
        Summary {
            number,
            first_draw,
            draws: draws.len(),
            lost: 0,
            findings: draws.iter().flat_map(|draw| &draw.findings).copied().collect(),
            cost: cost.map(cost::of_frame),
            blobs: FrameBlobs {
                detail: blobs.add_json(&Detail { initial, targets: targets.descriptions(), screens, draws }),
                verdicts: 0,
                patches: blobs.add(targets.patches),
                coverage: blobs.add(coverage),
                geometry: blobs.add(geometry),
            },
        }
    }
}
