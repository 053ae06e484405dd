//! Lists from the builder, run on the emulator.

mod fixtures;
mod scene;
mod setters;
mod strip_flags;
mod strip_styles;
