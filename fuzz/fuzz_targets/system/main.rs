//! The kernel and the services, on programs that are generated from well-formed calls and requests.

#![no_main]

mod assembler;
mod generator;
mod requests;

use std::time::Duration;

use magpie_emu::{Command, Emulator};
use magpie_pica::map::LCD_REGISTERS;
use magpie_system::{Card, Event, Program, Settings, System};

const MOST_FRAMES: u64 = 3;
/// Two vertical blanks, so that one without a frame does not end the run.
const STALL_LIMIT: Duration = Duration::from_millis(20);

thread_local! {
    /// It runs nothing, since other targets test the GPU. It only says which addresses exist.
    static GPU: Emulator = Emulator::new();
}

fn settings() -> Settings {
    let mut card = Card::default();
    card.add_file("/folder/file", "contents").expect("the card is empty");
    let keys = "A@0 10x20@1".parse().expect("the script parses");
    Settings::default().card(card).keys(keys).texts(["typed"]).stall_limit(STALL_LIMIT)
}

fn is_accepted(command: &Command, gpu: &Emulator) -> bool {
    match command {
        Command::Load { address, bytes } => gpu.read_memory(*address, bytes.len()).is_some(),
        // The LCD's registers cannot be read back.
        Command::WriteRegister { address, .. } => {
            gpu.read_register(*address).is_some() || LCD_REGISTERS.contains(address)
        }
        other => *other == Command::EndFrame,
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(file) = generator::program(input) else { return };
    let program = Program::from_bytes("generated.3dsx", file).expect("the generator makes whole files");
    let mut system = System::new(&program, settings()).expect("the program fits the card");
    GPU.with(|gpu| {
        while system.frame() < MOST_FRAMES
            && let Ok(event) = system.next_event(gpu)
        {
            if let Event::Command(command) = event {
                assert!(is_accepted(&command, gpu), "the GPU would refuse {command:?}");
            }
        }
    });
    system.notes();
});
