//! Draws one band, and shades only the pixels that no later triangle hides.
//!
//! Shading costs far more than finding a triangle's pixels, so the painter puts it off:
//!
//! ```text
//! 1. scan     each triangle, in order: list the 4×4 blocks that it covers, and run the depth test on them
//! 2. remove   from the last block to the first: take out the pixels that a later, opaque draw replaces
//! 3. shade    from the first block to the last: pack what is left into queues, colour it, and write it
//! ```
//!
//! Step 2 is overdraw removal. It needs no depth pre-pass and no sorting, so blended draws keep their order and the
//! picture is the same as if each triangle were drawn in turn. Steps 2 and 3 run when enough blocks have gathered, at
//! the end of the band, and after any draw that reads or writes depth once it is shaded.

use std::ops::Range;
use std::ptr;

use crate::base::simd::{LANES, Level};
use crate::render::band::Band;
use crate::render::count::BandCounter;
use crate::render::draw::Draw;
use crate::render::fragment::FragmentStage;
use crate::render::geometry::primitive::Mesh;
use crate::render::plan::Plan;
use crate::render::raster::{Coat, Rasterizer, TestedBlock};

/// One thread's working memory for bands.
#[derive(Default)]
pub struct Painter {
    rasterizer: Rasterizer,
    fragments: FragmentStage,
    /// The blocks of the latest scan, if work is being counted.
    tested: Vec<TestedBlock>,
}

/// Consecutive blocks that are shaded alike.
struct Layer<'a> {
    mesh: &'a Mesh,
    plan: &'a Plan,
    blocks: Range<usize>,
}

impl Layer<'_> {
    fn coat(&self) -> Coat {
        Coat { blocks: self.blocks.clone(), is_opaque: self.plan.output.is_opaque() }
    }
}

/// A band that is being drawn.
struct Canvas<'a, 'b> {
    level: Level,
    band: &'a mut Band<'b>,
    counter: Option<&'a mut BandCounter>,
    /// What has been scanned, and is yet to be shaded.
    layers: Vec<Layer<'a>>,
}

impl Painter {
    /// Draws the part of each mesh that lies in `band`.
    pub fn draw(
        &mut self,
        level: Level,
        meshes: &[&Mesh],
        draws: &[Draw],
        band: &mut Band<'_>,
        counter: Option<&mut BandCounter>,
    ) {
        self.rasterizer.blocks.begin(band);
        let mut canvas = Canvas { level, band, counter, layers: Vec::new() };
        for mesh in meshes {
            for batch in mesh.bands[canvas.band.index].chunks(LANES) {
                // A batch is set up at once, but its triangles may belong to several draws.
                let mut surfaces = self.rasterizer.set_up(level, mesh, batch, canvas.band);
                while let [first, others @ ..] = &self.rasterizer.surfaces[surfaces.clone()] {
                    let end = surfaces.start + 1 + others.iter().take_while(|other| other.draw == first.draw).count();
                    let plan = &draws[first.draw as usize].plan;
                    self.scan(&mut canvas, mesh, plan, surfaces.start..end);
                    surfaces.start = end;
                }
                if self.rasterizer.is_full() {
                    self.finish(&mut canvas);
                }
            }
        }
        self.finish(&mut canvas);
    }

    /// Shades everything, and forgets the surfaces too, which is safe only between batches.
    fn finish(&mut self, canvas: &mut Canvas<'_, '_>) {
        self.shade(canvas);
        self.rasterizer.surfaces.clear();
    }

    /// Adds the blocks of some `surfaces` of one draw.
    fn scan<'a>(&mut self, canvas: &mut Canvas<'a, '_>, mesh: &'a Mesh, plan: &'a Plan, surfaces: Range<usize>) {
        let Canvas { level, band, counter, layers } = canvas;
        let first = self.rasterizer.blocks.len();
        self.rasterizer.cover(*level, &plan.primitive.viewport, surfaces, band);
        self.rasterizer.test(*level, &plan.raster, first, band, counter.is_some().then_some(&mut self.tested));
        if let Some(counter) = counter {
            counter.count(*level, mesh, plan, &self.rasterizer.surfaces, &self.tested);
            self.tested.clear();
        }

        let end = self.rasterizer.blocks.len();
        match layers.last_mut() {
            _ if !plan.output.needs_color() => self.rasterizer.blocks.truncate(first),
            Some(last) if ptr::eq(last.plan, plan) && ptr::eq(last.mesh, mesh) => last.blocks.end = end,
            _ => layers.push(Layer { mesh, plan, blocks: first..end }),
        }
        // The next triangles would change the depth that these have yet to meet.
        if plan.output.needs_depth() {
            self.shade(canvas);
        }
    }

    fn shade(&mut self, canvas: &mut Canvas<'_, '_>) {
        let Canvas { level, band, layers, .. } = canvas;
        let Rasterizer { blocks, surfaces, .. } = &mut self.rasterizer;
        // One draw of a few triangles is mostly a quad, which hides nothing of itself.
        if layers.len() > 1 || surfaces.len() > LANES {
            blocks.remove_overdraw(band, layers.iter().map(Layer::coat));
        }
        for layer in layers.drain(..) {
            let mut rest = blocks.get(layer.blocks);
            while !rest.is_empty() {
                let taken = self.fragments.queue.fill(*level, rest, blocks.origins(), surfaces);
                if !self.fragments.queue.is_empty() {
                    let shaded = self.fragments.shade(*level, &layer.plan.fragment, layer.mesh, surfaces);
                    layer.plan.output.merge(*level, &rest[..taken], shaded, band);
                }
                rest = &rest[taken..];
            }
        }
        blocks.truncate(0);
    }
}
