//! Where pixels go: the render buffers, the viewport and the scissor box.

use core::ops::Range;

use magpie_pica::map::VRAM;
use magpie_pica::placement::Alignment;
use magpie_pica::register::{earlydepth_clear, framebuffer_flush, framebuffer_invalidate};
use magpie_pica::screen::{Panel, ROW_PIXELS};

use super::{Culling, DepthFormat, Scissor};
use crate::check::{aligned, in_memory, in_vram, require, within};
use crate::encoder::{Encoder, set};
use crate::settings::settings;
use crate::{ColorFormat, CommandList, Error};

/// The bits of `DEPTHBUFFER_READ` and `DEPTHBUFFER_WRITE`.
pub(crate) const STENCIL_ACCESS: u32 = 0b01;
pub(crate) const DEPTH_ACCESS: u32 = 0b10;
const LARGEST_SIDE: u32 = 1024;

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
        Self::new(VRAM.start, ROW_PIXELS, Panel::Top.rows())
            .depth(Some((VRAM.start.midpoint(VRAM.end), DepthFormat::D24S8)))
    }
}

impl Target {
    pub(crate) fn validate_size(&self) -> Result<(), Error> {
        let block = if self.block32 { 32 } else { 8 };
        for (name, side) in [("width", self.width), ("height", self.height)] {
            require!(
                (1..=LARGEST_SIDE).contains(&side) && side.is_multiple_of(block),
                "a target's {name} is {side}, and must be a multiple of {block} from {block} to {LARGEST_SIDE}"
            );
        }
        Ok(())
    }

    /// The size of a buffer whose pixels have this many bytes. The target's size is valid.
    pub(crate) fn buffer_bytes(&self, pixel_bytes: usize) -> u32 {
        self.width * self.height * pixel_bytes as u32
    }

    /// The name, the address and the size of the colour buffer, and of any depth buffer.
    pub(crate) fn buffers(&self) -> impl Iterator<Item = (&'static str, u32, u32)> + use<> {
        let color = ("the colour buffer", self.address, self.buffer_bytes(self.format.bytes_per_pixel()));
        let depth = self
            .depth
            .map(|(address, format)| ("the depth buffer", address, self.buffer_bytes(format.bytes_per_pixel())));
        core::iter::once(color).chain(depth)
    }

    fn validate(&self) -> Result<(), Error> {
        self.validate_size()?;
        self.buffers().try_for_each(|(name, address, size)| in_memory(name, address, size.into()))?;
        let mut ranges = self.buffers().map(|(_, address, size)| -> Range<u32> { address..address + size });
        if let Some((color, depth)) = ranges.next().zip(ranges.next()) {
            require!(
                depth.end <= color.start || color.end <= depth.start,
                "the colour buffer ({color:#010x?}) and the depth buffer ({depth:#010x?}) must not overlap"
            );
        }
        Ok(())
    }

    fn check_hazards(&self) -> Result<(), Error> {
        self.buffers().try_for_each(|(name, address, size)| {
            aligned(name, address, Alignment::RENDER_BUFFER.bytes())?;
            in_vram(name, address, size.into())
        })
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

    pub(crate) fn write_target(&mut self, target: &Target) -> Result<(), Error> {
        target.validate()?;
        self.refuse_hazard(|| target.check_hazards())?;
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
        set!(out, colorbuffer_loc { ADDRESS: target.address => "the colour buffer" });
        set!(out, depthbuffer_loc { ADDRESS: depth => "the depth buffer" });
        set!(out, framebuffer_dim { WIDTH: target.width, HEIGHT_MINUS_1: target.height - 1, FLIP: true });
        set!(out, renderbuf_dim { WIDTH: target.width, HEIGHT_MINUS_1: target.height - 1, FLIP: true });
        set!(out, colorbuffer_format { PIXEL_SIZE: target.format.bytes_per_pixel() - 2, FORMAT: target.format.code() });
        set!(out, depthbuffer_format { FORMAT: depth_format });
        set!(out, framebuffer_block32 { ENABLE: target.block32 });
        let depth_access = match target.depth {
            Some((_, DepthFormat::D24S8)) => DEPTH_ACCESS | STENCIL_ACCESS,
            Some(_) => DEPTH_ACCESS,
            None => 0,
        };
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
        within("the viewport's width", width, 1..=LARGEST_SIDE)?;
        within("the viewport's height", height, 1..=LARGEST_SIDE)?;
        set!(self.out, viewport_width { VALUE: width as f32 / 2.0 });
        set!(self.out, viewport_invw { VALUE: 2.0 / width as f32 });
        set!(self.out, viewport_height { VALUE: height as f32 / 2.0 });
        set!(self.out, viewport_invh { VALUE: 2.0 / height as f32 });
        set!(self.out, viewport_xy { X: x => "the viewport's x", Y: y => "the viewport's y" });
        Ok(())
    }

    /// Keeps only the pixels on one side of `window`.
    pub fn set_scissor(&mut self, keep: Scissor, window: Window) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, scissortest_mode { MODE: keep });
            if keep != Scissor::Off {
                let [x, y] = window.origin;
                set!(list.out, scissortest_pos { X: x => "the scissor box's x", Y: y => "the scissor box's y" });
                let [x, y] = [x as u32, y as u32];
                within("the scissor box's width", window.width, 1..=LARGEST_SIDE - x)?;
                within("the scissor box's height", window.height, 1..=LARGEST_SIDE - y)?;
                set!(list.out, scissortest_dim { X: x + window.width - 1, Y: y + window.height - 1 });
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
                set!(list.out, fragop_clip_data[index] { VALUE: value => "a coefficient of the clip plane" });
            }
            Ok(())
        })
    }

    /// Sets how depth is computed.
    pub fn set_depth_map(&mut self, map: DepthMap) -> Result<(), Error> {
        self.record(|list| list.out.depth_map(map))
    }
}

impl Encoder {
    pub(super) fn depth_map(&mut self, map: DepthMap) -> Result<(), Error> {
        set!(self, depthmap_enable { Z_BUFFER: !map.w_buffer });
        set!(self, depthmap_scale { VALUE: map.scale => "the depth map's scale" });
        set!(self, depthmap_offset { VALUE: map.offset => "the depth map's offset" });
        Ok(())
    }
}
