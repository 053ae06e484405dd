//! What a shader unit remembers between draws: its code and its uniforms.

use std::sync::Arc;

use magpie_pica::register::*;
use magpie_pica::shader::{CODE_WORDS, DESCRIPTORS, FLOAT_UNIFORMS};

use super::float24;
use super::program::Program;
use super::uniforms::{UniformValues, Uniforms};
use crate::base::registers::Registers;
use crate::base::simd::set_bits;
use crate::render::geometry::fault::Site;
use crate::render::geometry::shader_kind::ShaderKind;

/// `b15`, which the chip sets once a geometry shader has run. It stays set until the list clears it (documented:
/// picasso's manual; citro3d, `uniforms.c`).
pub const HAS_RUN: u16 = 1 << 15;

/// What a unit has been sent.
#[derive(Clone, Default)]
pub struct Uploads {
    /// Goes up with every word of code and every descriptor.
    pub count: u32,
    /// The run of code words that came last.
    pub latest: std::ops::Range<usize>,
}

#[derive(Clone)]
pub struct ShaderUnit {
    pub uploads: Uploads,
    code: Vec<u32>,
    descriptors: [u32; DESCRIPTORS],
    values: UniformValues,
    /// The same, as draws keep them.
    uniforms: Uniforms,
    /// The decoded code, until a word of it changes.
    program: Option<Arc<Program>>,
}

impl Default for ShaderUnit {
    fn default() -> Self {
        let uniforms = Uniforms::default();
        Self {
            uploads: Uploads::default(),
            code: Vec::new(),
            descriptors: [0; DESCRIPTORS],
            values: uniforms.values(),
            uniforms,
            program: None,
        }
    }
}

impl ShaderUnit {
    /// The code, up to the last word that was written.
    pub fn code(&self) -> &[u32] {
        &self.code
    }

    pub fn descriptors(&self) -> &[u32; DESCRIPTORS] {
        &self.descriptors
    }

    pub fn uniforms(&self) -> &[[f32; 4]] {
        &self.values[..FLOAT_UNIFORMS]
    }

    pub fn set_code(&mut self, index: usize, word: u32) {
        let index = index % CODE_WORDS;
        let Uploads { count, latest } = &mut self.uploads;
        let first = if index == latest.end { latest.start } else { index };
        *latest = first..index + 1;
        *count = count.wrapping_add(1);
        if index >= self.code.len() {
            self.code.resize(index + 1, 0);
        }
        if std::mem::replace(&mut self.code[index], word) != word {
            self.program = None;
        }
    }

    pub fn set_descriptor(&mut self, index: usize, word: u32) {
        self.uploads.count = self.uploads.count.wrapping_add(1);
        if self.descriptors.get_mut(index).is_some_and(|old| std::mem::replace(old, word) != word) {
            self.program = None;
        }
    }

    #[inline]
    pub fn set_uniform(&mut self, index: usize, value: [f32; 4]) {
        let value = value.map(float24::round_one);
        if index < FLOAT_UNIFORMS && self.values[index].map(f32::to_bits) != value.map(f32::to_bits) {
            self.values[index] = value;
            self.uniforms.set(index, value);
        }
    }

    /// The shader that a draw would run now. Later uploads do not change it.
    pub fn shader(&mut self, kind: ShaderKind, registers: &Registers) -> Shader {
        let own = registers.instance(kind as usize);
        let integers = [vsh_intuniform_i::IDS, gsh_intuniform_i::IDS][kind as usize];
        let program = self.program.get_or_insert_with(|| Arc::new(Program::new(&self.code, &self.descriptors)));
        Shader {
            kind,
            program: program.clone(),
            uniforms: self.uniforms.clone(),
            integers: std::array::from_fn(|index| LoopUniform::new(registers.word(integers[index]))),
            booleans: own.get(sh_booluniform::BITS) as u16,
            entry: own.get(sh_entrypoint::WORD) as u16 % CODE_WORDS as u16,
            outputs: own.get(sh_outmap_mask::OUTPUTS) as u16,
            inputs: u64::from(own.word(sh_attributes_permutation_high::IDS)) << 32
                | u64::from(own.word(sh_attributes_permutation_low::IDS)),
            input_count: own.get(sh_inputbuffer_config::COUNT_MINUS_1) as usize + 1,
        }
    }
}

/// An integer uniform, which only LOOP reads.
#[derive(Clone, Copy)]
pub struct LoopUniform {
    /// The turns after the first.
    pub repeats: u8,
    /// The first value of `aL`.
    pub start: u8,
    /// What each turn adds to `aL`.
    pub step: u8,
}

impl LoopUniform {
    fn new(word: u32) -> Self {
        let [repeats, start, step, _] = word.to_le_bytes();
        Self { repeats, start, step }
    }
}

/// A shader with everything that it reads but its inputs.
#[derive(Clone)]
pub struct Shader {
    pub kind: ShaderKind,
    pub program: Arc<Program>,
    pub uniforms: Uniforms,
    /// `i0` to `i3`
    pub integers: [LoopUniform; 4],
    pub booleans: u16,
    pub entry: u16,
    /// A bit for each output register in use.
    pub outputs: u16,
    /// Four bits for each attribute: its input register.
    inputs: u64,
    pub input_count: usize,
}

impl Shader {
    pub fn site(&self, word: u16) -> Site {
        Site { kind: self.kind, word }
    }

    /// Whether [straight code](Self::uniforms_of_straight_code) would run alike in both, but for the uniforms' values.
    pub fn can_share_batch(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.program, &other.program)
            && (self.entry, self.outputs) == (other.entry, other.outputs)
            && (self.inputs, self.input_count) == (other.inputs, other.input_count)
            && !other.uniforms.has_subnormals()
    }

    /// A bit for each uniform that it reads, if it runs to its end with no branch and reads none at an offset.
    pub fn uniforms_of_straight_code(&self) -> Option<u128> {
        self.program.uniforms_of_straight_code(self.entry.into())
    }

    /// A bit for each uniform that may have another value in `other`.
    pub fn uniforms_unlike(&self, other: &Self) -> u128 {
        self.uniforms.unlike(&other.uniforms)
    }

    pub fn input_register(&self, attribute: usize) -> usize {
        (self.inputs >> (attribute % 16 * 4) & 15) as usize
    }

    /// The output registers in use, in the order that later stages number them.
    pub fn output_registers(&self) -> impl Iterator<Item = usize> + use<> {
        set_bits(self.outputs.into())
    }
}
