//! Memory as data accesses see it after `setend be`.

use crate::Memory;

/// Reverses the bytes of each halfword and word of data. Code stays little-endian.
pub(super) struct Swapped<'a>(pub &'a mut dyn Memory);

impl Memory for Swapped<'_> {
    fn read_u8(&mut self, address: u32) -> Option<u8> {
        self.0.read_u8(address)
    }

    fn read_u16(&mut self, address: u32) -> Option<u16> {
        self.0.read_u16(address).map(u16::swap_bytes)
    }

    fn read_u32(&mut self, address: u32) -> Option<u32> {
        self.0.read_u32(address).map(u32::swap_bytes)
    }

    fn write_u8(&mut self, address: u32, value: u8) -> Option<()> {
        self.0.write_u8(address, value)
    }

    fn write_u16(&mut self, address: u32, value: u16) -> Option<()> {
        self.0.write_u16(address, value.swap_bytes())
    }

    fn write_u32(&mut self, address: u32, value: u32) -> Option<()> {
        self.0.write_u32(address, value.swap_bytes())
    }

    fn fetch(&mut self, address: u32) -> Option<u32> {
        self.0.fetch(address)
    }
}
