//! The report of a crash: the instruction, the registers and each thread's place.

use std::fmt::{self, Write};

use magpie_arm::{InstructionSet, LR, Memory as _, PC, SP, disassemble};

use super::Machine;
use crate::kernel::{Awaited, Thread};
use crate::memory::Memory;
use crate::stop::{Cause, Crash};

const REGISTER_NAMES: [&str; 16] =
    ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "sp", "lr", "pc"];
/// How much of a stack is searched for return addresses, and how many are shown.
const STACK_WORDS: usize = 512;
const MAX_CALLERS: usize = 6;

impl Machine {
    pub(super) fn report(&self, cause: Cause, memory: &mut Memory<'_>) -> Crash {
        let threads = &self.kernel.threads.all;
        let culprit =
            threads.iter().find(|thread| Some(thread.id) == self.running).filter(|_| cause != Cause::Deadlock);
        // A supervisor call has run by the time that it ends the program.
        let has_run = matches!(cause, Cause::Break(_) | Cause::Thrown(_));
        let place = |thread: &Thread| {
            let is_past_a_call = thread.wait.is_some() || has_run && Some(thread.id) == self.running;
            thread.registers.r[PC].wrapping_sub(if is_past_a_call {
                thread.registers.instruction_set.size()
            } else {
                0
            })
        };

        let mut details = String::new();
        let mut write_details = || {
            if let Some(thread) = culprit.or(threads.first()) {
                self.write_state(&mut details, thread, place(thread), memory)?;
            }
            threads.iter().try_for_each(|thread| self.write_place(&mut details, thread, place(thread), memory))?;
            if self.program.symbols.is_empty() {
                writeln!(
                    details,
                    "  With the ELF file of the same build beside the program, functions have names here."
                )?;
            }
            fmt::Result::Ok(())
        };
        write_details().expect("a string can always be written");
        Crash { cause, frame: self.frames.count(), address: culprit.map(place), details: details.trim_end().into() }
    }

    fn write_state(&self, out: &mut String, thread: &Thread, place: u32, memory: &mut Memory<'_>) -> fmt::Result {
        let registers = &thread.registers;
        let instruction = disassemble(memory, place, registers.instruction_set);
        let instruction = instruction.as_deref().unwrap_or("(there is no instruction here)");
        writeln!(out, "  in {}, at {}: {instruction}", thread.id, self.describe(place))?;
        for (names, values) in REGISTER_NAMES.chunks(4).zip(registers.r.chunks(4)) {
            names.iter().zip(values).try_for_each(|(name, value)| write!(out, "  {name:>5} {value:#010x}"))?;
            writeln!(out)?;
        }
        writeln!(out, "   cpsr {:#010x}  fpscr {:#010x}", registers.cpsr(), registers.fpscr())
    }

    fn write_place(&self, out: &mut String, thread: &Thread, place: u32, memory: &mut Memory<'_>) -> fmt::Result {
        let state = match thread.wait.as_ref().map(|wait| &wait.awaited) {
            None if Some(thread.id) == self.running => "runs".into(),
            None => "is ready".into(),
            Some(Awaited::Time) => "sleeps".into(),
            Some(Awaited::Address(address)) => format!("waits for the lock or event at {address:#010x}"),
            Some(awaited) => match awaited.objects() {
                &[id] => format!("waits for {}", self.kernel.objects.get(id).map_or("nothing", |it| it.description())),
                objects => format!("waits for {} objects", objects.len()),
            },
        };
        writeln!(out, "  {} (priority {:#x}) {state}, at {}", thread.id, thread.priority, self.describe(place))?;
        callers(thread, memory).into_iter().try_for_each(|caller| writeln!(out, "      from {}", self.describe(caller)))
    }

    fn describe(&self, address: u32) -> String {
        match self.program.symbols.describe(address).filter(|_| self.program.image.is_code(address)) {
            Some(function) => format!("{address:#010x} {function}"),
            None => format!("{address:#010x}"),
        }
    }
}

/// The calls that seem to lead to where a thread is. Programs have no frame pointers, so these are the words in `lr`
/// and on the stack that point just past a call. Some may be left over from calls that have returned.
fn callers(thread: &Thread, memory: &mut Memory<'_>) -> Vec<u32> {
    let stack = (0..STACK_WORDS as u32).map(|index| thread.registers.r[SP].wrapping_add(4 * index));
    let words: Vec<u32> = stack.map_while(|address| memory.read_word(address).ok()).collect();
    let mut calls: Vec<u32> =
        [thread.registers.r[LR]].into_iter().chain(words).filter_map(|word| call_before(word, memory)).collect();
    calls.dedup();
    calls.truncate(MAX_CALLERS);
    calls
}

/// The address of the call that would return to `address`, if there is one.
fn call_before(address: u32, memory: &mut Memory<'_>) -> Option<u32> {
    if address & 1 != 0 {
        let last = address.checked_sub(1 + InstructionSet::Thumb.size())?;
        let halfword = (memory.fetch(last & !3)? >> (8 * (last & 2))) as u16;
        let (is_second_half_of_bl, is_blx) = (halfword & 0xE800 == 0xE800, halfword & 0xFF87 == 0x4780);
        return (is_second_half_of_bl || is_blx).then_some(last);
    }
    let call = address.checked_sub(InstructionSet::Arm.size()).filter(|call| call.is_multiple_of(4))?;
    let word = memory.fetch(call)?;
    let (is_bl, is_blx) = (word & 0x0F00_0000 == 0x0B00_0000, word >> 25 == 0x7D || word & 0x0FFF_FFF0 == 0x012F_FF30);
    (is_bl || is_blx).then_some(call)
}
