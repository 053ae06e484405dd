//! An interpreter of the ARM11 as a user-mode program sees it: ARMv6K, Thumb and VFPv2.
//!
//! A [`Cpu`] runs the [`Registers`] of one thread over a [`Memory`] until it has spent a budget of instructions or
//! meets something that only an operating system can deal with, and says which with a [`Stop`]. The results are the
//! same on every host, down to the bits of a NaN.
//!
//! ```
//! use magpie_arm::{Cpu, FlatMemory, Registers, Stop};
//!
//! let program = [0xE3A0_0006_u32, 0xE080_0100, 0xEF00_0003]; // mov r0, #6; add r0, r0, r0, lsl #2; svc 3
//! let mut memory = FlatMemory { base: 0x1000, bytes: program.map(u32::to_le_bytes).concat() };
//! let mut registers = Registers::starting_at(0x1000);
//!
//! let run = Cpu::new().run(&mut registers, &mut memory, 100);
//! assert_eq!((run.stop, run.executed, registers.r[0]), (Stop::SupervisorCall(3), 3, 30));
//! ```
//!
//! | Module | Its job |
//! |---|---|
//! | `instruction` | What an instruction means, whether it was ARM or Thumb |
//! | `decode` | From bits to an instruction |
//! | `execute` | What each instruction does |
//! | `float` | The VFP's arithmetic |
//! | `interpreter` | The cache of decoded pages, and the loop that runs them |

mod decode;
mod execute;
mod flags;
mod float;
mod instruction;
mod interpreter;
mod memory;
mod registers;
mod stop;
mod text;

pub use interpreter::Cpu;
pub use memory::{FlatMemory, Memory, PAGE_SIZE};
pub use registers::{InstructionSet, LR, PC, Registers, SP};
pub use stop::{Access, Fault, Run, Stop};
pub use text::disassemble;
