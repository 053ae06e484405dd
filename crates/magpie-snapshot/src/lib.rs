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
//!
//! The macro stores its snapshot beside the test. Pictures can also be stored by hand:
//!
//! ```
//! use magpie_snapshot::{Picture, decode_png, encode_png};
//!
//! let picture = Picture::new(2, 1, vec![[255, 0, 0, 255], [0, 0, 255, 128]]).unwrap();
//! assert_eq!(decode_png(std::io::Cursor::new(encode_png(&picture)?))?, picture);
//! # Ok::<(), magpie_snapshot::PngError>(())
//! ```

#[cfg(feature = "insta")]
#[doc(hidden)]
pub mod assertion;
mod compare;
mod file;

pub use compare::{Difference, Region, Tolerance};
pub use file::{PngError, decode_png, encode_png, encode_rgb_png, is_own_png, is_png};
#[cfg(feature = "insta")]
pub use insta;
pub use magpie_emu::Picture;
