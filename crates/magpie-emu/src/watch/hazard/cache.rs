//! What one of the chip's caches may hold.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::base::memory::overlap;

/// The caches are small, so nothing of an image is left once this many others have been used (assumed).
const IMAGES: usize = 32;

/// The images that have passed through a cache since it was cleared, and whether their memory has changed since.
#[derive(Default)]
pub struct Cache(ArrayVec<(Range<u32>, bool), IMAGES>);

impl Cache {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn outdate(&mut self, changed: &Range<u32>) {
        self.0.iter_mut().for_each(|(image, is_stale)| *is_stale |= overlap(image, changed));
    }

    /// Uses `image`, and says whether the cache had old bytes of it. They are then taken to be gone.
    #[inline]
    pub fn is_stale_on_use(&mut self, image: Range<u32>) -> bool {
        let (mut is_known, mut was_stale) = (false, false);
        for (known, is_stale) in &mut self.0 {
            is_known |= *known == image;
            was_stale |= *is_stale && overlap(known, &image) && std::mem::take(is_stale);
        }
        if !is_known {
            if self.0.is_full() {
                self.0.remove(0);
            }
            self.0.push((image, false));
        }
        was_stale
    }
}
