//! The sizes and counts past which a program gets an error, or is refused.

use std::time::Duration;

/// The bytes of a program's file, with its RomFS or its debugging information.
pub const PROGRAM_BYTES: usize = 512 << 20;
/// The bytes of a program's code, data and heaps together: what a New 3DS gives an application.
pub const MEMORY_BYTES: u32 = 124 << 20;
/// The bytes of a program's arguments, with its own path.
pub const ARGUMENT_BYTES: usize = 32 << 10;
/// The threads that are alive at once, as on a console.
pub const THREADS: usize = 32;
/// The handles that are open at once. Each open file or folder is one.
pub const HANDLES: usize = 1024;
/// The bytes of all the files on the SD card.
pub const CARD_BYTES: u64 = 1 << 30;
/// The files and folders on the SD card.
pub const CARD_ENTRIES: usize = 65_536;
/// The bytes of a path on the SD card, in UTF-8.
pub const PATH_BYTES: usize = 1024;
/// The bytes of a system font, which must fit the block that a console has for it.
pub const FONT_BYTES: usize = 0x33_2000 - 0x80;
/// The lists, fills and transfers of one frame.
pub const GPU_JOBS_PER_FRAME: u32 = 16_384;
/// The emulated time that a program may take over one frame, unless [its settings](crate::Settings::stall_limit) differ.
pub const STALL: Duration = Duration::from_secs(10);
/// The bytes of text that a [`Console`](crate::Console) keeps.
pub const OUTPUT_BYTES: usize = 16 << 20;
