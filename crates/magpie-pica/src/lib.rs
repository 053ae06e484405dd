//! The vocabulary of the PICA200, the GPU of the Nintendo 3DS.
//!
//! This crate holds facts and no state: the [`register`] table, the [`list`] word format, the chip's [`float`]
//! formats, its [`shader`] instructions and their [`assembly`], its memory [`map`] and its [`tiling`].

#![no_std]

extern crate alloc;

pub mod assembly;
pub mod float;
pub mod list;
pub mod map;
pub mod register;
pub mod shader;
pub mod tiling;
