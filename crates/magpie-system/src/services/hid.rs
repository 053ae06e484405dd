//! `hid:USER` and `ir:rst`: buttons, sticks and the touch screen (documented: 3dbrew, HID Shared Memory).
//!
//! A console samples them 234 times a second into rings in shared memory. Here a sample is written only when the
//! program is about to read one, so that it gets each of the script's presses and releases, however slowly it looks.

use super::ipc::{Answer, Call, done, reply};
use super::{Setup, SharedBlock};
use crate::kernel::{Kernel, Object, ObjectId, Refusal, Reset};
use crate::keys::{KeyQueue, KeyScript, Keys};
use crate::memory::{Memory, PAGE_SIZE};

const GET_HANDLES: u16 = 0x0A;
const ENABLE_ACCELEROMETER: u16 = 0x11;
/// Switching the accelerometer off, and the gyroscope on and off.
const MOTION_SWITCHES: std::ops::RangeInclusive<u16> = 0x12..=0x14;
const GET_GYROSCOPE_SCALE: u16 = 0x15;
const GET_VOLUME_SLIDER: u16 = 0x17;
/// The gyroscope's units in a degree a second.
const GYROSCOPE_SCALE: f32 = 14.375;
/// What the accelerometer reads in a console that lies flat: gravity alone (assumed, after Azahar).
const AT_REST: [i16; 3] = [0, -512, 0];

const EXTRA_GET_HANDLES: u16 = 0x01;
const EXTRA_INITIALIZE: u16 = 0x02;
const EXTRA_SHUT_DOWN: u16 = 0x03;

// A section begins with the times at which its ring last wrapped and the time before, and the index of its newest entry.
const TOUCH_SECTION_AT: u32 = 0xA8;
const RING_ENTRIES: u32 = 8;
const PAD_STATE_AT: u32 = 0x1C;
const PAD_RING_AT: u32 = 0x28;
const TOUCH_RING_AT: u32 = 0xC8;
const ACCELEROMETER_SECTION_AT: u32 = 0x108;
const ACCELEROMETER_RING_AT: u32 = 0x128;
const EXTRA_RING_AT: u32 = 0x18;

/// The keys that come from `ir:rst`: ZL, ZR and the C-stick.
const EXTRA_KEYS: u32 = 0x0F00_C000;
/// The others, apart from the touch.
const PAD_KEYS: u32 = 0xF000_0FFF;

pub struct Hid {
    block: SharedBlock,
    extra_block: SharedBlock,
    /// Those of the pad, the touch screen, the accelerometer, the gyroscope and the debug pad.
    events: [ObjectId; 5],
    extra_event: ObjectId,
    script: KeyScript,
    /// What a caller holds, besides the script.
    pub held: Keys,
    queue: KeyQueue,
    samples: u32,
}

impl Hid {
    pub(super) fn new(script: KeyScript, setup: &mut Setup<'_, '_>) -> Self {
        let (block, extra_block) = (setup.block(1), setup.block(1));
        setup.memory.space.set_watchable(block.address..extra_block.address + PAGE_SIZE);
        let mut event = || setup.object(Object::event(Reset::OneShot));
        Self {
            block,
            extra_block,
            events: std::array::from_fn(|_| event()),
            extra_event: event(),
            script,
            held: Keys::default(),
            queue: KeyQueue::default(),
            samples: 0,
        }
    }

    pub fn serve(&self, call: &mut Call<'_, '_>) -> Answer {
        match call.command() {
            GET_HANDLES => call.share(&[], &[&[self.block.id][..], &self.events].concat()),
            ENABLE_ACCELEROMETER => {
                // The reading never changes, so one entry serves for good.
                call.memory
                    .poke_words(self.block.address + ACCELEROMETER_SECTION_AT, &section_header(call.kernel.now, 0));
                call.memory
                    .poke(self.block.address + ACCELEROMETER_RING_AT, AT_REST.map(i16::to_le_bytes).as_flattened());
                done()
            }
            GET_GYROSCOPE_SCALE => reply(&[GYROSCOPE_SCALE.to_bits()]),
            GET_VOLUME_SLIDER => reply(&[0]),
            command if MOTION_SWITCHES.contains(&command) => done(),
            _ => Err(Refusal::UNKNOWN_COMMAND),
        }
    }

    pub fn serve_extra_pad(&self, call: &mut Call<'_, '_>) -> Answer {
        match call.command() {
            EXTRA_GET_HANDLES => call.share(&[], &[self.extra_block.id, self.extra_event]),
            EXTRA_INITIALIZE | EXTRA_SHUT_DOWN => done(),
            _ => Err(Refusal::UNKNOWN_COMMAND),
        }
    }

    /// Tells a program that waits for a sample to come and read one.
    pub fn announce_sample(&self, kernel: &mut Kernel) {
        self.events[..4].iter().chain([&self.extra_event]).for_each(|&event| kernel.interrupt(event));
    }

    /// Queues what is held during `frame`, if that is a change.
    pub fn begin_frame(&mut self, frame: u64) {
        self.queue.push(self.script.held_in(frame).and(self.held));
    }

    /// Writes a sample with the oldest change that the program has not seen.
    pub fn write_sample(&mut self, now: u64, memory: &mut Memory<'_>) {
        let before = self.queue.seen();
        let keys = self.queue.poll();
        self.samples = self.samples.wrapping_add(1);
        let index = self.samples % RING_ENTRIES;
        let (pad, extra) = (self.block.address, self.extra_block.address);

        for section in [pad, pad + TOUCH_SECTION_AT, extra] {
            memory.poke_words(section, &section_header(now, index));
        }
        let entry = |mask: u32, stick: [i16; 2]| {
            let (held, was_held) = (keys.bits() & mask, before.bits() & mask);
            [held, held & !was_held, was_held & !held, pair(stick.map(i16::cast_unsigned))]
        };
        memory.poke_words(pad + PAD_STATE_AT, &[keys.bits() & PAD_KEYS]);
        memory.poke_words(pad + PAD_RING_AT + 16 * index, &entry(PAD_KEYS, keys.circle_pad()));
        memory.poke_words(extra + EXTRA_RING_AT + 16 * index, &entry(EXTRA_KEYS, keys.c_stick()));
        memory.poke_words(pad + TOUCH_RING_AT + 8 * index, &keys.touch().map_or([0, 0], |touch| [pair(touch), 1]));
    }
}

/// libctru ignores the first entry of a ring unless the two times differ.
fn section_header(now: u64, index: u32) -> [u32; 5] {
    [now as u32, (now >> 32) as u32, 0, 0, index]
}

fn pair([low, high]: [u16; 2]) -> u32 {
    u32::from(high) << 16 | u32::from(low)
}
