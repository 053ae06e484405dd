//! What one of the chip's caches may hold.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::base::memory::overlap;

/// The caches are small, so nothing of an image is left once this many others have been used (assumed).
const IMAGES: usize = 32;

/// An image that has passed through a cache.
struct Cached {
    memory: Range<u32>,
    /// Whether that memory has changed since.
    is_stale: bool,
}

/// The images that have passed through a cache since it was cleared.
#[derive(Default)]
pub struct Cache(ArrayVec<Cached, IMAGES>);

impl Cache {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn outdate(&mut self, changed: &Range<u32>) {
        for image in &mut self.0 {
            image.is_stale |= overlap(&image.memory, changed);
        }
    }

    /// Uses the image in `memory`, and says whether the cache had old bytes of it. They are then taken to be gone.
    #[inline]
    pub fn is_stale_on_use(&mut self, memory: Range<u32>) -> bool {
        let (mut is_known, mut was_stale) = (false, false);
        for image in &mut self.0 {
            is_known |= image.memory == memory;
            if image.is_stale && overlap(&image.memory, &memory) {
                image.is_stale = false;
                was_stale = true;
            }
        }
        if !is_known {
            if self.0.is_full() {
                self.0.remove(0);
            }
            self.0.push(Cached { memory, is_stale: false });
        }
        was_stale
    }
}
