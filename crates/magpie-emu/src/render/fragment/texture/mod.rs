//! Texture units 0 to 2.

mod cache;
mod description;
mod image;
mod pairs;
mod projection;
mod sampler;

pub use cache::{TextureCache, Undecoded};
pub use description::{Description, Mode, Wrap};
pub use image::{Image, Strip};
pub use projection::Projection;
pub use sampler::{Sampler, SamplerRoom, approximate_log2};
