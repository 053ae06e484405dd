//! Fog, and the shading of gas, which shares its table.

use magpie_pica::register::choices::FogMode;
use magpie_pica::register::*;

use super::Tables;
use super::combiner::Input;
use super::tables::{Table, locate};
use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::color::{self, ALPHA, RGB};
use crate::render::column::{Column, Span};

pub struct Fog {
    table: Table<128>,
    kind: Kind,
}

enum Kind {
    Fog { color: u32, flips_depth: bool },
    Gas(Gas),
}

impl Fog {
    pub fn new(registers: &Registers, tables: &Tables) -> Option<Self> {
        let kind = match registers.choice(texenv_update_buffer::FOG_MODE)? {
            FogMode::Fog => Kind::Fog {
                color: color::from_register(registers.word(fog_color::ID)),
                flips_depth: registers.flag(texenv_update_buffer::FLIP_Z),
            },
            FogMode::Gas => Kind::Gas(Gas::new(registers, tables)),
            FogMode::Off => return None,
        };
        Some(Self { table: tables.fog.clone(), kind })
    }

    pub fn reads_texture(&self, unit: usize) -> bool {
        unit == 0 && matches!(self.kind, Kind::Gas(_))
    }

    /// Changes the column `result` of `colors`.
    pub fn apply(&self, level: Level, span: Span, depths: &Column, colors: &mut [Column], result: usize) {
        dispatch!(level, simd => for at in span.vectors() {
            let clear = colors[result][at].words(simd);
            colors[result][at] = Lanes::of(match &self.kind {
                &Kind::Fog { color, flips_depth } => {
                    let depth = depths[at].floats(simd);
                    let visibility = self.look_up(if flips_depth { -depth + 1.0 } else { depth });
                    color::mix(clear, Words::splat(simd, color), color::grey(visibility) | ALPHA)
                }
                Kind::Gas(gas) => {
                    let sums = colors[Input::Texture0 as usize][at].words(simd);
                    let opacity = self.look_up(to_floats(sums & 0xFFFF) * (gas.attenuation / 255.0));
                    merge_bits(RGB, gas.color(sums, clear), opacity)
                }
            });
        });
    }

    #[inline(always)]
    fn look_up<S: Simd>(&self, input: Floats<S>) -> Words<S> {
        use fog_lut_data::{DIFFERENCE, VALUE};
        let (index, fraction) = locate(input, 128.0);
        let entries = look_up(&self.table, index);
        let difference = to_floats(signed_bits(entries, DIFFERENCE.shift, DIFFERENCE.width));
        color::to_byte((to_floats((entries & VALUE.mask()) >> VALUE.shift) + difference * fraction) * (1.0 / 2047.0))
    }
}

/// Only the registers are documented. Assumed: texture 0 is the buffer of densities, the combiners' red is the light
/// that falls across the screen, and the fog table gives the opacity.
struct Gas {
    colors: Table<16>,
    uses_thinned_density: bool,
    inverse_greatest_density: f32,
    attenuation: f32,
    /// The least and greatest intensity and the attenuation: across the screen, and along the view.
    shading: [[f32; 3]; 2],
    light_along_view: f32,
    is_indexed_by_light: bool,
}

impl Gas {
    fn new(registers: &Registers, tables: &Tables) -> Self {
        let fraction = |field| registers.float(field) / 255.0;
        Self {
            colors: tables.gas.clone(),
            uses_thinned_density: registers.flag(texenv_update_buffer::DEPTH_DENSITY),
            inverse_greatest_density: registers.float(gas_accmax::VALUE),
            attenuation: registers.float(gas_attenuation::VALUE),
            shading: [
                [gas_light_xy::MIN, gas_light_xy::MAX, gas_light_xy::ATTENUATION].map(fraction),
                [gas_light_z::MIN, gas_light_z::MAX, gas_light_z::ATTENUATION].map(fraction),
            ],
            light_along_view: fraction(gas_light_z_color::DIRECTION),
            is_indexed_by_light: registers.flag(gas_light_z_color::INPUT),
        }
    }

    #[inline(always)]
    fn color<S: Simd>(&self, sums: Words<S>, combined: Words<S>) -> Words<S> {
        let sum = if self.uses_thinned_density { sums & 0xFFFF } else { sums >> 16 };
        let density = clamp(to_floats(sum) * (self.inverse_greatest_density / 255.0), 0.0, 1.0);
        let light =
            [to_floats(color::channel(combined, 0)) / 255.0, Floats::splat(sums.token(), self.light_along_view)];
        let [across, along] = each!(at in [0, 1] => {
            let [least, greatest, attenuation] = self.shading[at];
            light[at] * (density * -attenuation + 1.0) * (greatest - least) + least
        });
        let (index, fraction) = locate(if self.is_indexed_by_light { across + along } else { density }, 8.0);
        let (differences, colors) = (look_up(&self.colors, index), look_up(&self.colors, index + 8));
        // A difference is a sign and a size in 127ths, as citro3d writes it.
        color::pack(each!(channel => {
            let (start, difference) = (colors >> (8 * channel as u32) & 0xFF, differences >> (8 * channel as u32));
            let change = to_floats(difference & 0x7F) / 127.0 * fraction;
            color::to_byte(to_floats(start) / 255.0 + (difference & 0x80).simd_eq(0).select(change, -change))
        }))
    }
}
