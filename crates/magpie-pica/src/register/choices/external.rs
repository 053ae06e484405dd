//! The choices of the DMA unit.

choices! {
    /// How much of its value a fill repeats. Two codes mean 24 bits.
    FillWidth {
        Bits16 = 0 "bits16",
        Bits24 = 1 "bits24",
        Bits32 = 2 "bits32",
        Bits24Too = 3 "bits24_too",
    }
    /// The axes along which a transfer halves its picture.
    Downscale {
        None = 0 "none",
        X = 1 "x",
        Xy = 2 "xy",
    }
}

#[allow(clippy::derivable_impls, reason = "`choices!` has no way to mark a variant")]
impl Default for Downscale {
    fn default() -> Self {
        Self::None
    }
}

#[allow(clippy::derivable_impls, reason = "`choices!` has no way to mark a variant")]
impl Default for FillWidth {
    fn default() -> Self {
        Self::Bits32
    }
}

impl FillWidth {
    /// The width in bytes.
    pub const fn bytes(self) -> usize {
        match self {
            Self::Bits16 => 2,
            Self::Bits24 | Self::Bits24Too => 3,
            Self::Bits32 => 4,
        }
    }

    /// The width that is this many bytes.
    pub fn from_bytes(bytes: usize) -> Option<Self> {
        Self::ALL.iter().copied().find(|width| width.bytes() == bytes)
    }
}
