//! Which vector instructions to use.

use fearless_simd::Level;

/// The widest vector instructions to use. A level that the CPU lacks gives the best one below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// The best that the CPU has.
    #[default]
    Best,
    /// At most AVX2.
    Avx2,
    /// Only what every CPU of the target has.
    Baseline,
}

impl SimdLevel {
    pub(crate) fn detect(self) -> Level {
        match self {
            Self::Baseline => Level::baseline(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
            _ => Level::new(),
        }
    }
}
