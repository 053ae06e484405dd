//! What every unit stands on: memory, registers, findings, pictures and SIMD.

pub(crate) mod finding;
pub(crate) mod memory;
pub(crate) mod picture;
pub(crate) mod registers;
pub(crate) mod simd;
pub(crate) mod threads;
