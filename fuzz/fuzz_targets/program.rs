//! The loaders of 3DSX files, ELF files and fonts. A program that loads runs until it first does something.

#![no_main]

use std::time::Duration;

use magpie_emu::Emulator;
use magpie_system::{Font, Program, Settings, System};

thread_local! {
    static GPU: Emulator = Emulator::new();
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Err(error) = Font::from_bytes("input", file) {
        assert!(error.offset.is_some(), "a refusal must name its place: {error}");
    }
    match Program::from_bytes("input", file) {
        Ok(program) => {
            let settings = Settings::default().stall_limit(Duration::ZERO);
            let mut system = System::new(&program, settings).expect("a program that loads can start");
            GPU.with(|gpu| drop(system.next_event(gpu)));
        }
        Err(error) => assert!(error.offset.is_some(), "a refusal must name its place: {error}"),
    }
});
