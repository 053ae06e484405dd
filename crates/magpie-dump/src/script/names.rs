//! Registers by their names.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use magpie_pica::map::{INTERNAL_REGISTERS, external_address, internal_address};
use magpie_pica::register::{self, Register, Role, external};

use super::error::Parsed;
use super::lines::Word;
use super::suggest::suggestion;
use crate::registers::id_in;

/// The address of each register, by each of its names in capitals.
static ADDRESSES: LazyLock<BTreeMap<String, u32>> = LazyLock::new(|| {
    let mut addresses = BTreeMap::new();
    for instance in register::all().flat_map(Register::instances) {
        let (name, address) = (instance.to_string(), internal_address(instance.id));
        addresses.extend(libctru_name(&name, instance.register.role).map(|name| (name, address)));
        addresses.insert(name, address);
    }
    for instance in external::all().flat_map(Register::instances) {
        addresses.insert(instance.to_string(), external_address(instance.id));
    }
    addresses
});

/// libctru gives some ports no number, and numbers the attribute buffers in hexadecimal.
fn libctru_name(name: &str, role: Role) -> Option<String> {
    match name.split_once('_')? {
        _ if role == Role::Port => name.strip_suffix('0').map(str::to_owned),
        ("ATTRIBBUFFER10", part) => Some(format!("ATTRIBBUFFERA_{part}")),
        ("ATTRIBBUFFER11", part) => Some(format!("ATTRIBBUFFERB_{part}")),
        _ => None,
    }
}

/// The address of the register that has this name.
pub fn find(name: &str) -> Option<u32> {
    let name = name.to_ascii_uppercase();
    let Some(name) = name.strip_prefix("GPUREG_") else { return ADDRESSES.get(&name).copied() };
    // libctru names each register of unknown purpose by its id, as in `GPUREG_02FF`.
    let id = u16::from_str_radix(name, 16).ok().filter(|&id| name.len() == 4 && usize::from(id) < register::COUNT);
    ADDRESSES.get(name).copied().or(id.map(internal_address))
}

/// The address of the register that `word` names or gives.
pub fn address(word: Word<'_>) -> Parsed<u32> {
    address_or(word, &[])
}

/// The id of the internal register that `word` names or gives. An error may suggest one of `keywords` in its place.
pub fn id(word: Word<'_>, keywords: &[&str]) -> Parsed<u16> {
    if word.is_number() {
        return Ok(word.up_to(u16::MAX.into())? as u16);
    }
    id_in(INTERNAL_REGISTERS, address_or(word, keywords)?)
        .ok_or_else(|| word.error("a list cannot reach this register: use `write`, outside it"))
}

fn address_or(word: Word<'_>, keywords: &[&str]) -> Parsed<u32> {
    if word.is_number() {
        return word.unsigned();
    }
    find(word.text).ok_or_else(|| {
        let name = word.text.to_ascii_uppercase();
        let known = keywords.iter().copied().chain(ADDRESSES.keys().map(String::as_str));
        let suggestion = suggestion(name.trim_start_matches("GPUREG_"), known);
        word.error(format!("there is no register {}{suggestion}", word.quoted()))
    })
}
