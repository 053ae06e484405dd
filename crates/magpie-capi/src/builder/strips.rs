//! Triangular strips.

use magpie_cmdlist::strip::{FacetFlags, Strip, VertexFlags, VertexFormat};
use magpie_cmdlist::{CommandList, Error};

use super::{magpie_context, with_bound};
use crate::pointers;
use crate::status::*;

/// A vertex has red, green and blue. The data of these flags follows x, y and z, in the order of the flags.
pub const MAGPIE_VERTEX_COLOR: u32 = 1;
/// It has one number that multiplies the fill colour. This does not go with MAGPIE_VERTEX_COLOR.
pub const MAGPIE_VERTEX_INTENSITY: u32 = 2;
/// It has a normal's x, y and z.
pub const MAGPIE_VERTEX_NORMAL: u32 = 4;
/// It has the u and v of texture unit 0.
pub const MAGPIE_VERTEX_TEXTURE_MAP: u32 = 8;
/// It has an opacity.
pub const MAGPIE_VERTEX_BLEND: u32 = 16;
/// It has a complex displacement: real x, y and z, then imaginary ones.
pub const MAGPIE_VERTEX_DEFORMATION: u32 = 32;
/// It has words of four-bit factors for the lights, each stored as a float's bits.
pub const MAGPIE_VERTEX_ILLUMINATION: u32 = 64;
/// Each triangle has a normal.
pub const MAGPIE_FACET_NORMAL: u32 = 1;
/// Seen from the front, the first triangle runs clockwise. This is also so with neither flag.
pub const MAGPIE_FACET_CLOCKWISE: u32 = 2;
/// It runs counter-clockwise.
pub const MAGPIE_FACET_COUNTER_CLOCKWISE: u32 = 4;

pub(super) fn vertex_format(extra_coordinates: u32, vertex_flags: u32, facet_flags: u32) -> Outcome<VertexFormat> {
    let vertex = known(VertexFlags::from_bits(vertex_flags), "vertex_flags", vertex_flags, "made of MAGPIE_VERTEX_*")?;
    let facet = known(FacetFlags::from_bits(facet_flags), "facet_flags", facet_flags, "made of MAGPIE_FACET_*")?;
    Ok(VertexFormat::new(extra_coordinates as usize, vertex, facet))
}

/// # Safety
/// Each pointer is null, or has the floats that `vertices` and `format` imply.
unsafe fn draw(
    list: &mut CommandList,
    (coordinates, vertices, facet_normals): (*const f32, usize, *const f32),
    format: VertexFormat,
) -> Outcome {
    let floats = vertices.checked_mul(format.extra_coordinates.saturating_add(3)).ok_or_else(|| {
        Error::InvalidValue.because(format_args!("`vertices` is {vertices}, and no array can hold that many"))
    })?;
    let normals = if format.facet.contains(FacetFlags::FACET_NORMAL) { vertices.saturating_sub(2) * 3 } else { 0 };
    // SAFETY: these are the lengths that the caller vouches for.
    let strip = unsafe {
        let strip = Strip::new(pointers::slice(coordinates, floats, "coordinates")?);
        strip.facet_normals(pointers::slice(facet_normals, normals, "facet_normals")?)
    };
    Ok(list.triangular_strip_with_data(&strip, format)?)
}

/// Draws a strip in the vertex format of the strip state. Each vertex has x, y, z and its extra coordinates, and forms
/// a triangle with the two after it. Under MAGPIE_FACET_NORMAL, `facet_normals` has x, y and z for each triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_triangular_strip(
    context: Option<&mut magpie_context>,
    coordinates: *const f32,
    vertices: usize,
    facet_normals: *const f32,
) -> magpie_status {
    with_bound(context, |list| {
        let format = list.strip_state().vertex_format;
        // SAFETY: the header's contract.
        unsafe { draw(list, (coordinates, vertices, facet_normals), format) }
    })
}

/// The same in a format of its own, with MAGPIE_VERTEX_* and MAGPIE_FACET_* flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_triangular_strip_with_data(
    context: Option<&mut magpie_context>,
    coordinates: *const f32,
    vertices: usize,
    facet_normals: *const f32,
    extra_coordinates: u32,
    vertex_flags: u32,
    facet_flags: u32,
) -> magpie_status {
    with_bound(context, |list| {
        let format = vertex_format(extra_coordinates, vertex_flags, facet_flags)?;
        // SAFETY: the header's contract.
        unsafe { draw(list, (coordinates, vertices, facet_normals), format) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_gives_each_flag_its_bit() {
        let vertex = VertexFlags::all().iter_names().map(|(name, flag)| ("VERTEX_", name, flag.bits()));
        let facet = FacetFlags::all().iter_names().map(|(name, flag)| ("FACET_", name, flag.bits()));
        for (prefix, name, bit) in vertex.chain(facet) {
            let line = format!("#define MAGPIE_{prefix}{} {bit}\n", name.trim_start_matches(prefix));
            assert!(include_str!("../../include/magpie.h").replace('\r', "").contains(&line), "{line}");
        }
    }
}
