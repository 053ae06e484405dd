//! The command processor in a saved state: registers, shaders, tables, and vectors that are half written.

use std::sync::Arc;

use magpie_pica::shader::{CODE_WORDS, DESCRIPTORS, FLOAT_UNIFORMS};

use super::StateError;
use super::container::{Reader, Section, Writer};
use crate::base::registers::Bank;
use crate::processor::{Changes, Partial, Processor};
use crate::render::fragment::Tables;
use crate::render::geometry::shader::ShaderUnit;

/// Whole vertices are drawn before a command ends, and one has at most this many attributes.
const MAX_IMMEDIATE_ATTRIBUTES: usize = 16;

pub fn save(processor: &Processor, out: &mut Writer) {
    out.words(b"IREG", 0, processor.registers.0);
    for (number, unit) in processor.units.iter().enumerate() {
        out.words(b"CODE", number, [unit.code().len() as u32].iter().chain(unit.code()).copied());
        out.words(b"DESC", number, *unit.descriptors());
        out.floats(b"UNIF", number, unit.uniforms().as_flattened());
    }
    let Tables { lighting, procedural, fog, gas } = &processor.tables;
    lighting.iter().enumerate().for_each(|(number, table)| out.words(b"LGHT", number, **table));
    procedural.iter().enumerate().for_each(|(number, table)| out.words(b"PROC", number, **table));
    out.words(b"FOG ", 0, **fog);
    out.words(b"GAS ", 0, **gas);
    out.floats(b"FIXD", 0, processor.fixed_attributes.as_flattened());
    out.floats(b"IMMD", 0, processor.immediate.as_flattened());
    out.words(b"PROG", 0, [processor.immediate.len() as u32, processor.continues_primitive.into()]);
    for (number, partial) in [&processor.partial_attribute].into_iter().chain(&processor.partial_uniforms).enumerate() {
        out.words(b"PART", number, partial.words.into_iter().chain([partial.count as u32]));
    }
}

pub fn read(saved: &Reader<'_>) -> Result<Processor, StateError> {
    let [mut fixed, mut immediate, mut progress] = [b"FIXD", b"IMMD", b"PROG"].map(|tag| saved.section(tag, 0));
    let partial = |number| read_partial(saved.section(b"PART", number));
    Ok(Processor {
        registers: Bank(saved.section(b"IREG", 0).words()),
        units: [read_unit(saved, 0)?, read_unit(saved, 1)?],
        tables: Tables {
            lighting: std::array::from_fn(|number| Arc::new(saved.section(b"LGHT", number).words())),
            procedural: std::array::from_fn(|number| Arc::new(saved.section(b"PROC", number).words())),
            fog: Arc::new(saved.section(b"FOG ", 0).words()),
            gas: Arc::new(saved.section(b"GAS ", 0).words()),
        },
        fixed_attributes: std::array::from_fn(|_| fixed.floats()),
        immediate: (0..progress.at_most(MAX_IMMEDIATE_ATTRIBUTES)?).map(|_| immediate.floats()).collect(),
        continues_primitive: progress.flag(),
        partial_attribute: partial(0)?,
        partial_uniforms: [partial(1)?, partial(2)?],
        has_geometry_code: true,
        changes: Changes::all(),
    })
}

fn read_unit(saved: &Reader<'_>, number: usize) -> Result<ShaderUnit, StateError> {
    let [mut code, mut descriptors, mut uniforms] = [b"CODE", b"DESC", b"UNIF"].map(|tag| saved.section(tag, number));
    let mut unit = ShaderUnit::default();
    (0..code.at_most(CODE_WORDS)?).for_each(|index| unit.set_code(index, code.word()));
    (0..DESCRIPTORS).for_each(|index| unit.set_descriptor(index, descriptors.word()));
    (0..FLOAT_UNIFORMS).for_each(|index| unit.set_uniform(index, uniforms.floats()));
    Ok(unit)
}

fn read_partial(mut section: Section<'_>) -> Result<Partial, StateError> {
    Ok(Partial { words: section.words(), count: section.at_most(3)? })
}
