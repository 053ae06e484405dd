//! What a shaded fragment does to the render buffers.

mod blend;
mod comparison;
mod depth_stencil;
mod narrowing;
mod special;

use magpie_pica::register::*;

use self::blend::{Blend, LogicOperation};
use self::comparison::Comparison;
pub use self::depth_stencil::{DepthStencil, Timing};
use self::narrowing::Narrowing;
use self::special::{GasDensity, ShadowMap};
use crate::color;
use crate::fragment::{Column, Queue};
use crate::lanes::*;
use crate::pass::Target;
use crate::raster::Band;
use crate::registers::Registers;

#[derive(Clone, Debug)]
enum Operation {
    Replace,
    Blend(Blend),
    Logic(LogicOperation),
    Shadow(ShadowMap),
    Gas(GasDensity),
}

#[derive(Clone, Debug)]
pub struct Output {
    alpha_test: Option<(Comparison, u32)>,
    pub depth_stencil: DepthStencil,
    operation: Operation,
    /// The bits of a colour that are written.
    write_mask: u32,
    narrowing: Option<Narrowing>,
}

impl Output {
    pub fn new(registers: &Registers, target: &Target) -> Self {
        let operation = match registers.get(color_operation::MODE) {
            1 => Operation::Gas(GasDensity::new(registers, target)),
            3 => Operation::Shadow(ShadowMap::new(registers)),
            _ if registers.flag(color_operation::BLEND) => {
                Blend::new(registers).map_or(Operation::Replace, Operation::Blend)
            }
            _ => LogicOperation::new(registers).map_or(Operation::Replace, Operation::Logic),
        };
        let is_special = matches!(operation, Operation::Gas(_) | Operation::Shadow(_));
        let comparison = Comparison::from_code(registers.get(fragop_alpha_test::FUNCTION));
        let tests_alpha = registers.flag(fragop_alpha_test::ENABLE) && comparison != Comparison::Always && !is_special;
        let channels =
            [depth_color_mask::RED, depth_color_mask::GREEN, depth_color_mask::BLUE, depth_color_mask::ALPHA];
        let channels = channels.map(|channel| if is_special || registers.flag(channel) { 0xFF } else { 0 });
        // Any value but 0 allows the whole write (measured: citra-emu/citra pull 1624).
        let color = target.color.filter(|_| registers.flag(colorbuffer_write::ALLOW));
        Self {
            alpha_test: tests_alpha.then(|| (comparison, registers.get(fragop_alpha_test::REFERENCE))),
            depth_stencil: DepthStencil::new(registers, target.depth.filter(|_| !is_special), tests_alpha),
            operation,
            write_mask: color.map_or(0, |_| u32::from_be_bytes(channels)),
            narrowing: color.and_then(|buffer| Narrowing::new(buffer.format.channel_bits())),
        }
    }

    pub fn writes_color(&self) -> bool {
        self.write_mask != 0
    }

    /// Whether the fragment's colour has any effect.
    pub fn needs_color(&self) -> bool {
        self.writes_color() || self.alpha_test.is_some()
    }

    /// Whether [`Self::merge`] reads the fragment's depth.
    pub fn needs_depth(&self) -> bool {
        self.depth_stencil.is_late() || matches!(self.operation, Operation::Shadow(_) | Operation::Gas(_))
    }

    pub fn reads_depth_buffer(&self) -> bool {
        self.depth_stencil.timing != Timing::Never
            || matches!(&self.operation, Operation::Gas(gas) if gas.has_depth_buffer())
    }

    /// Puts the queue's fragments back in their blocks, in the order that they came.
    pub fn merge(&self, level: Level, queue: &Queue, colors: &Column, depths: &Column, band: &mut Band<'_>) {
        dispatch!(level, simd => {
            let mut next = 0;
            for block in queue.blocks() {
                let covered = Mask::from_bitmask(simd, block.covered.into());
                let source = colors.at(simd, next).expand(covered);
                let depth = if self.needs_depth() { depths.at(simd, next).expand(covered) } else { source };
                self.merge_block(source, depth.bitcast(), covered, block.index.into(), band);
                next += block.covered.count_ones() as usize;
            }
        });
    }

    #[inline(always)]
    fn merge_block<S: Simd>(
        &self,
        source: Words<S>,
        depth: Floats<S>,
        mut passing: Mask<S>,
        block: usize,
        band: &mut Band<'_>,
    ) {
        let simd = source.token();
        if let Some((comparison, reference)) = self.alpha_test {
            passing &= comparison.holds(source & color::ALPHA, Words::splat(simd, reference));
            if self.depth_stencil.is_late() {
                passing = self.depth_stencil.apply(depth, passing, &mut band.depth[block]);
            }
        }
        let Some(pixels) = band.color.get_mut(block) else { return };
        let destination = pixels.words(simd);
        let mut result = match &self.operation {
            Operation::Replace => source,
            Operation::Blend(blend) => blend.apply(source, destination),
            Operation::Logic(logic) => logic.apply(source, destination),
            Operation::Shadow(shadow) => shadow.apply(source, depth, destination),
            Operation::Gas(gas) => gas.apply(source, depth, destination, band.depth.get(block)),
        };
        if let Some(narrowing) = &self.narrowing {
            result = narrowing.apply(result);
        }
        *pixels = Lanes::of(passing.select(merge_bits(self.write_mask, result, destination), destination));
    }
}
