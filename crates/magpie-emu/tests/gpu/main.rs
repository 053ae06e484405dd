//! Lists from the builder, run on the emulator.

mod accepted;
mod clock;
mod embedding;
mod fixtures;
mod hazards;
mod layers;
mod limit;
mod pipeline;
mod pixel_history;
mod scene;
mod setters;
mod strip_edges;
mod strip_flags;
mod strip_styles;
mod timing;
mod why;
