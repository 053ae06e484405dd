//! The state in which a case ends.

use magpie_arm::{Access, Cpu, Fault, FlatMemory, InstructionSet, Memory, PAGE_SIZE, PC, Stop};

use super::case::{Case, DATA, ENTRY, register_words};

/// The signals by which Linux reports each stop.
const SIGILL: u32 = 4;
const SIGTRAP: u32 = 5;
const SIGBUS: u32 = 7;
const SIGSEGV: u32 = 11;

/// From here on, QEMU has the driver, its stack and the kernel's helper page.
const QEMUS_OWN: u32 = 0x3000_0000;

/// FNV-1a, a word at a time, with a rotation that lets a word's top bits reach the low ones.
pub fn digest(words: impl Iterator<Item = u32>) -> u32 {
    words.fold(0x811C_9DC5, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193).rotate_left(13))
}

/// The driver's `struct Outcome`.
#[derive(PartialEq)]
pub struct Outcome(Vec<u32>);

impl Outcome {
    pub const WORDS: usize = 53;

    pub fn from_words(words: Vec<u32>) -> Self {
        Self(words)
    }

    pub fn words(self) -> Vec<u32> {
        self.0
    }

    /// Runs a case in the interpreter. It gives `None` for one that cannot be compared: a case that loops, makes a
    /// system call, touches QEMU's own memory, or does the unpredictable jump to ARM code at an odd halfword.
    pub fn interpreted(case: &Case) -> Option<Self> {
        let (mut cpu, mut registers, mut memory) = (Cpu::new(), case.registers.clone(), Protected(case.memory()));
        let mut steps = 0..20;
        let (signal, address) = loop {
            steps.next()?;
            if registers.instruction_set == InstructionSet::Arm && registers.r[PC] & 2 != 0 {
                return None;
            }
            match cpu.run(&mut registers, &mut memory, 1).stop {
                Stop::Budget => {}
                Stop::Undefined => break (SIGILL, registers.r[PC]),
                Stop::Breakpoint(_) => break (SIGTRAP, registers.r[PC]),
                Stop::Fault(Fault { address: QEMUS_OWN.., .. }) | Stop::SupervisorCall(_) | Stop::Hook => return None,
                Stop::Fault(Fault { address, misaligned: true, .. }) => break (SIGBUS, address),
                Stop::Fault(Fault { address, access, .. }) if may_be_partial(address, access) => return None,
                Stop::Fault(Fault { address, .. }) => break (SIGSEGV, address),
            }
        };
        let data = memory.0.bytes[PAGE_SIZE as usize..].as_chunks().0.iter().copied().map(u32::from_le_bytes);
        Some(Self([register_words(&registers), vec![signal, address, digest(data)]].concat()))
    }

    /// Whether the case has reached the trap after its last instruction.
    pub fn has_completed(&self, case: &Case) -> bool {
        (ENTRY + case.length..=ENTRY + case.length + 2).contains(&self.0[PC])
    }

    pub fn differences(&self, qemu: &Self, case: &Case) -> String {
        let numbered = |letter: char, count: u32| (0..count).map(move |index| format!("{letter}{index}"));
        let last = ["fpscr", "signal", "address", "digest of the data"].map(String::from);
        let names = numbered('r', 16).chain(["cpsr".into()]).chain(numbered('s', 32)).chain(last);
        let before = register_words(&case.registers);
        let differing = names.enumerate().filter(|&(index, _)| self.0[index] != qemu.0[index]);
        let lines = differing.map(|(index, name)| {
            let was = before.get(index).map(|word| format!(", and was {word:08x}")).unwrap_or_default();
            format!("    {name} is {:08x} here and {:08x} in QEMU{was}\n", self.0[index], qemu.0[index])
        });
        lines.collect()
    }
}

/// Whether a refused access may have begun on the page before. ARM leaves open how much of it is then done.
fn may_be_partial(address: u32, access: Access) -> bool {
    access != Access::Execute && (address % PAGE_SIZE > PAGE_SIZE - 4 || address == DATA + PAGE_SIZE)
}

/// Memory whose code cannot be written, and whose data cannot be run.
struct Protected(FlatMemory);

impl Protected {
    fn writable(&mut self, address: u32) -> Option<&mut FlatMemory> {
        (address >= DATA).then_some(&mut self.0)
    }
}

impl Memory for Protected {
    fn read_u8(&mut self, address: u32) -> Option<u8> {
        self.0.read_u8(address)
    }

    fn read_u16(&mut self, address: u32) -> Option<u16> {
        self.0.read_u16(address)
    }

    fn read_u32(&mut self, address: u32) -> Option<u32> {
        self.0.read_u32(address)
    }

    fn write_u8(&mut self, address: u32, value: u8) -> Option<()> {
        self.writable(address)?.write_u8(address, value)
    }

    fn write_u16(&mut self, address: u32, value: u16) -> Option<()> {
        self.writable(address)?.write_u16(address, value)
    }

    fn write_u32(&mut self, address: u32, value: u32) -> Option<()> {
        self.writable(address)?.write_u32(address, value)
    }

    fn fetch(&mut self, address: u32) -> Option<u32> {
        self.0.fetch(address).filter(|_| address < DATA)
    }
}
