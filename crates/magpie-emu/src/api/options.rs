//! How an emulator uses the host. No option changes a pixel.

use std::num::NonZeroUsize;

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

/// How an [`Emulator`](crate::Emulator) uses the host. No option changes a pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub(crate) threads: NonZeroUsize,
    pub(crate) simd: SimdLevel,
    pub(crate) timing: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { threads: NonZeroUsize::MIN, simd: SimdLevel::Best, timing: false }
    }
}

impl Options {
    /// Renders on this many threads, up to 32. The default is one, which is the caller's.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, ..self }
    }

    /// Limits the vector instructions in use.
    #[must_use]
    pub fn simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// Works out [what each job would cost a console](crate::timing), which takes longer. The default is off.
    #[must_use]
    pub fn timing(self, timing: bool) -> Self {
        Self { timing, ..self }
    }
}
