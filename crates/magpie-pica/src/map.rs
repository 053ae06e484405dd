//! Physical addresses (documented: 3dbrew, Memory layout).

use core::ops::Range;

/// Video memory: two banks of 3 MiB.
pub const VRAM: Range<u32> = 0x1800_0000..0x1860_0000;
/// Main memory, at the New 3DS's 256 MiB.
pub const FCRAM: Range<u32> = 0x2000_0000..0x3000_0000;
/// The registers that the CPU writes: fills, screens and transfers.
pub const EXTERNAL_REGISTERS: Range<u32> = 0x1040_0000..0x1040_1000;
/// The registers that command lists write, as the CPU sees them.
pub const INTERNAL_REGISTERS: Range<u32> = 0x1040_1000..0x1040_1C00;
/// The registers of the two LCD panels.
pub const LCD_REGISTERS: Range<u32> = 0x1020_2000..0x1020_3000;

/// The address at which the CPU reaches an external register.
pub const fn external_address(id: u16) -> u32 {
    EXTERNAL_REGISTERS.start + id as u32 * 4
}

/// The address at which the CPU reaches an internal register.
pub const fn internal_address(id: u16) -> u32 {
    INTERNAL_REGISTERS.start + id as u32 * 4
}

/// Whether `length` bytes at `address` lie wholly in VRAM or wholly in FCRAM.
pub const fn is_memory(address: u32, length: u64) -> bool {
    let end = (address as u64).saturating_add(length);
    (address >= VRAM.start && end <= VRAM.end as u64) || (address >= FCRAM.start && end <= FCRAM.end as u64)
}
