//! Snapshot tests for framebuffers: pictures are stored as PNG and compared by their pixels.
//!
//! ```no_run
//! use magpie_cmdlist::CommandList;
//! use magpie_cmdlist::strip::Strip;
//! use magpie_emu::Emulator;
//! use magpie_snapshot::assert_framebuffer;
//!
//! let mut list = CommandList::default();
//! list.triangular_strip(&Strip::new(&[200.0, 40.0, 0.0, 100.0, 200.0, 0.0, 300.0, 200.0, 0.0]))?;
//! assert_framebuffer!("triangle", Emulator::new().run(&list)?.top_screen());
//! # Ok::<(), magpie_cmdlist::Error>(())
//! ```

#[cfg(feature = "insta")]
#[doc(hidden)]
pub mod assertion;
mod compare;
mod file;

pub use compare::{Difference, Region, Tolerance};
pub use file::{PngError, decode_png, encode_png, encode_rgb_png, is_png};
#[cfg(feature = "insta")]
pub use insta;
pub use magpie_emu::Picture;
