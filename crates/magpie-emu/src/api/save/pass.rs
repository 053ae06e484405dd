//! What draws leave behind, in a saved state: their target, an unfinished primitive and the early depth buffer.

use magpie_pica::map::is_memory;
use magpie_pixel::ColorFormat;

use super::StateError;
use super::container::{Reader, Section, Writer};
use crate::base::simd::{LANES, Lanes};
use crate::render::geometry::primitive::{Assembler, Vertex};
use crate::render::pass::Pass;
use crate::render::target::{Buffer, DepthFormat, Format, MAX_SIDE, Target};

pub struct SavedPass {
    target: Target,
    unfinished: Assembler<Vertex>,
    early_depth: (Vec<Lanes>, Lanes),
}

impl SavedPass {
    pub fn restore(self, pass: &mut Pass) {
        (pass.target, pass.unfinished, pass.early_depth) = (self.target, self.unfinished, self.early_depth);
    }
}

pub fn save(pass: &Pass, out: &mut Writer) {
    let Target { width, height, is_flipped, is_block32, color, depth } = pass.target;
    let color = color.map_or([0; 2], |buffer| [buffer.address, buffer.format.code()]);
    let depth = depth.map_or([0; 2], |buffer| [buffer.address, buffer.format.bytes() as u32]);
    out.words(b"TRGT", 0, [[width, height], [is_flipped, is_block32].map(u32::from), color, depth].concat());
    let (held, oldest) = (pass.unfinished.held(), pass.unfinished.oldest());
    out.words(b"PRIM", 0, [held.len() as u32, oldest as u32]);
    out.floats(b"PRIM", 1, held.as_flattened());
    let (buffer, cleared) = &pass.early_depth;
    out.words(b"ERLY", 0, [cleared.0[0], buffer.len() as u32].into_iter().chain(buffer.iter().flat_map(|it| it.0)));
}

pub fn read(saved: &Reader<'_>) -> Result<SavedPass, StateError> {
    let (mut primitive, mut vertices) = (saved.section(b"PRIM", 0), saved.section(b"PRIM", 1));
    let (count, oldest) = (primitive.at_most(2)?, primitive.at_most(1)?);
    let mut early = saved.section(b"ERLY", 0);
    let (cleared, length) = (Lanes([early.word(); LANES]), early.at_most(MAX_SIDE.pow(2) as usize / LANES)?);
    Ok(SavedPass {
        target: read_target(saved.section(b"TRGT", 0))?,
        unfinished: Assembler::resumed([vertices.floats(), vertices.floats()], count, oldest),
        early_depth: ((0..length).map(|_| Lanes(early.words())).collect(), cleared),
    })
}

fn read_target(mut section: Section<'_>) -> Result<Target, StateError> {
    use DepthFormat::*;
    let depth_format = |bytes| [D16, D24, D24S8].into_iter().find(|format| format.bytes() == bytes as usize);
    Ok(Target {
        width: section.at_most(MAX_SIDE as usize)? as u32,
        height: section.at_most(MAX_SIDE as usize)? as u32,
        is_flipped: section.flag(),
        is_block32: section.flag(),
        color: read_buffer(section.words(), ColorFormat::from_code),
        depth: read_buffer(section.words(), depth_format),
    })
}

fn read_buffer<F>([address, code]: [u32; 2], format: impl Fn(u32) -> Option<F>) -> Option<Buffer<F>> {
    format(code).filter(|_| is_memory(address, 0)).map(|format| Buffer { address, format })
}
