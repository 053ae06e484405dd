//! The one place where counts become cycles.
//!
//! Constants are in cycles. "Measured" means fitted to times that others published from consoles, which
//! `docs/timing.md` lists. The form of the model, and how its stages overlap, is assumed.

use super::{DrawCost, PixelWork, ShaderWork, Stage, Traffic, Unit, Work};

/// Measured together: 1,000 draws of 22 words each. How the time divides between the two is assumed.
const COMMAND_WORD: f64 = 1.1;
const DRAW_START: f64 = 37.0;

/// Measured: the least for a vertex, with one float attribute or three.
const VERTEX: f64 = 12.7;
/// Measured: what a vertex costs more if an attribute is a single float. The cause is not known.
const SINGLE_FLOAT: f64 = 11.0;
/// Measured: what each attribute of 16-bit integers adds.
const SHORT_ATTRIBUTE: f64 = 0.75;
/// Measured: what a vertex costs more when its index is far from the last few.
const SCATTERED_VERTEX: f64 = 16.0;
/// Measured together, from a chain of additions and a lighting shader: an instruction on one unit, and what it takes
/// more if it reads the result of the one before. The second time is only an upper bound.
const INSTRUCTION: f64 = 2.0;
const DEPENDENT_INSTRUCTION: f64 = 1.0;
/// Documented: four units share the vertices, and a geometry shader takes one. Assumed: that one is as fast as before.
const SHADER_UNITS: f64 = 4.0;
/// Measured: strips of tiny triangles.
const TRIANGLE: f64 = 17.5;

/// Measured together: full screens, and screens of ever smaller triangles.
const QUAD: f64 = 4.35;
const TILE: f64 = 11.5;
/// Measured: the share of its cost that a fragment saves by failing the depth test.
const HIDDEN_SAVING: f64 = 0.16;
/// Measured roughly: early depth makes 24 layers, drawn front to back, twelve times as fast.
const DROPPED_TILE: f64 = 1.3;
/// Assumed: a cycle a pixel for each light.
const LIT_QUAD: f64 = 4.0;
/// Measured: a byte that misses the texture cache.
const TEXTURE_BYTE: ByteCost = ByteCost { fcram: 0.335, vram: 0.09 };
/// Measured: misses hide behind drawing, but not wholly. The two add as this power.
const OVERLAP_POWER: f64 = 5.0;

/// Measured: fills for VRAM, and transfers and copies for FCRAM. Assumed: all else moves bytes at those rates.
const STREAMED_BYTE: ByteCost = ByteCost { fcram: 0.31, vram: 0.087 };

/// Measured: what the system adds to a command list: 170 µs.
const LIST_OVERHEAD: u64 = 45_600;
/// Measured: what it adds to a transfer, a copy or a pair of fills: 41 µs.
const DMA_OVERHEAD: u64 = 11_000;

struct ByteCost {
    fcram: f64,
    vram: f64,
}

impl ByteCost {
    fn of(&self, bytes: Traffic) -> [f64; 2] {
        [bytes.fcram as f64 * self.fcram, bytes.vram as f64 * self.vram]
    }

    fn total(&self, bytes: Traffic) -> f64 {
        self.of(bytes).iter().sum()
    }
}

/// Rounds, and saturates.
fn whole(cycles: f64) -> u64 {
    (cycles + 0.5) as u64
}

/// A draw's time, and the stage that takes longest. Only the commands overlap with nothing.
pub fn draw(work: &Work) -> (u64, Stage) {
    let stages = stages(work);
    let [commands, loading, shading, setup, pixels, lighting, textures] = stages;
    let slowest = loading.max(shading).max(setup).max(overlapped(pixels.max(lighting), textures));
    let limit = Stage::ALL.iter().max_by(|&&a, &&b| stages[a as usize].total_cmp(&stages[b as usize]));
    (whole(commands + slowest), limit.copied().unwrap_or(Stage::Commands))
}

impl DrawCost {
    /// How long one stage would take if nothing held it up.
    pub fn stage_cycles(&self, stage: Stage) -> u64 {
        whole(stages(&self.work)[stage as usize])
    }
}

/// In the order of [`Stage`].
fn stages(work: &Work) -> [f64; 7] {
    [
        work.command_words as f64 * COMMAND_WORD + DRAW_START,
        loading(work),
        shading(work),
        work.triangles as f64 * TRIANGLE,
        pixels(&work.pixels),
        work.pixels.quads as f64 * work.lights as f64 * LIT_QUAD,
        TEXTURE_BYTE.total(work.pixels.texture_bytes),
    ]
}

fn loading(work: &Work) -> f64 {
    let single_float = if work.single_float_attributes > 0 { SINGLE_FLOAT } else { 0.0 };
    let unpacking = VERTEX + single_float + work.short_attributes as f64 * SHORT_ATTRIBUTE;
    let each = unpacking.max(STREAMED_BYTE.total(work.bytes_per_vertex));
    work.shaded_vertices as f64 * each + work.scattered_vertices as f64 * SCATTERED_VERTEX
}

fn shading(work: &Work) -> f64 {
    let [vertex, geometry] = shaders(work);
    vertex.max(geometry)
}

/// The times of the vertex shader and of the geometry shader.
pub fn shaders(work: &Work) -> [f64; 2] {
    let on_one_unit = |shader: ShaderWork| {
        shader.instructions as f64 * INSTRUCTION + shader.dependent_instructions as f64 * DEPENDENT_INSTRUCTION
    };
    let vertex_units = if work.geometry_shader.instructions > 0 { SHADER_UNITS - 1.0 } else { SHADER_UNITS };
    [on_one_unit(work.vertex_shader) / vertex_units, on_one_unit(work.geometry_shader)]
}

fn pixels(work: &PixelWork) -> f64 {
    let hidden_share = work.hidden_fragments as f64 / work.fragments.max(1) as f64;
    let drawn = work.quads as f64 * QUAD + work.tiles as f64 * TILE;
    drawn * (1.0 - HIDDEN_SAVING * hidden_share) + work.dropped_tiles as f64 * DROPPED_TILE
}

/// The times of the texture reads from FCRAM and from VRAM.
pub fn textures(work: &PixelWork) -> [f64; 2] {
    TEXTURE_BYTE.of(work.texture_bytes)
}

fn overlapped(drawing: f64, fetching: f64) -> f64 {
    if fetching == 0.0 {
        return drawing;
    }
    fetching * libm::pow(1.0 + libm::pow(drawing / fetching, OVERLAP_POWER), OVERLAP_POWER.recip())
}

/// The words that follow a list's last draw.
pub fn command_words(count: u64) -> u64 {
    whole(count as f64 * COMMAND_WORD)
}

/// A fill, a transfer or a copy. The two memories work at once, so the slower decides.
pub fn dma(bytes: Traffic) -> u64 {
    let [fcram, vram] = STREAMED_BYTE.of(bytes);
    whole(fcram.max(vram))
}

/// What the console's system software adds to a job.
pub fn overhead(unit: Unit) -> u64 {
    if unit == Unit::P3d { LIST_OVERHEAD } else { DMA_OVERHEAD }
}
