//! Magpie in one crate: a builder for the command lists of the Nintendo 3DS GPU, and an emulator that runs them.
//!
//! ```
//! # #[cfg(feature = "emulator")] {
//! use magpie_gpu::prelude::*;
//!
//! let mut list = CommandList::default();
//! list.set_strip_state(StripState::default().fill_color([1.0, 0.0, 0.0]))?;
//! list.triangular_strip(&Strip::new(&[200.0, 40.0, 0.0, 300.0, 200.0, 0.0, 100.0, 200.0, 0.0]))?;
//!
//! let picture = Emulator::new().run(&list)?.top_screen().unwrap();
//! assert_eq!(picture.pixel(200, 120), Some([255, 0, 0, 255]));
//! # }
//! # Ok::<(), magpie_gpu::builder::Error>(())
//! ```
//!
//! The [`prelude`] has what most programs need, and each module is one of Magpie's crates.
//!
//! | Module | Holds | Feature |
//! |---|---|---|
//! | [`builder`] | Command lists, shaders, strips, the allocator and projections | |
//! | [`pica`] | The chip's registers, command words, floats and shader assembly | |
//! | [`pixel`] | Pixel formats and pixel store | |
//! | `emulator` | The GPU, with its findings and its cycle model | `emulator`, a default |
//! | `dump` | Dumps and scripts | `dump`, a default |
//! | `snapshot` | PNG files, and `assert_framebuffer!` | `snapshot`, a default |
//! | `glam` | The crate of that name, for vectors and matrices | `glam`, a default |
//! | `system` | A console that runs homebrew programs | `system` |
//! | `report` | The HTML report and the trace export | `report` |
//!
//! The emulator is far too slow without optimisation, so give it some in tests too. Put this in the `Cargo.toml` at
//! the root of your workspace:
//!
//! ```toml
//! [profile.dev.package.magpie-emu]
//! opt-level = 1
//! debug-assertions = false
//!
//! [profile.dev.package.magpie-pixel]
//! opt-level = 1
//! ```
//!
//! With the feature `system`, give `magpie-arm` and `magpie-system` an `opt-level` of 2 in the same way.

#![no_std]

#[cfg(feature = "glam")]
pub use glam;
pub use magpie_cmdlist as builder;
pub use magpie_cmdlist::{bytemuck, mint};
#[cfg(feature = "dump")]
pub use magpie_dump as dump;
#[cfg(feature = "emulator")]
pub use magpie_emu as emulator;
pub use magpie_pica as pica;
pub use magpie_pixel as pixel;
#[cfg(feature = "report")]
pub use magpie_report as report;
#[cfg(feature = "snapshot")]
pub use magpie_snapshot as snapshot;
#[cfg(feature = "snapshot")]
pub use magpie_snapshot::assert_framebuffer;
#[cfg(feature = "system")]
pub use magpie_system as system;

/// The names that most programs need, for `use magpie_gpu::prelude::*`.
pub mod prelude {
    pub use magpie_cmdlist::projection::*;
    pub use magpie_cmdlist::shader::{GeometryMode, Shader, Unit};
    pub use magpie_cmdlist::state::*;
    pub use magpie_cmdlist::strip::*;
    pub use magpie_cmdlist::{
        Allocator, BlockCopy, Capacity, ColorFormat, Command, CommandList, ConvertPixels, Downscale, Error, Fill,
        FillWidth, Framebuffer, Image, Lines, Memory, MipLevels, Pack, Panel, PixelFormat, Region, TextureFormat,
        TiledImage, Tiling, Transfer, Unpack,
    };
    #[cfg(feature = "dump")]
    pub use magpie_dump::Dump;
    #[cfg(feature = "emulator")]
    pub use magpie_emu::{BufferKind, Emulator, Finding, Options, Picture, Screen, Severity};
    #[cfg(feature = "snapshot")]
    pub use magpie_snapshot::{Tolerance, assert_framebuffer};
    #[cfg(feature = "system")]
    pub use magpie_system::{Console, KeyScript, Keys, Program, Settings};
}
