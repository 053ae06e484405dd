//! How an emulator uses the host. No option changes a pixel.

use std::num::NonZeroUsize;

use crate::base::simd::SimdLevel;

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
