//! Pixel formats and pixel-store layouts.
//!
//! Where a pixel is a `u32`, it is `u32::from_be_bytes([red, green, blue, alpha])`.

#![no_std]

extern crate alloc;

mod color;
mod convert;
mod error;
mod format;
mod store;
mod texture;

pub use color::ColorFormat;
pub use convert::Conversion;
pub use error::Error;
pub use format::PixelFormat;
pub use store::{Pack, PixelSetting, PixelStore, StoreParameter, Unpack};
pub use texture::{TextureFormat, decode_texture};
