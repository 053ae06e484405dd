//! Takes a draw from its arrays to its triangles.

use std::array::from_fn;

use arrayvec::ArrayVec;
use magpie_pica::register::choices::Primitive;

use crate::base::memory::Memory;
use crate::base::simd::{LANES, Level};
use crate::render::draw::{Draw, DrawReport};
use crate::render::geometry::fault::Fault;
use crate::render::geometry::primitive::{Assembler, GeometryShader, Invoker, Mesh, Vertex, VertexId};
use crate::render::geometry::shader::Machine;
use crate::render::geometry::vertex::Selection;
use crate::render::raster::DepthMode;
use crate::render::semantic;

/// The most room that the vertices and triangles of one draw may take.
const MAX_DRAW_BYTES: usize = 128 << 20;
/// That room is checked after this many indices, which are whole triangles.
const INDICES_AT_ONCE: usize = 3 * 512;
/// The triangles whose vertices fill one batch.
const TRIANGLES_IN_BATCH: usize = LANES / 3;

/// One thread's working room for vertices.
#[derive(Default)]
pub struct VertexStage {
    selection: Selection,
    assembled: Vec<[VertexId; 3]>,
    machine: Box<Machine>,
    geometry_machine: Option<Box<Machine>>,
}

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

/// The vertices that a draw may leave to the next, with every semantic: two of the draw before, its first and its last
/// two. A mesh keeps only the semantics that this draw reads, and the next may read others.
#[derive(Default)]
struct Handover(ArrayVec<(VertexId, Vertex), 5>);

impl Handover {
    fn vertex(&self, id: VertexId) -> Vertex {
        let (_, vertex) = self.0.iter().find(|(kept, _)| *kept == id).expect("an assembler holds no other vertex");
        *vertex
    }
}

impl VertexStage {
    /// Adds a draw's triangles to a mesh. `unfinished` is the primitive before it and, if `is_continued`, after it.
    pub fn run(&mut self, mut job: DrawJob<'_>, unfinished: &mut Assembler<Vertex>, is_continued: bool) {
        if job.draw.restarts {
            *unfinished = Assembler::default();
        }
        let first_triangle = job.mesh.triangles.len();
        match &job.draw.geometry {
            Some(geometry) => self.run_geometry(&mut job, geometry, unfinished),
            None => *unfinished = self.run_plain(&mut job, unfinished, is_continued).unwrap_or_default(),
        }
        job.check_fog_entries(first_triangle);
        job.report.vertices = self.selection.numbers.len() as u64;
        job.report.vertex_instructions = self.machine.instructions;
    }

    /// Returns the unfinished primitive, unless none is wanted or the draw is cut short.
    fn run_plain(
        &mut self,
        job: &mut DrawJob<'_>,
        before: &Assembler<Vertex>,
        is_continued: bool,
    ) -> Option<Assembler<Vertex>> {
        let (draw, plan) = (job.draw, &job.draw.plan.primitive);
        let limit = job.mesh.size() + MAX_DRAW_BYTES;
        let (mut assembler, mut handover) = (Assembler::default(), Handover::default());
        if !before.held().is_empty() {
            let first = job.mesh.add_vertices(job.level, plan, before.held());
            assembler = before.map(|nth, _| first.nth(nth as u32, &plan.varyings));
            handover.0.extend(assembler.held().iter().copied().zip(before.held().iter().copied()));
        }
        self.selection.select_distinct(&draw.vertices, job.memory);
        self.shade_selection(job, is_continued.then_some(&mut handover))?;

        let is_list = matches!(draw.primitive, Primitive::Triangles | Primitive::Geometry);
        for ids in self.selection.order.chunks(INDICES_AT_ONCE) {
            if job.mesh.size() > limit {
                job.report.faults.note(Fault::TooMuchWork);
                return None;
            }
            // The whole triangles of a list are assembled as they stand.
            let (whole, rest) = if is_list && assembler.held().is_empty() { ids.as_chunks() } else { (&[][..], ids) };
            job.add_triangles(bytemuck::cast_slice::<[u32; 3], _>(whole));
            self.assembled.clear();
            self.assembled.extend(rest.iter().filter_map(|&id| assembler.push(draw.primitive, VertexId(id))));
            job.add_triangles(&self.assembled);
        }
        is_continued.then(|| assembler.map(|_, id| handover.vertex(id)))
    }

    /// Adds the selected vertices to the mesh, and turns the selection's order into their ids.
    fn shade_selection(&mut self, job: &mut DrawJob<'_>, mut handover: Option<&mut Handover>) -> Option<()> {
        let (draw, plan) = (job.draw, &job.draw.plan.primitive);
        let Selection { numbers, order, .. } = &mut self.selection;
        let first = job.mesh.next_vertex();
        self.machine.begin_draw(&draw.shader, draw.output_map.mapped);
        for (batch, numbers) in numbers.chunks(LANES).enumerate() {
            if !job.shade(numbers, &mut self.machine) {
                return None;
            }
            let outputs = self.machine.outputs();
            let not_numbers = job.mesh.add_batch(job.level, plan, &draw.output_map, outputs);
            // The shift drops the lanes that have no vertex.
            if not_numbers << (LANES - numbers.len()) != 0 {
                job.report.faults.note(Fault::NanPosition);
            }
            if let Some(handover) = &mut handover {
                let ends = order.first().into_iter().chain(order.iter().rev().take(2));
                for &place in ends.filter(|&&place| place as usize / LANES == batch) {
                    let vertex = draw.output_map.vertex(outputs, place as usize % LANES);
                    handover.0.push((first.nth(place, &plan.varyings), vertex));
                }
            }
        }
        for place in order {
            *place = first.nth(*place, &plan.varyings).0;
        }
        Some(())
    }

    fn run_geometry(&mut self, job: &mut DrawJob<'_>, geometry: &GeometryShader, unfinished: &mut Assembler<Vertex>) {
        let draw = job.draw;
        let limit = job.mesh.size() + MAX_DRAW_BYTES;
        self.selection.select_all(&draw.vertices, job.memory);
        let sizes = geometry.take_sizes(&mut self.selection.numbers);
        self.machine.begin_draw(&draw.shader, Default::default());
        let machine = self.geometry_machine.get_or_insert_default();
        let mut invoker =
            Invoker::new(job.level, geometry, &draw.output_map, machine, sizes, draw.primitive, unfinished);
        for numbers in self.selection.numbers.chunks(LANES) {
            let is_alive = job.shade(numbers, &mut self.machine)
                && (0..numbers.len()).all(|lane| {
                    let outputs = self.machine.outputs();
                    let values = draw.shader.output_registers().map(|at| outputs[at].map(|row| row.float(lane)));
                    invoker.feed(values, &mut job.report.faults)
                });
            if !is_alive {
                break;
            }
            job.add_emitted(&mut invoker.triangles);
            invoker.triangles.clear();
            if job.mesh.size() > limit {
                job.report.faults.note(Fault::TooMuchWork);
                break;
            }
        }
        job.report.geometry_instructions = machine.instructions;
    }
}

impl DrawJob<'_> {
    fn shade(&mut self, numbers: &[u32], machine: &mut Machine) -> bool {
        self.draw.shade(self.level, self.memory, numbers, machine, &mut self.report.faults)
    }

    /// Adds triangles whose vertices are in the mesh.
    fn add_triangles(&mut self, triangles: &[[VertexId; 3]]) {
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

    fn add_emitted(&mut self, triangles: &mut [[Vertex; 3]]) {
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
    fn check_fog_entries(&mut self, first: usize) {
        let plan = &self.draw.plan;
        let (Some(fog), Some(mode)) = (&plan.fragment.fog, plan.fragment.depth) else { return };
        if fog.has_every_entry() || !plan.output.needs_color() {
            return;
        }
        let depth = |id| match (self.mesh.depth(id), mode) {
            ((depth, _), DepthMode::Z) => depth,
            ((depth, inverse_w), DepthMode::W) => depth / inverse_w,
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
