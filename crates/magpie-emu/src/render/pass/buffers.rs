//! Lends the render buffers to bands, as words: in place if they have that form, and otherwise as a working copy.

use std::ops::Range;

use magpie_pica::tiling::{block32_index, tiled_index};

use crate::base::memory::Memory;
use crate::base::simd::{LANES, Lanes};
use crate::render::band::BAND_ROWS;
use crate::render::target::{Format, Target};

/// Calls `work` with the memory of a colour and a depth buffer. One that is `None` is empty.
pub fn with_buffers(
    memory: &mut Memory,
    color: Option<Range<u32>>,
    depth: Option<Range<u32>>,
    work: impl FnOnce(&mut [u8], &mut [u8]),
) {
    let (color, depth) = match (color, depth) {
        (Some(color), Some(depth)) => (color, depth),
        (Some(color), None) => return work(lend(memory, &color), &mut []),
        (None, Some(depth)) => return work(&mut [], lend(memory, &depth)),
        (None, None) => return work(&mut [], &mut []),
    };
    if let Some([color, depth]) = memory.pair_mut(&color, &depth) {
        return work(color, depth);
    }
    // The buffers overlap, and the chip's caches would decide. Here a changed depth wins (assumed).
    let before = lend(memory, &depth).to_vec();
    let mut after = before.clone();
    work(lend(memory, &color), &mut after);
    for (stored, (before, after)) in lend(memory, &depth).iter_mut().zip(before.into_iter().zip(after)) {
        if before != after {
            *stored = after;
        }
    }
}

fn lend<'a>(memory: &'a mut Memory, range: &Range<u32>) -> &'a mut [u8] {
    memory.get_mut(range.start, range.len()).unwrap_or_default()
}

/// A band of a colour or depth buffer, in memory.
pub struct StoredBand<'a, F> {
    format: F,
    bytes: &'a mut [u8],
}

impl<'a, F: Format> StoredBand<'a, F> {
    /// Each band of a buffer. One without a format or without bytes has none.
    pub fn bands(target: &Target, format: Option<F>, bytes: &'a mut [u8]) -> impl Iterator<Item = Self> + use<'a, F> {
        let pixels = target.band_pixels();
        let buffer = format.map(|format| (format, bytes.chunks_mut(pixels * format.bytes())));
        buffer.into_iter().flat_map(|(format, bands)| bands.map(move |bytes| Self { format, bytes }))
    }

    /// Unpacks the band into `copy`, unless it can be drawn where it is.
    pub fn load<'b>(&'b mut self, target: &Target, copy: &'b mut Vec<Lanes>) -> &'b mut [Lanes] {
        if self.is_usable_in_place(target) {
            return bytemuck::cast_slice_mut(self.bytes);
        }
        let vectors = self.pixels() / LANES;
        copy.resize(vectors.max(copy.len()), Lanes::default());
        for (stored, unpacked) in self.stretches(target) {
            self.format.unpack(&self.bytes[stored], &mut bytemuck::cast_slice_mut(copy)[unpacked]);
        }
        &mut copy[..vectors]
    }

    /// Packs what [`Self::load`] unpacked.
    pub fn store(self, target: &Target, pixels: &[Lanes]) {
        if self.is_usable_in_place(target) {
            return;
        }
        for (stored, unpacked) in self.stretches(target) {
            self.format.pack(&bytemuck::cast_slice(pixels)[unpacked], &mut self.bytes[stored]);
        }
    }

    fn is_usable_in_place(&self, target: &Target) -> bool {
        let is_vectors = bytemuck::try_cast_slice::<_, Lanes>(self.bytes).is_ok();
        is_vectors && self.format.bytes() == 4 && !target.is_block32 && cfg!(target_endian = "little")
    }

    fn pixels(&self) -> usize {
        self.bytes.len() / self.format.bytes()
    }

    /// The bytes and the pixels of each stretch that is in the same order on both sides.
    fn stretches(&self, target: &Target) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + use<F> {
        let (width, size) = (target.stored_size()[0] as u32, self.format.bytes());
        // In 32×32 blocks that is four tiles side by side. Otherwise it is the whole band.
        let (length, columns, rows) =
            if target.is_block32 { (32 * 8, width, BAND_ROWS as u32) } else { (self.pixels(), 1, 1) };
        (0..rows).step_by(8).flat_map(move |y| {
            (0..columns).step_by(32).map(move |x| {
                let (stored, unpacked) = (block32_index(x, y, width), tiled_index(x, y, width));
                (stored * size..(stored + length) * size, unpacked..unpacked + length)
            })
        })
    }
}
