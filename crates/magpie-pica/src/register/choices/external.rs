//! The choices of the DMA unit.

choices! {
    /// How much of its value a fill repeats. Two codes mean 24 bits.
    FillPattern {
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
