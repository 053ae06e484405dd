//! Texture unit 3, which computes its texels (registers documented: 3dbrew; the formulas and the noise's hash were
//! reverse-engineered by the Citra project).

use magpie_pica::register::*;

use super::tables::{Table, locate};
use super::{Interpolated, Tables};
use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::color::{self, RGB};
use crate::render::column::{Column, Span};
use crate::render::fragment::texture::approximate_log2;
use crate::render::semantic;

const NOISE: usize = 0;
const RGB_MAP: usize = 2;
const ALPHA_MAP: usize = 3;
const COLORS: usize = 4;
const COLOR_DIFFERENCES: usize = 5;
const MIRROR: u32 = 3;

/// What happens to u or to v.
struct Axis {
    repeat: u32,
    shift: u32,
    amplitude: f32,
    phase: f32,
    frequency: f32,
}

pub struct Procedural {
    coordinates: u8,
    axes: [Axis; 2],
    has_noise: bool,
    rgb_shape: u32,
    alpha_shape: Option<u32>,
    filter: u32,
    width: u32,
    level_range: [f32; 2],
    level_bias: f32,
    level_starts: [u32; 8],
    tables: [Table<256>; 6],
}

impl Procedural {
    pub fn new(registers: &Registers, tables: &Tables) -> Self {
        use texunit3_proctex0::*;
        let axis = |index: usize| Axis {
            repeat: registers.get([CLAMP_U, CLAMP_V][index]),
            shift: registers.get([SHIFT_U, SHIFT_V][index]),
            amplitude: registers.instance(index).float(texunit3_noise::AMPLITUDE) / 4095.0,
            phase: registers.instance(index).float(texunit3_noise::PHASE),
            frequency: registers.float([texunit3_proctex3::FREQUENCY_U, texunit3_proctex3::FREQUENCY_V][index]),
        };
        let [first, second, third, fourth] = registers.word(texunit3_proctex5::ID).to_le_bytes().map(u32::from);
        let bias = registers.get(texunit3_proctex4::BIAS_HIGH) << 8 | registers.get(BIAS_LOW);
        Self {
            coordinates: semantic::TEXCOORD[registers.get(texunit_config::UNIT3_COORDINATES) as usize % 3],
            axes: [axis(0), axis(1)],
            has_noise: registers.flag(NOISE),
            rgb_shape: registers.get(RGB_SHAPE),
            alpha_shape: registers.flag(SEPARATE_ALPHA).then(|| registers.get(ALPHA_SHAPE)),
            filter: registers.get(texunit3_proctex4::FILTER_MODE),
            width: registers.get(texunit3_proctex4::WIDTH),
            level_range: [texunit3_proctex4::MIN_LEVEL, texunit3_proctex4::MAX_LEVEL]
                .map(|field| registers.float(field).min(7.0)),
            level_bias: magpie_pica::float::F16.decode(bias),
            level_starts: [first, second, third, fourth, 0xF0, 0xF8, 0xFC, 0xFE],
            tables: tables.procedural.clone(),
        }
    }

    /// A bit for each semantic that it reads.
    pub fn semantics(&self) -> u32 {
        0b11 << self.coordinates
    }

    pub fn needs_slopes(&self) -> bool {
        (2..6).contains(&self.filter)
    }

    pub fn sample(&self, level: Level, span: Span, values: &Interpolated, texels: &mut Column) {
        dispatch!(level, simd => for at in span.vectors() {
            let point = self.place(each!(axis in [0, 1] => values.get(self.coordinates + axis as u8)[at].floats(simd)));
            let position = self.map(RGB_MAP, shape(self.rgb_shape, point));
            let mip = self.mip_level(simd, values, at);
            let whole = truncate(if self.filter < 4 { mip + 0.5 } else { mip });
            let mut texel = self.color(position, whole);
            if matches!(self.filter, 4 | 5) {
                let share = color::grey(color::to_byte(mip - to_floats(whole)));
                texel = color::mix(self.color(position, whole + 1), texel, share);
            }
            if let Some(alpha_shape) = self.alpha_shape {
                texel = texel & RGB | color::to_byte(self.map(ALPHA_MAP, shape(alpha_shape, point)));
            }
            texels[at] = Lanes::of(texel);
        });
    }

    /// Adds noise, staggers alternate rows or columns, and repeats.
    #[inline(always)]
    fn place<S: Simd>(&self, point: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let point = each!(axis in [0, 1] => bounded(point[axis]));
        let noise = if self.has_noise { self.noise(point) } else { Floats::splat(point[0].token(), 0.0) };
        each!(index in [0, 1] => {
            let axis = &self.axes[index];
            let is_staggered = match axis.shift {
                1 | 2 => (truncate(point[1 - index]) + (axis.shift - 1)) >> 1 & 1,
                _ => Words::splat(noise.token(), 0),
            };
            let stagger = to_floats(is_staggered) * if axis.repeat == MIRROR { 1.0 } else { 0.5 };
            repeat(axis.repeat, bounded(point[index] + noise * axis.amplitude) + stagger)
        })
    }

    /// Gradient noise, on a grid of nine cells to a period.
    #[inline(always)]
    fn noise<S: Simd>(&self, point: [Floats<S>; 2]) -> Floats<S> {
        let grid = each!(at in [0, 1] => bounded((point[at] + self.axes[at].phase) * (9.0 * self.axes[at].frequency)));
        let [columns, rows] = each!(at in [0, 1] => truncate(grid[at]));
        let within = [grid[0] - to_floats(columns), grid[1] - to_floats(rows)];
        let corners = each!(corner => {
            let (right, down) = (corner as u32 % 2, corner as u32 / 2);
            let gradients = Floats::from_fn(rows.token(), |lane| gradient(columns[lane] + right, rows[lane] + down));
            gradients * (within[0] + within[1] - (right + down) as f32)
        });
        let [across, down] = each!(at in [0, 1] => self.map(NOISE, within[at]));
        let [upper, lower] = each!(at in [0, 2] => corners[at] + (corners[at + 1] - corners[at]) * across);
        upper + (lower - upper) * down
    }

    /// A table of 128 values in 4095ths, each with the signed difference to the next.
    #[inline(always)]
    fn map<S: Simd>(&self, table: usize, input: Floats<S>) -> Floats<S> {
        let (index, fraction) = locate(input, 128.0);
        let entries = look_up(&self.tables[table], index);
        (to_floats(entries & 0xFFF) + to_floats(signed_bits(entries, 12, 12)) * fraction) / 4095.0
    }

    #[inline(always)]
    fn mip_level<S: Simd>(&self, simd: S, values: &Interpolated, at: usize) -> Floats<S> {
        if !self.needs_slopes() {
            return Floats::splat(simd, 0.0);
        }
        let [along_u, along_v] = each!(axis in [0, 1] => {
            let [per_x, per_y] = values.slopes(self.coordinates + axis as u8);
            at_least(per_x[at].floats(simd).abs(), 0.0).max(at_least(per_y[at].floats(simd).abs(), 0.0))
        });
        let footprint = at_least((along_u + along_v) * (self.width as f32 * self.level_bias).abs(), 0.0);
        clamp(approximate_log2(footprint), self.level_range[0], self.level_range[1])
    }

    /// The colour table at a position from 0 to 1. Differences are stored halved.
    #[inline(always)]
    fn color<S: Simd>(&self, position: Floats<S>, mip: Words<S>) -> Words<S> {
        let last = to_floats(Words::splat(mip.token(), self.width) >> mip) - 1.0;
        let exact = clamp(position * last + to_floats(look_up(&self.level_starts, mip)), 0.0, 255.0);
        if self.filter.is_multiple_of(2) {
            return look_up(&self.tables[COLORS], truncate(exact + 0.5)).swap_bytes();
        }
        let index = truncate(exact);
        let (colors, differences) =
            (look_up(&self.tables[COLORS], index), look_up(&self.tables[COLOR_DIFFERENCES], index));
        color::pack(each!(channel => {
            let shift = 8 * channel as u32;
            let change = to_floats(signed_bits(differences, shift, 8)) * 2.0 * (exact - to_floats(index));
            color::to_byte((to_floats(colors >> shift & 0xFF) + change) / 255.0)
        }))
    }
}

/// A coordinate's size, kept to what an integer holds exactly.
#[inline(always)]
fn bounded<S: Simd>(coordinate: Floats<S>) -> Floats<S> {
    clamp(coordinate.abs(), 0.0, (1 << 24) as f32)
}

#[inline(always)]
fn repeat<S: Simd>(mode: u32, coordinate: Floats<S>) -> Floats<S> {
    let zero = Floats::splat(coordinate.token(), 0.0);
    let whole = truncate(coordinate);
    let fraction = coordinate - to_floats(whole);
    match mode {
        0 => coordinate.simd_gt(1.0).select(zero, coordinate),
        2 => fraction,
        MIRROR => (whole & 1).simd_eq(0).select(fraction, -fraction + 1.0),
        4 => coordinate.simd_gt(0.5).select(zero + 1.0, zero),
        _ => coordinate.min(1.0),
    }
}

#[inline(always)]
fn shape<S: Simd>(function: u32, [u, v]: [Floats<S>; 2]) -> Floats<S> {
    match function {
        1 => u * u,
        2 => v,
        3 => v * v,
        4 => (u + v) * 0.5,
        5 => (u * u + v * v) * 0.5,
        6 => (u * u + v * v).sqrt(),
        7 => u.min(v),
        8 => u.max(v),
        9 => ((u + v) * 0.5 + (u * u + v * v).sqrt()) * 0.5,
        _ => u,
    }
}

/// The chip's pseudo-random slope, from −1 to 1, at a point of the noise's grid.
fn gradient(column: u32, row: u32) -> f32 {
    // Each constant is a table of 16 nibbles, with its first entry lowest.
    let nibble = |table: u64, index: u32| (table >> (index % 16 * 4) & 15) as u32;
    let scramble = |line: u32| ((line % 9 + 2) * 3 % 16) ^ nibble(0xB2FB_EDF5_C794_8A40, line / 9);
    let (across, down) = (scramble(column), scramble(row));
    let mixed = ((down + 4 * u32::from(across % 4 == 1)) ^ (across % 2 * 6)) + 10 + across;
    ((mixed % 16) ^ nibble(0xE39D_62D5_5470_8F2A, across)) as f32 * (2.0 / 15.0) - 1.0
}
