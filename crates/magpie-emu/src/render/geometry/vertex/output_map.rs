//! Which shader output holds each part of a vertex.

use magpie_pica::register::{sh_outmap_o, sh_outmap_total};

use crate::base::registers::Registers;
use crate::base::simd::Lanes;
use crate::render::geometry::shader::Shader;
use crate::render::semantic;

/// What a semantic reads as when no output is mapped to it (measured for colour: citra-emu/citra pull 6966).
static ONES: Lanes = Lanes([1f32.to_bits(); 16]);

#[derive(Clone, Debug, Default)]
pub struct OutputMap {
    /// For each semantic, its output register times four plus its component.
    sources: [Option<u8>; semantic::COUNT],
    /// For each output register, a bit for each component that has a semantic.
    pub mapped: [u8; 16],
}

impl OutputMap {
    /// Slots go to the enabled registers in order, whatever their numbers (measured: citra-emu/citra pull 1508).
    pub fn new(registers: &Registers, shader: &Shader) -> Self {
        let mut map = Self::default();
        let slots = registers.get(sh_outmap_total::COUNT) as usize;
        for (slot, register) in shader.output_registers().take(slots).enumerate() {
            let fields = [sh_outmap_o::X, sh_outmap_o::Y, sh_outmap_o::Z, sh_outmap_o::W];
            for (component, field) in fields.into_iter().enumerate() {
                if let Some(source) = map.sources.get_mut(registers.instance(slot).get(field) as usize) {
                    *source = Some((register * 4 + component) as u8);
                    map.mapped[register] |= 1 << component;
                }
            }
        }
        map
    }

    /// A map for vertices whose components are already in the order of their semantics.
    pub fn identity() -> Self {
        Self { sources: std::array::from_fn(|semantic| Some(semantic as u8)), mapped: [0; 16] }
    }

    #[inline(always)]
    pub fn get<'a>(&self, outputs: &'a [[Lanes; 4]], semantic: u8) -> &'a Lanes {
        self.sources[usize::from(semantic)].map_or(&ONES, |source| &outputs.as_flattened()[usize::from(source)])
    }
}
