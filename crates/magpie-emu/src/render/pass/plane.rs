//! One band of a render buffer, as words: where it is if it has that form, and otherwise in a thread's working copy.

use std::ops::Range;

use magpie_pica::tiling::{block32_index, tiled_index};

use crate::base::simd::{LANES, Lanes};
use crate::render::band::BAND_ROWS;
use crate::render::target::{Format, Target};

/// A band of a colour or depth buffer, in memory.
pub struct Plane<'a, F> {
    format: F,
    bytes: &'a mut [u8],
}

impl<'a, F: Format> Plane<'a, F> {
    /// Each band of a buffer, and then `None` for ever.
    pub fn bands(
        target: &Target,
        buffer: Option<(F, &'a mut [u8])>,
    ) -> impl Iterator<Item = Option<Self>> + use<'a, F> {
        let pixels = target.band_pixels();
        let bands = buffer.into_iter().flat_map(move |(format, bytes)| {
            bytes.chunks_mut(pixels * format.bytes()).map(move |bytes| Some(Self { format, bytes }))
        });
        bands.chain(std::iter::repeat_with(|| None))
    }

    /// Unpacks the band into `room`, unless it can be drawn where it is.
    pub fn load<'b>(&'b mut self, target: &Target, room: &'b mut Vec<Lanes>) -> &'b mut [Lanes] {
        if self.is_unpacked(target) {
            return bytemuck::cast_slice_mut(self.bytes);
        }
        let vectors = self.pixels() / LANES;
        room.resize(vectors.max(room.len()), Lanes::default());
        for (stored, unpacked) in self.stretches(target) {
            self.format.unpack(&self.bytes[stored], &mut bytemuck::cast_slice_mut(room)[unpacked]);
        }
        &mut room[..vectors]
    }

    /// Packs what [`Self::load`] unpacked.
    pub fn store(self, target: &Target, pixels: &[Lanes]) {
        if self.is_unpacked(target) {
            return;
        }
        for (stored, unpacked) in self.stretches(target) {
            self.format.pack(&bytemuck::cast_slice(pixels)[unpacked], &mut self.bytes[stored]);
        }
    }

    fn is_unpacked(&self, target: &Target) -> bool {
        let is_vectors = bytemuck::try_cast_slice::<_, Lanes>(self.bytes).is_ok();
        is_vectors && self.format.bytes() == 4 && !target.is_block32 && cfg!(target_endian = "little")
    }

    fn pixels(&self) -> usize {
        self.bytes.len() / self.format.bytes()
    }

    /// The bytes and the pixels of each stretch that is in the same order on both sides.
    fn stretches(&self, target: &Target) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + use<F> {
        let (width, size) = (target.stored_size()[0] as u32, self.format.bytes());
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
