//! Branches, calls and loops (documented: 3dbrew, GPU/Shader Instruction Set).
//!
//! Lanes that branch differently split into groups, each with stacks of its own, so every lane behaves exactly as it
//! would alone. Groups join again when they reach the same state.

use magpie_pica::shader::{Condition, Instruction, Opcode};

use super::unit::{LoopUniform, Shader};
use crate::render::geometry::fault::Fault;

const CALL_DEPTH: usize = 4;
const BRANCH_DEPTH: usize = 8;
const LOOP_DEPTH: usize = 4;

/// A stack that forgets its oldest entry when it overflows.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stack<T, const DEPTH: usize> {
    entries: [T; DEPTH],
    length: u8,
}

impl<T: Copy + Default, const DEPTH: usize> Default for Stack<T, DEPTH> {
    fn default() -> Self {
        Self { entries: [T::default(); DEPTH], length: 0 }
    }
}

impl<T: Copy + Default, const DEPTH: usize> Stack<T, DEPTH> {
    fn push(&mut self, entry: T) -> Result<(), Fault> {
        let is_full = usize::from(self.length) == DEPTH;
        if is_full {
            self.entries.rotate_left(1);
        } else {
            self.length += 1;
        }
        self.entries[usize::from(self.length) - 1] = entry;
        if is_full { Err(Fault::StackOverflow) } else { Ok(()) }
    }

    fn top(&mut self) -> Option<&mut T> {
        self.entries.get_mut(usize::from(self.length).wrapping_sub(1))
    }

    /// Clears the entry, so that equal stacks compare equal.
    fn pop_if(&mut self, condition: impl FnOnce(&T) -> bool) -> Option<T> {
        let entry = self.top().filter(|entry| condition(entry)).map(std::mem::take)?;
        self.length -= 1;
        Some(entry)
    }
}

/// On reaching `end`, go on at `resume`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Scope {
    end: u16,
    resume: u16,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Loop {
    body: Scope,
    repeats: u8,
    step: u8,
}

/// Where a group of lanes is, and where it will return to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Flow {
    /// The word of the next instruction.
    pub at: u16,
    /// `aL`
    pub counter: u8,
    calls: Stack<Scope, CALL_DEPTH>,
    branches: Stack<Scope, BRANCH_DEPTH>,
    loops: Stack<Loop, LOOP_DEPTH>,
}

impl Flow {
    pub fn starting_at(at: u16) -> Self {
        Self { at, ..Self::default() }
    }

    /// Moves past an instruction that does not branch.
    #[inline(always)]
    pub fn advance(&mut self) {
        if self.calls.length | self.branches.length | self.loops.length == 0 {
            self.at += 1;
        } else {
            self.leave_scopes(self.at + 1);
        }
    }

    /// The nearest word ahead at which a call, a branch or a loop ends.
    #[inline(always)]
    pub fn next_end(&mut self) -> u16 {
        let ends = [self.calls.top().copied(), self.branches.top().copied(), self.loops.top().map(|it| it.body)];
        ends.into_iter().flatten().map(|scope| scope.end).filter(|&end| end > self.at).min().unwrap_or(u16::MAX)
    }

    /// Runs a flow instruction whose condition is `holds`.
    pub fn branch(&mut self, instruction: Instruction, holds: bool, shader: &Shader) -> Result<(), Fault> {
        let (next, target) = (self.at + 1, instruction.target());
        let past_target = target + instruction.count();
        let (destination, outcome) = match instruction.opcode() {
            Opcode::Ifu | Opcode::Ifc if holds => {
                (next, self.branches.push(Scope { end: target, resume: past_target }))
            }
            Opcode::Ifu | Opcode::Ifc => (target, Ok(())),
            _ if !holds => (next, Ok(())),
            Opcode::Jmpc | Opcode::Jmpu => (target, Ok(())),
            Opcode::Loop => {
                let LoopUniform { repeats, start, step } = shader.integers[usize::from(instruction.uniform() % 4)];
                self.counter = start;
                (next, self.loops.push(Loop { body: Scope { end: target + 1, resume: next }, repeats, step }))
            }
            Opcode::Break | Opcode::Breakc => match self.loops.pop_if(|_| true) {
                Some(left) => (left.body.end, Ok(())),
                None => (next, Err(Fault::BreakOutsideLoop)),
            },
            _ => (target, self.calls.push(Scope { end: past_target, resume: next })),
        };
        self.leave_scopes(destination);
        outcome
    }

    /// Each stack looks at the word after this one. A loop outranks a branch, which outranks a call, then a jump.
    fn leave_scopes(&mut self, destination: u16) {
        let next = self.at + 1;
        let after_calls = self.leave_calls(next);
        let after_branch = self.branches.pop_if(|branch| branch.end == next).map(|branch| branch.resume);
        let after_turn = self.end_turn(next);
        self.at = after_turn.or(after_branch).or(after_calls).unwrap_or(destination);
    }

    /// Returns from the calls that end at `next`, or where the one before returns to.
    fn leave_calls(&mut self, next: u16) -> Option<u16> {
        let mut reached = None;
        for nth in 1..=CALL_DEPTH {
            let Some(call) = self.calls.pop_if(|call| call.end == reached.unwrap_or(next)) else { break };
            // The chip misses the last of four returns in a row.
            if nth < CALL_DEPTH {
                reached = Some(call.resume);
            }
        }
        reached
    }

    /// If the innermost loop ends at `next`: its first word or, after its last turn, `next`.
    fn end_turn(&mut self, next: u16) -> Option<u16> {
        let current = self.loops.top().filter(|current| current.body.end == next)?;
        self.counter = self.counter.wrapping_add(current.step);
        if current.repeats == 0 {
            self.loops.pop_if(|_| true);
            return Some(next);
        }
        current.repeats -= 1;
        Some(current.body.resume)
    }
}

/// The lanes for which a flow instruction's condition holds, given the bits of `cmp.x` and `cmp.y`.
pub fn condition(instruction: Instruction, comparisons: [u16; 2], shader: &Shader) -> u16 {
    let all_if = |holds: bool| if holds { u16::MAX } else { 0 };
    let boolean = shader.booleans >> instruction.uniform() & 1 != 0;
    match instruction.opcode() {
        Opcode::Ifu | Opcode::Callu => all_if(boolean),
        Opcode::Jmpu => all_if(boolean != (instruction.count() & 1 != 0)),
        Opcode::Ifc | Opcode::Callc | Opcode::Jmpc | Opcode::Breakc => {
            let [x, y] = [0, 1].map(|axis| comparisons[axis] ^ all_if(!instruction.references()[axis]));
            match instruction.condition() {
                Condition::Either => x | y,
                Condition::Both => x & y,
                Condition::X => x,
                Condition::Y => y,
            }
        }
        _ => u16::MAX,
    }
}

/// Lanes that are in the same state.
#[derive(Clone, Copy)]
pub struct Group {
    pub flow: Flow,
    pub lanes: u16,
    /// Whether the last instruction was MOVA.
    pub after_mova: bool,
}

/// Takes the group that is furthest behind, joined with all that have reached its state.
pub fn take_hindmost(waiting: &mut Vec<Group>) -> Option<Group> {
    let mut chosen = *waiting.iter().min_by_key(|group| group.flow.at)?;
    waiting.retain(|group| {
        let joins = group.flow == chosen.flow && group.after_mova == chosen.after_mova;
        chosen.lanes |= if joins { group.lanes } else { 0 };
        !joins
    });
    Some(chosen)
}
