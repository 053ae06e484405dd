//! `csnd:SND`, the older way to play sound (documented: 3dbrew, CSND Shared Memory). It too takes its time in silence.

use super::ipc::{Answer, Call, done, reply};
use super::{Setup, SharedBlock};
use crate::kernel::{Object, ObjectId, Refusal};
use crate::memory::{Memory, PAGE_SIZE};

const INITIALIZE: u16 = 0x01;
const RUN_ORDERS: u16 = 0x03;
const ACQUIRE_CHANNELS: u16 = 0x05;
/// These need only succeed: shutting down, releasing the channels, the three for the CPU's cache, and resetting.
const FORMALITIES: [u16; 6] = [0x02, 0x06, 0x09, 0x0A, 0x0B, 0x0C];

// An order is a link to the next and its kind, a flag that says it is done, and then a channel and its arguments.
const START_OR_STOP: u32 = 0x000;
const RESUME_OR_PAUSE: u32 = 0x001;
const SET_REGISTERS: u32 = 0x00E;
const REPORT: u32 = 0x300;
const LAST_LINK: u32 = 0xFFFF;
const MAX_ORDERS: usize = 256;

const BLOCK_PAGES: u32 = 3;
const CHANNELS: usize = 32;
/// The first eight belong to the DSP.
const USABLE_CHANNELS: u32 = 0xFFFF_FF00;
const CHANNEL_INFO_BYTES: u32 = 12;

// The flags of a channel. Its timer is in the top half.
const ONE_SHOT: u32 = 2;
const ENABLED: u32 = 1 << 14;
/// The timer counts at a quarter of the system's rate.
const TICKS_PER_COUNT: u64 = 4;
/// The bits of a sample, for each encoding.
const SAMPLE_BITS: [u64; 4] = [8, 16, 4, 8];

#[derive(Clone, Copy, Default)]
struct Channel {
    /// The ticks that its sound lasts, unless it loops.
    length: Option<u64>,
    started: Option<u64>,
}

pub struct Csnd {
    lock: ObjectId,
    block: SharedBlock,
    /// Where in the block the program wants to hear about the channels.
    report_offset: u32,
    channels: [Channel; CHANNELS],
}

impl Csnd {
    pub(super) fn new(setup: &mut Setup<'_, '_>) -> Self {
        let (lock, block) = (setup.object(Object::mutex()), setup.block(BLOCK_PAGES));
        Self { lock, block, report_offset: 0, channels: Default::default() }
    }

    pub fn serve(&mut self, call: &mut Call<'_, '_>) -> Answer {
        match call.command() {
            INITIALIZE => {
                let [size, _, report_offset] = call.arguments();
                let report_end = report_offset.saturating_add(CHANNELS as u32 * CHANNEL_INFO_BYTES);
                if size.max(report_end) > BLOCK_PAGES * PAGE_SIZE {
                    return Err(Refusal::OUT_OF_MEMORY);
                }
                self.report_offset = report_offset;
                call.share(&[], &[self.lock, self.block.id])
            }
            RUN_ORDERS => {
                self.run_orders(call.words[1], call.kernel.now, call.memory);
                done()
            }
            ACQUIRE_CHANNELS => reply(&[USABLE_CHANNELS]),
            command if FORMALITIES.contains(&command) => done(),
            _ => Err(Refusal::UNKNOWN_COMMAND),
        }
    }

    fn run_orders(&mut self, mut offset: u32, now: u64, memory: &mut Memory<'_>) {
        for _ in 0..MAX_ORDERS {
            if offset == LAST_LINK || offset > BLOCK_PAGES * PAGE_SIZE - 32 {
                return;
            }
            let [header, _, flags, value, _, bytes] = memory.peek_words(self.block.address + offset);
            memory.poke(self.block.address + offset + 4, &[1]);
            offset = header & 0xFFFF;
            let channel = &mut self.channels[flags as usize % CHANNELS];
            match header >> 16 {
                START_OR_STOP | RESUME_OR_PAUSE => channel.started = (value != 0).then_some(now),
                SET_REGISTERS => {
                    let samples = u64::from(bytes) * 8 / SAMPLE_BITS[(flags >> 12 & 3) as usize];
                    let length =
                        (flags >> 10 & 3 == ONE_SHOT).then(|| samples * u64::from(flags >> 16) * TICKS_PER_COUNT);
                    *channel = Channel { length, started: (flags & ENABLED != 0).then_some(now) };
                }
                REPORT => self.report(now, memory),
                _ => {}
            }
        }
    }

    /// Says of each usable channel whether it plays.
    fn report(&self, now: u64, memory: &mut Memory<'_>) {
        for (index, channel) in (0..).zip(&self.channels[USABLE_CHANNELS.trailing_zeros() as usize..]) {
            let is_playing =
                channel.started.is_some_and(|started| channel.length.is_none_or(|length| now - started < length));
            memory.poke(self.block.address + self.report_offset + index * CHANNEL_INFO_BYTES, &[is_playing.into()]);
        }
    }
}
