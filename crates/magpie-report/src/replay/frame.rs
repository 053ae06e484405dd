//! The draws of one frame. Each frame stands alone, so the page unpacks only the one that it shows.

use magpie_emu::timing::FrameCost;
use magpie_emu::{BufferKind, ColorChanges, DrawView, RenderTarget};
use serde::Serialize;
use serde_json::{Value, json};

use super::blobs::{Blobs, Draft};
use super::cost::{self, Cost};
use super::patch::Patch;
use super::resources::Used;
use super::state::{Change, State};

pub const MAX_DRAWS: usize = FrameCost::MAX_LISTED;
pub const MAX_PIXEL_BYTES: usize = 512 << 20;

pub struct Frame {
    /// The state that the frame before left.
    initial: Vec<String>,
    targets: Vec<(RenderTarget, ColorChanges)>,
    draws: Vec<Draw>,
    patches: Draft,
}

#[derive(Serialize)]
struct Draw {
    number: u64,
    place: String,
    vertices: usize,
    target: usize,
    /// Its own patch, in the frame's. What lies between it and that of the draw before came from fills and transfers.
    patch: [usize; 2],
    pixels: u32,
    changes: Vec<Change>,
    #[serde(flatten)]
    used: Used,
    cost: Option<Cost>,
}

#[derive(Serialize)]
struct Detail {
    initial: Vec<String>,
    targets: Vec<Value>,
    screens: Vec<Value>,
    draws: Vec<Draw>,
}

impl Frame {
    pub fn new(state: &State) -> Self {
        Self { initial: state.values(), targets: Vec::new(), draws: Vec::new(), patches: Draft::default() }
    }

    /// Records what has happened to a draw's target since it was last drawn to.
    pub fn prepare(&mut self, draw: &DrawView<'_>) {
        self.append_patch(draw);
    }

    pub fn add_draw(&mut self, draw: &DrawView<'_>, changes: Vec<Change>, used: Used) {
        let start = self.patches.length;
        let (target, pixels) = self.append_patch(draw);
        let (number, place, vertices) = (draw.number(), draw.place().to_string(), draw.vertex_count());
        let patch = [start, self.patches.length];
        self.draws.push(Draw { number, place, vertices, target, patch, pixels, changes, used, cost: None });
    }

    /// Returns the target's place in the list, and how many of its pixels have changed.
    fn append_patch(&mut self, draw: &DrawView<'_>) -> (usize, u32) {
        let target = draw.render_target();
        let index = self.targets.iter().rposition(|(known, _)| *known == target).unwrap_or_else(|| {
            self.targets.push((target, ColorChanges::default()));
            self.targets.len() - 1
        });
        let mut patch = Patch::new(target.size()[1]);
        self.targets[index].1.update(draw, |position, color| patch.set(position, color));
        let pixels = patch.pixels;
        self.patches.append(&patch.finish());
        (index, pixels)
    }

    pub fn is_too_large(&self) -> bool {
        self.draws.len() > MAX_DRAWS || self.patches.length > MAX_PIXEL_BYTES
    }

    /// Stores the frame, and returns its summary.
    pub fn finish(self, number: u64, screens: Vec<Value>, cost: Option<&FrameCost>, blobs: &mut Blobs) -> Value {
        let Self { initial, targets, mut draws, patches } = self;
        let (first_draw, count) = (draws.first().map_or(0, |draw| draw.number), draws.len());
        for cost in cost.iter().flat_map(|cost| &cost.draws) {
            if let Some(draw) = cost.number.checked_sub(first_draw).and_then(|index| draws.get_mut(index as usize)) {
                draw.cost = Some(Cost::of(cost));
            }
        }
        let target = |(target, _): &(RenderTarget, _)| json!({ "address": target.address(BufferKind::Color), "width": target.size()[0], "height": target.size()[1] });
        let detail = Detail { initial, targets: targets.iter().map(target).collect(), screens, draws };
        json!({
            "number": number,
            "firstDraw": first_draw,
            "draws": count,
            "cost": cost.map(cost::of_frame),
            "detail": blobs.add_json(&detail),
            "patches": blobs.add(patches),
        })
    }
}
