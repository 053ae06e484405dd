//! Which shader output holds each part of a vertex.

use magpie_pica::register::{sh_outmap_o, sh_outmap_total};

use crate::base::registers::Registers;
use crate::base::simd::Lanes;
use crate::render::geometry::shader::{OutputComponents, Shader};
use crate::render::semantic;

/// What a semantic reads as when no output is mapped to it (measured for colour: citra-emu/citra pull 6966).
static ONES: Lanes = Lanes([1f32.to_bits(); 16]);

/// A source that is past every output.
const UNMAPPED: u8 = u8::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputMap {
    /// For each semantic, its output register times four plus its component.
    sources: [u8; semantic::COUNT],
    /// The components that have a semantic.
    pub mapped: OutputComponents,
}

impl Default for OutputMap {
    fn default() -> Self {
        Self { sources: [UNMAPPED; _], mapped: OutputComponents::default() }
    }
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
                    *source = (register * 4 + component) as u8;
                    map.mapped[register] |= 1 << component;
                }
            }
        }
        map
    }

    /// A map for vertices whose components are already in the order of their semantics.
    pub fn identity() -> Self {
        Self { sources: std::array::from_fn(|semantic| semantic as u8), mapped: [0; 16] }
    }

    /// A bit for each semantic that has an output.
    pub fn semantics(&self) -> u32 {
        self.sources.iter().enumerate().map(|(semantic, &source)| u32::from(source != UNMAPPED) << semantic).sum()
    }

    /// The vertex in one lane of a shader's outputs.
    pub fn vertex(&self, outputs: &[[Lanes; 4]], lane: usize) -> [f32; semantic::COUNT] {
        std::array::from_fn(|semantic| self.get(outputs, semantic as u8).float(lane))
    }

    #[inline(always)]
    pub fn get<'a>(&self, outputs: &'a [[Lanes; 4]], semantic: u8) -> &'a Lanes {
        outputs.as_flattened().get(usize::from(self.sources[usize::from(semantic)])).unwrap_or(&ONES)
    }
}
