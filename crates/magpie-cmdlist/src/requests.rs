//! Work for the CPU, the DMA unit and the screens. Each call is one request.

use alloc::{sync::Arc, vec};

use magpie_pica::map::external_address;
use magpie_pica::register::external::{screen_format, screen_left_a, screen_left_b, screen_right_a, screen_right_b};
use magpie_pica::register::external::{screen_select, screen_size, screen_stride};
use magpie_pica::screen::{Panel, ROW_PIXELS};

use crate::check::{aligned, in_memory, in_vram, require, within};
use crate::settings::settings;
use crate::state::Target;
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
    /// The bytes from one row to the next.
    fn stride(&self) -> u32 {
        ROW_PIXELS * self.format.bytes_per_pixel() as u32
    }

    /// The size of one eye's image.
    pub(crate) fn size(&self) -> u32 {
        self.stride() * self.panel.rows()
    }

    fn commands(&self) -> Result<impl Iterator<Item = Command> + use<>, Error> {
        let (is_top, is_stereo) = (self.panel == Panel::Top, self.right_eye.is_some());
        let right = self.right_eye.unwrap_or(self.address);
        require!(is_top || !is_stereo, "the bottom screen has a right eye's image, which only the top one can have");
        for (name, address) in [("the framebuffer", self.address), ("the right eye's framebuffer", right)] {
            aligned(name, address, 16)?;
            in_memory(name, address, self.size().into())?;
        }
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
            (screen_stride::IDS, self.stride()),
            (screen_select::IDS, 0),
        ];
        let screen = self.panel as usize;
        Ok(writes
            .into_iter()
            .map(move |(ids, value)| Command::WriteRegister { address: external_address(ids[screen]), value }))
    }
}

impl Target {
    /// Fills one of the buffers, which an error calls `name`.
    fn fill(&self, name: &str, fill: Fill) -> Result<[Command; 1], Error> {
        let size = self.buffer_bytes(fill.width.bytes());
        in_vram(format_args!("{name} that is cleared"), fill.address, size.into())?;
        let fill = Fill { size, ..fill };
        fill.validate().map(|()| [Command::Fill(fill)])
    }
}

fn fill_width(pixel_bytes: usize) -> FillWidth {
    FillWidth::from_bytes(pixel_bytes).expect("a buffer's pixel has 2 to 4 bytes")
}

impl CommandList {
    /// Has the CPU write `bytes` to memory.
    pub fn load(&mut self, address: u32, bytes: &[u8]) -> Result<(), Error> {
        self.enqueue(|_| {
            in_memory("the load", address, bytes.len() as u64)?;
            Ok([Command::Load { address, bytes: Arc::from(bytes) }])
        })
    }

    /// Queues a fill, unless [`Fill::validate`] refuses it.
    pub fn fill(&mut self, fill: Fill) -> Result<(), Error> {
        self.enqueue(|_| fill.validate().map(|()| [Command::Fill(fill)]))
    }

    /// Queues a display transfer, unless [`Transfer::validate`] refuses it.
    pub fn transfer(&mut self, transfer: Transfer) -> Result<(), Error> {
        self.enqueue(|list| list.checked_transfer(transfer))
    }

    fn checked_transfer(&self, transfer: Transfer) -> Result<[Command; 1], Error> {
        transfer.validate_arguments()?;
        self.refuse_hazard(|| transfer.validate())?;
        Ok([Command::Transfer(transfer)])
    }

    /// Queues a block copy, as `nngxAddBlockImageCopyCommand` does. One with gaps that is too short for a console
    /// becomes a copy for each piece between them.
    ///
    /// # Errors
    /// `GL_ERROR_8074_DMP` if the queue is full, and then those of [`BlockCopy::validate_arguments`].
    pub fn block_copy(&mut self, copy: BlockCopy) -> Result<(), Error> {
        self.enqueue(|list| {
            copy.validate_arguments()?;
            let copies = if list.allows_hazards { vec![copy] } else { copy.for_console()? };
            Ok(copies.into_iter().map(Command::BlockCopy))
        })
    }

    /// Sets a pixel-store parameter, as `glPixelStorei` does. [`PixelSetting::from_float`] gives `glPixelStoref`.
    pub fn pixel_store(&mut self, setting: impl Into<PixelSetting>) -> Result<(), Error> {
        let (setting, mut store) = (setting.into(), self.store);
        self.enqueue(|_| store.set(setting).map(|()| [Command::PixelStore(setting)]))?;
        self.store = store;
        Ok(())
    }

    /// The pixel-store parameters, as this list has set them.
    pub fn pixel_store_state(&self) -> &PixelStore {
        &self.store
    }

    /// Queues a conversion, a texture upload or a framebuffer read, unless [`ConvertPixels::validate`] refuses it.
    pub fn convert_pixels(&mut self, convert: ConvertPixels) -> Result<(), Error> {
        self.enqueue(|list| convert.validate(&list.store).map(|_| [Command::ConvertPixels(convert)]))
    }

    /// The current target.
    ///
    /// # Errors
    /// `GL_INVALID_OPERATION` in a [bare](Self::bare) list that has set none.
    pub fn target(&self) -> Result<Target, Error> {
        let unknown =
            || Error::InvalidOperation.because("a bare list does not know its target: call `set_target` first");
        self.progress.target.ok_or_else(unknown)
    }

    /// Fills the target's colour buffer, which must lie in VRAM, with a red, green, blue and alpha.
    pub fn clear_color(&mut self, color: [u8; 4]) -> Result<(), Error> {
        let (target, mut pixel) = (self.target()?, [0; 4]);
        target.format.encode_row(&[u32::from_be_bytes(color)], &mut pixel);
        let (value, width) = (u32::from_le_bytes(pixel), fill_width(target.format.bytes_per_pixel()));
        self.enqueue(|_| {
            target.fill("the colour buffer", Fill { address: target.address, value, width, ..Fill::default() })
        })
    }

    /// Fills the target's depth buffer, which must lie in VRAM, with a depth from 0 to 1 and a stencil value.
    pub fn clear_depth(&mut self, depth: f32, stencil: u8) -> Result<(), Error> {
        let target = self.target()?;
        let (address, format) =
            target.depth.ok_or_else(|| Error::InvalidOperation.because("the target has no depth buffer to clear"))?;
        let greatest = format.greatest_depth();
        let value = u32::from(stencil) << 24 | (f64::from(depth) * f64::from(greatest)) as u32;
        self.enqueue(|_| {
            within("the depth to clear to", depth, 0.0..=1.0)?;
            let (width, unit) = (fill_width(format.bytes_per_pixel()), FillUnit::Second);
            target.fill("the depth buffer", Fill { address, value, width, unit, ..Fill::default() })
        })
    }

    /// Points a screen at an image.
    pub fn show(&mut self, framebuffer: &Framebuffer) -> Result<(), Error> {
        self.enqueue(|_| framebuffer.commands())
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
        self.enqueue(|list| {
            let Target { width, height, .. } = target;
            require!(
                width >= ROW_PIXELS && height >= rows,
                "the target is {width}×{height}, and must be at least {ROW_PIXELS}×{rows} to fill that screen"
            );
            let show = framebuffer.commands()?;
            Ok(list.checked_transfer(transfer)?.into_iter().chain(show))
        })
    }

    /// Ends a frame.
    pub fn end_frame(&mut self) -> Result<(), Error> {
        self.push(Command::EndFrame)
    }
}
