//! The vocabulary of the PICA200, the GPU of the Nintendo 3DS.
//!
//! This crate holds facts and no state: the [`register`] table, the words of a command [`list`] and how it ends,
//! the data [`port`]s, the chip's [`float`] formats, its [`shader`] instructions and their [`assembly`], its memory
//! [`map`], its [`tiling`] and the size of each [`screen`].
//!
//! ```
//! use magpie_pica::list::{Header, writes};
//! use magpie_pica::register::{self, fog_color};
//!
//! let words = [fog_color::GREEN.encode(200), Header::new(fog_color::ID, 0b1111, 0, false).0];
//! let write = writes(&words).next().unwrap();
//! assert_eq!(register::by_id(write.register).unwrap().to_string(), "FOG_COLOR");
//! assert_eq!(write.value, 200 << 8);
//! ```

#![no_std]

extern crate alloc;

pub mod assembly;
pub mod dma;
pub mod float;
pub mod list;
pub mod map;
pub mod placement;
pub mod port;
pub mod register;
pub mod screen;
pub mod shader;
pub mod tiling;
