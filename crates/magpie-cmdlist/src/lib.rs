//! Commands for the 3DS GPU, and a builder that writes them.

#![no_std]

extern crate alloc;

mod command;
mod context;
mod dma;
mod draw;
mod encoder;
mod error;
mod list;
mod requests;
mod settings;
pub mod shader;
pub mod state;
pub mod strip;
mod vector;

pub use command::Command;
pub use context::{Context, ListId};
pub use dma::{
    BlockCopy, ConvertPixels, Cut, Downscale, Fill, FillUnit, FillWidth, Lines, Region, RegisterWrite, TiledImage,
    Tiling, Transfer,
};
pub use error::Error;
pub use list::{Capacity, CommandList, Commands};
pub use magpie_pixel::{
    ColorFormat, Pack, PixelFormat, PixelSetting, PixelStore, StoreParameter, TextureFormat, Unpack,
};
pub use requests::{Framebuffer, Panel};
