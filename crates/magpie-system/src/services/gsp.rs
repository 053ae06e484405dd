//! `gsp::Gpu`: the queue of work for the GPU, its interrupts, and the screens (documented: 3dbrew, GSP Shared Memory).

use std::collections::VecDeque;

use magpie_emu::Command;
use magpie_pica::map::{EXTERNAL_REGISTERS, INTERNAL_REGISTERS, LCD_REGISTERS};

use super::ipc::{Answer, Call, done, reply};
use super::{Setup, SharedBlock};
use crate::gx::{self, Interrupt, Presentation, REGISTER_BASE, Request, Work};
use crate::kernel::{Kernel, ObjectId, Refusal};
use crate::memory::Memory;

const WRITE_REGISTERS: u16 = 0x01;
const WRITE_REGISTERS_WITH_MASK: u16 = 0x02;
const READ_REGISTERS: u16 = 0x04;
const SET_BUFFER_SWAP: u16 = 0x05;
const FORCE_BLACK: u16 = 0x0B;
const RUN_QUEUE: u16 = 0x0C;
const REGISTER_INTERRUPT_QUEUE: u16 = 0x13;
const UNREGISTER_INTERRUPT_QUEUE: u16 = 0x14;
const GET_CAPTURE_INFO: u16 = 0x18;
/// These need only succeed: flushing and invalidating the CPU's cache, the bus's and the threads' priorities, taking
/// and giving up the GPU, saving and restoring VRAM around an applet, resetting the GPU, the 3D LED, and storing the cache.
const FORMALITIES: [u16; 12] = [0x08, 0x09, 0x10, 0x15, 0x16, 0x17, 0x19, 0x1A, 0x1B, 0x1C, 0x1E, 0x1F];

// The shared block, for the first client. Each ring begins with the index of its first entry and a count.
const INTERRUPT_RING_AT: u32 = 0x000;
const INTERRUPTS_AT: u32 = 0x00C;
const INTERRUPT_SLOTS: u32 = 0x34;
/// For each screen: the index of the newer of two records, a flag that says it is new, and from byte 4 the records.
const FRAMEBUFFERS_AT: [u32; 2] = [0x200, 0x240];
const FRAMEBUFFER_RECORD_BYTES: u32 = 28;
const REQUEST_RING_AT: u32 = 0x800;
const REQUESTS_AT: u32 = 0x820;
const REQUEST_SLOTS: u32 = 15;
const REQUEST_BYTES: u32 = 32;

const MAX_REGISTER_BYTES: u32 = 0x80;
/// How long every job takes (assumed). The GPU's real cost would tie a program's course to the model of its timing.
const JOB_TICKS: u64 = 30_000;
const BAD_REGISTERS: Refusal = Refusal(0xE0E0_2A01);

pub struct Gsp {
    block: SharedBlock,
    event: Option<ObjectId>,
    /// Whether the program has asked for its queue to be run, and it has not yet been found empty.
    is_running_queue: bool,
    /// The interrupts of the jobs that have run, with the times at which they come.
    coming: VecDeque<(u64, Interrupt)>,
    shown: [Option<Presentation>; 2],
    /// Whether the screens are on. What `gfxInit` presents before that is no frame.
    pub is_lit: bool,
    /// Whether a lit screen has been given an image since the last frame ended.
    pub has_presented: bool,
    /// The jobs since the last frame ended.
    pub jobs: u32,
}

impl Gsp {
    pub(super) fn new(setup: &mut Setup<'_, '_>) -> Self {
        Self {
            block: setup.block(1),
            event: None,
            is_running_queue: false,
            coming: VecDeque::new(),
            shown: [None; 2],
            is_lit: false,
            has_presented: false,
            jobs: 0,
        }
    }

    pub fn serve(&mut self, call: &mut Call<'_, '_>) -> Answer {
        match call.command() {
            WRITE_REGISTERS | WRITE_REGISTERS_WITH_MASK => return self.write_registers(call),
            READ_REGISTERS => {
                let values = register_addresses(call)?.map(|address| read_register(address, call.memory));
                let bytes: Vec<u8> = values.flat_map(u32::to_le_bytes).collect();
                call.fill_receive_buffer(&bytes)?;
            }
            SET_BUFFER_SWAP => {
                let [screen, record @ ..] = call.arguments::<8>();
                self.present(screen != 0, record, call.kernel);
            }
            FORCE_BLACK => {
                // What was presented in the dark is taken first, so that it does not count.
                self.take_presentations(call.kernel, call.memory);
                self.is_lit = call.words[1] as u8 == 0;
            }
            RUN_QUEUE => self.is_running_queue = true,
            REGISTER_INTERRUPT_QUEUE => {
                self.event = Some(call.kernel.objects.id_of(call.words[3])?);
                call.kernel.outbox.submit([gx::initialization()]);
                return call.share(&[0], &[self.block.id]);
            }
            UNREGISTER_INTERRUPT_QUEUE => self.event = None,
            GET_CAPTURE_INFO => return reply(self.shown.map(capture_info).as_flattened()),
            command if FORMALITIES.contains(&command) => {}
            _ => return Err(Refusal::UNKNOWN_COMMAND),
        }
        done()
    }

    /// Takes one request from the queue, and says whether there was one. The GPU must run it before the next is taken,
    /// which may copy what it has drawn.
    pub fn run_next_request(&mut self, kernel: &mut Kernel, memory: &mut Memory<'_>) -> bool {
        if !self.is_running_queue {
            return false;
        }
        let [index, count] = memory.peek(self.block.address + REQUEST_RING_AT);
        self.is_running_queue = count > 1;
        if count == 0 {
            return false;
        }
        let index = u32::from(index) % REQUEST_SLOTS;
        let request = Request(memory.peek_words(self.block.address + REQUESTS_AT + index * REQUEST_BYTES));
        memory.poke(self.block.address + REQUEST_RING_AT, &[((index + 1) % REQUEST_SLOTS) as u8, count - 1]);
        self.jobs += 1;
        match request.work() {
            Ok(Work::Commands(commands)) => kernel.outbox.submit(commands),
            Ok(Work::Copy { source, target, size }) => {
                if memory.read(source, size).and_then(|bytes| memory.write(target, &bytes)).is_err() {
                    kernel
                        .outbox
                        .note(format_args!("GX_RequestDma: cannot copy {size} bytes from {source:#x} to {target:#x}"));
                }
            }
            Err(refusal) => kernel.outbox.note(refusal),
        }
        // Even a request that is refused, or that would hang a console, raises its interrupt, so that the program goes on.
        let start = self.coming.back().map_or(kernel.now, |&(due, _)| due.max(kernel.now));
        self.coming.extend(request.interrupt().map(|interrupt| (start + JOB_TICKS, interrupt)));
        true
    }

    pub fn next_interrupt_time(&self) -> Option<u64> {
        self.coming.front().map(|&(due, _)| due)
    }

    pub fn raise_due_interrupts(&mut self, kernel: &mut Kernel, memory: &mut Memory<'_>) {
        while let Some((_, interrupt)) = self.coming.pop_front_if(|(due, _)| *due <= kernel.now) {
            self.raise(interrupt, kernel, memory);
        }
    }

    pub fn raise(&self, interrupt: Interrupt, kernel: &mut Kernel, memory: &mut Memory<'_>) {
        let Some(event) = self.event else { return };
        let [first, count] = memory.peek(self.block.address + INTERRUPT_RING_AT).map(u32::from);
        if count < INTERRUPT_SLOTS {
            memory.poke(self.block.address + INTERRUPTS_AT + (first + count) % INTERRUPT_SLOTS, &[interrupt as u8]);
            memory.poke(self.block.address + INTERRUPT_RING_AT + 1, &[count as u8 + 1]);
        }
        kernel.interrupt(event);
    }

    /// Shows the framebuffers that the program has marked as new.
    pub fn take_presentations(&mut self, kernel: &mut Kernel, memory: &mut Memory<'_>) {
        for (is_bottom, offset) in [false, true].into_iter().zip(FRAMEBUFFERS_AT) {
            let header = self.block.address + offset;
            let [newer, is_new] = memory.peek(header);
            if is_new & 1 != 0 {
                memory.poke(header + 1, &[0]);
                let record = memory.peek_words(header + 4 + u32::from(newer & 1) * FRAMEBUFFER_RECORD_BYTES);
                self.present(is_bottom, record, kernel);
            }
        }
    }

    fn present(&mut self, is_bottom: bool, [active, left, right, stride, mode, ..]: [u32; 7], kernel: &mut Kernel) {
        let presentation = Presentation { is_bottom, is_second: active & 1 != 0, left, right, stride, mode };
        match presentation.commands() {
            Ok(commands) => kernel.outbox.submit(commands),
            Err(refusal) => return kernel.outbox.note(refusal),
        }
        self.shown[usize::from(is_bottom)] = Some(presentation);
        self.has_presented |= self.is_lit;
    }

    fn write_registers(&mut self, call: &mut Call<'_, '_>) -> Answer {
        let [_, size, _, values, _, masks] = call.arguments();
        let addresses = register_addresses(call)?;
        let values = call.memory.read_words(values, size / 4)?;
        let masks = match call.command() {
            WRITE_REGISTERS_WITH_MASK => call.memory.read_words(masks, size / 4)?,
            _ => vec![u32::MAX; values.len()],
        };
        for (address, (value, mask)) in addresses.zip(values.into_iter().zip(masks)) {
            if [EXTERNAL_REGISTERS, INTERNAL_REGISTERS, LCD_REGISTERS].iter().any(|bank| bank.contains(&address)) {
                let value = read_register(address, call.memory) & !mask | value & mask;
                call.kernel.outbox.submit([Command::WriteRegister { address, value }]);
                // Any of them may start a job.
                self.jobs += 1;
            }
        }
        done()
    }
}

/// The registers that a request names by an offset and a size.
fn register_addresses(call: &Call<'_, '_>) -> Result<impl Iterator<Item = u32> + use<>, Refusal> {
    let [offset, size] = call.arguments();
    if !offset.is_multiple_of(4) || offset >= INTERNAL_REGISTERS.end - REGISTER_BASE || size > MAX_REGISTER_BYTES {
        return Err(BAD_REGISTERS);
    }
    Ok((REGISTER_BASE + offset..).step_by(4).take(size as usize / 4))
}

fn read_register(address: u32, memory: &Memory<'_>) -> u32 {
    memory.gpu.and_then(|gpu| gpu.read_register(address)).unwrap_or(0)
}

fn capture_info(shown: Option<Presentation>) -> [u32; 4] {
    let blank = [gx::VIDEO_MEMORY.start, gx::VIDEO_MEMORY.start, 0, 0];
    shown.map_or(blank, |Presentation { left, right, mode, stride, .. }| [left, right, mode, stride])
}
