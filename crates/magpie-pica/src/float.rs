//! The chip's narrow floats (documented: 3dbrew, GPU/Internal Registers).

/// A float with a sign bit, an exponent biased as in IEEE 754, and a mantissa.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    exponent_bits: u32,
    mantissa_bits: u32,
}

/// Light positions, noise parameters and shadow scales.
pub const F16: Format = Format { exponent_bits: 5, mantissa_bits: 10 };
/// Distance attenuation.
pub const F20: Format = Format { exponent_bits: 7, mantissa_bits: 12 };
/// Shader values, the viewport and the depth range.
pub const F24: Format = Format { exponent_bits: 7, mantissa_bits: 16 };
/// The viewport's reciprocals.
pub const F31: Format = Format { exponent_bits: 7, mantissa_bits: 23 };

impl Format {
    const fn largest_exponent(self) -> u32 {
        (1 << self.exponent_bits) - 1
    }

    /// What to add to an exponent to give it the bias of `f32`.
    const fn rebias(self) -> u32 {
        127 - self.largest_exponent() / 2
    }

    /// Whether the low bits of `bits` are a NaN.
    #[inline]
    pub const fn is_nan(self, bits: u32) -> bool {
        bits & ((1 << (self.exponent_bits + self.mantissa_bits)) - 1) > self.largest_exponent() << self.mantissa_bits
    }

    /// The exact value of the low bits of `bits`.
    #[inline]
    pub const fn decode(self, bits: u32) -> f32 {
        let sign = (bits >> (self.exponent_bits + self.mantissa_bits) & 1) << 31;
        let exponent = bits >> self.mantissa_bits & self.largest_exponent();
        let mantissa = (bits & ((1 << self.mantissa_bits) - 1)) << (23 - self.mantissa_bits);
        let magnitude = if exponent == self.largest_exponent() {
            0xFF << 23 | mantissa
        } else if exponent == 0 {
            let least_normal = (self.rebias() + 1) << 23;
            (f32::from_bits(least_normal | mantissa) - f32::from_bits(least_normal)).to_bits()
        } else {
            (exponent + self.rebias()) << 23 | mantissa
        };
        f32::from_bits(sign | magnitude)
    }

    /// The bits of `value`, rounded towards zero as libctru does. A value that is too large becomes infinite.
    #[inline]
    pub const fn encode(self, value: f32) -> u32 {
        let bits = value.to_bits();
        let sign = bits >> 31 << (self.exponent_bits + self.mantissa_bits);
        let exponent = (bits >> 23 & 0xFF) as i32 - self.rebias() as i32;
        let mantissa = (bits & 0x7F_FFFF) >> (23 - self.mantissa_bits);
        let infinity = self.largest_exponent() << self.mantissa_bits;
        sign | if value.is_nan() {
            infinity | if mantissa == 0 { 1 } else { mantissa }
        } else if exponent >= self.largest_exponent() as i32 {
            infinity
        } else if exponent > 0 {
            (exponent as u32) << self.mantissa_bits | mantissa
        } else if exponent > -(self.mantissa_bits as i32) {
            (1 << self.mantissa_bits | mantissa) >> (1 - exponent)
        } else {
            0
        }
    }
}

/// The float24 bit patterns of x, y, z and w in the three words that a data port takes, which begin with w.
#[inline]
pub const fn unpack_vector_bits([first, second, third]: [u32; 3]) -> [u32; 4] {
    [third & 0xFF_FFFF, (second << 8 | third >> 24) & 0xFF_FFFF, (first << 16 | second >> 16) & 0xFF_FFFF, first >> 8]
}

/// The x, y, z and w in the three words that a data port takes.
#[inline]
pub const fn unpack_vector(words: [u32; 3]) -> [f32; 4] {
    let [x, y, z, w] = unpack_vector_bits(words);
    [F24.decode(x), F24.decode(y), F24.decode(z), F24.decode(w)]
}

/// The three words that send four float24 bit patterns (x, y, z, w) to a data port.
pub const fn pack_vector_bits([x, y, z, w]: [u32; 4]) -> [u32; 3] {
    [w << 8 | (z >> 16 & 0xFF), z << 16 | (y >> 8 & 0xFFFF), y << 24 | (x & 0xFF_FFFF)]
}

/// The three words that send x, y, z and w to a data port.
pub const fn pack_vector([x, y, z, w]: [f32; 4]) -> [u32; 3] {
    pack_vector_bits([F24.encode(x), F24.encode(y), F24.encode(z), F24.encode(w)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_values() {
        assert_eq!(F24.decode(0x3F_0000), 1.0);
        assert_eq!(F24.encode(-120.0), 0xC5_E000);
        assert_eq!(F16.decode(0xC000), -2.0);
        assert_eq!(F24.encode(1e30), 0x7F_0000);
        assert!(F24.decode(0x7F_FFFF).is_nan());
    }

    #[test]
    fn every_bit_pattern_survives_a_round_trip() {
        assert!((0..1 << 16).all(|bits| F16.encode(F16.decode(bits)) == bits));
        assert!((0..1 << 24).step_by(251).all(|bits| F24.encode(F24.decode(bits)) == bits));
    }

    #[test]
    fn vectors_begin_with_w() {
        assert_eq!(pack_vector([0.0, 0.0, 0.0, 1.0]), [0x3F00_0000, 0, 0]);
        assert_eq!(unpack_vector(pack_vector([1.5, -2.25, 3.125, 0.5])), [1.5, -2.25, 3.125, 0.5]);
    }
}
