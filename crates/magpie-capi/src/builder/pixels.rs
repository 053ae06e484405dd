//! Pixel store, pixel conversion and block copies.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use magpie_cmdlist::{BlockCopy, ConvertPixels, Lines, PixelFormat, PixelSetting, StoreParameter};

use super::{magpie_context, with_bound};
use crate::pointers::{self, required};
use crate::status::*;

/// Whether the bytes of each of the source's components are reversed.
pub const MAGPIE_GL_UNPACK_SWAP_BYTES: u32 = 0x0CF0;
/// Whether a source bitmap's first pixel is a byte's lowest bit.
pub const MAGPIE_GL_UNPACK_LSB_FIRST: u32 = 0x0CF1;
/// The pixels in a row of the source, or 0 for the width.
pub const MAGPIE_GL_UNPACK_ROW_LENGTH: u32 = 0x0CF2;
/// The rows of the source to skip.
pub const MAGPIE_GL_UNPACK_SKIP_ROWS: u32 = 0x0CF3;
/// The pixels to skip in each row of the source.
pub const MAGPIE_GL_UNPACK_SKIP_PIXELS: u32 = 0x0CF4;
/// What the source's rows are aligned to: 1, 2, 4 or 8 bytes.
pub const MAGPIE_GL_UNPACK_ALIGNMENT: u32 = 0x0CF5;
/// Whether the bytes of each of the target's components are reversed.
pub const MAGPIE_GL_PACK_SWAP_BYTES: u32 = 0x0D00;
/// Whether a target bitmap's first pixel is a byte's lowest bit.
pub const MAGPIE_GL_PACK_LSB_FIRST: u32 = 0x0D01;
/// The pixels in a row of the target, or 0 for the width.
pub const MAGPIE_GL_PACK_ROW_LENGTH: u32 = 0x0D02;
/// The rows of the target to skip.
pub const MAGPIE_GL_PACK_SKIP_ROWS: u32 = 0x0D03;
/// The pixels to skip in each row of the target.
pub const MAGPIE_GL_PACK_SKIP_PIXELS: u32 = 0x0D04;
/// What the target's rows are aligned to: 1, 2, 4 or 8 bytes.
pub const MAGPIE_GL_PACK_ALIGNMENT: u32 = 0x0D05;

fn parameter(code: u32) -> Outcome<StoreParameter> {
    known(StoreParameter::from_code(code), "name", code, "one of MAGPIE_GL_PACK_* and MAGPIE_GL_UNPACK_*")
}

fn pixel_format(argument: &str, code: u32) -> Outcome<PixelFormat> {
    known(PixelFormat::from_code(code), argument, code, "from magpie_pixel_format or magpie_pixel_format_gl")
}

/// Sets a MAGPIE_GL_UNPACK_* or MAGPIE_GL_PACK_* parameter, as glPixelStorei does.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_pixel_storei(context: Option<&mut magpie_context>, name: u32, value: i32) -> magpie_status {
    with_bound(context, |list| Ok(list.pixel_store(PixelSetting { parameter: parameter(name)?, value })?))
}

/// The same, as glPixelStoref does.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_pixel_storef(context: Option<&mut magpie_context>, name: u32, value: f32) -> magpie_status {
    with_bound(context, |list| Ok(list.pixel_store(PixelSetting::from_float(parameter(name)?, value)?)?))
}

/// A pixel-store parameter, as the bound list has set it.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_get_pixel_store(
    context: Option<&mut magpie_context>,
    name: u32,
    value: Option<&mut MaybeUninit<i32>>,
) -> magpie_status {
    with_bound(context, |list| {
        required(value, "value")?.write(list.pixel_store_state().get(parameter(name)?));
        Ok(())
    })
}

/// The number of a pixel format such as "PF_R5G6B5", "GL_RGB:GL_UNSIGNED_BYTE" or "PICA_ETC1". It never changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_pixel_format(
    name: *const c_char,
    format: Option<&mut MaybeUninit<u32>>,
) -> magpie_status {
    guard(|| {
        // SAFETY: the header's contract.
        let (name, out) = (unsafe { pointers::string(name, "name") }?.to_string_lossy(), required(format, "format")?);
        out.write(name.parse::<PixelFormat>()?.code());
        Ok(())
    })
}

/// The same for an OpenGL format and type.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_pixel_format_gl(
    gl_format: u32,
    gl_type: u32,
    format: Option<&mut MaybeUninit<u32>>,
) -> magpie_status {
    guard(|| {
        required(format, "format")?.write(PixelFormat::gl(gl_format, gl_type)?.code());
        Ok(())
    })
}

/// Queues a conversion, which reads under the unpack parameters and writes under the pack ones. To a PICA_* format it
/// is a texture upload, and from one it is a framebuffer read.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_convert_pixels(
    context: Option<&mut magpie_context>,
    source: u32,
    source_format: u32,
    target: u32,
    target_format: u32,
    width: u32,
    height: u32,
) -> magpie_status {
    with_bound(context, |list| {
        let source_format = pixel_format("source_format", source_format)?;
        let target_format = pixel_format("target_format", target_format)?;
        Ok(list.convert_pixels(ConvertPixels { source, source_format, target, target_format, width, height })?)
    })
}

/// Queues a block copy, as nngxAddBlockImageCopyCommand does. On each side, `unit` bytes are used and `interval` bytes
/// are skipped, until `total` bytes have been copied.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_block_copy(
    context: Option<&mut magpie_context>,
    source: u32,
    source_unit: i32,
    source_interval: i32,
    target: u32,
    target_unit: i32,
    target_interval: i32,
    total: i32,
) -> magpie_status {
    let source = Lines { address: source, unit: source_unit, interval: source_interval };
    let target = Lines { address: target, unit: target_unit, interval: target_interval };
    with_bound(context, |list| Ok(list.block_copy(BlockCopy { source, target, total })?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_gives_each_parameter_its_number() {
        for parameter in StoreParameter::ALL {
            let line = format!("#define MAGPIE_{} {}\n", parameter.name(), parameter.code());
            assert!(include_str!("../../include/magpie.h").replace('\r', "").contains(&line), "{line}");
        }
    }
}
