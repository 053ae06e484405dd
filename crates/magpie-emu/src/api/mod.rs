//! What a user of the crate calls: the emulator, its options, and the ways to record, save and inspect it.

pub(crate) mod costs;
pub(crate) mod emulator;
pub(crate) mod front_end;
pub(crate) mod host;
pub(crate) mod inspect;
pub(crate) mod options;
pub(crate) mod pictures;
pub(crate) mod record;
pub(crate) mod save;
