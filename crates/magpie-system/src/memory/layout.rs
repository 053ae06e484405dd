//! Where things are in a program's address space (documented: libctru, os.h; 3dbrew, Memory layout).

use std::ops::Range;

use crate::gx::LINEAR_HEAP;
use crate::limits;

/// Code, constants and data.
pub const IMAGE: Range<u32> = 0x0010_0000..0x0400_0000;
pub const HEAP: Range<u32> = 0x0800_0000..0x0E00_0000;
/// The launcher's lists of services and arguments, with a gap between them and the stack.
pub const LAUNCHER: Range<u32> = 0x0FF0_0000..0x0FF1_0000;
/// The main thread's stack until libctru moves it to the heap.
pub const FIRST_STACK: Range<u32> = 0x0FFC_0000..0x1000_0000;
/// Where a program may put second views of memory, and shared blocks.
pub const MAPPABLE: Range<u32> = IMAGE.start..0x1400_0000;
/// The system font, which the GPU sees just past the most linear memory that a program can have.
pub const FONT: Range<u32> = 0x1BC0_0000..0x1BF3_2000;
pub const DSP_MEMORY: Range<u32> = 0x1FF0_0000..0x1FF8_0000;
pub const CONFIGURATION_PAGE: u32 = 0x1FF8_0000;
pub const SHARED_PAGE: u32 = 0x1FF8_1000;
pub const THREAD_STORAGE_BYTES: u32 = 0x200;
pub const THREAD_STORAGE: Range<u32> = 0x1FF8_2000..0x1FF8_2000 + limits::THREADS as u32 * THREAD_STORAGE_BYTES;
pub const LINEAR: Range<u32> = LINEAR_HEAP.start..LINEAR_HEAP.start + limits::MEMORY_BYTES;
/// The blocks that services share. A program reaches them only where it has mapped them.
pub const SERVICE_BLOCKS: u32 = 0xE000_0000;
