//! The state of one thread.

use crate::flags::Flags;
use crate::float::Fpscr;

/// The index of the stack pointer in [`Registers::r`].
pub const SP: usize = 13;
/// The index of the link register in [`Registers::r`].
pub const LR: usize = 14;
/// The index of the program counter in [`Registers::r`].
pub const PC: usize = 15;

/// The bits of the CPSR besides the condition flags.
mod cpsr {
    pub const USER_MODE: u32 = 0x10;
    pub const THUMB: u32 = 1 << 5;
    pub const BIG_ENDIAN: u32 = 1 << 9;
    pub const GREATER_OR_EQUAL_SHIFT: u32 = 16;
    pub const SATURATED: u32 = 1 << 27;
}

/// The two encodings of instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum InstructionSet {
    /// An instruction is a word.
    #[default]
    Arm,
    /// An instruction is a halfword.
    Thumb,
}

impl InstructionSet {
    /// The bytes in an instruction.
    #[inline]
    pub fn size(self) -> u32 {
        match self {
            Self::Arm => 4,
            Self::Thumb => 2,
        }
    }
}

/// Everything that belongs to one thread. To switch threads, give [`Cpu::run`](crate::Cpu::run) another of these.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    /// `r0` to `r15`. The program counter is the address of the next instruction to run.
    pub r: [u32; 16],
    /// The VFP's `s0` to `s31`. Each pair is also a double, with its low word first.
    pub s: [u32; 32],
    /// How the next instruction is encoded.
    pub instruction_set: InstructionSet,
    /// TPIDRURO, which the program reads with `mrc p15, 0, rd, c13, c0, 3` and cannot change.
    pub thread_pointer: u32,
    /// TPIDRURW, which the program may use as it likes.
    pub(crate) thread_word: u32,
    pub(crate) flags: Flags,
    /// The sticky Q flag.
    pub(crate) saturated: bool,
    /// The four GE flags, one for each byte of a word.
    pub(crate) greater_or_equal: u8,
    /// The E flag, which `setend` changes.
    pub(crate) big_endian: bool,
    pub(crate) fpscr: Fpscr,
    /// The hook at which the thread last stopped, and which it passes when it next runs.
    pub(crate) reported_hook: Option<u32>,
}

impl Registers {
    /// Registers that are all zero, about to run the code at `entry`. Bit 0 of `entry` selects Thumb.
    pub fn starting_at(entry: u32) -> Self {
        let mut registers = Self::default();
        registers.jump(entry);
        registers
    }

    /// Goes to `target` as `bx` does: bit 0 selects Thumb.
    #[inline]
    pub fn jump(&mut self, target: u32) {
        self.instruction_set = if target & 1 == 0 { InstructionSet::Arm } else { InstructionSet::Thumb };
        self.r[PC] = target & !1;
    }

    /// The program status register.
    pub fn cpsr(&self) -> u32 {
        let bit = |is_set: bool, mask: u32| if is_set { mask } else { 0 };
        self.flags.to_top_bits()
            | bit(self.saturated, cpsr::SATURATED)
            | u32::from(self.greater_or_equal) << cpsr::GREATER_OR_EQUAL_SHIFT
            | bit(self.big_endian, cpsr::BIG_ENDIAN)
            | bit(self.instruction_set == InstructionSet::Thumb, cpsr::THUMB)
            | cpsr::USER_MODE
    }

    /// Sets the part of the program status register that user mode can write: N, Z, C, V, Q, GE and E.
    pub fn set_cpsr(&mut self, value: u32) {
        self.flags = Flags::from_top_bits(value);
        self.saturated = value & cpsr::SATURATED != 0;
        self.greater_or_equal = (value >> cpsr::GREATER_OR_EQUAL_SHIFT) as u8 & 0xF;
        self.big_endian = value & cpsr::BIG_ENDIAN != 0;
    }

    /// The VFP's status and control register.
    pub fn fpscr(&self) -> u32 {
        self.fpscr.bits()
    }

    /// Sets the VFP's status and control register. The bits that enable traps stay zero.
    pub fn set_fpscr(&mut self, value: u32) {
        self.fpscr = Fpscr::from_bits(value);
    }
}
