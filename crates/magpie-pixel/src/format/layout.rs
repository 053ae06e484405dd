//! Where the channels of an uncompressed pixel lie.

/// How a channel's bits stand for a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// All ones is 1.
    Unsigned,
    /// Two's complement, from -1 to 1.
    Signed,
    /// An IEEE float of 16 or 32 bits.
    Float,
}

/// A channel's place in a little-endian pixel. A channel that the format lacks has no bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    pub shift: u8,
    pub bits: u8,
}

impl Channel {
    /// The value with every bit set.
    #[inline(always)]
    pub const fn maximum(self) -> u32 {
        ((1u64 << self.bits) - 1) as u32
    }

    /// The value nearest to `byte` / 255, in the channel's place.
    #[inline(always)]
    pub const fn nearest(self, byte: u8) -> u32 {
        ((byte as u32 * self.maximum() + 127) / 255) << self.shift
    }

    /// The channel in `word` as a byte, by repeating its bits.
    #[inline(always)]
    const fn widen(self, word: u32, missing: u32) -> u32 {
        let value = word >> self.shift & self.maximum();
        match self.bits {
            0 => missing,
            1 => value * 255,
            bits => value << (8 - bits) | value >> (2 * bits - 8),
        }
    }
}

/// An uncompressed format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Red, green, blue and alpha. Luminance is the first three at one place.
    pub channels: [Channel; 4],
    pub number: Number,
    /// The size of each integer or float in a pixel: what a byte swap reverses.
    pub element_bytes: u8,
    pub pixel_bytes: u8,
}

impl Layout {
    /// A `u32` pixel, as little-endian bytes.
    pub const RGBA8: Self = Self::packed("R8G8B8A8");

    const EMPTY: Self = Self {
        channels: [Channel { shift: 0, bits: 0 }; 4],
        number: Number::Unsigned,
        element_bytes: 0,
        pixel_bytes: 0,
    };

    /// One integer, with its channels named from the highest bit, as in `A2R10G10B10`.
    pub const fn packed(notation: &str) -> Self {
        let (mut layout, mut shift, mut bits, mut place_value) = (Self::EMPTY, 0, 0, 1);
        let mut rest = notation.as_bytes();
        while let [before @ .., last] = rest {
            if last.is_ascii_digit() {
                (bits, place_value) = (bits + (*last - b'0') * place_value, place_value * 10);
            } else {
                layout = layout.with(*last, Channel { shift, bits });
                (shift, bits, place_value) = (shift + bits, 0, 1);
            }
            rest = before;
        }
        Self { element_bytes: shift.div_ceil(8), pixel_bytes: shift.div_ceil(8), ..layout }
    }

    /// One element of `bytes` bytes for each of `letters`, in their order in memory.
    pub const fn array(letters: &str, number: Number, bytes: u8) -> Self {
        let mut layout = Self { number, element_bytes: bytes, ..Self::EMPTY };
        let mut rest = letters.as_bytes();
        while let [letter, after @ ..] = rest {
            layout = layout.with(*letter, Channel { shift: layout.pixel_bytes * 8, bits: bytes * 8 });
            layout.pixel_bytes += bytes;
            rest = after;
        }
        layout
    }

    /// One integer, with a channel of each of `widths` for `letters`, from the lowest bit.
    pub fn from_lowest(letters: impl Iterator<Item = u8>, widths: &[u8]) -> Self {
        let (mut layout, mut shift) = (Self::EMPTY, 0);
        for (letter, &bits) in letters.zip(widths) {
            layout = layout.with(letter, Channel { shift, bits });
            shift += bits;
        }
        Self { element_bytes: shift / 8, pixel_bytes: shift / 8, ..layout }
    }

    const fn with(self, letter: u8, channel: Channel) -> Self {
        let [red, green, blue, alpha] = self.channels;
        let channels = match letter {
            b'R' => [channel, green, blue, alpha],
            b'G' => [red, channel, blue, alpha],
            b'B' => [red, green, channel, alpha],
            b'A' => [red, green, blue, channel],
            b'L' => [channel, channel, channel, alpha],
            _ => self.channels,
        };
        Self { channels, ..self }
    }

    /// The channels to write, each with its index. Luminance is written from red, as OGRE and `glGetTexImage` do.
    #[inline(always)]
    pub fn stored_channels(self) -> impl Iterator<Item = (usize, Channel)> {
        let is_stored = move |&(index, channel): &(usize, Channel)| {
            channel.bits != 0 && (index == 0 || channel != self.channels[0])
        };
        self.channels.into_iter().enumerate().filter(is_stored)
    }

    /// A pixel of one of the chip's formats as the chip reads it.
    #[inline(always)]
    pub const fn widen(self, word: u32) -> u32 {
        let [red, green, blue, alpha] = self.channels;
        red.widen(word, 0) << 24 | green.widen(word, 0) << 16 | blue.widen(word, 0) << 8 | alpha.widen(word, 255)
    }

    /// A pixel in one of the chip's colour formats, keeping each channel's top bits.
    #[inline(always)]
    pub const fn truncate(self, pixel: u32) -> u32 {
        #[inline(always)]
        const fn place(channel: Channel, byte: u32) -> u32 {
            (byte & 0xFF) >> (8 - channel.bits) << channel.shift
        }
        let [red, green, blue, alpha] = self.channels;
        place(red, pixel >> 24) | place(green, pixel >> 16) | place(blue, pixel >> 8) | place(alpha, pixel)
    }
}
