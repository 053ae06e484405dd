//! Keeps decoded textures until their memory is written.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Description, Image};
use crate::memory::overlap;

/// Past either of these the cache starts afresh.
const MAX_TEXELS: usize = 12 << 20;
const MAX_IMAGES: usize = 2048;

#[derive(Default)]
pub struct TextureCache {
    images: FxHashMap<Description, Arc<Image>>,
    texels: usize,
    /// Images that are wanted for the first time. They are decoded together, on every thread.
    pub undecoded: Vec<Arc<Image>>,
}

impl TextureCache {
    pub fn get(&mut self, description: Description) -> Arc<Image> {
        let image = self.images.entry(description).or_insert_with_key(|description| {
            let image = Arc::new(Image::new(description.clone()));
            self.texels += image.length();
            self.undecoded.push(image.clone());
            image
        });
        image.clone()
    }

    /// Forgets the images that were decoded from `written`, and says whether there were any.
    pub fn invalidate(&mut self, written: &Range<u32>) -> bool {
        let before = self.images.len();
        let stale = self.images.extract_if(|description, _| description.ranges().any(|range| overlap(&range, written)));
        self.texels -= stale.map(|(_, image)| image.length()).sum::<usize>();
        self.images.len() < before
    }

    pub fn is_full(&self) -> bool {
        self.texels > MAX_TEXELS || self.images.len() > MAX_IMAGES
    }
}
