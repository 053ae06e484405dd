//! Texture units 0 to 2.

mod cache;
mod description;
mod image;
mod projection;
mod sampler;

pub use cache::TextureCache;
pub use description::{Description, Mode};
pub use image::Image;
pub use sampler::{Sampler, SamplerRoom, approximate_log2};
