//! The lookup tables, as the words that were uploaded. A queued draw keeps the version that it saw.

use std::sync::Arc;

use crate::base::simd::*;

pub type Table<const LENGTH: usize> = Arc<[u32; LENGTH]>;

#[derive(Clone)]
pub struct Tables {
    pub lighting: [Table<256>; 24],
    /// Indexed by the table field of `PROCTEX_LUT`. The noise and the two maps use 128 entries.
    pub procedural: [Table<256>; 6],
    pub fog: Table<128>,
    pub gas: Table<16>,
}

impl Default for Tables {
    fn default() -> Self {
        let empty = Arc::new([0; 256]);
        Self {
            lighting: std::array::from_fn(|_| empty.clone()),
            procedural: std::array::from_fn(|_| empty.clone()),
            fog: Arc::new([0; 128]),
            gas: Arc::new([0; 16]),
        }
    }
}

/// The entry of a table of `length` that a value from 0 to 1 falls in, and how far past its start.
#[inline(always)]
pub fn locate<S: Simd>(value: Floats<S>, length: f32) -> (Words<S>, Floats<S>) {
    let scaled = clamp(value * length, 0.0, length);
    let index = truncate(scaled.min(length - 1.0));
    (index, scaled - to_floats(index))
}
