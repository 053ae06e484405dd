//! The address space that a program runs in.

/// The size of the aligned pieces in which code is fetched and decoded.
pub const PAGE_SIZE: u32 = 0x1000;

/// A little-endian address space. Each method gives `None` to refuse an access, which stops the run with a
/// [`Fault`](crate::Fault).
///
/// An address may have any alignment, so an access may straddle two pages. The interpreter's loop is compiled for each
/// implementation, and is only as fast as these methods: mark them `#[inline]`, and keep their rare cases out of line.
pub trait Memory {
    /// Reads a byte.
    fn read_u8(&mut self, address: u32) -> Option<u8>;
    /// Reads a halfword.
    fn read_u16(&mut self, address: u32) -> Option<u16>;
    /// Reads a word.
    fn read_u32(&mut self, address: u32) -> Option<u32>;
    /// Writes a byte.
    fn write_u8(&mut self, address: u32, value: u8) -> Option<()>;
    /// Writes a halfword.
    fn write_u16(&mut self, address: u32, value: u16) -> Option<()>;
    /// Writes a word.
    fn write_u32(&mut self, address: u32, value: u32) -> Option<()>;

    /// Reads an aligned word of code, if it may be executed.
    ///
    /// A whole page is fetched when the program first enters it. The answers, refusals among them, are then kept until
    /// [`Cpu::invalidate`](crate::Cpu::invalidate) is called.
    fn fetch(&mut self, address: u32) -> Option<u32>;
}

/// The simplest [`Memory`]: one range of bytes, all of which can be read, written and executed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FlatMemory {
    /// The address of the first byte.
    pub base: u32,
    /// The contents.
    pub bytes: Vec<u8>,
}

impl FlatMemory {
    #[inline]
    fn at<const N: usize>(&mut self, address: u32) -> Option<&mut [u8; N]> {
        self.bytes.get_mut(address.wrapping_sub(self.base) as usize..)?.first_chunk_mut()
    }
}

impl Memory for FlatMemory {
    #[inline]
    fn read_u8(&mut self, address: u32) -> Option<u8> {
        self.at(address).map(|bytes| u8::from_le_bytes(*bytes))
    }

    #[inline]
    fn read_u16(&mut self, address: u32) -> Option<u16> {
        self.at(address).map(|bytes| u16::from_le_bytes(*bytes))
    }

    #[inline]
    fn read_u32(&mut self, address: u32) -> Option<u32> {
        self.at(address).map(|bytes| u32::from_le_bytes(*bytes))
    }

    #[inline]
    fn write_u8(&mut self, address: u32, value: u8) -> Option<()> {
        self.at(address).map(|bytes| *bytes = value.to_le_bytes())
    }

    #[inline]
    fn write_u16(&mut self, address: u32, value: u16) -> Option<()> {
        self.at(address).map(|bytes| *bytes = value.to_le_bytes())
    }

    #[inline]
    fn write_u32(&mut self, address: u32, value: u32) -> Option<()> {
        self.at(address).map(|bytes| *bytes = value.to_le_bytes())
    }

    fn fetch(&mut self, address: u32) -> Option<u32> {
        self.read_u32(address)
    }
}
