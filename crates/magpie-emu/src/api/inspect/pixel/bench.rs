//! Runs a draw again on one pixel, with some registers changed, through the stages that always render it.

use std::slice::from_ref;

use magpie_pica::register::choices::Scissor;
use magpie_pica::register::*;
use magpie_pica::tiling::tiled_index;

use crate::base::registers::Registers;
use crate::base::simd::{LANES, Lanes};
use crate::engine::{DrawView, Plans};
use crate::processor::Changes;
use crate::render::band::{BAND_ROWS, Band};
use crate::render::draw::{Draw, DrawReport};
use crate::render::geometry::primitive::Mesh;
use crate::render::pass::{DrawJob, Painter, VertexStage};
use crate::render::target::{Format, Target};

/// One pixel of each buffer, as a band holds it.
#[derive(Clone, Copy, Default)]
pub struct Words {
    pub color: u32,
    pub depth: u32,
    pub early_depth: u32,
}

/// A draw that is about to be rendered, and one pixel of its target.
pub struct Bench<'a> {
    pub view: &'a DrawView<'a>,
    pub position: [u32; 2],
    plans: Plans,
    vertices: VertexStage,
    painter: Box<Painter>,
    /// A band each of colour, depth and early depth.
    planes: [Vec<Lanes>; 3],
}

/// The triangles of a changed draw that come near the pixel. Every variant of a draw has the same ones.
pub struct Variant {
    draw: Draw,
    mesh: Mesh,
    /// For each, its number in the draw.
    pub numbers: Vec<u64>,
}

impl<'a> Bench<'a> {
    pub fn new(view: &'a DrawView<'a>, position: [u32; 2]) -> Self {
        let planes = std::array::from_fn(|_| vec![Lanes::default(); view.target.band_pixels() / LANES]);
        let (plans, vertices, painter) = Default::default();
        Self { view, position, plans, vertices, painter, planes }
    }

    /// What the buffers hold at the pixel now.
    pub fn stored(&self) -> Words {
        fn read(view: &DrawView<'_>, address: u32, format: impl Format, index: usize) -> u32 {
            let mut word = [0];
            let bytes = view.memory.get(address + (index * format.bytes()) as u32, format.bytes());
            format.unpack(bytes.unwrap_or_default(), &mut word);
            word[0]
        }
        let (view, [x, y]) = (self.view, self.position);
        let index = view.target.pixel_index(x, y);
        let coarse = tiled_index(x, y, view.target.stored_size()[0] as u32);
        Words {
            color: view.target.color.map_or(0, |buffer| read(view, buffer.address, buffer.format, index)),
            depth: view.target.depth.map_or(0, |buffer| read(view, buffer.address, buffer.format, index)),
            early_depth: view.pass.early_depth.get(coarse),
        }
    }

    /// The draw with its registers changed by `edit`, and a scissor box around the pixel.
    pub fn variant(&mut self, edit: impl FnOnce(&mut Registers)) -> Variant {
        let DrawView { level, memory, target, .. } = *self.view;
        let mut processor = self.view.processor.clone();
        edit(&mut processor.registers);
        self.scissor(&mut processor.registers);
        processor.changes = Changes::all();
        let described = Target::described(&processor.registers).in_memory(memory);
        self.plans.update(&mut processor, &described);
        for mut undecoded in self.plans.textures.take_undecoded() {
            undecoded.parts().for_each(|rows| rows.decode(level, memory));
            undecoded.finish();
        }

        let draw = Draw { plan: self.plans.plan(), ..self.view.draw.clone() };
        let (mut mesh, mut unfinished) = (Mesh::default(), self.view.pass.unfinished);
        let mut report = DrawReport { triangle_numbers: Some(Vec::new()), ..DrawReport::default() };
        mesh.clear(target.bands());
        let job = DrawJob { level, memory, draw: &draw, index: 0, mesh: &mut mesh, report: &mut report };
        self.vertices.run(job, &mut unfinished, false);
        Variant { draw, mesh, numbers: report.triangle_numbers.unwrap_or_default() }
    }

    fn scissor(&self, registers: &mut Registers) {
        let (target, [x, row]) = (self.view.target, self.position);
        let y = if target.is_flipped { target.height - 1 - row } else { row };
        registers.choose(scissortest_mode::MODE, Scissor::Inside);
        for [x_field, y_field] in [[scissortest_pos::X, scissortest_pos::Y], [scissortest_dim::X, scissortest_dim::Y]] {
            registers.set(x_field, x);
            registers.set(y_field, y);
        }
    }

    /// What one of a variant's triangles makes of a pixel that holds `before`.
    pub fn draw(&mut self, variant: &mut Variant, triangle: usize, before: Words) -> Words {
        let ([x, y], width) = (self.position, self.view.target.stored_size()[0]);
        let (index, at) = (y as usize / BAND_ROWS, tiled_index(x, y % BAND_ROWS as u32, width as u32));
        for (plane, word) in self.planes.iter_mut().zip([before.color, before.depth, before.early_depth]) {
            plane[at / LANES].0[at % LANES] = word;
        }
        variant.mesh.bands[index] = vec![triangle as u32];
        let [color, depth, early_depth] = &mut self.planes;
        let is_flipped = self.view.target.is_flipped;
        let mut band = Band { index, width, is_flipped, color, depth, early_depth, merged: 0 };
        self.painter.draw(self.view.level, &[&variant.mesh], from_ref(&variant.draw), &mut band, None);
        let [color, depth, early_depth] = self.planes.each_ref().map(|plane| plane[at / LANES].0[at % LANES]);
        Words { color, depth, early_depth }
    }
}
