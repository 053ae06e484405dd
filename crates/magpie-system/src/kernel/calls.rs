//! The supervisor calls. Each takes its arguments from `r0` on, and leaves a result code there, with outputs after it.

use std::ops::Range;
use std::time::Duration;

use super::threads::{CORES, check_priority};
use super::{Awaited, Kernel, Object, ObjectId, Refusal, Reset, Signal, Start, Thread, ticks_of};
use crate::limits;
use crate::memory::Memory;

/// These stand for the caller's own thread and process wherever a handle is due.
const THIS_THREAD: u32 = 0xFFFF_8000;
const THIS_PROCESS: u32 = 0xFFFF_8001;
const PROCESS_ID: u32 = 40;
/// The handles or resources that one call may name.
pub(super) const MAX_LIST_LENGTH: u32 = 256;
const PORT_NAME_BYTES: usize = 12;
const COMMITTED_MEMORY: u32 = 1;
const THREAD_COUNT: u32 = 2;

/// What is left to do after a call, for the parts of the system above the kernel.
#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Nothing,
    /// The program has read the clock.
    ClockRead,
    /// What can be executed in this range has changed.
    CodeChanged(Range<u32>),
    Connect {
        port: String,
    },
    Request {
        session: ObjectId,
    },
    DebugText {
        address: u32,
        size: u32,
    },
    Break {
        reason: u32,
    },
    Exit,
}

pub(super) type Answer = Result<Outcome, Refusal>;

impl Kernel {
    /// Serves a call of the current thread.
    pub fn call(&mut self, number: u32, memory: &mut Memory<'_>) -> Outcome {
        let [r0, r1, r2, r3, r4, r5, ..] = self.threads.current().registers.r;
        let answer = match number {
            0x01 => self.control_memory(r0, r1, r2, r3, r4, memory),
            0x02 => self.query_memory(r2, memory),
            0x03 => Ok(Outcome::Exit),
            0x08 => self
                .create_thread(&Start { priority: r0, entry: r1, argument: r2, stack_top: r3, core: core(r4) }, memory),
            0x09 => {
                self.exit_thread();
                Ok(if self.threads.all.is_empty() { Outcome::Exit } else { Outcome::Nothing })
            }
            0x0A => self.sleep(r0, r1),
            0x0B => self.thread(r1).map(|thread| thread.priority).and_then(|priority| self.succeed(&[priority])),
            0x0C => self.set_priority(r0, r1),
            0x0F => self.thread(r1).map(|thread| thread.core).and_then(|core| self.succeed(&[core])),
            0x11 => {
                let thread = self.threads.current();
                thread.registers.r[0] = thread.core;
                Ok(Outcome::Nothing)
            }
            0x13 => self.create_mutex(r1 as u8 != 0),
            0x14 => self.release_mutex(r0),
            0x15 if r1 > r2 || r2 > i32::MAX as u32 => Err(Refusal::OUT_OF_RANGE),
            0x15 => self.create(Object::Semaphore { count: r1, maximum: r2 }),
            0x16 => self.release_semaphore(r1, r2),
            0x17 => reset(r1).and_then(|reset| self.create(Object::event(reset))),
            0x18 => self.signal_event(r0),
            0x19 | 0x1D => self.clear_signal(r0),
            0x1A => reset(r1).and_then(|reset| self.create(Object::Timer(Signal { reset, is_raised: false }))),
            0x1B => self.set_timer(r0, ticks(r2, r3), ticks(r1, r4)),
            0x1C => self.stop_timer(r0),
            0x1E => self.create_block(r1, r2, memory),
            0x1F => self.map_block(r0, r1, r2, memory),
            0x20 => self.unmap_block(r0, r1, memory),
            0x21 => self.create(Object::Arbiter),
            0x22 => self.arbitrate(r1, r2, r3 as i32, self.deadline(r4, r5), memory),
            0x23 => self.objects.close(r0).and_then(|()| self.succeed(&[])),
            0x24 => self.wait_for_one(r0, self.deadline(r2, r3)),
            0x25 => self.wait_for_many(r1, r2, r3 as u8 != 0, self.deadline(r0, r4), memory),
            0x27 => self.duplicate(r1),
            0x28 => {
                let now = self.now;
                self.threads.current().registers.r[..2].copy_from_slice(&[now as u32, (now >> 32) as u32]);
                Ok(Outcome::ClockRead)
            }
            // GetSystemInfo and GetProcessInfo, for the memory in use.
            0x2A if r1 == 0 => self.succeed(&[if r2 <= 1 { memory.space.bytes_in_use() } else { 0 }, 0]),
            0x2B if r2 <= 2 => self.succeed(&[memory.space.bytes_in_use(), 0]),
            // Programs ask for other kinds to learn whether they run under custom firmware.
            0x2A | 0x2B => Err(Refusal::BAD_CHOICE),
            0x2D => Ok(Outcome::Connect { port: port_name(r1, memory) }),
            0x32 => self.objects.id_of(r0).map(|session| Outcome::Request { session }),
            0x35 | 0x36 => self.succeed(&[PROCESS_ID]),
            0x37 => self.thread(r1).map(|thread| thread.id.0 + 1).and_then(|id| self.succeed(&[id])),
            0x38 => self.create(Object::ResourceLimit),
            0x39 => self.resources(r0, r2, r3, [limits::MEMORY_BYTES, limits::THREADS as u32], memory),
            0x3A => self.resources(r0, r2, r3, [memory.space.bytes_in_use(), self.threads.all.len() as u32], memory),
            0x3C => Ok(Outcome::Break { reason: r0 & 0xFF }),
            0x3D => self.succeed(&[]).map(|_| Outcome::DebugText { address: r0, size: r1 }),
            // The CPU's data cache is not modelled, but a program that writes code flushes it before it runs that code.
            0x52..=0x54 => self.succeed(&[]).map(|_| Outcome::CodeChanged(r1..r1.saturating_add(r2))),
            0x70 => self.control_process_memory(r1, r3, r4, r5, memory),
            // Luma3DS adds these for the same purpose: two for the data cache, and two for the instruction cache.
            0x91 | 0x92 => self.succeed(&[]),
            0x93 => self.succeed(&[]).map(|_| Outcome::CodeChanged(r0..r0.saturating_add(r1))),
            0x94 => self.succeed(&[]).map(|_| Outcome::CodeChanged(0..u32::MAX)),
            _ => {
                self.outbox.note(format_args!("the supervisor call {number:#04x} is not emulated, and gave an error"));
                Err(Refusal::UNKNOWN_CALL)
            }
        };
        answer.unwrap_or_else(|refusal| {
            self.answer(Err(refusal));
            Outcome::Nothing
        })
    }

    /// Gives the current thread the outputs of its call, or a refusal.
    pub fn answer(&mut self, outputs: Result<&[u32], Refusal>) {
        let registers = &mut self.threads.current().registers.r;
        // libctru stores `r1` even after a failure, and a stale handle there would be worse than none.
        let (code, outputs) = outputs.map_or_else(|Refusal(code)| (code, &[0][..]), |outputs| (0, outputs));
        registers[0] = code;
        registers[1..=outputs.len()].copy_from_slice(outputs);
    }

    pub(super) fn succeed(&mut self, outputs: &[u32]) -> Answer {
        self.answer(Ok(outputs));
        Ok(Outcome::Nothing)
    }

    pub(super) fn create(&mut self, object: Object) -> Answer {
        let handle = self.objects.create_with_handle(object)?;
        self.succeed(&[handle])
    }

    /// A timeout of −1 never ends. Any other negative one has ended already (assumed, after Azahar): a program that
    /// sleeps for what is left of its frame asks for that when it is late.
    fn deadline(&self, low: u32, high: u32) -> Option<u64> {
        ([low, high] != [u32::MAX; 2]).then(|| self.now.saturating_add(ticks(low, high).unwrap_or(0)))
    }

    fn duplicate(&mut self, handle: u32) -> Answer {
        match handle {
            THIS_PROCESS => self.create(Object::Process),
            THIS_THREAD => {
                let thread = self.threads.current().id;
                self.create(Object::Thread(thread))
            }
            _ => self.objects.open(self.objects.id_of(handle)?).and_then(|copy| self.succeed(&[copy])),
        }
    }

    fn thread(&mut self, handle: u32) -> Result<&mut Thread, Refusal> {
        if handle == THIS_THREAD {
            return Ok(self.threads.current());
        }
        match self.objects.by_handle(handle)? {
            (_, &mut Object::Thread(id)) => self.threads.get_mut(id).ok_or(Refusal::BAD_HANDLE),
            _ => Err(Refusal::BAD_HANDLE),
        }
    }

    fn create_thread(&mut self, start: &Start, memory: &mut Memory<'_>) -> Answer {
        if start.core >= CORES {
            return Err(Refusal::OUT_OF_RANGE);
        }
        let thread = self.threads.create(start, memory)?;
        self.create(Object::Thread(thread)).inspect_err(|_| self.threads.all.retain(|other| other.id != thread))
    }

    fn set_priority(&mut self, handle: u32, priority: u32) -> Answer {
        self.thread(handle)?.priority = check_priority(priority)?;
        self.succeed(&[])
    }

    /// A sleep of no time lets the threads of equal priority run.
    fn sleep(&mut self, low: u32, high: u32) -> Answer {
        if [low, high] == [0, 0] {
            self.threads.current().ticket = self.threads.take_ticket();
        } else {
            self.block(Awaited::Time, self.deadline(low, high));
        }
        Ok(Outcome::Nothing)
    }

    /// Writes a 64-bit value for each resource that is named at `names`.
    fn resources(
        &mut self,
        out: u32,
        names: u32,
        count: u32,
        [bytes, threads]: [u32; 2],
        memory: &mut Memory<'_>,
    ) -> Answer {
        if count > MAX_LIST_LENGTH {
            return Err(Refusal::OUT_OF_RANGE);
        }
        let value = |name: u32| match name {
            COMMITTED_MEMORY => u64::from(bytes),
            THREAD_COUNT => u64::from(threads),
            _ => 0,
        };
        let values: Vec<u8> =
            memory.read_words(names, count)?.into_iter().flat_map(|name| value(name).to_le_bytes()).collect();
        memory.write(out, &values)?;
        self.succeed(&[])
    }
}

/// A count of nanoseconds, as ticks, unless it is negative.
fn ticks(low: u32, high: u32) -> Option<u64> {
    let nanoseconds = u64::from(high) << 32 | u64::from(low);
    ((nanoseconds as i64) >= 0).then(|| ticks_of(Duration::from_nanos(nanoseconds)))
}

/// A negative number asks for any core, or for the program's own, which is the first.
fn core(number: u32) -> u32 {
    (number as i32).max(0) as u32
}

fn reset(code: u32) -> Result<Reset, Refusal> {
    [Reset::OneShot, Reset::Sticky, Reset::Pulse].get(code as usize).copied().ok_or(Refusal::BAD_CHOICE)
}

fn port_name(address: u32, memory: &mut Memory<'_>) -> String {
    let bytes: [u8; PORT_NAME_BYTES] = memory.peek(address);
    bytes.split(|&byte| byte == 0).next().unwrap_or_default().escape_ascii().to_string()
}
