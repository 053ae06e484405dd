//! `dsp::DSP`, with the part of the sound firmware that libctru's NDSP talks to (documented: libctru, ndsp.c).
//!
//! Nothing is mixed. Each voice only counts off its samples, so that buffers finish when they would on a console.

use std::collections::VecDeque;

use super::Setup;
use super::ipc::{Answer, Call, done, reply};
use super::voice::{self, Voice};
use crate::kernel::{Kernel, Object, ObjectId, Refusal, Reset};
use crate::memory::Memory;

const RECEIVE_DATA: u16 = 0x01;
const IS_DATA_READY: u16 = 0x02;
const CONVERT_ADDRESS: u16 = 0x0C;
const WRITE_PIPE: u16 = 0x0D;
const READ_PIPE: u16 = 0x0E;
const READ_PIPE_IF_POSSIBLE: u16 = 0x10;
const LOAD_COMPONENT: u16 = 0x11;
const UNLOAD_COMPONENT: u16 = 0x12;
const REGISTER_INTERRUPT: u16 = 0x15;
const GET_SEMAPHORE_EVENT: u16 = 0x16;
const ARE_HEADPHONES_IN: u16 = 0x1F;
/// These need only succeed: setting the semaphore, flushing and invalidating the CPU's cache, and the semaphore's mask.
const FORMALITIES: [u16; 4] = [0x07, 0x13, 0x14, 0x17];

const AUDIO_PIPE: u32 = 2;
const START: u16 = 0;
const RESUME: u16 = 2;
/// What the firmware sends once it has stopped.
const HAS_STOPPED: u32 = 1;

/// The length of an audio frame, which has 160 samples.
const FRAME_TICKS: u64 = 1_310_720;
const VOICES: usize = 24;

/// The DSP's data memory, which it addresses in halfwords.
const DATA_MEMORY: u32 = 0x1FF4_0000;
/// The firmware shares 15 structures, each in two copies that the two sides take turns with.
const STRUCTURES: u16 = 15;
const STRUCTURE_HALFWORDS: u16 = 0x1000;
const SECOND_COPY_HALFWORDS: u32 = 0x1_0000;
const FRAME_COUNTER: u16 = 0;
const VOICE_SETTINGS: u16 = 1;
const VOICE_STATES: u16 = 2;

pub struct Dsp {
    semaphore_event: ObjectId,
    interrupt_event: Option<ObjectId>,
    pipe: VecDeque<u8>,
    voices: [Voice; VOICES],
    /// When the next audio frame ends, while sound is on.
    pub next_frame_time: Option<u64>,
}

impl Dsp {
    pub(super) fn new(setup: &mut Setup<'_, '_>) -> Self {
        Self {
            semaphore_event: setup.object(Object::event(Reset::OneShot)),
            interrupt_event: None,
            pipe: VecDeque::new(),
            voices: Default::default(),
            next_frame_time: None,
        }
    }

    pub fn serve(&mut self, call: &mut Call<'_, '_>) -> Answer {
        match call.command() {
            RECEIVE_DATA => reply(&[HAS_STOPPED]),
            IS_DATA_READY | LOAD_COMPONENT => reply(&[1]),
            ARE_HEADPHONES_IN => reply(&[0]),
            CONVERT_ADDRESS => reply(&[address_of(call.words[1])]),
            WRITE_PIPE => self.write_pipe(call),
            READ_PIPE | READ_PIPE_IF_POSSIBLE => {
                let [_, _, size] = call.arguments();
                let bytes: Vec<u8> = self.pipe.drain(..self.pipe.len().min(usize::from(size as u16))).collect();
                call.fill_receive_buffer(&bytes)?;
                reply(&[bytes.len() as u32])
            }
            UNLOAD_COMPONENT => {
                self.next_frame_time = None;
                done()
            }
            REGISTER_INTERRUPT => {
                if let [_, AUDIO_PIPE, _, handle] = call.arguments() {
                    self.interrupt_event = call.kernel.objects.id_of(handle).ok();
                }
                done()
            }
            GET_SEMAPHORE_EVENT => call.share(&[], &[self.semaphore_event]),
            command if FORMALITIES.contains(&command) => done(),
            _ => Err(Refusal::UNKNOWN_COMMAND),
        }
    }

    /// The program starts, stops, suspends and resumes sound through the pipe.
    fn write_pipe(&mut self, call: &mut Call<'_, '_>) -> Answer {
        let [AUDIO_PIPE, _, _, address] = call.arguments() else { return done() };
        let order = call.memory.read_word(address)? as u16;
        if order == START {
            self.voices = Default::default();
            call.memory.clear(DATA_MEMORY..address_of(2 * SECOND_COPY_HALFWORDS));
        }
        self.next_frame_time = matches!(order, START | RESUME).then_some(call.kernel.now + FRAME_TICKS);
        if self.next_frame_time.is_some() {
            let places = (0..STRUCTURES).map(|structure| structure * STRUCTURE_HALFWORDS);
            self.pipe = [STRUCTURES].into_iter().chain(places).flat_map(u16::to_le_bytes).collect();
            self.interrupt(call.kernel);
        }
        done()
    }

    /// Plays an audio frame, if its time has come.
    pub fn play_due_frame(&mut self, kernel: &mut Kernel, memory: &mut Memory<'_>) {
        let Some(due) = self.next_frame_time.filter(|&due| due <= kernel.now) else { return };
        self.next_frame_time = Some(due + FRAME_TICKS);
        // The program has last written the copy with the later count, which may have wrapped.
        let [first, second] = [0, 1].map(|copy| u16::from_le_bytes(memory.peek(structure(FRAME_COUNTER, copy))));
        let newer = u32::from(second != 0 && second.wrapping_sub(first).cast_signed() > 0);
        for (index, voice) in (0..).zip(&mut self.voices) {
            voice.take_settings(structure(VOICE_SETTINGS, newer) + index * voice::SETTINGS_BYTES, memory);
            let state = voice.play_frame();
            for copy in [0, 1] {
                memory.poke(structure(VOICE_STATES, copy) + index * state.len() as u32, &state);
            }
        }
        self.interrupt(kernel);
    }

    fn interrupt(&self, kernel: &mut Kernel) {
        if let Some(event) = self.interrupt_event {
            kernel.interrupt(event);
        }
    }
}

fn address_of(halfword: u32) -> u32 {
    DATA_MEMORY.wrapping_add(halfword.wrapping_mul(2))
}

fn structure(number: u16, copy: u32) -> u32 {
    address_of(u32::from(number * STRUCTURE_HALFWORDS) + copy * SECOND_COPY_HALFWORDS)
}
