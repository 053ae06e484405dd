//! CiTrace, the format of Citra's recorder (documented: Citra's `citrace.h`). Words are little-endian.

mod initial_state;
mod layout;
mod reader;

pub(crate) use layout::MAGIC;
pub(crate) use reader::Reader;
