//! Tests of the CPU through its public interface.

mod differential;
mod float;
mod running;

use magpie_arm::{Cpu, FlatMemory, Registers, Run};

const CODE: u32 = 0x1000;
const DATA: u32 = 0x3000;
const END: u32 = 0x4000;
const SVC_0: u32 = 0xEF00_0000;

/// A CPU with a program at `CODE`, and zeros from there to `END`.
struct Machine {
    cpu: Cpu,
    registers: Registers,
    memory: FlatMemory,
}

impl Machine {
    fn new(program: &[u32]) -> Self {
        let mut bytes: Vec<u8> = program.iter().flat_map(|word| word.to_le_bytes()).collect();
        bytes.resize((END - CODE) as usize, 0);
        Self { cpu: Cpu::new(), registers: Registers::starting_at(CODE), memory: FlatMemory { base: CODE, bytes } }
    }

    fn run(&mut self, budget: u64) -> Run {
        self.cpu.run(&mut self.registers, &mut self.memory, budget)
    }
}
