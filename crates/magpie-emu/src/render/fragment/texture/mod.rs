//! Texture units 0 to 2. A texture is decoded once, to a form that is quick to sample, and kept until it is written.

mod cache;
mod description;
mod image;
mod pairs;
mod projection;
mod sampler;

pub use cache::TextureCache;
pub use description::{Description, unit_mode};
pub use image::{Image, RowsToDecode, Undecoded};
pub use projection::Projection;
pub use sampler::{Sampler, SamplerScratch, approximate_log2};
