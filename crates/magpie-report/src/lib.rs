//! Self-contained HTML reports and traces of what Magpie's emulator did.

mod trace;

pub use trace::Trace;
