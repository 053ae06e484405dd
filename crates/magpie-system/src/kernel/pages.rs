//! The memory that every program finds mapped (documented: libctru, os.h; 3dbrew, Configuration Memory).

use magpie_emu::timing::CYCLES_PER_SECOND;

use crate::gx::VIDEO_MEMORY;
use crate::limits;
use crate::memory::layout::{CONFIGURATION_PAGE, DSP_MEMORY, SHARED_PAGE, THREAD_STORAGE};
use crate::memory::{Memory, Permissions, Usage};

/// Noon on 1 January 2020, in milliseconds since 1900. Every run starts then.
const START_DATE: u64 = (120 * 365 + 29) * 86_400_000 + 12 * 3_600_000;
/// 2.57, of system version 11.14, with the major number in the top byte.
const KERNEL_VERSION: u32 = 2 << 24 | 57 << 16;
/// That of the ordinary firmware, as opposed to safe mode's.
const CORE_VERSION: u32 = 2;
const RETAIL_UNIT: u32 = 1;
/// The New 3DS's ordinary division of memory, and its shares for the application, the system and the base.
const MEMORY_LAYOUT: u32 = 6;
const MEMORY_SHARES: [u32; 3] = [limits::MEMORY_BYTES, 100 << 20, 32 << 20];

pub fn map_system_pages(slider: f32, memory: &mut Memory<'_>) {
    let vram = VIDEO_MEMORY.start..VIDEO_MEMORY.start + VIDEO_MEMORY.physical.len() as u32;
    for range in [vram, DSP_MEMORY, THREAD_STORAGE] {
        memory.space.map(range, Permissions::READ_WRITE, Usage::Device);
    }
    memory.space.map(CONFIGURATION_PAGE..THREAD_STORAGE.start, Permissions::READ, Usage::Device);

    memory.poke_words(CONFIGURATION_PAGE, &[KERNEL_VERSION]);
    memory.poke_words(CONFIGURATION_PAGE + 0x10, &[CORE_VERSION, RETAIL_UNIT]);
    memory.poke_words(CONFIGURATION_PAGE + 0x30, &[MEMORY_LAYOUT]);
    memory.poke_words(CONFIGURATION_PAGE + 0x40, &MEMORY_SHARES);
    // The firmware's version is the kernel's.
    memory.poke_words(CONFIGURATION_PAGE + 0x60, &[KERNEL_VERSION, CORE_VERSION]);

    // libctru works out the time from a date, the tick of that date, and the ticks in a second.
    let date = [START_DATE, 0, CYCLES_PER_SECOND].map(u64::to_le_bytes);
    memory.poke_words(SHARED_PAGE + 4, &[RETAIL_UNIT]);
    memory.poke(SHARED_PAGE + 0x20, date.as_flattened());
    memory.poke(SHARED_PAGE + 0x40, date.as_flattened());
    memory.poke(SHARED_PAGE + 0x80, &slider.to_le_bytes());
}
