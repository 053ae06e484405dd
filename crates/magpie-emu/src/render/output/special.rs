//! The two modes in which the colour buffer holds no colours: shadow maps and densities of gas.

use magpie_pica::register::{depthbuffer_read, fragop_shadow, gas_deltaz_depth};

use super::Comparison;
use super::depth_stencil::DEPTH_BITS;
use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::color;
use crate::render::target::Target;

/// A pixel of a shadow map holds, in the order of memory, three bytes of depth and how much light gets past.
#[derive(Clone, Debug)]
pub struct ShadowMap {
    constant: f32,
    linear: f32,
}

impl ShadowMap {
    pub fn new(registers: &Registers) -> Self {
        Self { constant: registers.float(fragop_shadow::CONSTANT), linear: registers.float(fragop_shadow::LINEAR) }
    }

    /// A nearer fragment without green moves the depth. One with green is a penumbra, and only dims the light
    /// (reverse-engineered by the Citra project).
    #[inline(always)]
    pub fn apply<S: Simd>(&self, source: Words<S>, depth: Floats<S>, destination: Words<S>) -> Words<S> {
        let stored = destination.swap_bytes();
        let (stored_depth, stored_light) = (stored >> 8, stored & 0xFF);
        let (depth, green) = (truncate(depth * DEPTH_BITS as f32), color::channel(source, 1));
        let softening = to_floats(depth) / to_floats(stored_depth) * self.linear + self.constant;
        let light = truncate(clamp(to_floats(green) / softening, 0.0, 255.0)).min(stored_light);
        let updated = green.simd_eq(0).select(depth << 8 | stored_light, stored_depth << 8 | light);
        depth.simd_lt(stored_depth).select(updated, stored).swap_bytes()
    }
}

/// Only the registers are documented. Assumed: a fragment's red is its density, and a pixel holds two sums of 16 bits.
/// The upper takes every fragment that passes the depth test. The lower thins those that are near a surface.
#[derive(Clone, Debug)]
pub struct GasDensity {
    comparison: Comparison,
    thinning: f32,
    /// The depth buffer's greatest value, if there is one to read.
    greatest_depth: Option<f32>,
}

impl GasDensity {
    pub fn new(registers: &Registers, target: &Target) -> Self {
        let comparisons = [Comparison::NEVER, Comparison::ALWAYS, Comparison::GREATER, Comparison::LESS];
        let buffer = target.depth.filter(|_| registers.flag(depthbuffer_read::ALLOW));
        Self {
            comparison: comparisons[registers.get(gas_deltaz_depth::FUNCTION) as usize],
            thinning: registers.float(gas_deltaz_depth::DELTA_Z) / 256.0,
            greatest_depth: buffer.map(|buffer| buffer.format.greatest() as f32),
        }
    }

    pub fn has_depth_buffer(&self) -> bool {
        self.greatest_depth.is_some()
    }

    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        source: Words<S>,
        depth: Floats<S>,
        sums: Words<S>,
        surface: Option<&Lanes>,
    ) -> Words<S> {
        let simd = source.token();
        let (mut plain, mut thinned) = (color::channel(source, 0), color::channel(source, 0));
        if let (Some(greatest), Some(surface)) = (self.greatest_depth, surface) {
            let surface = surface.words(simd) & DEPTH_BITS;
            plain = self.comparison.holds(truncate(depth * greatest), surface).select(plain, Words::splat(simd, 0));
            let share = clamp((to_floats(surface) / greatest - depth).abs() * self.thinning, 0.0, 1.0);
            thinned = truncate(to_floats(plain) * share + 0.5);
        }
        ((sums >> 16) + plain).min(0xFFFF) << 16 | ((sums & 0xFFFF) + thinned).min(0xFFFF)
    }
}
