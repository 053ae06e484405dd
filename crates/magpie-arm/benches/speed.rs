//! The interpreter's instructions a second, and its time as a ratio to that of `qemu-arm`, a JIT, on the same code.
//!
//! `cargo bench -p magpie-arm` runs it. It needs Linux, `qemu-arm` and `arm-none-eabi-gcc`, and counts CPU time.

use std::path::{Path, PathBuf};
use std::process::Command;

use magpie_arm::{Cpu, FlatMemory, Memory, Registers, SP, Stop};

const WORKLOADS: [&str; 6] = ["waiting", "sorting", "checksum", "blending", "singles", "doubles"];
const BASE: u32 = 0x10_0000;
const MEMORY_BYTES: u32 = 0x10_0000;

fn output_of(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Gives the ELF file, and the memory that it loads.
fn build(workload: &str) -> (PathBuf, FlatMemory) {
    let elf = Path::new(env!("CARGO_TARGET_TMPDIR")).join(workload);
    let image = elf.with_extension("bin");
    output_of(
        Command::new("arm-none-eabi-gcc")
            .args(["-march=armv6k", "-mtune=mpcore", "-mfloat-abi=hard", "-mfpu=vfp", "-marm", "-O2"])
            .args(["-Wall", "-Wextra", "-Werror", "-fno-math-errno", "-ffreestanding", "-nostdlib"])
            .args([format!("-DWORKLOAD={workload}"), format!("-Wl,-Ttext={BASE:#x}")])
            .args([concat!(env!("CARGO_MANIFEST_DIR"), "/benches/workloads.c"), "-o"])
            .arg(&elf),
    );
    output_of(Command::new("arm-none-eabi-objcopy").arg("-Obinary").args([&elf, &image]));
    let mut bytes = std::fs::read(image).expect("objcopy has written it");
    bytes.resize(MEMORY_BYTES as usize, 0);
    (elf, FlatMemory { base: BASE, bytes })
}

/// The CPU time of this process and of its children that have ended.
fn cpu_seconds() -> f64 {
    const TICKS_A_SECOND: f64 = 100.0;
    let status = std::fs::read_to_string("/proc/self/stat").expect("this is Linux");
    let after_name = status.rsplit(')').next().unwrap_or_default();
    let times = after_name.split_whitespace().skip(11).take(4).map(|ticks| ticks.parse::<f64>().expect("a number"));
    times.sum::<f64>() / TICKS_A_SECOND
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = cpu_seconds();
    (work(), cpu_seconds() - start)
}

fn main() {
    println!("workload  instructions   MIPS  time / qemu-arm's");
    for workload in WORKLOADS {
        let (elf, mut memory) = build(workload);
        let mut registers = Registers::starting_at(BASE);
        registers.r[SP] = BASE + MEMORY_BYTES;
        let (run, ours) = timed(|| Cpu::new().run(&mut registers, &mut memory, u64::MAX));
        let (result, theirs) = timed(|| output_of(Command::new("qemu-arm").args(["-cpu", "arm11mpcore"]).arg(&elf)));

        assert_eq!(run.stop, Stop::SupervisorCall(0));
        assert_eq!(memory.read_u32(registers.r[1]).map(|word| word.to_le_bytes().to_vec()), Some(result));
        let millions = run.executed as f64 / 1e6;
        println!("{workload:<9} {millions:>10.0} M {:>6.0} {:>18.1}", millions / ours, ours / theirs);
    }
}
