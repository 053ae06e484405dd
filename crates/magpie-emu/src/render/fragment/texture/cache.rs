//! Keeps decoded textures until their memory is written.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::pairs::Pair;
use super::{Description, Image};
use crate::base::memory::overlap;

/// Past either of these the cache starts afresh.
const MAX_TEXELS: usize = 12 << 20;
const MAX_IMAGES: usize = 2048;
/// How many forgotten images keep their memory for new ones, and how large they may be: as large as a render buffer.
const MAX_RETIRED: usize = 4;
const MAX_RETIRED_TEXELS: usize = 2 << 20;

/// An image, with the memory to decode it in.
pub type Undecoded = (Arc<Image>, Vec<Pair>);

#[derive(Default)]
pub struct TextureCache {
    images: FxHashMap<Description, Arc<Image>>,
    texels: usize,
    /// Images that are wanted for the first time. They are decoded together, on every thread.
    undecoded: Vec<Arc<Image>>,
    /// The last few that were forgotten. A render target's are decoded every frame, and fresh memory is slow.
    retired: Vec<Arc<Image>>,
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
        for (_, image) in stale {
            self.texels -= image.length();
            if image.length() <= MAX_RETIRED_TEXELS {
                self.retired.insert(0, image);
                self.retired.truncate(MAX_RETIRED);
            }
        }
        self.images.len() < before
    }

    pub fn take_undecoded(&mut self) -> Vec<Undecoded> {
        let with_room = |image: Arc<Image>| {
            let fits = |old: &Arc<Image>| Arc::strong_count(old) == 1 && old.length() == image.length();
            let old = self.retired.iter().position(fits).map(|at| self.retired.remove(at));
            let room = old.and_then(Arc::into_inner).and_then(Image::into_pairs);
            let room = room.unwrap_or_else(|| vec![[0; 2]; image.padded_length()]);
            (image, room)
        };
        self.undecoded.drain(..).map(with_room).collect()
    }

    pub fn is_full(&self) -> bool {
        self.texels > MAX_TEXELS || self.images.len() > MAX_IMAGES
    }
}
