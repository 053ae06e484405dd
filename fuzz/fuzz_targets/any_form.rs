//! Telling forms apart, and gzip.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| magpie_fuzz::read_and_write(file, None));
