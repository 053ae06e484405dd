//! Work for the CPU, the DMA unit and the screens. Each call is one request.

use alloc::sync::Arc;

use magpie_pica::map::{external_address, is_memory};
use magpie_pica::register::external::{screen_format, screen_left_a, screen_left_b, screen_right_a, screen_right_b};
use magpie_pica::register::external::{screen_select, screen_size, screen_stride};
use magpie_pica::screen::{Panel, ROW_PIXELS};

use crate::encoder::require;
use crate::settings::settings;
use crate::state::{DepthFormat, Target};
use crate::{BlockCopy, ColorFormat, Command, CommandList, ConvertPixels, Error, Fill, FillUnit, FillWidth};
use crate::{PixelSetting, PixelStore, Transfer};

settings! {
    /// An untiled image for a screen, in rows of 240 pixels.
    #[derive(Copy)]
    Framebuffer(
        /// The screen that shows it.
        panel: Panel,
        /// Where it begins.
        address: u32,
    ) {
        /// Its pixels.
        format: ColorFormat = ColorFormat::Rgb8,
        /// The image for the right eye, which makes the top screen stereoscopic.
        right_eye: Option<u32> = None,
    }
}

impl Framebuffer {
    fn commands(&self) -> Result<impl Iterator<Item = Command> + use<>, Error> {
        let (is_top, is_stereo) = (self.panel == Panel::Top, self.right_eye.is_some());
        let (stride, right) =
            (ROW_PIXELS * self.format.bytes_per_pixel() as u32, self.right_eye.unwrap_or(self.address));
        let fits = |address: u32| address.is_multiple_of(16) && is_memory(address, (stride * self.panel.rows()).into());
        require(fits(self.address) && fits(right) && (is_top || !is_stereo))?;
        let format = screen_format::FORMAT.encode(self.format.transfer_code())
            | screen_format::STEREO.encode(is_stereo.into())
            | screen_format::DOUBLE_LINES.encode((is_top && !is_stereo).into());
        let writes = [
            (screen_size::IDS, screen_size::WIDTH.encode(ROW_PIXELS) | screen_size::HEIGHT.encode(self.panel.rows())),
            (screen_left_a::IDS, self.address),
            (screen_left_b::IDS, self.address),
            (screen_right_a::IDS, right),
            (screen_right_b::IDS, right),
            (screen_format::IDS, format),
            (screen_stride::IDS, stride),
            (screen_select::IDS, 0),
        ];
        let screen = self.panel as usize;
        Ok(writes
            .into_iter()
            .map(move |(ids, value)| Command::WriteRegister { address: external_address(ids[screen]), value }))
    }
}

impl Target {
    fn fill(&self, address: u32, pixel_bytes: usize, value: u32, unit: FillUnit) -> Result<[Command; 1], Error> {
        let width = FillWidth::from_bytes(pixel_bytes).ok_or(Error::InvalidValue)?;
        let fill = Fill { address, size: self.width * self.height * pixel_bytes as u32, value, width, unit };
        fill.validate().map(|()| [Command::Fill(fill)])
    }
}

impl CommandList {
    /// Has the CPU write `bytes` to memory.
    pub fn load(&mut self, address: u32, bytes: &[u8]) -> Result<(), Error> {
        self.enqueue(|| {
            require(is_memory(address, bytes.len() as u64))
                .map(|()| [Command::Load { address, bytes: Arc::from(bytes) }])
        })
    }

    /// Queues a fill, unless [`Fill::validate`] refuses it.
    pub fn fill(&mut self, fill: Fill) -> Result<(), Error> {
        self.enqueue(|| fill.validate().map(|()| [Command::Fill(fill)]))
    }

    /// Queues a display transfer, unless [`Transfer::validate`] refuses it.
    pub fn transfer(&mut self, transfer: Transfer) -> Result<(), Error> {
        self.enqueue(|| transfer.validate().map(|()| [Command::Transfer(transfer)]))
    }

    /// Queues a block copy, as `nngxAddBlockImageCopyCommand` does.
    ///
    /// # Errors
    /// `GL_ERROR_8074_DMP` if the queue is full, and then those of [`BlockCopy::validate`].
    pub fn block_copy(&mut self, copy: BlockCopy) -> Result<(), Error> {
        self.enqueue(|| copy.validate().map(|()| [Command::BlockCopy(copy)]))
    }

    /// Sets a pixel-store parameter, as `glPixelStorei` does. [`PixelSetting::from_float`] gives `glPixelStoref`.
    pub fn pixel_store(&mut self, setting: impl Into<PixelSetting>) -> Result<(), Error> {
        let (setting, mut store) = (setting.into(), self.store);
        self.enqueue(|| Ok(store.set(setting).map(|()| [Command::PixelStore(setting)])?))?;
        self.store = store;
        Ok(())
    }

    /// The pixel-store parameters, as this list has set them.
    pub fn pixel_store_state(&self) -> &PixelStore {
        &self.store
    }

    /// Queues a conversion, a texture upload or a framebuffer read, unless [`ConvertPixels::validate`] refuses it.
    pub fn convert_pixels(&mut self, convert: ConvertPixels) -> Result<(), Error> {
        let store = self.store;
        self.enqueue(|| convert.validate(&store).map(|_| [Command::ConvertPixels(convert)]))
    }

    /// The current target.
    ///
    /// # Errors
    /// `GL_INVALID_OPERATION` in a [bare](Self::bare) list that has set none.
    pub fn target(&self) -> Result<Target, Error> {
        self.progress.target.ok_or(Error::InvalidOperation)
    }

    /// Fills the target's colour buffer, which must lie in VRAM, with a red, green, blue and alpha.
    pub fn clear_color(&mut self, color: [u8; 4]) -> Result<(), Error> {
        let (target, mut pixel) = (self.target()?, [0; 4]);
        target.format.encode_row(&[u32::from_be_bytes(color)], &mut pixel);
        self.enqueue(|| {
            target.fill(target.address, target.format.bytes_per_pixel(), u32::from_le_bytes(pixel), FillUnit::First)
        })
    }

    /// Fills the target's depth buffer, which must lie in VRAM, with a depth from 0 to 1 and a stencil value.
    pub fn clear_depth(&mut self, depth: f32, stencil: u8) -> Result<(), Error> {
        let target = self.target()?;
        let (address, format) = target.depth.ok_or(Error::InvalidOperation)?;
        let greatest = if format == DepthFormat::D16 { 0xFFFF } else { 0xFF_FFFF };
        let value = u32::from(stencil) << 24 | (f64::from(depth) * f64::from(greatest)) as u32;
        self.enqueue(|| {
            require((0.0..=1.0).contains(&depth))?;
            target.fill(address, format.bytes(), value, FillUnit::Second)
        })
    }

    /// Points a screen at an image.
    pub fn show(&mut self, framebuffer: &Framebuffer) -> Result<(), Error> {
        self.enqueue(|| framebuffer.commands())
    }

    /// Transfers the target to `framebuffer`, and shows that. A larger target is cropped.
    pub fn present(&mut self, framebuffer: &Framebuffer) -> Result<(), Error> {
        let (target, rows) = (self.target()?, framebuffer.panel.rows());
        let transfer = Transfer {
            source_format: target.format,
            source_width: target.width as u16,
            target_format: framebuffer.format,
            block32: target.block32,
            ..Transfer::new(target.address, framebuffer.address, ROW_PIXELS as u16, rows as u16)
        };
        self.enqueue(|| {
            require(target.height >= rows)?;
            transfer.validate()?;
            Ok([Command::Transfer(transfer)].into_iter().chain(framebuffer.commands()?))
        })
    }

    /// Ends a frame.
    pub fn end_frame(&mut self) -> Result<(), Error> {
        self.push(Command::EndFrame)
    }
}
