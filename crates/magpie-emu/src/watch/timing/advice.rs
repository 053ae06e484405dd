//! What would make a draw cheaper, as far as its counts show.

use super::cost::Estimate;
use super::{DrawCost, PixelWork, Stage, Work, model};

impl DrawCost {
    /// One sentence on what would relieve the [limiting stage](Self::limit), with the count that suggests it.
    pub fn hint(&self) -> String {
        let work = &self.work;
        match self.limit {
            Stage::Commands => {
                format!("{} command words for little drawing: merge draws, and set less state", work.command_words)
            }
            Stage::Loading => loading(work),
            Stage::Shading => shading(work),
            Stage::Setup => format!(
                "{} triangles cover {} pixels: use a coarser mesh, and skip what is out of sight",
                work.triangles, work.pixels.fragments
            ),
            Stage::Pixels => pixels(&work.pixels),
            Stage::Lighting => format!("{} lights on each pixel: use fewer, or light the vertices", work.lights),
            Stage::Textures => textures(&work.pixels, self.estimates.has(Estimate::Mipmaps)),
        }
    }
}

fn percent(part: u64, all: u64) -> f64 {
    (part as f64 * 100.0 / all.max(1) as f64).round()
}

fn loading(work: &Work) -> String {
    let scattered = percent(work.scattered_vertices, work.shaded_vertices);
    let per_triangle = work.shaded_vertices as f64 / work.triangles.max(1) as f64;
    if work.single_float_attributes > 0 {
        "an attribute of one float nearly halves the vertex rate: pack it into another".into()
    } else if scattered >= 25.0 {
        format!("{scattered}% of vertex reads are scattered: sort the indices and the vertices for locality")
    } else if per_triangle > 1.5 {
        format!("{per_triangle:.1} vertices are loaded for each triangle: share them with indices or strips")
    } else {
        format!("{} vertices are loaded: use fewer or smaller ones", work.shaded_vertices)
    }
}

fn shading(work: &Work) -> String {
    let [vertex, geometry] = model::shaders(work);
    if geometry > vertex {
        let instructions = work.geometry_shader.instructions;
        format!("{instructions} geometry instructions on one unit: shorten that shader, or do without it")
    } else {
        let instructions = work.vertex_shader.instructions / work.shaded_vertices.max(1);
        format!("{instructions} instructions a vertex: shorten the shader, or use fewer vertices")
    }
}

fn pixels(work: &PixelWork) -> String {
    let hidden = percent(work.hidden_fragments, work.fragments);
    let filled = percent(work.fragments, work.tiles.saturating_mul(64));
    if hidden >= 50.0 {
        format!("{hidden}% of its pixels are hidden, and cost nearly as much: use early depth, or cull on the CPU")
    } else if filled < 25.0 {
        format!("its triangles fill {filled}% of the tiles that they touch: use fewer and larger ones")
    } else {
        format!("{} pixels at the full rate: cover less, or draw fewer layers", work.fragments)
    }
}

fn textures(work: &PixelWork, has_mipmaps: bool) -> String {
    let per_pixel =
        work.texture_bytes.fcram.saturating_add(work.texture_bytes.vram) as f64 / work.fragments.max(1) as f64;
    let [fcram, vram] = model::textures(work);
    // A texel has at most four bytes, so twice that means that most of what is fetched is skipped.
    let shrink = if per_pixel > 8.0 && !has_mipmaps { "add mipmaps" } else { "use a smaller format" };
    let place = if fcram > vram { "move the texture to VRAM, or " } else { "" };
    format!("{per_pixel:.1} bytes of texture are read for each pixel: {place}{shrink}")
}
