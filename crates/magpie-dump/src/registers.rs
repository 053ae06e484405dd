//! Finds a register by its address.

use std::ops::Range;

use magpie_pica::map::{EXTERNAL_REGISTERS, INTERNAL_REGISTERS};
use magpie_pica::register::{self, Instance, external};

/// The documented register that the byte at `address` is part of.
pub(crate) fn register_at(address: u32) -> Option<Instance> {
    let external = id_in(EXTERNAL_REGISTERS, address).and_then(external::by_id);
    external.or_else(|| id_in(INTERNAL_REGISTERS, address).and_then(register::by_id))
}

pub(crate) fn id_in(bank: Range<u32>, address: u32) -> Option<u16> {
    bank.contains(&address).then(|| ((address - bank.start) / 4) as u16)
}
