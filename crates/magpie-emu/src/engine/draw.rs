//! Queues a draw with the state that it sees.

use magpie_pica::register::*;

use super::limit::report_limit;
use super::watchers::Drawing;
use super::{Bus, Engine};
use crate::base::finding::{Code, Subject, report_outside};
use crate::base::memory::overlap;
use crate::processor::Changes;
use crate::render::draw::Draw;
use crate::render::geometry::primitive::GeometryShader;
use crate::render::geometry::shader_kind::ShaderKind;
use crate::render::geometry::vertex::{IndexArray, Vertices};
use crate::render::target::Target;

/// The most vertices of one draw. A console would take three frames over them.
const MAX_VERTICES: usize = 1 << 20;

impl Engine {
    pub(super) fn draw_arrays(&mut self, bus: &mut Bus<'_, '_>) {
        let registers = &self.processor.registers;
        let (first, count) = (registers.get(vertex_offset::FIRST), registers.get(numvertices::COUNT));
        self.draw(bus, Vertices::Consecutive { first, count });
    }

    pub(super) fn draw_elements(&mut self, bus: &mut Bus<'_, '_>) {
        self.draw(bus, Vertices::Indexed(IndexArray::new(&self.processor.registers)));
    }

    /// Draws the immediate vertices that are complete.
    #[inline(never)]
    pub(super) fn draw_immediate(&mut self, bus: &mut Bus<'_, '_>) {
        let attributes = self.processor.registers.get(vsh_num_attr::COUNT_MINUS_1) as usize + 1;
        let complete = self.processor.immediate.len() / attributes * attributes;
        if complete > 0 {
            let values = self.processor.immediate.drain(..complete).collect();
            self.draw(bus, Vertices::Immediate { values, attributes });
        }
    }

    /// Queues a draw, and renders the pass if the next draw cannot join it.
    fn draw(&mut self, bus: &mut Bus<'_, '_>, vertices: Vertices) {
        if self.draws > self.last_draw {
            return;
        }
        if self.pass.allowance.is_exceeded() {
            self.draws += 1;
            return;
        }
        bus.findings.place.draw = Some(self.draws);
        let vertices = self.drop_if_impossible(bus, vertices);
        let changes = self.processor.changes;
        let samples_own_target = self.update_plan(bus);
        // To update the plan may have rendered the draws before, and used up the frame's allowance.
        if self.pass.allowance.is_exceeded() {
            self.processor.changes |= changes;
            bus.findings.place.draw = None;
            self.draws += 1;
            return;
        }
        let draw = self.describe(bus, vertices);
        let drawing = Drawing { draw: &draw, processor: &self.processor, pass: &self.pass };
        self.watchers.draw_is_queued(bus, drawing, changes, self.words_run);
        bus.findings.place.draw = None;

        self.pass.push(draw, bus.memory);
        self.draws += 1;
        if samples_own_target || self.pass.is_full() || self.watchers.need_each_draw(bus) {
            self.render(bus);
        }
    }

    /// Leaves a draw no vertices if it has too many, or if its indices are not in memory.
    fn drop_if_impossible(&mut self, bus: &mut Bus<'_, '_>, mut vertices: Vertices) -> Vertices {
        if vertices.count() > MAX_VERTICES {
            let message = || format!("a draw has {} vertices, and the limit is {MAX_VERTICES}", vertices.count());
            bus.findings.report(Code::DrawTooLarge.at(numvertices::ID), message);
            return Vertices::Consecutive { first: 0, count: 0 };
        }
        if let Vertices::Indexed(indices) = &mut vertices
            && indices.bytes(bus.memory).is_none()
        {
            let subject = Some(Subject::Register(indexbuffer_config::ID));
            report_outside(bus.findings, subject, "the index array", indices.address);
            indices.count = 0;
        }
        vertices
    }

    /// Makes the plan current, after rendering whatever it must see. Says whether it samples its own target.
    fn update_plan(&mut self, bus: &mut Bus<'_, '_>) -> bool {
        self.forget_written(bus);
        if !self.processor.changes.contains(Changes::PLAN) {
            return self.plans.samples_own_target;
        }
        let target = Target::described(&self.processor.registers).in_memory(bus.memory);
        if target != self.pass.target || self.plans.textures.is_full() {
            self.render(bus);
            self.forget_written(bus);
            self.pass.target = target;
        }
        let samples_target = |plans: &super::Plans| {
            plans.sampled_ranges().any(|sampled| target.ranges().any(|drawn| overlap(&sampled, &drawn)))
        };
        self.plans.update(&mut self.processor, &target);
        if samples_target(&self.plans) && !self.pass.is_empty() {
            self.render(bus);
            self.forget_written(bus);
            self.plans.update(&mut self.processor, &target);
        }
        self.plans.samples_own_target = samples_target(&self.plans);
        self.plans.samples_own_target
    }

    /// Drops the decoded textures whose memory has been written.
    fn forget_written(&mut self, bus: &mut Bus<'_, '_>) {
        for written in bus.memory.take_writes() {
            if self.plans.textures.invalidate(&written) {
                self.processor.changes |= Changes::PLAN;
            }
        }
    }

    fn describe(&mut self, bus: &Bus<'_, '_>, vertices: Vertices) -> Draw {
        let processor = &mut self.processor;
        let shader = processor.units[0].shader(ShaderKind::Vertex, &processor.registers);
        let geometry = processor.has_geometry_shader().then(|| {
            let shader = processor.units[1].shader(ShaderKind::Geometry, &processor.registers);
            Box::new(GeometryShader::new(&processor.registers, shader))
        });
        Draw {
            place: bus.findings.place,
            vertices,
            layout: self.plans.layout(processor),
            output_map: self.plans.output_map(processor, geometry.as_ref().map_or(&shader, |it| &it.shader)),
            shader,
            geometry,
            primitive: processor.registers.chosen(primitive_config::MODE),
            restarts: !std::mem::replace(&mut processor.continues_primitive, true),
            plan: self.plans.plan(),
            decoded_texels: std::mem::take(&mut self.plans.textures.new_texels) as u64,
        }
    }

    /// Renders the queued draws.
    pub(super) fn render(&mut self, bus: &mut Bus<'_, '_>) {
        if !self.pass.is_empty() {
            let images = self.plans.textures.take_undecoded();
            let reports = self.pass.render(bus.memory, images);
            for (draw, report) in self.pass.draws().iter().zip(&reports) {
                let drawing = Drawing { draw, processor: &self.processor, pass: &self.pass };
                self.watchers.draw_is_rendered(bus, drawing, report);
            }
            if let Some((draw, _)) = self.pass.draws().iter().zip(&reports).find(|(_, report)| report.steps.is_none()) {
                report_limit(bus, draw.place);
            }
            self.feed_back(bus.memory, &reports);
            self.pass.clear();
        }
        if self.plans.textures.is_full() {
            self.plans.textures = Default::default();
            self.processor.changes |= Changes::PLAN;
        }
    }
}
