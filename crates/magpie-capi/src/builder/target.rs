//! What strips are drawn to and with. Formats and choices have the chip's numbers, as libctru's enums do.

use std::fmt::{self, Debug};

use magpie_cmdlist::state::{Comparison, DepthFormat, Filter, Target, Texture, Wrap};
use magpie_cmdlist::{ColorFormat, Framebuffer, Panel, TextureFormat};

use super::{magpie_context, with_bound};
use crate::emulator::screens::{MAGPIE_SCREEN_BOTTOM, MAGPIE_SCREEN_TOP};
use crate::pointers::{self, Growing};
use crate::status::*;

/// The choice among `all` that the chip numbers `code`.
/// The one of `all` whose `number` is the `code` in `argument`. An error lists them.
fn choice<Choice: Copy + Debug>(
    all: &[Choice],
    number: fn(Choice) -> u32,
    argument: &str,
    code: u32,
) -> Outcome<Choice> {
    let list = fmt::from_fn(|out| out.debug_map().entries(all.iter().map(|&it| (number(it), it))).finish());
    known(all.iter().copied().find(|&it| number(it) == code), argument, code, format_args!("one of {list}"))
}

/// The render buffers. A new list draws to 240 by 400 RGBA8 pixels at the start of VRAM, with D24S8 at its middle.
#[repr(C)]
pub struct magpie_target {
    /// This struct's sizeof.
    pub size: u32,
    /// Where the colour buffer begins.
    pub address: u32,
    /// A multiple of 8, up to 1024. Screens are mounted on their sides, so theirs is 240.
    pub width: u32,
    /// The same.
    pub height: u32,
    /// A GPU_COLORBUF: 0 for RGBA8, 1 RGB8, 2 RGBA5551, 3 RGB565 or 4 RGBA4.
    pub format: u32,
    /// Where the depth buffer begins, or 0 for none.
    pub depth_address: u32,
    /// A GPU_DEPTHBUF: 0 for D16, 2 D24 or 3 D24S8.
    pub depth_format: u32,
}

// SAFETY: it is `repr(C)`, begins with its size, and has only numbers.
unsafe impl Growing for magpie_target {}

/// Draws to `target` from now on, with a viewport that covers it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_set_target(
    context: Option<&mut magpie_context>,
    target: *const magpie_target,
) -> magpie_status {
    with_bound(context, |list| {
        // SAFETY: the header's contract.
        let given = unsafe { pointers::read(target, "target") }?;
        let format = choice(&ColorFormat::ALL, ColorFormat::code, "format", given.format)?;
        let depth_format = choice(DepthFormat::ALL, |it| it as u32, "depth_format", given.depth_format)?;
        let depth = (given.depth_address != 0).then_some((given.depth_address, depth_format));
        Ok(list.set_target(&Target::new(given.address, given.width, given.height).format(format).depth(depth))?)
    })
}

/// Fills the colour buffer, which must lie in VRAM, with 0xRRGGBBAA.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_clear_color(context: Option<&mut magpie_context>, rgba: u32) -> magpie_status {
    with_bound(context, |list| Ok(list.clear_color(rgba.to_be_bytes())?))
}

/// Fills the depth buffer, which must lie in VRAM, with a depth from 0 to 1 and a stencil value.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_clear_depth(context: Option<&mut magpie_context>, depth: f32, stencil: u8) -> magpie_status {
    with_bound(context, |list| Ok(list.clear_depth(depth, stencil)?))
}

/// Sets the depth test, and whether depth is written. `function` is a GPU_TESTFUNC: 0 for never, 1 always, 2 equal,
/// 3 not equal, 4 less, 5 less or equal, 6 greater or 7 greater or equal. Nearer is greater.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_set_depth_test(
    context: Option<&mut magpie_context>,
    enabled: bool,
    function: u32,
    write: bool,
) -> magpie_status {
    with_bound(context, |list| {
        let comparison = choice(Comparison::ALL, |it| it as u32, "function", function)?;
        Ok(list.set_depth_test(enabled.then_some(comparison), write)?)
    })
}

/// A tiled image in memory, and how it is sampled.
#[repr(C)]
pub struct magpie_texture {
    /// This struct's sizeof.
    pub size: u32,
    /// Where it begins.
    pub address: u32,
    /// A power of two from 8 to 1024.
    pub width: u32,
    /// The same.
    pub height: u32,
    /// A GPU_TEXCOLOR, from 0 for RGBA8 to 13 for ETC1A4.
    pub format: u32,
    /// Where texels are larger than pixels: 0 for the nearest, or 1 for linear.
    pub magnify: u32,
    /// Where they are smaller.
    pub minify: u32,
    /// Along s and along t: 0 clamps to the edge, 1 clamps to the border, 2 repeats and 3 mirrors.
    pub wrap: [u32; 2],
}

// SAFETY: it is `repr(C)`, begins with its size, and has only numbers.
unsafe impl Growing for magpie_texture {}

impl magpie_texture {
    fn decode(&self) -> Outcome<Texture> {
        let format = choice(&TextureFormat::ALL, TextureFormat::code, "format", self.format)?;
        let filter = |field, code| choice(Filter::ALL, |it| it as u32, field, code);
        let [s, t] = self.wrap.map(|code| choice(Wrap::ALL, |it| it as u32, "wrap", code));
        let texture = Texture::new(self.address, self.width, self.height, format);
        Ok(texture.magnify(filter("magnify", self.magnify)?).minify(filter("minify", self.minify)?).wrap([s?, t?]))
    }
}

/// Binds a texture to one of the units 0 to 2. Null switches the unit off. Strips sample unit 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_set_texture(
    context: Option<&mut magpie_context>,
    unit: u32,
    texture: *const magpie_texture,
) -> magpie_status {
    with_bound(context, |list| {
        // SAFETY: the header's contract.
        let texture = (!texture.is_null()).then(|| unsafe { pointers::read(texture, "texture") }?.decode());
        Ok(list.set_texture(unit as usize, texture.transpose()?.as_ref())?)
    })
}

/// Transfers the target to an RGB8 framebuffer at `address`, and shows it on MAGPIE_SCREEN_TOP or MAGPIE_SCREEN_BOTTOM.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_present(context: Option<&mut magpie_context>, screen: u32, address: u32) -> magpie_status {
    let panel = match screen {
        MAGPIE_SCREEN_TOP => Some(Panel::Top),
        MAGPIE_SCREEN_BOTTOM => Some(Panel::Bottom),
        _ => None,
    };
    with_bound(context, |list| {
        let panel = known(panel, "screen", screen, "MAGPIE_SCREEN_TOP or MAGPIE_SCREEN_BOTTOM")?;
        Ok(list.present(&Framebuffer::new(panel, address))?)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_choice_names_its_field_its_value_and_the_choices() {
        let texture =
            magpie_texture { size: 0, address: 0, width: 8, height: 8, format: 0, magnify: 0, minify: 7, wrap: [0; 2] };
        let Failure { status, message } = texture.decode().unwrap_err();
        assert_eq!(status, MAGPIE_GL_INVALID_ENUM);
        assert_eq!(message, "GL_INVALID_ENUM: `minify` is 7 (0x7), and must be one of {0: Nearest, 1: Linear}");
    }
}
