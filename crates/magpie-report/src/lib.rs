//! Self-contained HTML reports and traces of what Magpie's emulator did.

mod failures;
mod replay;
mod trace;

pub use failures::{Failure, FailurePage};
pub use replay::{Report, TooLarge};
pub use trace::Trace;
