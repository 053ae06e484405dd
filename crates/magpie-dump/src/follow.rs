//! Which words a command makes the GPU read, with jumps followed, so that they can be shown as lists.
//!
//! This needs no emulator, and so knows memory only as the loads left it. What the GPU writes there, it does not see.

use std::collections::HashMap;
use std::sync::Arc;

use magpie_cmdlist::Command;
use magpie_pica::list::{Channels, Exit, Jumps, Span, Write, commands, mask_bits, started_by_cpu};
use magpie_pica::map::{INTERNAL_REGISTERS, is_memory};
use magpie_pica::register;

use crate::limits::{FOLLOWED_WORDS, LIST_WORDS};
use crate::registers::id_in;
use crate::source::words;

const PAGE_BYTES: usize = 4096;

/// Words that are read one after another: a list, up to any jump.
pub(crate) struct Stretch {
    pub address: Option<u32>,
    pub words: Arc<[u32]>,
}

pub(crate) struct Follower {
    pages: HashMap<usize, Box<[u8; PAGE_BYTES]>>,
    registers: Box<[u32; register::COUNT]>,
    /// How many words have been read from memory in this frame.
    words_read: usize,
}

impl Default for Follower {
    fn default() -> Self {
        Self { pages: HashMap::new(), registers: Box::new([0; _]), words_read: 0 }
    }
}

impl Follower {
    /// Takes the dump's next command, and gives the list that it starts and each that is jumped to.
    pub fn follow(&mut self, command: &Command) -> Vec<Stretch> {
        let first = match command {
            Command::RunWords(words) => Some(Stretch { address: None, words: words.clone() }),
            &Command::RunList { address, size } => self.read(Span { address, size }),
            &Command::WriteRegister { address, value } => {
                self.preset(address, &[value]);
                started_by_cpu(address, value).and_then(|channel| self.read(self.channels().0[channel]))
            }
            Command::PresetRegisters { address, values } => {
                self.preset(*address, values);
                None
            }
            Command::Load { address, bytes } => {
                self.load(*address, bytes);
                None
            }
            Command::EndFrame => {
                self.words_read = 0;
                None
            }
            _ => None,
        };
        self.chain(first)
    }

    /// Whether this frame has run so many words that its lists in memory are no longer followed.
    pub fn has_given_up(&self) -> bool {
        self.words_read > FOLLOWED_WORDS
    }

    fn chain(&mut self, mut next: Option<Stretch>) -> Vec<Stretch> {
        let (mut stretches, mut jumps, mut words_run) = (Vec::new(), Jumps::default(), 0);
        while let Some(mut stretch) = next.take() {
            if let Some((Exit::Jump(channel), end)) = self.run(&stretch.words) {
                stretch.words = stretch.words[..end].into();
                words_run += end;
                next = jumps.follow(channel, self.channels(), words_run).ok().and_then(|list| self.read(list));
            }
            stretches.push(stretch);
        }
        stretches
    }

    /// Stores the writes of a list until one leaves it. Gives how, and the index of the word after that command.
    fn run(&mut self, words: &[u32]) -> Option<(Exit, usize)> {
        for command in commands(words) {
            for write in command.writes() {
                self.store(write);
                if let Some(exit) = write.exit() {
                    return Some((exit, command.end()));
                }
            }
        }
        None
    }

    fn store(&mut self, write: Write) {
        if let Some(register) = self.registers.get_mut(usize::from(write.register)) {
            let bits = mask_bits(write.mask);
            *register = *register & !bits | write.value & bits;
        }
    }

    fn preset(&mut self, first: u32, values: &[u32]) {
        for (address, &value) in (first..INTERNAL_REGISTERS.end).step_by(4).zip(values) {
            if let Some(id) = id_in(INTERNAL_REGISTERS, address) {
                self.registers[usize::from(id)] = value;
            }
        }
    }

    fn channels(&self) -> Channels {
        Channels::read(|id| self.registers[usize::from(id)])
    }

    fn load(&mut self, address: u32, bytes: &[u8]) {
        let mut rest = if is_memory(address, bytes.len() as u64) { bytes } else { &[] };
        let mut address = address as usize;
        while !rest.is_empty() {
            let page = self.pages.entry(address / PAGE_BYTES).or_insert_with(|| Box::new([0; PAGE_BYTES]));
            let room = &mut page[address % PAGE_BYTES..];
            let length = room.len().min(rest.len());
            room[..length].copy_from_slice(&rest[..length]);
            (address, rest) = (address + length, &rest[length..]);
        }
    }

    fn read(&mut self, Span { address, size }: Span) -> Option<Stretch> {
        let length = LIST_WORDS.min(size as usize / 4);
        self.words_read = self.words_read.saturating_add(length);
        if self.has_given_up() || !is_memory(address, size.into()) {
            return None;
        }
        let mut bytes = Vec::with_capacity(4 * length);
        while bytes.len() < 4 * length {
            let next = address as usize + bytes.len();
            let page = self.pages.get(&(next / PAGE_BYTES)).map_or(&[0; PAGE_BYTES], |page| page);
            let rest = &page[next % PAGE_BYTES..];
            bytes.extend_from_slice(&rest[..rest.len().min(4 * length - bytes.len())]);
        }
        Some(Stretch { address: Some(address), words: words(&bytes).collect() })
    }
}
