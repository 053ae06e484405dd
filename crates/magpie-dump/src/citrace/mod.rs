//! CiTrace, the format of Citra's recorder (documented: Citra's `citrace.h`). Words are little-endian.

mod initial_state;
mod layout;
mod reader;
mod writer;

pub(crate) use layout::MAGIC;
use magpie_pica::map::internal_address;
use magpie_pica::register::{cmdbuf_addr, cmdbuf_jump, cmdbuf_size};
pub(crate) use reader::Reader;
pub(crate) use writer::Writer;

const LIST_SIZE: u32 = internal_address(cmdbuf_size::ID);
const LIST_ADDRESS: u32 = internal_address(cmdbuf_addr::ID);
const LIST_TRIGGER: u32 = internal_address(cmdbuf_jump::ID);

/// Whether a load of `loaded` bytes, at a list's address, shows that the size which was `written` is in bytes.
///
/// Citra gives the size so, and then loads the list: four times too much of it before December 2016.
fn gives_size_in_bytes(written: u32, loaded: u32) -> bool {
    loaded == written || Some(loaded) == written.checked_mul(4)
}
