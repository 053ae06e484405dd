//! The texture cache: which lines of memory a triangle's fragments read, and which of those miss.
//!
//! It needs lines and not texels, so it is coarser than the sampler: a block has one mip level, and a sample beyond
//! an edge that does not repeat reads the edge.

use magpie_pica::register::choices::{Filter, TextureMode, Wrap};

use super::Traffic;
use super::tile::Tile;
use crate::base::simd::*;
use crate::render::fragment::texture::{Projection, Sampler};
use crate::render::geometry::primitive::Mesh;
use crate::render::plan::Plan;
use crate::render::position::Positions;
use crate::render::raster::{Gradients, Surface};
use crate::render::semantic;

/// Assumed: 4 KiB for each unit, of which the oldest line goes first. Half or twice the size fits as well.
const LINE_BYTES: u32 = 128;
const LINES: usize = 32;

#[derive(Default)]
pub struct TexelCache {
    /// Addresses divided by the size of a line. No texture lies in line 0.
    lines: [Lanes; LINES / LANES],
    misses: u64,
}

impl TexelCache {
    /// Reads, once each, the lines of the lanes that `wanted` has a bit for.
    #[inline(always)]
    fn read<S: Simd, const TAPS: usize>(&mut self, simd: S, taps: [Words<S>; TAPS], wanted: u64) {
        let (mut lines, mut pending) = ([Lanes::default(); TAPS], 0);
        for tap in 0..TAPS {
            lines[tap] = Lanes::of(taps[tap]);
            pending |= wanted << (tap * LANES);
        }
        while pending != 0 {
            let first = pending.trailing_zeros() as usize;
            let line = lines[first / LANES % TAPS].0[first % LANES];
            for (tap, lanes) in taps.iter().enumerate() {
                pending &= !(lanes.simd_eq(line).to_bitmask() << (tap * LANES));
            }
            if !(self.lines[0].words(simd).simd_eq(line) | self.lines[1].words(simd).simd_eq(line)).any_true() {
                let oldest = self.misses as usize % LINES;
                self.lines[oldest / LANES].0[oldest % LANES] = line;
                self.misses += 1;
            }
        }
    }
}

/// One texture unit at work on one triangle.
pub struct Reader<'a> {
    sampler: &'a Sampler,
    gradients: Gradients,
    /// For u, v and w: the value at the first vertex, and how the second and third differ from it.
    coordinates: [[f32; 3]; 3],
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(sampler: &'a Sampler, mesh: &Mesh, plan: &Plan, triangle: &Surface) -> Self {
        let (semantics, vertices) = (plan.primitive.varyings.semantics(), triangle.vertices);
        let wanted = [sampler.coordinates, sampler.coordinates + 1, semantic::TEXCOORD0_W];
        let coordinates = wanted.map(|wanted| {
            semantics.iter().position(|&meaning| meaning == wanted).map_or([0.0; 3], |place| {
                let [a, b, c] = mesh.varyings(place / 4, vertices).map(|group| group[place % 4]);
                [a, b - a, c - a]
            })
        });
        Self { sampler, gradients: triangle.gradients, coordinates }
    }

    /// Returns what the misses fetch.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, tiles: &[Tile], cache: &mut TexelCache) -> Traffic {
        let before = cache.misses;
        for tile in tiles {
            for block in 0..4 {
                let wanted = tile.fragments >> (block * 16) & 0xFFFF;
                if wanted != 0 {
                    let positions = Positions::of_block(simd, tile.origin.plus(block % 2 * 4, block / 2 * 4));
                    self.read_block(simd, positions, wanted, cache);
                }
            }
        }
        Traffic::at(self.sampler.image.description.faces[0], (cache.misses - before) * u64::from(LINE_BYTES))
    }

    #[inline(always)]
    fn read_block<S: Simd>(&self, simd: S, positions: Positions<S>, wanted: u64, cache: &mut TexelCache) {
        let (sampler, description) = (self.sampler, &self.sampler.image.description);
        let (point, faces) = self.locate(simd, positions);
        let detail = if sampler.needs_slopes() { self.detail(point) } else { 0.0 };
        let filter = if detail > 0.0 { sampler.minification } else { sampler.magnification };
        let exact = detail.max(sampler.first_level).min(sampler.last_level);
        let [nearer, farther] = if sampler.blends_levels { [exact, exact + 0.99] } else { [exact + 0.499; 2] };
        let point = [wrap(description.wraps[0], point[0]), wrap(description.wraps[1], point[1])];
        for level in nearer as usize..farther as usize + 1 {
            let size = [description.width >> level, description.height >> level];
            let start = faces + description.level_offset(level) as u32;
            let bits = description.format.bits_per_pixel() as u32;
            // Rows lie in memory from the greatest t to the least.
            let [column, row] = [point[0] * size[0] as f32, (-point[1] + 1.0) * size[1] as f32];
            if filter == Filter::Linear {
                let columns = [column_offset(column - 0.5, size), column_offset(column + 0.5, size)];
                let rows = [row_offset(row - 0.5, size), row_offset(row + 0.5, size)];
                cache.read(simd, each!(tap => line(start, columns[tap % 2] + rows[tap / 2], bits)), wanted);
            } else {
                cache.read(simd, [line(start, column_offset(column, size) + row_offset(row, size), bits)], wanted);
            }
        }
    }

    /// Each pixel's s and t, and the address of its face.
    #[inline(always)]
    fn locate<S: Simd>(&self, simd: S, positions: Positions<S>) -> ([Floats<S>; 2], Words<S>) {
        let (sampler, description) = (self.sampler, &self.sampler.image.description);
        let [second, third] = self.gradients.weights(self.gradients.offsets(positions));
        let coordinates = each!(axis in [0, 1, 2] => {
            let [first, to_second, to_third] = self.coordinates[axis];
            second * to_second + third * to_third + first
        });
        let first_face = Words::splat(simd, description.faces[0]);
        if sampler.mode == TextureMode::Flat || !sampler.divides_by_w {
            return ([coordinates[0], coordinates[1]], first_face);
        }
        let projection = Projection::new(sampler.mode, coordinates);
        let [s, t, w] = projection.apply(coordinates);
        let face_bytes = description.level_offset(description.levels) as u32;
        ([s / w, t / w], first_face + truncate(projection.face(simd)) * face_bytes)
    }

    /// About log₂ of the longest step in texels, in the block's first quad.
    #[inline(always)]
    fn detail<S: Simd>(&self, point: [Floats<S>; 2]) -> f32 {
        let description = &self.sampler.image.description;
        let along_s = longest_step(point[0]) * description.width as f32;
        let along_t = longest_step(point[1]) * description.height as f32;
        let longest = along_s.max(along_t).max(f32::MIN_POSITIVE);
        // A float's bits, read as a number, are close to its logarithm.
        longest.to_bits() as f32 / (1 << 23) as f32 - 127.0 + self.sampler.level_bias
    }
}

/// The greater change from a block's first pixel to the one beside it and the one below.
#[inline(always)]
fn longest_step<S: Simd>(coordinate: Floats<S>) -> f32 {
    let [first, beside, below, ..] = coordinate.to_array();
    (beside - first).abs().max((below - first).abs())
}

#[inline(always)]
fn wrap<S: Simd>(mode: Wrap, coordinate: Floats<S>) -> Floats<S> {
    match mode {
        Wrap::Repeat | Wrap::Repeat6 | Wrap::Repeat7 | Wrap::Mirror => coordinate - coordinate.floor(),
        Wrap::ClampToEdge | Wrap::ClampToBorder | Wrap::RepeatThenEdge | Wrap::RepeatThenBorder => coordinate,
    }
}

/// What a column adds to a texel's index in its level, to the nearest 4×4 block.
#[inline(always)]
fn column_offset<S: Simd>(column: Floats<S>, [width, _]: [usize; 2]) -> Words<S> {
    let column = truncate(clamp(column, 0.0, width as f32 - 1.0));
    (column & !7) << 3 | (column & 4) << 2
}

/// What a row adds.
#[inline(always)]
fn row_offset<S: Simd>(row: Floats<S>, [width, height]: [usize; 2]) -> Words<S> {
    let row = truncate(clamp(row, 0.0, height as f32 - 1.0));
    (row & !7) * width as u32 + ((row & 4) << 3)
}

#[inline(always)]
fn line<S: Simd>(start: Words<S>, texel: Words<S>, bits_per_texel: u32) -> Words<S> {
    (start + ((texel * bits_per_texel) >> 3)) >> LINE_BYTES.ilog2()
}
