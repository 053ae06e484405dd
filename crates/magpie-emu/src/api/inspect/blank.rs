//! A glance at a finished frame, cheap enough to take at every one.

use crate::api::emulator::Emulator;
use crate::base::picture::Screen;
use crate::render::target::Format;
use crate::screen::Framebuffer;

/// Whether no channel of `0xRRGGBBAA` but alpha reaches a quarter of its range. Black can hardly be seen against it.
pub fn is_dark(color: u32) -> bool {
    color & 0xC0C0_C000 == 0
}

impl Emulator {
    /// Whether the first screen in use, or the last draw's colour buffer, is of one colour or dark all over.
    ///
    /// It stops at the first pixels that say no. If it says yes, [`Why`](crate::Why) can tell whether any draw shows.
    pub fn looks_blank(&self) -> bool {
        let screen = Screen::ALL.iter().find_map(|&screen| Framebuffer::selected(&self.external, screen));
        let is_screen_blank = screen.is_some_and(|framebuffer| {
            is_flat(framebuffer.format, (0..framebuffer.rows).filter_map(|row| framebuffer.row(&self.memory, row)))
        });
        let target = &self.engine.pass.target;
        is_screen_blank
            || target.color.is_none_or(|buffer| {
                let bytes = self.memory.get(buffer.address, target.range(buffer).len()).unwrap_or_default();
                is_flat(buffer.format, bytes.chunks(256 * buffer.format.bytes()))
            })
    }
}

fn is_flat<'a>(format: impl Format, mut stretches: impl Iterator<Item = &'a [u8]>) -> bool {
    let (mut colors, mut last) = (Vec::new(), &[][..]);
    let (mut first, mut differences, mut brightness) = (None, 0, 0);
    stretches.all(|bytes| {
        // Most of a picture may be background, and comparing bytes is quicker than decoding them.
        if std::mem::replace(&mut last, bytes) != bytes {
            colors.resize(bytes.len() / format.bytes(), 0);
            format.unpack(bytes, &mut colors);
            for &color in &colors {
                differences |= color ^ *first.get_or_insert(color);
                brightness |= color;
            }
        }
        differences >> 8 == 0 || is_dark(brightness)
    })
}
