//! Bytes that start on a vector's boundary, so that render buffers can be drawn where they are.

use std::ops::Range;

use crate::base::simd::Lanes;

/// An aligned allocation would be zeroed page by page. This one comes zeroed from the system, as it is touched.
pub struct Aligned {
    padded: Vec<u8>,
    used: Range<usize>,
}

impl Aligned {
    pub fn zeroed(length: usize) -> Self {
        let padded = vec![0u8; length + align_of::<Lanes>()];
        let start = padded.as_ptr().addr().wrapping_neg() % align_of::<Lanes>();
        Self { padded, used: start..start + length }
    }
}

impl AsRef<[u8]> for Aligned {
    fn as_ref(&self) -> &[u8] {
        &self.padded[self.used.clone()]
    }
}

impl AsMut<[u8]> for Aligned {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.padded[self.used.clone()]
    }
}
