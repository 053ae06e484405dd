//! Which words a command makes the GPU read, with jumps followed.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use magpie_cmdlist::Command;
use magpie_pica::list::{mask_bits, writes};
use magpie_pica::map::{internal_address, is_memory};
use magpie_pica::register::{cmdbuf_addr, cmdbuf_jump, cmdbuf_size, finalize};

use crate::limits::LIST_WORDS;

const PAGE_BYTES: usize = 4096;
/// Jumps are followed until one command has led through this many words.
const MOST_WORDS: usize = 2 * LIST_WORDS;

/// Words that are read one after another: a list, up to any jump.
pub struct Stretch {
    pub address: Option<u32>,
    pub words: Arc<[u32]>,
}

/// The address and size registers of the two channels.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Channels {
    addresses: [u32; 2],
    sizes: [u32; 2],
}

impl Channels {
    /// If the write is a jump, returns the address and the size of the next list.
    fn write(&mut self, id: u16, value: u32, bits: u32) -> Option<(u32, u32)> {
        let channel = |ids: &[u16]| ids.iter().position(|&known| known == id);
        for (ids, registers) in [(cmdbuf_addr::IDS, &mut self.addresses), (cmdbuf_size::IDS, &mut self.sizes)] {
            channel(ids).into_iter().for_each(|index| registers[index] = registers[index] & !bits | value & bits);
        }
        let index = channel(cmdbuf_jump::IDS).filter(|_| value & bits != 0)?;
        Some((
            cmdbuf_addr::ADDRESS.decode(self.addresses[index]) * 8,
            cmdbuf_size::SIZE_DIV_8.decode(self.sizes[index]) * 8,
        ))
    }

    fn write_at(&mut self, address: u32, value: u32, ids: &[&[u16]]) -> Option<(u32, u32)> {
        let id = ids.iter().copied().flatten().find(|&&id| internal_address(id) == address)?;
        self.write(*id, value, u32::MAX)
    }
}

/// Knows memory as the loads left it. What the GPU itself writes there, it does not see.
#[derive(Default)]
pub struct Follower {
    pages: HashMap<usize, Box<[u8; PAGE_BYTES]>>,
    channels: Channels,
}

impl Follower {
    pub fn follow(&mut self, command: &Command) -> Vec<Stretch> {
        let first = match command {
            Command::Load { address, bytes } => {
                self.load(*address, bytes);
                None
            }
            Command::PresetRegisters { address, values } => {
                for (address, &value) in (*address..=u32::MAX).step_by(4).zip(values.iter()) {
                    self.channels.write_at(address, value, &[cmdbuf_addr::IDS, cmdbuf_size::IDS]);
                }
                None
            }
            Command::WriteRegister { address, value } => {
                let jump =
                    self.channels.write_at(*address, *value, &[cmdbuf_addr::IDS, cmdbuf_size::IDS, cmdbuf_jump::IDS]);
                jump.and_then(|(address, size)| self.read(address, size))
            }
            Command::RunList { address, size } => self.read(*address, *size),
            Command::RunWords(words) => Some(Stretch { address: None, words: words.clone() }),
            _ => None,
        };
        self.chain(first)
    }

    /// Ends when a jump repeats itself, since the list then loops for ever.
    fn chain(&mut self, mut next: Option<Stretch>) -> Vec<Stretch> {
        let (mut stretches, mut seen, mut total) = (Vec::new(), HashSet::new(), 0);
        while let Some(mut stretch) = next.take() {
            total += stretch.words.len();
            if let Some((word, (address, size))) = self.jump(&stretch.words) {
                let end = (word + 1).next_multiple_of(2).min(stretch.words.len());
                stretch.words = stretch.words[..end].into();
                let is_new = total < MOST_WORDS && seen.insert((address, size, self.channels));
                next = is_new.then(|| self.read(address, size)).flatten();
            }
            stretches.push(stretch);
        }
        stretches
    }

    fn jump(&mut self, words: &[u32]) -> Option<(usize, (u32, u32))> {
        let mut live = writes(words).take_while(|write| write.register != finalize::ID || write.value == 0);
        live.find_map(|write| {
            Some((write.word, self.channels.write(write.register, write.value, mask_bits(write.mask))?))
        })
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

    fn read(&self, address: u32, size: u32) -> Option<Stretch> {
        let word = |index: usize| {
            let address = address as usize + 4 * index;
            let page = self.pages.get(&(address / PAGE_BYTES));
            page.map_or(0, |page| u32::from_le_bytes(page.as_chunks().0[address % PAGE_BYTES / 4]))
        };
        let words = || (0..LIST_WORDS.min(size as usize / 4)).map(word).collect();
        (address.is_multiple_of(4) && is_memory(address, size.into()))
            .then(|| Stretch { address: Some(address), words: words() })
    }
}
