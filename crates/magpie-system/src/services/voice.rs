//! One of the sound firmware's 24 voices. The offsets are those of libctru's `DspChnStruct` and `DspChnStatus`.

use std::collections::VecDeque;

use crate::memory::Memory;

pub const SETTINGS_BYTES: u32 = 192;
const RATE_AT: usize = 52;
/// A bit for each of the four queued buffers that is new.
const NEW_BUFFERS_AT: usize = 74;
const QUEUE_AT: usize = 76;
const QUEUED_BUFFER_BYTES: usize = 20;
const IS_ON_AT: usize = 160;
const SYNC_COUNT_AT: usize = 162;
// The buffer that is to be played first.
const FIRST_LENGTH_AT: usize = 176;
const FIRST_FLAGS_AT: usize = 188;
const FIRST_ID_AT: usize = 190;
const FIRST_LOOPS: u16 = 2;
// Within a queued buffer.
const LENGTH_AT: usize = 4;
const LOOPS_AT: usize = 15;
const ID_AT: usize = 16;

/// The settings begin with a word that says which of them have changed.
mod changed {
    pub const QUEUE_CLEARED: u32 = 1 << 4;
    pub const IS_ON: u32 = 1 << 16;
    pub const RATE: u32 = 1 << 18;
    pub const QUEUE: u32 = 1 << 19;
    pub const SYNC_COUNT: u32 = 1 << 28;
    pub const RESET: u32 = 1 << 29;
    pub const FIRST_BUFFER: u32 = 1 << 30;
}

const FRAME_SAMPLES: f64 = 160.0;
const MAX_RATE: f32 = 256.0;
const MAX_BUFFERS: usize = 16;

struct Buffer {
    id: u16,
    samples: u32,
    loops: bool,
}

#[derive(Default)]
pub struct Voice {
    is_on: bool,
    /// The samples that it plays for each one of the output.
    rate: f32,
    /// The program changes this when it clears the voice, and ignores states that have an older one.
    sync_count: u16,
    buffers: VecDeque<Buffer>,
    position: f64,
    /// The buffer that the program was last told is playing, or 0.
    reported_id: u16,
    last_finished_id: u16,
}

struct Settings([u8; SETTINGS_BYTES as usize]);

impl Settings {
    fn halfword(&self, offset: usize) -> u16 {
        u16::from_le_bytes(self.0.as_chunks().0[offset / 2])
    }

    fn word(&self, offset: usize) -> u32 {
        u32::from_le_bytes(self.0.as_chunks().0[offset / 4])
    }

    /// The DSP has the high half of a count first.
    fn count(&self, offset: usize) -> u32 {
        self.word(offset).rotate_left(16)
    }
}

impl Voice {
    /// Takes over the settings at `address` that have changed, and marks them as taken.
    pub fn take_settings(&mut self, address: u32, memory: &mut Memory<'_>) {
        let settings = Settings(memory.peek(address));
        let has_changed = |setting: u32| settings.word(0) & setting != 0;
        if !has_changed(u32::MAX) {
            return;
        }
        memory.poke(address, &[0; 4]);
        memory.poke(address + NEW_BUFFERS_AT as u32, &[0; 2]);
        if has_changed(changed::RESET) {
            *self = Self { rate: 1.0, sync_count: self.sync_count, ..Self::default() };
        }
        if has_changed(changed::QUEUE_CLEARED | changed::SYNC_COUNT) {
            (self.buffers, self.position, self.reported_id) = Default::default();
        }
        if has_changed(changed::SYNC_COUNT) {
            self.sync_count = settings.halfword(SYNC_COUNT_AT);
        }
        if has_changed(changed::IS_ON) {
            self.is_on = settings.0[IS_ON_AT] != 0;
        }
        if has_changed(changed::RATE) {
            let rate = f32::from_bits(settings.word(RATE_AT));
            self.rate = if rate > 0.0 { rate.min(MAX_RATE) } else { 1.0 };
        }
        if has_changed(changed::FIRST_BUFFER) {
            let loops = settings.halfword(FIRST_FLAGS_AT) & FIRST_LOOPS != 0;
            self.buffers.push_back(Buffer {
                id: settings.halfword(FIRST_ID_AT),
                samples: settings.count(FIRST_LENGTH_AT),
                loops,
            });
        }
        if has_changed(changed::QUEUE) {
            self.queue_new_buffers(&settings);
        }
        self.buffers.truncate(MAX_BUFFERS);
    }

    fn queue_new_buffers(&mut self, settings: &Settings) {
        let slots = (0..4).filter(|slot| settings.halfword(NEW_BUFFERS_AT) & 1 << slot != 0);
        let buffer_at = |at: usize| Buffer {
            id: settings.halfword(at + ID_AT),
            samples: settings.count(at + LENGTH_AT),
            loops: settings.0[at + LOOPS_AT] != 0,
        };
        let mut new: Vec<Buffer> = slots.map(|slot| buffer_at(QUEUE_AT + slot * QUEUED_BUFFER_BYTES)).collect();
        // The slots are a ring. The ids count up, and wrap.
        let latest = self.buffers.back().map_or(self.last_finished_id, |buffer| buffer.id);
        new.sort_by_key(|buffer| buffer.id.wrapping_sub(latest));
        self.buffers.extend(new);
    }

    /// Counts off one audio frame, and gives the state for the program to read.
    pub fn play_frame(&mut self) -> [u8; 12] {
        let mut has_finished_any = false;
        if self.is_on && !self.buffers.is_empty() {
            self.position += FRAME_SAMPLES * f64::from(self.rate);
            let has_ended = |buffer: &Buffer, position: f64| !buffer.loops && position >= buffer.samples.into();
            while let Some(buffer) = self.buffers.pop_front_if(|buffer| has_ended(buffer, self.position)) {
                self.position -= f64::from(buffer.samples);
                (self.last_finished_id, has_finished_any) = (buffer.id, true);
            }
            match self.buffers.front() {
                Some(buffer) => self.position %= f64::from(buffer.samples.max(1)),
                None => (self.is_on, self.position) = (false, 0.0),
            }
        }
        let id = self.buffers.front().map_or(0, |buffer| buffer.id);
        let is_news = std::mem::replace(&mut self.reported_id, id) != id || has_finished_any;
        let position = self.position as u32;
        let flags = u16::from_le_bytes([self.is_on.into(), is_news.into()]);
        let halfwords = [flags, self.sync_count, (position >> 16) as u16, position as u16, id, self.last_finished_id];
        std::array::from_fn(|byte| halfwords[byte / 2].to_le_bytes()[byte % 2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn playing(buffers: &[(u16, u32, bool)]) -> Voice {
        let buffers = buffers.iter().map(|&(id, samples, loops)| Buffer { id, samples, loops }).collect();
        Voice { is_on: true, rate: 0.5, buffers, ..Voice::default() }
    }

    #[test]
    fn buffers_take_their_time_and_then_the_voice_stops() {
        let mut voice = playing(&[(1, 200, false), (2, 100, false)]);
        let states = [(); 5].map(|()| voice.play_frame()).map(|state| (state[0], state[1], state[8]));
        assert_eq!(states, [(1, 1, 1), (1, 0, 1), (1, 1, 2), (0, 1, 0), (0, 0, 0)]);
    }

    #[test]
    fn a_loop_never_ends() {
        let mut voice = playing(&[(7, 50, true), (8, 1, false)]);
        assert!((0..100).all(|_| voice.play_frame()[8] == 7));
    }
}
