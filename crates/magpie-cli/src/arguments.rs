//! Options and value syntax that several subcommands share.

use std::num::NonZeroUsize;
use std::thread;

use clap::{Args, ValueEnum, value_parser};
use magpie_emu::{Emulator, Options, SimdLevel};
use magpie_pica::map::{FCRAM, VRAM, is_memory};

/// A screen has too few rows of tiles to keep more threads busy.
const MOST_DEFAULT_THREADS: NonZeroUsize = NonZeroUsize::new(8).unwrap();

// How the emulator uses this computer.
#[derive(Args, Clone)]
#[command(next_help_heading = "Speed (no option changes a pixel)")]
pub struct Host {
    /// Render on N threads; a dump uses at most 32 [default: one for each core, up to 8]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// The widest vector instructions to use
    #[arg(long, value_name = "LEVEL", default_value = "best", ignore_case = true)]
    simd: Simd,
}

#[derive(Clone, Copy, ValueEnum)]
enum Simd {
    Best,
    Avx2,
    Baseline,
}

impl Host {
    pub fn threads(&self) -> NonZeroUsize {
        let asked = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        asked.unwrap_or_else(|| thread::available_parallelism().unwrap_or(NonZeroUsize::MIN).min(MOST_DEFAULT_THREADS))
    }

    pub fn options(&self) -> Options {
        let simd = match self.simd {
            Simd::Best => SimdLevel::Best,
            Simd::Avx2 => SimdLevel::Avx2,
            Simd::Baseline => SimdLevel::Baseline,
        };
        Options::default().threads(self.threads()).simd(simd)
    }

    pub fn emulator(&self) -> Emulator {
        Emulator::with_options(&self.options())
    }
}

/// A decimal number, or a hexadecimal one after `0x`.
pub fn parse_number(text: &str) -> Result<u32, String> {
    let digits = text.trim().replace('_', "").to_ascii_lowercase();
    let number = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |digits| u32::from_str_radix(digits, 16));
    number.map_err(|_| format!("`{text}` is not a 32-bit number, in decimal or as 0x…"))
}

/// Refuses a range that the GPU does not reach.
pub fn require_memory(address: u32, length: u64) -> Result<(), String> {
    if is_memory(address, length) {
        return Ok(());
    }
    Err(format!(
        "{length} bytes at {address:#010x} are not within VRAM ({VRAM:#010x?}) or FCRAM ({FCRAM:#010x?}); \
         addresses are physical"
    ))
}
