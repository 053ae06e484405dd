//! The result codes that the kernel and the services give in place of success.

use crate::memory::BadAddress;

/// A result code other than 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal(pub u32);

impl Refusal {
    /// This one is no failure to `R_FAILED`, since its top bit is clear.
    pub const TIMED_OUT: Self = Self(0x0940_1BFE);
    pub const BAD_HANDLE: Self = Self(0xD8E0_07F7);
    pub const BAD_POINTER: Self = Self(0xD8E0_07F6);
    pub const BAD_CHOICE: Self = Self(0xD8E0_07ED);
    pub const BAD_ADDRESS: Self = Self(0xE0E0_1BF5);
    pub const ADDRESS_IN_USE: Self = Self(0xE0A0_1BF5);
    pub const MISALIGNED: Self = Self(0xE0E0_1BF1);
    pub const OUT_OF_RANGE: Self = Self(0xE0E0_1BFD);
    pub const NOT_THE_OWNER: Self = Self(0xD8E0_041F);
    pub const OUT_OF_MEMORY: Self = Self(0xD860_07F3);
    pub const OUT_OF_HANDLES: Self = Self(0xD860_0413);
    pub const OUT_OF_THREADS: Self = Self(0xC860_180C);
    pub const NO_SUCH_PORT: Self = Self(0xD880_07FA);
    pub const NO_SUCH_SERVICE: Self = Self(0xD8E0_6406);
    pub const UNKNOWN_CALL: Self = Self(0xF8C0_07F4);
    pub const UNKNOWN_COMMAND: Self = Self(0xD900_182F);
}

impl From<BadAddress> for Refusal {
    fn from(_: BadAddress) -> Self {
        Self::BAD_POINTER
    }
}
