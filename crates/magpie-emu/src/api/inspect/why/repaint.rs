//! Paints a draw again, on copies of its buffers and with other registers.

use std::ops::Range;
use std::slice::from_ref;
use std::sync::Arc;

use magpie_pica::register::choices::{LogicOperation, Source};
use magpie_pica::tiling::{TILE, tiled_index};
use magpie_pixel::ColorFormat;

use crate::api::inspect::FragmentTest;
use crate::api::inspect::changes::TILE_PIXELS;
use crate::api::inspect::triangles::Triangles;
use crate::base::registers::Registers;
use crate::base::simd::{LANES, Lanes};
use crate::engine::DrawView;
use crate::render::band::{BAND_ROWS, Band};
use crate::render::draw::Draw;
use crate::render::fragment::Combiner;
use crate::render::pass::{Painter, VertexStage};
use crate::render::plan::Plan;
use crate::render::target::{Buffer, Format, Target};

/// A copy of the bands that a draw reaches. Like a band, it is tiled and has one word for each pixel.
#[derive(Clone)]
pub struct Canvas {
    pub bands: Range<usize>,
    color: Vec<Lanes>,
    depth: Vec<Lanes>,
    early_depth: Vec<Lanes>,
}

impl Canvas {
    /// What the buffers hold now.
    pub fn read(view: &DrawView<'_>, bands: Range<usize>) -> Self {
        let band_vectors = view.target.band_pixels() / LANES;
        let vectors = bands.start * band_vectors..bands.end * band_vectors;
        let has_early_depth = view.processor.registers.applies(FragmentTest::EarlyDepth);
        Self {
            color: unpack(view, view.target.color, &bands),
            depth: unpack(view, view.target.depth, &bands),
            early_depth: vectors.filter(|_| has_early_depth).map(|at| view.pass.early_depth.block(at)).collect(),
            bands,
        }
    }

    pub fn colors(&self) -> &[u32] {
        bytemuck::cast_slice(&self.color)
    }

    /// How many rows of `target` it holds.
    pub fn rows_in(&self, target: &Target) -> usize {
        (self.bands.end * BAND_ROWS).min(target.height as usize).saturating_sub(self.bands.start * BAND_ROWS)
    }

    /// Each has its stencil value above its depth.
    pub fn depths(&self) -> &[u32] {
        bytemuck::cast_slice(&self.depth)
    }

    fn recolored(&self, recolor: impl Fn(u32) -> u32) -> Self {
        let color = self.color.iter().map(|lanes| Lanes(lanes.0.map(&recolor))).collect();
        Self { bands: self.bands.clone(), color, depth: self.depth.clone(), early_depth: self.early_depth.clone() }
    }
}

/// Some bands of a buffer, or zeros if the target has none.
fn unpack(view: &DrawView<'_>, buffer: Option<Buffer<impl Format>>, bands: &Range<usize>) -> Vec<Lanes> {
    let target = &view.target;
    let mut vectors = vec![Lanes::default(); bands.len() * target.band_pixels() / LANES];
    let Some(Buffer { address, format }) = buffer else { return vectors };
    let (bytes, words) = (view.memory.from(address), bytemuck::cast_slice_mut::<_, u32>(&mut vectors));
    let [width, height] = target.stored_size().map(|side| side as u32);
    let [first_row, end_row] = [bands.start, bands.end].map(|band| (band * BAND_ROWS) as u32);
    for top in (first_row..end_row.min(height)).step_by(TILE as usize) {
        for left in (0..width).step_by(TILE as usize) {
            let stored = &bytes[target.pixel_index(left, top) * format.bytes()..][..TILE_PIXELS * format.bytes()];
            format.unpack(stored, &mut words[tiled_index(left, top - first_row, width)..][..TILE_PIXELS]);
        }
    }
    vectors
}

/// A draw's triangles, and its buffers as it found them.
pub struct Subject {
    pub triangles: Triangles,
    /// The triangles that the scissor test leaves, if that is on.
    scissored: Option<Triangles>,
    pub before: Canvas,
}

impl Subject {
    fn triangles_under(&self, tests: &[FragmentTest]) -> &Triangles {
        self.scissored.as_ref().filter(|_| tests.contains(&FragmentTest::Scissor)).unwrap_or(&self.triangles)
    }
}

/// The fragments that pass some tests.
pub struct Survivors {
    pub count: u64,
    /// Its colour is zero where there is none.
    pub marks: Canvas,
}

pub struct Repainter {
    vertices: VertexStage,
    painter: Box<Painter>,
    /// Reads no input, so that a count of fragments does not pay for textures and lighting.
    idle_combiner: Combiner,
}

impl Default for Repainter {
    fn default() -> Self {
        let mut registers = Registers::default();
        registers.end_with(0, Source::Constant);
        Self { vertices: VertexStage::default(), painter: Box::default(), idle_combiner: Combiner::new(&registers) }
    }
}

impl Repainter {
    /// Keeps what it takes to paint again a draw that is about to be rendered.
    pub fn prepare(&mut self, view: &DrawView<'_>) -> Subject {
        let triangles = Triangles::unscissored(view, &mut self.vertices);
        let is_scissored = view.processor.registers.applies(FragmentTest::Scissor);
        let scissored = is_scissored.then(|| Triangles::assemble(view, view.draw.plan.clone(), &mut self.vertices));
        let is_reached = |band: &Vec<u32>| !band.is_empty();
        let first = triangles.mesh.bands.iter().position(is_reached).unwrap_or(0);
        let end = triangles.mesh.bands.iter().rposition(is_reached).map_or(0, |last| last + 1);
        Subject { before: Canvas::read(view, first..end), triangles, scissored }
    }

    /// The fragments that pass `tests`, if there were no others.
    pub fn survivors(&mut self, view: &DrawView<'_>, subject: &Subject, tests: &[FragmentTest]) -> Survivors {
        let mut registers = view.processor.registers.clone();
        registers.show_plainly(tests, LogicOperation::Set);
        let combiner = if tests.contains(&FragmentTest::Alpha) {
            view.draw.plan.fragment.combiner.clone()
        } else {
            registers.end_with(0, Source::Constant);
            self.idle_combiner.clone()
        };
        let plan = view.plan_with(&registers, &with_exact_colors(view.target), combiner);
        let mut marks = subject.before.recolored(|_| 0);
        let count = self.paint(view, subject.triangles_under(tests), plan, &mut marks);
        Survivors { count, marks }
    }

    /// The colour and the depth of the last fragment at each pixel to pass `tests`, before any blending.
    pub fn fragments(&mut self, view: &DrawView<'_>, subject: &Subject, tests: &[FragmentTest]) -> Canvas {
        let mut registers = view.processor.registers.clone();
        registers.show_plainly(tests, LogicOperation::Copy);
        if !tests.contains(&FragmentTest::Depth) {
            registers.write_depths();
        }
        // A draw whose colours have no effect keeps none of the varyings that its combiners would read.
        let combiner = match view.draw.plan.output.needs_color() {
            true => view.draw.plan.fragment.combiner.clone(),
            false => self.idle_combiner.clone(),
        };
        let plan = view.plan_with(&registers, &with_exact_colors(view.target), combiner);
        let mut canvas = subject.before.clone();
        self.paint(view, subject.triangles_under(tests), plan, &mut canvas);
        canvas
    }

    /// What the draw as it is would make of the opposite colours. Where that is what it did make, they had no part.
    pub fn over_opposite_colors(&mut self, view: &DrawView<'_>, subject: &Subject) -> Canvas {
        let mut canvas = subject.before.recolored(|color| !color);
        self.paint(view, subject.triangles_under(FragmentTest::ALL), view.draw.plan.clone(), &mut canvas);
        canvas
    }

    /// Returns the number of fragments that a logic operation has merged.
    fn paint(&mut self, view: &DrawView<'_>, triangles: &Triangles, plan: Arc<Plan>, canvas: &mut Canvas) -> u64 {
        let (target, draw) = (&view.target, Draw { plan, ..view.draw.clone() });
        let (width, length) = (target.stored_size()[0], target.band_pixels() / LANES);
        let mut merged = 0;
        for (nth, index) in canvas.bands.clone().enumerate() {
            let planes = [&mut canvas.color, &mut canvas.depth, &mut canvas.early_depth];
            let [color, depth, early_depth] =
                planes.map(|plane| plane.get_mut(nth * length..(nth + 1) * length).unwrap_or_default());
            let mut band = Band { index, width, is_flipped: target.is_flipped, color, depth, early_depth, merged: 0 };
            self.painter.draw(view.level, &[&triangles.mesh], from_ref(&draw), &mut band, None);
            merged += band.merged;
        }
        merged
    }
}

/// The target with a colour buffer that keeps every bit. No repainting touches memory, so any address serves.
fn with_exact_colors(target: Target) -> Target {
    Target { color: Some(Buffer { address: 0, format: ColorFormat::Rgba8 }), ..target }
}
