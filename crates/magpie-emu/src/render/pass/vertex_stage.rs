//! Takes a draw from its arrays to its triangles.

use std::array::from_fn;

use crate::base::memory::Memory;
use crate::base::simd::{LANES, Level};
use crate::render::draw::{Draw, DrawReport};
use crate::render::geometry::fault::Fault;
use crate::render::geometry::primitive::{Assembler, GeometryShader, Invoker, PrimitivePlan, Topology};
use crate::render::geometry::primitive::{Mesh, Vertex, VertexId};
use crate::render::geometry::shader::Machine;
use crate::render::geometry::vertex::Selection;

/// The most room that the vertices and triangles of one draw may take.
const MAX_DRAW_BYTES: usize = 128 << 20;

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

impl VertexStage {
    /// Adds a draw's triangles to a mesh. `unfinished` is the primitive before it and, if `is_continued`, after it.
    pub fn run(&mut self, mut job: DrawJob<'_>, unfinished: &mut Assembler<Vertex>, is_continued: bool) {
        if job.draw.restarts {
            *unfinished = Assembler::default();
        }
        match &job.draw.geometry {
            Some(geometry) => self.run_geometry(&mut job, geometry),
            None => self.run_plain(&mut job, unfinished, is_continued),
        }
        job.report.vertices = self.selection.numbers.len() as u64;
        job.report.vertex_instructions = self.machine.instructions;
    }

    fn run_plain(&mut self, job: &mut DrawJob<'_>, unfinished: &mut Assembler<Vertex>, is_continued: bool) {
        let (draw, plan) = (job.draw, &job.draw.plan.primitive);
        let limit = job.mesh.size() + MAX_DRAW_BYTES;
        let mut assembler = Assembler::default();
        if !unfinished.held().is_empty() {
            let first = job.mesh.add_vertices(job.level, plan, unfinished.held());
            assembler = unfinished.map(|nth, _| first.nth(nth as u32, &plan.varyings));
        }
        self.selection.select_distinct(&draw.vertices, job.memory);
        self.machine.begin_draw(&draw.shader, draw.output_map.mapped);
        let first = job.mesh.next_vertex();
        for numbers in self.selection.numbers.chunks(LANES) {
            if !job.shade(numbers, &mut self.machine) {
                return *unfinished = Assembler::default();
            }
            let not_numbers = job.mesh.add_batch(job.level, plan, &draw.output_map, self.machine.outputs());
            if not_numbers << (LANES - numbers.len()) != 0 {
                job.report.faults.note(Fault::NanPosition, None);
            }
        }
        self.selection.order.iter_mut().for_each(|place| *place = first.nth(*place, &plan.varyings).0);
        for ids in self.selection.order.chunks(3 * 512) {
            if job.mesh.size() > limit {
                job.report.faults.note(Fault::TooMuchWork, None);
                break;
            }
            let is_plain_list = draw.topology == Topology::List && assembler.held().is_empty();
            let (whole, rest) = if is_plain_list { ids.as_chunks() } else { (&[][..], ids) };
            job.add_triangles(plan, bytemuck::cast_slice::<[u32; 3], _>(whole));
            self.assembled.clear();
            self.assembled.extend(rest.iter().filter_map(|&id| assembler.push(draw.topology, VertexId(id))));
            job.add_triangles(plan, &self.assembled);
        }
        if is_continued {
            *unfinished = assembler.map(|_, id| job.mesh.vertex(id, &plan.varyings));
        }
    }

    fn run_geometry(&mut self, job: &mut DrawJob<'_>, geometry: &GeometryShader) {
        let draw = job.draw;
        let limit = job.mesh.size() + MAX_DRAW_BYTES;
        self.selection.select_all(&draw.vertices, job.memory);
        let sizes = geometry.take_sizes(&mut self.selection.numbers);
        self.machine.begin_draw(&draw.shader, [0; 16]);
        let geometry_machine = self.geometry_machine.get_or_insert_default();
        let mut invoker = Invoker::new(job.level, geometry, &draw.output_map, geometry_machine, sizes);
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
            job.add_emitted(&std::mem::take(&mut invoker.triangles));
            if job.mesh.size() > limit {
                job.report.faults.note(Fault::TooMuchWork, None);
                break;
            }
        }
        job.report.geometry_instructions = geometry_machine.instructions;
    }
}

impl DrawJob<'_> {
    fn shade(&mut self, numbers: &[u32], machine: &mut Machine) -> bool {
        self.draw.shade(self.level, self.memory, numbers, machine, &mut self.report.faults)
    }

    fn add_triangles(&mut self, plan: &PrimitivePlan, triangles: &[[VertexId; 3]]) {
        let batch_length = if self.report.triangle_numbers.is_some() { 1 } else { LANES };
        for batch in triangles.chunks(batch_length) {
            self.mesh.add_triangles(self.level, plan, self.index, batch);
            if let Some(numbers) = &mut self.report.triangle_numbers {
                numbers.resize(self.mesh.triangles.len(), self.report.triangles);
                self.report.assembled.extend_from_slice(batch);
            }
            self.report.triangles += batch.len() as u64;
        }
    }

    fn add_emitted(&mut self, triangles: &[[Vertex; 3]]) {
        let plan = &self.draw.plan.primitive;
        if triangles.as_flattened().iter().any(|vertex| vertex[..4].iter().any(|axis| axis.is_nan())) {
            self.report.faults.note(Fault::NanPosition, None);
        }
        for batch in triangles.chunks(LANES / 3) {
            let first = self.mesh.add_vertices(self.level, plan, batch.as_flattened());
            let ids: [_; LANES / 3] =
                from_fn(|nth| from_fn(|corner| first.nth((nth * 3 + corner) as u32, &plan.varyings)));
            self.add_triangles(plan, &ids[..batch.len()]);
        }
    }
}
