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
