//! Draws one band. It finds the pixels of many draws before it shades any, so as not to shade those that are replaced.

use std::ops::Range;
use std::ptr;

use crate::base::simd::{LANES, Level};
use crate::render::band::Band;
use crate::render::fragment::FragmentStage;
use crate::render::geometry::primitive::{Draw, Mesh};
use crate::render::plan::Plan;
use crate::render::raster::Rasterizer;

/// One thread's working room for bands.
#[derive(Default)]
pub struct Painter {
    rasterizer: Rasterizer,
    fragments: FragmentStage,
}

/// Consecutive blocks that are shaded alike.
struct Layer<'a> {
    mesh: &'a Mesh,
    plan: &'a Plan,
    blocks: Range<usize>,
}

impl Painter {
    /// Draws the part of each mesh that lies in `band`.
    pub fn draw(&mut self, level: Level, meshes: &[Mesh], draws: &[Draw], band: &mut Band<'_>) {
        let mut layers: Vec<Layer<'_>> = Vec::new();
        self.rasterizer.blocks.begin(band);
        for mesh in meshes {
            for batch in mesh.bands[band.index].chunks(LANES) {
                let mut surfaces = self.rasterizer.set_up(level, mesh, batch, band);
                while let [first, others @ ..] = &self.rasterizer.surfaces[surfaces.clone()] {
                    let end = surfaces.start + 1 + others.iter().take_while(|other| other.draw == first.draw).count();
                    let plan = &*draws[first.draw as usize].plan;
                    self.scan(level, mesh, plan, surfaces.start..end, band, &mut layers);
                    surfaces.start = end;
                }
                if self.rasterizer.is_full() {
                    self.finish(level, &mut layers, band);
                }
            }
        }
        self.finish(level, &mut layers, band);
    }

    /// Between batches, the surfaces can go as well.
    fn finish(&mut self, level: Level, layers: &mut Vec<Layer<'_>>, band: &mut Band<'_>) {
        self.shade(level, layers, band);
        self.rasterizer.surfaces.clear();
    }

    fn scan<'a>(
        &mut self,
        level: Level,
        mesh: &'a Mesh,
        plan: &'a Plan,
        surfaces: Range<usize>,
        band: &mut Band<'_>,
        layers: &mut Vec<Layer<'a>>,
    ) {
        let first = self.rasterizer.blocks.len();
        self.rasterizer.scan(level, mesh, plan, surfaces, band);
        let end = self.rasterizer.blocks.len();
        match layers.last_mut() {
            _ if !plan.output.needs_color() => self.rasterizer.blocks.truncate(first),
            Some(last) if ptr::eq(last.plan, plan) && ptr::eq(last.mesh, mesh) => last.blocks.end = end,
            _ => layers.push(Layer { mesh, plan, blocks: first..end }),
        }
        // The next triangles would change the depth that these have yet to meet.
        if plan.output.needs_depth() {
            self.shade(level, layers, band);
        }
    }

    fn shade(&mut self, level: Level, layers: &mut Vec<Layer<'_>>, band: &mut Band<'_>) {
        let Rasterizer { blocks, surfaces, .. } = &mut self.rasterizer;
        blocks.drop_replaced(band, layers.iter().map(|layer| (layer.blocks.clone(), layer.plan.output.is_opaque())));
        for Layer { mesh, plan, blocks: range } in layers.drain(..) {
            let mut rest = blocks.get(range);
            while !rest.is_empty() {
                let queued;
                (queued, rest) = rest.split_at(self.fragments.queue.fill(level, rest, blocks.positions(), surfaces));
                self.fragments.shade(level, plan, mesh, surfaces, queued, band);
            }
        }
        blocks.truncate(0);
    }
}
