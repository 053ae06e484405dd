//! Texture unit 3, which computes its texels (registers documented: 3dbrew; the formulas and the noise's hash were
//! reverse-engineered by the Citra project).

use magpie_pica::register::choices::{
    Filter, ProceduralClamp, ProceduralFilter, ProceduralShape, ProceduralShift, ProceduralTable,
};
use magpie_pica::register::*;

use super::interpolate::Interpolated;
use super::tables::{Table, Tables, locate};
use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::color::{self, RGB};
use crate::render::column::{Column, Span};
use crate::render::fragment::texture::approximate_log2;
use crate::render::semantic;

/// The first entries of the mip levels past the four that a register places.
const LATER_LEVEL_STARTS: [u32; 4] = [0xF0, 0xF8, 0xFC, 0xFE];

/// How the colour table's mip levels are used.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mipmaps {
    Off,
    Nearest,
    Linear,
}

/// What happens to u or to v.
struct Axis {
    clamp: ProceduralClamp,
    shift: ProceduralShift,
    amplitude: f32,
    phase: f32,
    frequency: f32,
}

pub struct Procedural {
    coordinates: u8,
    axes: [Axis; 2],
    has_noise: bool,
    rgb_shape: ProceduralShape,
    alpha_shape: Option<ProceduralShape>,
    filter: Filter,
    mipmaps: Mipmaps,
    width: u32,
    level_range: [f32; 2],
    level_bias: f32,
    level_starts: [u32; 8],
    tables: [Table<256>; 6],
}

impl Procedural {
    /// The reserved clamp is to the edge, the reserved shift is none, and reserved shapes are u (assumed).
    pub fn new(registers: &Registers, tables: &Tables) -> Self {
        use texunit3_proctex0::*;
        let axis = |index: usize| Axis {
            clamp: registers.choice([CLAMP_U, CLAMP_V][index]).unwrap_or(ProceduralClamp::Edge),
            shift: registers.choice([SHIFT_U, SHIFT_V][index]).unwrap_or(ProceduralShift::None),
            amplitude: registers.instance(index).float(texunit3_noise::AMPLITUDE) / 4095.0,
            phase: registers.instance(index).float(texunit3_noise::PHASE),
            frequency: registers.float([texunit3_proctex3::FREQUENCY_U, texunit3_proctex3::FREQUENCY_V][index]),
        };
        let shape = |field| registers.choice(field).unwrap_or(ProceduralShape::U);
        let (filter, mipmaps) = filters(registers);
        let level_starts = registers.word(texunit3_proctex5::ID).to_le_bytes().map(u32::from);
        let bias = registers.get(texunit3_proctex4::BIAS_HIGH) << 8 | registers.get(BIAS_LOW);
        Self {
            coordinates: semantic::TEXCOORD[registers.get(texunit_config::UNIT3_COORDINATES) as usize % 3],
            axes: [axis(0), axis(1)],
            has_noise: registers.flag(NOISE),
            rgb_shape: shape(RGB_SHAPE),
            alpha_shape: registers.flag(SEPARATE_ALPHA).then(|| shape(ALPHA_SHAPE)),
            filter,
            mipmaps,
            width: registers.get(texunit3_proctex4::WIDTH),
            level_range: [texunit3_proctex4::MIN_LEVEL, texunit3_proctex4::MAX_LEVEL]
                .map(|field| registers.float(field).min(7.0)),
            level_bias: magpie_pica::float::F16.decode(bias),
            level_starts: bytemuck::cast([level_starts, LATER_LEVEL_STARTS]),
            tables: tables.procedural.clone(),
        }
    }

    /// A bit for each semantic that it reads.
    pub fn semantics(&self) -> u32 {
        0b11 << self.coordinates
    }

    pub fn needs_slopes(&self) -> bool {
        self.mipmaps != Mipmaps::Off
    }

    pub fn sample(&self, level: Level, span: Span, values: &Interpolated, texels: &mut Column) {
        dispatch!(level, simd => for at in span.vectors() {
            let (u, v) = (values.get(self.coordinates), values.get(self.coordinates + 1));
            let point = self.place([bounded(u[at].floats(simd)), bounded(v[at].floats(simd))]);
            let position = self.map(ProceduralTable::RgbMap, shape(self.rgb_shape, point));
            let mip = self.mip_level(simd, values, at);
            let whole = truncate(if self.mipmaps == Mipmaps::Linear { mip } else { mip + 0.5 });
            let mut texel = self.color(position, whole);
            if self.mipmaps == Mipmaps::Linear {
                let share = color::grey(color::to_byte(mip - to_floats(whole)));
                texel = color::mix(self.color(position, whole + 1), texel, share);
            }
            if let Some(alpha_shape) = self.alpha_shape {
                let alpha = self.map(ProceduralTable::AlphaMap, shape(alpha_shape, point));
                texel = texel & RGB | color::to_byte(alpha);
            }
            texels[at] = Lanes::of(texel);
        });
    }

    /// Adds noise, staggers alternate rows or columns, and repeats.
    #[inline(always)]
    fn place<S: Simd>(&self, point: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let noise = if self.has_noise { self.noise(point) } else { Floats::splat(point[0].token(), 0.0) };
        each!(index in [0, 1] => {
            let (axis, line) = (&self.axes[index], truncate(point[1 - index]));
            let is_staggered = match axis.shift {
                ProceduralShift::Odd => line >> 1 & 1,
                ProceduralShift::Even => (line + 1) >> 1 & 1,
                ProceduralShift::None => Words::splat(noise.token(), 0),
            };
            let stagger = to_floats(is_staggered) * if axis.clamp == ProceduralClamp::Mirror { 1.0 } else { 0.5 };
            repeat(axis.clamp, bounded(point[index] + noise * axis.amplitude) + stagger)
        })
    }

    /// Gradient noise, on a grid of nine cells to a period.
    #[inline(always)]
    fn noise<S: Simd>(&self, point: [Floats<S>; 2]) -> Floats<S> {
        let grid = each!(at in [0, 1] => bounded((point[at] + self.axes[at].phase) * (9.0 * self.axes[at].frequency)));
        let (columns, rows) = (truncate(grid[0]), truncate(grid[1]));
        let within = [grid[0] - to_floats(columns), grid[1] - to_floats(rows)];
        let corners = each!(corner => {
            let (right, down) = (corner as u32 % 2, corner as u32 / 2);
            let gradients = Floats::from_fn(rows.token(), |lane| gradient(columns[lane] + right, rows[lane] + down));
            gradients * (within[0] + within[1] - (right + down) as f32)
        });
        let (across, down) = (self.map(ProceduralTable::Noise, within[0]), self.map(ProceduralTable::Noise, within[1]));
        let upper = corners[0] + (corners[1] - corners[0]) * across;
        let lower = corners[2] + (corners[3] - corners[2]) * across;
        upper + (lower - upper) * down
    }

    /// A table of 128 values in 4095ths, each with the signed difference to the next.
    #[inline(always)]
    fn map<S: Simd>(&self, table: ProceduralTable, input: Floats<S>) -> Floats<S> {
        let (index, fraction) = locate(input, 128.0);
        let entries = look_up(&self.tables[table as usize], index);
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
        if self.filter == Filter::Nearest {
            return look_up(&self.tables[ProceduralTable::Color as usize], truncate(exact + 0.5)).swap_bytes();
        }
        let index = truncate(exact);
        let colors = look_up(&self.tables[ProceduralTable::Color as usize], index);
        let differences = look_up(&self.tables[ProceduralTable::ColorDifference as usize], index);
        color::pack(each!(channel => {
            let shift = 8 * channel as u32;
            let change = to_floats(signed_bits(differences, shift, 8)) * 2.0 * (exact - to_floats(index));
            color::to_byte((to_floats(colors >> shift & 0xFF) + change) / 255.0)
        }))
    }
}

/// The filter within a level, and that between levels. The two reserved codes have no levels (assumed).
fn filters(registers: &Registers) -> (Filter, Mipmaps) {
    match registers.choice(texunit3_proctex4::FILTER_MODE) {
        Some(ProceduralFilter::Nearest) => (Filter::Nearest, Mipmaps::Off),
        Some(ProceduralFilter::Linear) => (Filter::Linear, Mipmaps::Off),
        Some(ProceduralFilter::NearestMipNearest) => (Filter::Nearest, Mipmaps::Nearest),
        Some(ProceduralFilter::LinearMipNearest) => (Filter::Linear, Mipmaps::Nearest),
        Some(ProceduralFilter::NearestMipLinear) => (Filter::Nearest, Mipmaps::Linear),
        Some(ProceduralFilter::LinearMipLinear) => (Filter::Linear, Mipmaps::Linear),
        // In the other codes, the lowest bit is the filter within a level.
        None if registers.get(texunit3_proctex4::FILTER_MODE) & 1 == 0 => (Filter::Nearest, Mipmaps::Off),
        None => (Filter::Linear, Mipmaps::Off),
    }
}

/// A coordinate's size, kept to what an integer holds exactly.
#[inline(always)]
fn bounded<S: Simd>(coordinate: Floats<S>) -> Floats<S> {
    clamp(coordinate.abs(), 0.0, (1 << 24) as f32)
}

#[inline(always)]
fn repeat<S: Simd>(mode: ProceduralClamp, coordinate: Floats<S>) -> Floats<S> {
    let zero = Floats::splat(coordinate.token(), 0.0);
    let whole = truncate(coordinate);
    let fraction = coordinate - to_floats(whole);
    match mode {
        ProceduralClamp::Zero => coordinate.simd_gt(1.0).select(zero, coordinate),
        ProceduralClamp::Repeat => fraction,
        ProceduralClamp::Mirror => (whole & 1).simd_eq(0).select(fraction, -fraction + 1.0),
        ProceduralClamp::Pulse => coordinate.simd_gt(0.5).select(zero + 1.0, zero),
        ProceduralClamp::Edge => coordinate.min(1.0),
    }
}

#[inline(always)]
fn shape<S: Simd>(function: ProceduralShape, [u, v]: [Floats<S>; 2]) -> Floats<S> {
    match function {
        ProceduralShape::U => u,
        ProceduralShape::U2 => u * u,
        ProceduralShape::V => v,
        ProceduralShape::V2 => v * v,
        ProceduralShape::Add => (u + v) * 0.5,
        ProceduralShape::Add2 => (u * u + v * v) * 0.5,
        ProceduralShape::Sqrt2 => (u * u + v * v).sqrt(),
        ProceduralShape::Min => u.min(v),
        ProceduralShape::Max => u.max(v),
        ProceduralShape::Rmax => ((u + v) * 0.5 + (u * u + v * v).sqrt()) * 0.5,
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
