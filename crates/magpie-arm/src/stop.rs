//! Why a run ends.

use std::fmt;

/// The outcome of [`Cpu::run`](crate::Cpu::run).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// How many instructions were completed, counting those whose condition failed.
    pub executed: u64,
    /// Why no more were.
    pub stop: Stop,
}

/// Why a run ended.
///
/// After a supervisor call, the program counter is the address of the next instruction. In every other case it is that
/// of the instruction that has not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The budget of instructions is spent.
    Budget,
    /// An `svc` with this number has run.
    SupervisorCall(u32),
    /// The thread has reached an address given to [`Cpu::add_hook`](crate::Cpu::add_hook). Run it again to go on.
    Hook,
    /// The instruction is a `bkpt` with this number.
    Breakpoint(u16),
    /// The instruction does not exist in ARMv6K, or user mode may not use it.
    Undefined,
    /// The instruction could not be fetched, or could not reach its data.
    Fault(Fault),
}

/// A failed access to memory.
///
/// The instruction has changed no register, its base included. The exception is a transfer of many registers, which has
/// moved those that come before the faulting address, as on the chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Where the access starts.
    pub address: u32,
    /// What it was for.
    pub access: Access,
    /// Whether the address lacks the alignment that the instruction needs. If not, the memory refused it.
    pub misaligned: bool,
}

/// What an access to memory is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// A load.
    Read,
    /// A store.
    Write,
    /// The fetch of an instruction.
    Execute,
}

impl Fault {
    #[inline]
    pub(crate) fn refused(access: Access, address: u32) -> Self {
        Self { address, access, misaligned: false }
    }
}

impl From<Fault> for Stop {
    #[inline]
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = if self.misaligned { "a misaligned" } else { "a bad" };
        let access = match self.access {
            Access::Read => "read from",
            Access::Write => "write to",
            Access::Execute => "jump to",
        };
        write!(f, "{access} {cause} address, {:#010x}", self.address)
    }
}

impl std::error::Error for Fault {}
