//! A headless, deterministic emulator of the PICA200, the GPU of the Nintendo 3DS.
#![allow(dead_code, unexpected_cfgs)]

mod color;
mod dma;
mod emulator;
mod engine;
mod fault;
mod finding;
mod fragment;
mod front_end;
mod hazard;
mod host;
mod inspect;
mod lanes;
mod memory;
mod options;
mod output;
mod pass;
mod picture;
mod primitive;
mod processor;
mod raster;
mod record;
mod registers;
mod screen;
mod shader;
mod state;
mod texture;
pub mod timing;
mod vertex;

pub use crossbeam_channel::Receiver;
pub use emulator::Emulator;
pub use finding::{Code, Finding, Place, Severity, Subject, UnknownCode};
pub use front_end::{Event, FrontEnd};
pub use inspect::{Access, BufferKind, DrawMesh, DrawView, RenderTarget, ShadedVertex};
pub use inspect::{ColorChanges, ShaderMemory, TextureId};
pub use inspect::{Fragment, FragmentTest, PixelHistory, PixelOrigin, PixelSearch, PixelWriter, StoredPixel};
pub use magpie_cmdlist::{Command, Error};
pub use memory::LentMemory;
pub use options::{Options, SimdLevel};
pub use picture::{Picture, Screen};
pub use state::StateError;
