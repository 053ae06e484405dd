//! Hashes the pictures of a dump or a program on any CPU, for `cargo xtask cross`.

mod hashes;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use hashes::frame_hashes;
