//! Pixel formats and pixel-store layouts.
//!
//! Where a pixel is a `u32`, it is `u32::from_be_bytes([red, green, blue, alpha])`.
//!
//! ```
//! use magpie_pixel::{Conversion, PixelStore};
//!
//! let (bytes, packed) = ("GL_RGB:GL_UNSIGNED_BYTE".parse()?, "GL_RGB:GL_UNSIGNED_SHORT_5_6_5".parse()?);
//! let conversion = Conversion::new(&PixelStore::default(), bytes, packed, 1, 1)?;
//! let mut red = vec![0; conversion.target_size()];
//! conversion.run(&[255, 0, 0], &mut red)?;
//! assert_eq!(red, 0xF800_u16.to_le_bytes());
//! # Ok::<(), magpie_pixel::Error>(())
//! ```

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
