//! The one type that every source of work makes, and that the emulator runs.

use alloc::sync::Arc;

use magpie_pixel::PixelSetting;

use crate::dma::{BlockCopy, ConvertPixels, Fill, Transfer};

/// One thing that a program asks of the GPU. Addresses are physical.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// The CPU writes memory.
    Load {
        /// Where the bytes go.
        address: u32,
        /// The bytes.
        bytes: Arc<[u8]>,
    },
    /// The CPU writes an external, internal or LCD register, which may start work.
    WriteRegister {
        /// The register's address.
        address: u32,
        /// Its new value.
        value: u32,
    },
    /// Consecutive registers take the values that they had when a recording began. Nothing is started.
    PresetRegisters {
        /// The first register's address.
        address: u32,
        /// One value for each register.
        values: Arc<[u32]>,
    },
    /// Runs the command list that lies in memory.
    RunList {
        /// Where the list begins.
        address: u32,
        /// Its size in bytes.
        size: u32,
    },
    /// Runs a command list that has no address.
    RunWords(Arc<[u32]>),
    /// Fills a range of VRAM.
    Fill(Fill),
    /// Runs a display transfer.
    Transfer(Transfer),
    /// Runs a block copy.
    BlockCopy(BlockCopy),
    /// Sets a pixel-store parameter.
    PixelStore(PixelSetting),
    /// Converts pixels under the pixel-store state.
    ConvertPixels(ConvertPixels),
    /// Ends a frame: the screens show their framebuffers.
    EndFrame,
}
