//! Random values that favour the edges. The generator is SplitMix64, written out so that the digests never change.

pub struct Random(u64);

impl Random {
    pub fn new(name: &str) -> Self {
        Self(super::digest(name.bytes().map(u32::from)).into())
    }

    fn long(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn word(&mut self) -> u32 {
        self.long() as u32
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.word() % limit
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// An integer operand.
    pub fn number(&mut self) -> u32 {
        match self.below(6) {
            0 => self.pick(&[0, 1, u32::MAX, 0x7FFF_FFFF, 0x8000_0000, 0x8000_8000, 0x7FFF_7FFF]),
            1 => u32::from_le_bytes([(); 4].map(|()| self.pick(&[0, 1, 0x7F, 0x80, 0xFF]))),
            2 => self.below(40),
            3 => (self.word().cast_signed() >> self.below(32)).cast_unsigned(),
            _ => self.word(),
        }
    }

    /// The bits of a float. Short fractions give exact results and ties, and near exponents give cancellation.
    pub fn float(&mut self, exponent_bits: u32, fraction_bits: u32) -> u64 {
        let (top, one) = ((1 << exponent_bits) - 1, (1 << (exponent_bits - 1)) - 1);
        let exponent = match self.below(12) {
            0 | 1 => self.pick(&[0, 0, 1, 2, top - 1, top]),
            2 => self.below(top),
            3 => one + self.pick(&[30, 31, 32, 127, 128]),
            4 => one.saturating_sub(self.pick(&[63, 64, 126, 127, 149, 150, 511, 512])),
            5 | 6 => one - 60 + self.below(120),
            _ => one - 2 + self.below(4),
        };
        let fraction = match self.below(7) {
            0 => 0,
            1 => u64::MAX << self.below(64),
            2 => self.long() >> self.below(64),
            3 => self.long() << self.below(64),
            4 => u64::MAX,
            _ => self.long(),
        };
        let sign_and_exponent = self.below(2) << exponent_bits | exponent;
        u64::from(sign_and_exponent) << fraction_bits | fraction >> (64 - fraction_bits)
    }
}
