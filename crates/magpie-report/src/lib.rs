//! Self-contained HTML reports and traces of what Magpie's emulator did.

mod replay;
mod trace;

pub use replay::{Report, TooLarge};
pub use trace::Trace;
