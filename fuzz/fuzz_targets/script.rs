//! Scripts.

#![no_main]

use magpie_dump::Form;

libfuzzer_sys::fuzz_target!(|file: &[u8]| magpie_fuzz::read_and_write(file, Some(Form::Script)));
