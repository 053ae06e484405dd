//! A headless, deterministic emulator of the PICA200, the GPU of the Nintendo 3DS.
//!
//! An [`Emulator`] runs [`Command`]s, from the builder in `magpie-cmdlist` or from a file that `magpie-dump` reads. It
//! then has [`Picture`]s of its screens, and a [`Finding`] for each mistake that would trouble a console.
//!
//! ```
//! use magpie_cmdlist::CommandList;
//! use magpie_cmdlist::strip::{Strip, StripState};
//! use magpie_emu::Emulator;
//!
//! let mut list = CommandList::default();
//! list.set_strip_state(StripState::default().fill_color([1.0, 0.0, 0.0]))?;
//! list.triangular_strip(&Strip::new(&[200.0, 40.0, 0.0, 300.0, 200.0, 0.0, 100.0, 200.0, 0.0]))?;
//!
//! let mut emulator = Emulator::new();
//! let picture = emulator.run(&list)?.top_screen().unwrap();
//! assert_eq!(picture.pixel(200, 120), Some([255, 0, 0, 255]));
//! assert!(emulator.findings().is_empty());
//! # Ok::<(), magpie_emu::Error>(())
//! ```

mod api;
mod base;
mod dma;
mod engine;
mod processor;
mod render;
mod screen;
mod watch;

pub use api::emulator::Emulator;
pub use api::front_end::{Event, FrontEnd};
pub use api::inspect::{
    BufferCopy, BufferKind, Cause, DrawCounts, DrawMesh, Fragment, FragmentTest, Loss, MemoryContent, Miss,
    MissingMemory, Outline, PixelFate, PixelHistory, PixelOrigin, PixelRun, PixelSearch, PixelWriter, RegisterValue,
    RenderTarget, ScreenSource, ShadedVertex, ShaderMemory, StoredPixel, TextureId, Verdict, Why,
};
pub use api::options::Options;
pub use api::save::StateError;
pub use base::finding::{Certainty, Code, Finding, Place, Severity, Subject, UnknownCode};
pub use base::memory::{Access, LentMemory};
pub use base::picture::{Picture, Screen};
pub use base::simd::SimdLevel;
pub use crossbeam_channel::Receiver;
pub use engine::DrawView;
pub use magpie_cmdlist::{Command, Error};
pub use watch::timing;
