//! Commands for the 3DS GPU, and a builder that writes them.
//!
//! A [`CommandList`] turns typed calls into [`Command`]s, which `magpie-emu` runs and `magpie-dump` stores:
//!
//! ```
//! use magpie_cmdlist::strip::{Strip, StripState};
//! use magpie_cmdlist::{Command, CommandList};
//!
//! let mut list = CommandList::default();
//! list.clear_color([16, 24, 48, 255])?;
//! list.set_strip_state(StripState::default().fill_color([1.0, 0.5, 0.0]))?;
//! list.triangular_strip(&Strip::new(&[200.0, 40.0, 0.0, 300.0, 200.0, 0.0, 100.0, 200.0, 0.0]))?;
//! assert!(matches!((&list).into_iter().last().as_deref(), Some(Command::RunWords(_))));
//! # Ok::<(), magpie_cmdlist::Error>(())
//! ```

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
pub use magpie_pica::screen::Panel;
pub use magpie_pixel::{
    ColorFormat, Pack, PixelFormat, PixelSetting, PixelStore, StoreParameter, TextureFormat, Unpack,
};
pub use requests::Framebuffer;
