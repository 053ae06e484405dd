//! Runs the programs in `fixtures/programs`. The first comment of each one's source says what it does.

mod crashes;
mod files;
mod graphics;
mod input;
mod loading;
mod services;
mod text;
mod threads;

use magpie_system::{Console, Program, Settings, Stop};

/// More than any of the programs that end needs.
const MOST_FRAMES: u64 = 100;

fn fixture(file: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../fixtures/programs/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn program(file: &str) -> Program {
    Program::from_bytes(file, fixture(file)).unwrap()
}

fn start(file: &str, settings: Settings) -> Console {
    Console::new(&program(file), settings).unwrap()
}

/// Runs a program to its end, which must be an exit with `status`.
#[track_caller]
fn finish(mut console: Console, status: i32) -> Console {
    assert_eq!(console.run_to_stop(MOST_FRAMES), Some(Stop::Exit(status)), "it printed:\n{}", console.output());
    console
}

fn lines(console: &Console) -> Vec<&str> {
    console.output().lines().collect()
}

/// The red, green and blue of a pixel of the top screen.
fn top_pixel(console: &Console, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, _] = console.gpu().top_screen().unwrap().pixel(x, y).unwrap();
    [red, green, blue]
}
