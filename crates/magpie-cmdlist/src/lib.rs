//! Commands for the 3DS GPU, and a builder that writes them.

#![no_std]

extern crate alloc;

mod command;
mod dma;
mod error;

pub use command::Command;
pub use dma::{BlockCopy, ConvertPixels, Downscale, Fill, FillUnit, FillWidth, Lines, RegisterWrite, Tiling, Transfer};
pub use error::Error;
pub use magpie_pixel::{
    ColorFormat, Pack, PixelFormat, PixelSetting, PixelStore, StoreParameter, TextureFormat, Unpack,
};
