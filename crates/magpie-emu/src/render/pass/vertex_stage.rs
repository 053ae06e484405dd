//! Takes a draw from its arrays to its triangles.

use arrayvec::ArrayVec;
use magpie_pica::register::choices::Primitive;

use super::draw_job::DrawJob;
use super::shared_batch::{Seat, SharedBatch};
use crate::base::memory::Memory;
use crate::base::simd::{LANES, Level, dispatch};
use crate::render::draw::Draw;
use crate::render::geometry::fault::Fault;
use crate::render::geometry::primitive::{Assembler, GeometryShader, Invoker, Vertex, VertexId};
use crate::render::geometry::shader::Machine;
use crate::render::geometry::vertex::Selection;

/// The most room that the vertices and triangles of one draw may take.
const MAX_DRAW_BYTES: usize = 128 << 20;
/// That room is checked after this many indices, which are whole triangles.
const INDICES_AT_ONCE: usize = 3 * 512;

/// One thread's working room for vertices.
#[derive(Default)]
pub struct VertexStage {
    selection: Selection,
    assembled: Vec<[VertexId; 3]>,
    machine: Box<Machine>,
    geometry_machine: Option<Box<Machine>>,
    shared: SharedBatch,
    /// Where the latest shared batch is in the mesh.
    first_shared: VertexId,
    /// A bit for each of its vertices whose position is NaN.
    shared_not_numbers: u16,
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
    /// Announces the draws that will be [run](Self::run) next, into one mesh, so that small ones can share a batch.
    pub(super) fn look_ahead(&mut self, level: Level, memory: &Memory, draws: &[Draw]) {
        self.shared.prepare(level, memory, draws, &mut self.selection, &mut self.machine);
    }

    pub(super) fn forget_coming_draws(&mut self) {
        self.shared.clear();
    }

    /// Adds a draw's triangles to a mesh. `unfinished` is the primitive before it and, if `is_continued`, after it.
    pub fn run(&mut self, mut job: DrawJob<'_>, unfinished: &mut Assembler<Vertex>, is_continued: bool) {
        if job.draw.restarts {
            unfinished.restart();
        }
        let first_triangle = job.mesh.triangles.len();
        if let Some(seat) = self.shared.take_seat() {
            self.run_shared(&mut job, &seat);
            job.report.vertex_instructions = seat.instructions;
        } else {
            match &job.draw.geometry {
                Some(geometry) => self.run_geometry(&mut job, geometry, unfinished),
                None => *unfinished = self.run_plain(&mut job, unfinished, is_continued).unwrap_or_default(),
            }
            job.report.vertex_instructions = self.machine.instructions;
        }
        job.check_fog_entries(first_triangle);
        job.report.vertices = self.selection.numbers.len() as u64;
    }

    /// The draw's vertices have been shaded in a shared batch.
    fn run_shared(&mut self, job: &mut DrawJob<'_>, seat: &Seat) {
        let (draw, plan) = (job.draw, &job.draw.plan.primitive);
        if !seat.has_same_plan {
            self.first_shared = job.mesh.next_vertex();
            self.shared_not_numbers = job.mesh.add_batch(job.level, plan, &draw.output_map, self.machine.outputs());
        }
        if seat.lanes.clone().any(|lane| self.shared_not_numbers >> lane & 1 != 0) {
            job.report.faults.note(Fault::NanPosition);
        }
        self.selection.select_distinct(&draw.vertices, job.memory);
        let lanes = self.selection.order.iter().map(|place| seat.lanes.start as u32 + place);
        let ids = lanes.map(|lane| self.first_shared.nth(lane, &plan.varyings));
        let mut assembler = Assembler::default();
        self.assembled.clear();
        self.assembled.extend(ids.filter_map(|id| assembler.push(draw.primitive, id)));
        job.add_triangles(&self.assembled);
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
        dispatch!(job.level, _simd => first.name_all(order, &plan.varyings));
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
