//! Where pixels go: the render buffers, the viewport and the scissor box.

use magpie_pica::map::{VRAM, is_memory};
use magpie_pica::register::{earlydepth_clear, framebuffer_flush, framebuffer_invalidate};

use super::{Culling, DepthFormat, Scissor};
use crate::encoder::{require, set};
use crate::settings::settings;
use crate::{ColorFormat, CommandList, Error};

settings! {
    /// A colour buffer, and perhaps a depth buffer. Screens are mounted on their sides, so the top one is 240 wide
    /// and 400 high.
    #[derive(Copy)]
    Target(
        /// The colour buffer's address.
        address: u32,
        /// A multiple of 8, up to 1024.
        width: u32,
        /// The same.
        height: u32,
    ) {
        /// The colour buffer's format.
        format: ColorFormat = ColorFormat::Rgba8,
        /// The depth buffer's address and format.
        depth: Option<(u32, DepthFormat)> = None,
        /// Lays both buffers out in blocks of 32×32, as the early depth test needs. Sides are then multiples of 32.
        block32: bool = false,
    }
}

impl Default for Target {
    /// The top screen's size in RGBA8 at the start of VRAM, with a D24S8 buffer at the start of its second bank.
    fn default() -> Self {
        Self::new(VRAM.start, 240, 400).depth(Some((VRAM.start.midpoint(VRAM.end), DepthFormat::D24S8)))
    }
}

impl DepthFormat {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::D16 => 2,
            Self::D24 => 3,
            Self::D24S8 => 4,
        }
    }
}

impl Target {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let block = if self.block32 { 32 } else { 8 };
        require([self.width, self.height].iter().all(|side| (1..=1024).contains(side) && side.is_multiple_of(block)))?;
        let end = |address: u32, pixel_bytes: usize| {
            let bytes = self.width * self.height * pixel_bytes as u32;
            require(is_memory(address, bytes.into())).map(|()| address + bytes)
        };
        let color_end = end(self.address, self.format.bytes_per_pixel())?;
        let Some((depth, format)) = self.depth else { return Ok(()) };
        require(end(depth, format.bytes())? <= self.address || color_end <= depth)
    }
}

settings! {
    /// A rectangle of the target, in pixels. Y counts from the last row in memory.
    #[derive(Copy)]
    Window(
        /// Its size across.
        width: u32,
        /// Its size along Y.
        height: u32,
    ) {
        /// Its least X and Y.
        origin: [i32; 2] = [0, 0],
    }
}

settings! {
    /// How z/w, which runs from −1 at the near plane to 0 at the far one, becomes a depth from 0 to 1.
    #[derive(Copy)]
    DepthMap {
        /// What it is multiplied by.
        scale: f32 = -1.0,
        /// What is then added.
        offset: f32 = 0.0,
        /// Multiplies the result by w.
        w_buffer: bool = false,
    }
}

impl CommandList {
    /// Draws to `target` from now on, with a viewport that covers it and no scissor box.
    pub fn set_target(&mut self, target: &Target) -> Result<(), Error> {
        self.record(|list| list.write_target(target))
    }

    pub(super) fn write_target(&mut self, target: &Target) -> Result<(), Error> {
        target.validate()?;
        self.progress.target = Some(*target);
        let out = &mut self.out;
        if core::mem::take(&mut self.progress.drawn) {
            out.write(framebuffer_flush::ID, 1);
            out.write(earlydepth_clear::ID, 1);
        }
        // The old target may be the next draw's texture.
        (self.progress.framebuffer_fresh, self.progress.textures_fresh) = (true, false);
        out.write(framebuffer_invalidate::ID, 1);
        let (depth, depth_format) = target.depth.unwrap_or((0, DepthFormat::D16));
        set!(out, colorbuffer_loc { ADDRESS: target.address });
        set!(out, depthbuffer_loc { ADDRESS: depth });
        set!(out, framebuffer_dim { WIDTH: target.width, HEIGHT_MINUS_1: target.height - 1, FLIP: true });
        set!(out, renderbuf_dim { WIDTH: target.width, HEIGHT_MINUS_1: target.height - 1, FLIP: true });
        set!(out, colorbuffer_format { PIXEL_SIZE: target.format.bytes_per_pixel() - 2, FORMAT: target.format.code() });
        set!(out, depthbuffer_format { FORMAT: depth_format });
        set!(out, framebuffer_block32 { ENABLE: target.block32 });
        let depth_access = target.depth.map_or(0, |(_, format)| 0b10 | u8::from(format == DepthFormat::D24S8));
        set!(out, colorbuffer_read { ALLOW: 0b1111 });
        set!(out, colorbuffer_write { ALLOW: 0b1111 });
        set!(out, depthbuffer_read { ALLOW: depth_access });
        set!(out, depthbuffer_write { ALLOW: depth_access });
        set!(out, scissortest_mode { MODE: Scissor::Off });
        self.write_viewport(Window::new(target.width, target.height))
    }

    /// Maps clip space to `window`.
    pub fn set_viewport(&mut self, window: Window) -> Result<(), Error> {
        self.record(|list| list.write_viewport(window))
    }

    fn write_viewport(&mut self, Window { width, height, origin: [x, y] }: Window) -> Result<(), Error> {
        require(width.max(height) <= 1024)?;
        set!(self.out, viewport_width { VALUE: width as f32 / 2.0 });
        set!(self.out, viewport_invw { VALUE: 2.0 / width as f32 });
        set!(self.out, viewport_height { VALUE: height as f32 / 2.0 });
        set!(self.out, viewport_invh { VALUE: 2.0 / height as f32 });
        set!(self.out, viewport_xy { X: x, Y: y });
        Ok(())
    }

    /// Keeps only the pixels on one side of `window`.
    pub fn set_scissor(&mut self, keep: Scissor, window: Window) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, scissortest_mode { MODE: keep });
            if keep != Scissor::Off {
                require(window.width > 0 && window.height > 0)?;
                let [x, y] = window.origin.map(i64::from);
                set!(list.out, scissortest_pos { X: x, Y: y });
                set!(
                    list.out,
                    scissortest_dim { X: x + i64::from(window.width - 1), Y: y + i64::from(window.height - 1) }
                );
            }
            Ok(())
        })
    }

    /// Drops the triangles that face one way.
    pub fn set_culling(&mut self, culling: Culling) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, faceculling_config { MODE: culling });
            Ok(())
        })
    }

    /// Keeps only the side of a plane in clip space where its dot product with the position is positive.
    pub fn set_clip_plane(&mut self, plane: Option<[f32; 4]>) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, fragop_clip { ENABLE: plane.is_some() });
            for (index, value) in plane.into_iter().flatten().enumerate() {
                set!(list.out, fragop_clip_data[index] { VALUE: value });
            }
            Ok(())
        })
    }

    /// Sets how depth is computed.
    pub fn set_depth_map(&mut self, map: DepthMap) -> Result<(), Error> {
        self.record(|list| list.write_depth_map(map))
    }

    pub(super) fn write_depth_map(&mut self, map: DepthMap) -> Result<(), Error> {
        set!(self.out, depthmap_enable { Z_BUFFER: !map.w_buffer });
        set!(self.out, depthmap_scale { VALUE: map.scale });
        set!(self.out, depthmap_offset { VALUE: map.offset });
        Ok(())
    }
}
