//! The emulator, on well-formed lists. Nothing may panic, and neither the SIMD level nor timing may change a byte.

#![no_main]

mod generator;
mod values;

use std::sync::LazyLock;

use magpie_dump::Dump;
use magpie_emu::{BufferKind, Command, Emulator, Options, SimdLevel};
use magpie_pica::map::{VRAM, internal_address};
use magpie_pica::register;

use crate::generator::Generator;

/// The start of VRAM, which holds the scene's buffers.
const COMPARED_BYTES: usize = 0x1_0000;

static SCENE: LazyLock<Vec<Command>> = LazyLock::new(|| {
    let dump = Dump::from_reader("scene.mgs", include_bytes!("scene.mgs").as_slice(), None);
    let commands: Vec<Command> = dump.and_then(Iterator::collect).expect("the scene parses");
    assert!(draws_pixels(&commands), "a draw in the unchanged scene must show, or the runs would test little");
    commands
});

fn in_scene(scene: &[Command], options: &Options) -> Emulator {
    let mut emulator = Emulator::with_options(options);
    emulator.run(scene).expect("the scene runs");
    emulator
}

fn registers(emulator: &Emulator) -> Vec<u32> {
    (0..register::COUNT as u16).map(|id| emulator.read_register(internal_address(id)).unwrap_or(0)).collect()
}

fn draws_pixels(scene: &[Command]) -> bool {
    let mut emulator = in_scene(scene, &Options::default());
    let commands = Generator::commands(&[], &registers(&emulator)).expect("no input is needed");
    emulator.run(commands).expect("the draw runs");
    emulator.buffer(BufferKind::Color).is_some_and(|picture| picture.pixels().iter().any(|pixel| pixel[3] != 0))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut fastest = in_scene(&SCENE, &Options::default());
    let mut plainest = in_scene(&SCENE, &Options::default().simd(SimdLevel::Baseline).timing(true));
    let Ok(commands) = Generator::commands(input, &registers(&fastest)) else { return };
    for emulator in [&mut fastest, &mut plainest] {
        emulator.run(&commands).expect("only typed commands are refused, and there are none");
    }
    let [first, second] = [&fastest, &plainest].map(|emulator| emulator.read_memory(VRAM.start, COMPARED_BYTES));
    assert!(first == second, "the two emulators drew different bytes");
});
