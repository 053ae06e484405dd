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
use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::band::{Band, Block};
use crate::render::color;
use crate::render::column::Column;
use crate::render::target::Target;

/// The fragments of some blocks, shaded, and packed with no gaps.
#[derive(Clone, Copy)]
pub struct Shaded<'a> {
    pub colors: &'a Column,
    /// From 0 to 1, if the output [needs them](Output::needs_depth).
    pub depths: &'a Column,
}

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
        let tests_alpha = registers.flag(fragop_alpha_test::ENABLE) && comparison != Comparison::ALWAYS && !is_special;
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

    /// Whether each fragment replaces the whole colour that it finds.
    pub fn is_opaque(&self) -> bool {
        matches!(self.operation, Operation::Replace) && self.alpha_test.is_none() && self.write_mask == u32::MAX
    }

    /// Whether [`Self::merge`] reads the fragment's depth.
    pub fn needs_depth(&self) -> bool {
        self.depth_stencil.is_late() || matches!(self.operation, Operation::Shadow(_) | Operation::Gas(_))
    }

    pub fn reads_depth_buffer(&self) -> bool {
        self.depth_stencil.timing != Timing::Never
            || matches!(&self.operation, Operation::Gas(gas) if gas.has_depth_buffer())
    }

    /// Puts queued fragments back in their blocks, in the order that they came.
    pub fn merge(&self, level: Level, blocks: &[Block], shaded: Shaded<'_>, band: &mut Band<'_>) {
        let Shaded { colors, depths } = shaded;
        // The usual operations on the usual buffer each get a loop of their own, in which nothing is asked twice.
        macro_rules! merge_plainly {
            (|$source:ident, $passing:ident, $destination:ident| $result:expr) => {
                match self.alpha_test {
                    None => merge_plainly!(|_simd, $source, $passing| $passing, |$destination| $result),
                    Some((comparison, reference)) => merge_plainly!(
                        |simd, $source, $passing| $passing & comparison.holds($source & color::ALPHA, Words::splat(simd, reference)),
                        |$destination| $result
                    ),
                }
            };
            (|$simd:ident, $source:ident, $passing:ident| $test:expr, |$destination:ident| $result:expr) => {
                dispatch!(level, $simd => {
                    let (mut next, plane, colors) = (0, &mut *band.color, colors);
                    for block in blocks.iter().filter(|block| block.covered != 0) {
                        let ($source, $passing) = colors.spread($simd, next, block.covered);
                        next += block.covered.count_ones() as usize;
                        let pixels = &mut plane[usize::from(block.index)];
                        let ($passing, $destination) = ($test, pixels.words($simd));
                        *pixels = Lanes::of($passing.select($result, $destination));
                    }
                })
            };
        }
        let is_plain = !self.needs_depth() && self.narrowing.is_none() && self.write_mask == u32::MAX;
        match &self.operation {
            Operation::Replace if is_plain => merge_plainly!(|source, passing, destination| source),
            Operation::Blend(blend) if is_plain && blend.is_over() => {
                merge_plainly!(|source, passing, destination| blend::over(source, destination));
            }
            Operation::Blend(blend) if is_plain && blend.is_glow() => {
                merge_plainly!(|source, passing, destination| blend::glow(source, destination));
            }
            _ => dispatch!(level, simd => self.merge_anyhow(simd, blocks, colors, depths, band)),
        }
    }

    #[inline(always)]
    fn merge_anyhow<S: Simd>(&self, simd: S, blocks: &[Block], colors: &Column, depths: &Column, band: &mut Band<'_>) {
        let (comparison, reference) = self.alpha_test.unwrap_or((Comparison::ALWAYS, 0));
        let mut next = 0;
        for block in blocks.iter().filter(|block| block.covered != 0) {
            let ((source, covered), index) = (colors.spread(simd, next, block.covered), usize::from(block.index));
            let depth: Floats<S> =
                if self.needs_depth() { depths.spread(simd, next, block.covered).0 } else { source }.bitcast();
            next += block.covered.count_ones() as usize;
            let mut passing = covered & comparison.holds(source & color::ALPHA, Words::splat(simd, reference));
            if self.depth_stencil.is_late() {
                passing = self.depth_stencil.apply(depth, passing, &mut band.depth[index]);
            }
            band.merged += u64::from(bits(passing).count_ones());
            let Some(pixels) = band.color.get_mut(index) else { continue };
            let destination = pixels.words(simd);
            let result = match &self.operation {
                Operation::Replace => source,
                Operation::Blend(blend) => blend.apply(source, destination),
                Operation::Logic(logic) => logic.apply(source, destination),
                Operation::Shadow(shadow) => shadow.apply(source, depth, destination),
                Operation::Gas(gas) => gas.apply(source, depth, destination, band.depth.get(index)),
            };
            *pixels = Lanes::of(passing.select(self.restrict(result, destination), destination));
        }
    }

    /// What the buffer's format and the write mask leave of a result.
    #[inline(always)]
    fn restrict<S: Simd>(&self, result: Words<S>, destination: Words<S>) -> Words<S> {
        let narrowed = match &self.narrowing {
            Some(narrowing) => narrowing.apply(result),
            None => result,
        };
        merge_bits(self.write_mask, narrowed, destination)
    }
}
