//! `.mgd` files. The input is also wrapped in a sound block, or the checksum would keep it from the records.

#![no_main]

use std::io::Read;

use flate2::read::DeflateEncoder;
use flate2::{Compression, Crc};
use magpie_dump::Form;

fn wrapped(records: &[u8]) -> Vec<u8> {
    let mut stored = Vec::new();
    DeflateEncoder::new(records, Compression::none()).read_to_end(&mut stored).expect("memory cannot fail");
    let mut checksum = Crc::new();
    checksum.update(records);
    let header = [1, stored.len() as u32, records.len() as u32, checksum.sum()].map(u32::to_le_bytes);
    [b"\x89MGD\r\n\x1A\n", header.as_flattened(), &stored].concat()
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    magpie_fuzz::read_and_write(file, Some(Form::Native));
    magpie_fuzz::read_and_write(&wrapped(file), None);
});
