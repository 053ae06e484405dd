//! Self-contained HTML reports and traces of what Magpie's emulator did.
