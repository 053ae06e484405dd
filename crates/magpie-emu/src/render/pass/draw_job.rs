//! Puts one draw's triangles in a mesh, and notes what comes of them.

use std::array::from_fn;

use arrayvec::ArrayVec;

use crate::base::memory::Memory;
use crate::base::simd::{LANES, Level};
use crate::render::draw::{Draw, DrawReport};
use crate::render::geometry::fault::Fault;
use crate::render::geometry::primitive::{Mesh, Vertex, VertexId};
use crate::render::geometry::shader::Machine;
use crate::render::raster::DepthMode;
use crate::render::semantic;

/// The triangles whose vertices fill one batch.
const TRIANGLES_IN_BATCH: usize = LANES / 3;

/// A draw on its way into a mesh.
pub struct DrawJob<'a> {
    pub level: Level,
    pub memory: &'a Memory,
    pub draw: &'a Draw,
    /// The draw's index in its pass.
    pub index: u32,
    pub mesh: &'a mut Mesh,
    pub report: &'a mut DrawReport,
}

impl DrawJob<'_> {
    pub(super) fn shade(&mut self, numbers: &[u32], machine: &mut Machine) -> bool {
        self.draw.shade(self.level, self.memory, numbers, machine, &mut self.report.faults)
    }

    /// Adds triangles whose vertices are in the mesh.
    pub(super) fn add_triangles(&mut self, triangles: &[[VertexId; 3]]) {
        let plan = &self.draw.plan.primitive;
        if !plan.is_flat {
            return self.clip_and_cull(triangles);
        }
        // A vertex has another colour in each of its triangles, so each takes copies.
        for batch in triangles.chunks(TRIANGLES_IN_BATCH) {
            let copies = batch.iter().map(|triangle| triangle.map(|id| self.mesh.vertex(id, &plan.varyings)));
            let mut copies: ArrayVec<_, TRIANGLES_IN_BATCH> = copies.collect();
            self.add_with_vertices(&mut copies);
        }
    }

    pub(super) fn add_emitted(&mut self, triangles: &mut [[Vertex; 3]]) {
        let has_nan = |vertex: &Vertex| vertex[semantic::POSITION.into()..][..4].iter().any(|axis| axis.is_nan());
        if triangles.as_flattened().iter().any(has_nan) {
            self.report.faults.note(Fault::NanPosition);
        }
        for batch in triangles.chunks_mut(TRIANGLES_IN_BATCH) {
            self.add_with_vertices(batch);
        }
    }

    /// Adds a batch of triangles that have vertices of their own.
    fn add_with_vertices(&mut self, batch: &mut [[Vertex; 3]]) {
        let plan = &self.draw.plan.primitive;
        if plan.is_flat {
            for triangle in &mut *batch {
                spread_third_color(triangle);
            }
        }
        let first = self.mesh.add_vertices(self.level, plan, batch.as_flattened());
        let ids: [_; TRIANGLES_IN_BATCH] =
            from_fn(|nth| from_fn(|corner| first.nth((nth * 3 + corner) as u32, &plan.varyings)));
        self.clip_and_cull(&ids[..batch.len()]);
    }

    fn clip_and_cull(&mut self, triangles: &[[VertexId; 3]]) {
        let batch_length = if self.report.triangle_numbers.is_some() { 1 } else { LANES };
        for batch in triangles.chunks(batch_length) {
            self.mesh.add_triangles(self.level, &self.draw.plan.primitive, self.index, batch);
            if let Some(numbers) = &mut self.report.triangle_numbers {
                numbers.resize(self.mesh.triangles.len(), self.report.triangles);
                self.report.assembled.extend_from_slice(batch);
            }
            self.report.triangles += batch.len() as u64;
        }
    }

    /// Looks for an entry of the fog table that was never sent, among the depths of the triangles from `first` on.
    pub(super) fn check_fog_entries(&mut self, first: usize) {
        let plan = &self.draw.plan;
        let (Some(fog), Some(mode)) = (&plan.fragment.fog, plan.fragment.depth) else { return };
        if fog.has_every_entry() || !plan.output.needs_color() {
            return;
        }
        let depth = |id| match mode {
            DepthMode::Z => self.mesh.depth(id),
            DepthMode::W => self.mesh.depth(id) / self.mesh.inverse_w(id),
        };
        let mut triangles = self.mesh.triangles[first..].iter();
        if let Some(entry) = triangles.find_map(|triangle| fog.missing_entry(triangle.vertices.map(depth))) {
            self.report.faults.note(Fault::FogEntryNotSent { entry });
        }
    }
}

/// Flat shading (documented: GBATEK, `GPUREG_undoc_10401160h`).
fn spread_third_color([first, second, third]: &mut [Vertex; 3]) {
    let color = usize::from(semantic::COLOR)..usize::from(semantic::COLOR) + 4;
    first[color.clone()].copy_from_slice(&third[color.clone()]);
    second[color.clone()].copy_from_slice(&third[color]);
}
