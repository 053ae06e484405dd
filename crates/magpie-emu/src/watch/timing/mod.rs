//! What work would cost a console, in cycles of the GPU's clock.
//!
//! With [`Options::timing`](crate::Options::timing) the units count their [`Work`], and one model prices it. Timing
//! never changes a pixel, and work is still done at once: a [`Clock`] says when a console would have finished it.
//!
//! ```
//! use magpie_cmdlist::CommandList;
//! use magpie_cmdlist::state::Target;
//! use magpie_emu::timing::{Unit, microseconds};
//! use magpie_emu::{Emulator, Options};
//!
//! let mut list = CommandList::default();
//! list.set_target(&Target::new(0x1800_0000, 240, 400))?;
//! list.clear_color([0, 0, 0, 255])?;
//!
//! let mut emulator = Emulator::with_options(&Options::default().timing(true));
//! let clock = emulator.run(&list)?.clock_mut();
//! assert!(clock.is_busy(Unit::Fill0));
//! while let Some(interrupt) = clock.advance_to_interrupt() {
//!     println!("{} is done after {:.0} µs", interrupt.unit.name(), microseconds(interrupt.cycle));
//! }
//! assert!(!clock.is_busy(Unit::Fill0));
//! # Ok::<(), magpie_emu::Error>(())
//! ```

mod advice;
mod clock;
mod cost;
mod count;
mod meter;
mod model;
mod work;

pub use self::clock::{Clock, Interrupt};
pub use self::cost::{DrawCost, Estimates, FrameCost, JobCost, Stage, Unit};
pub(crate) use self::meter::Meter;
pub use self::work::{ShaderWork, Work};
pub use crate::render::count::{PixelWork, Traffic};

/// The GPU's clock rate (documented: 3dbrew).
pub const CYCLES_PER_SECOND: u64 = 268_111_856;
/// The time from one refresh of the screens to the next (documented: 3dbrew).
pub const CYCLES_PER_FRAME: u64 = 4_481_136;

/// A number of cycles as a time.
pub fn microseconds(cycles: u64) -> f64 {
    cycles as f64 * 1e6 / CYCLES_PER_SECOND as f64
}
