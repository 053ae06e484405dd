//! Running cases in QEMU, through `driver.c`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Case, Outcome};

pub fn build_driver() -> PathBuf {
    let driver = Path::new(env!("CARGO_TARGET_TMPDIR")).join("arm-driver");
    let status = Command::new("arm-none-eabi-gcc")
        .args(["-march=armv6k", "-marm", "-O2", "-Wall", "-Wextra", "-Werror", "-ffreestanding", "-nostdlib"])
        .args(["-Wl,-Ttext=0x30000000", "-o"])
        .arg(&driver)
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cpu/differential/driver.c"))
        .status();
    assert!(status.expect("arm-none-eabi-gcc is installed").success());
    driver
}

pub fn run(driver: &Path, cases: &[Case]) -> Vec<Outcome> {
    let input = driver.with_extension("cases");
    fs::write(&input, cases.iter().flat_map(Case::words).flat_map(u32::to_le_bytes).collect::<Vec<u8>>()).unwrap();
    let mut qemu = Command::new("qemu-arm");
    qemu.args(["-cpu", "arm11mpcore"]).arg(driver).stdin(File::open(input).unwrap());
    let output = qemu.output().expect("qemu-arm is installed");

    let words = output.stdout.as_chunks().0.chunks_exact(Outcome::WORDS);
    let outcomes: Vec<Outcome> =
        words.map(|words| Outcome::from_words(words.iter().copied().map(u32::from_le_bytes).collect())).collect();
    if let Some(case) = cases.get(outcomes.len()) {
        panic!("QEMU ended with {} at\n{case}{}", output.status, String::from_utf8_lossy(&output.stderr));
    }
    outcomes
}
