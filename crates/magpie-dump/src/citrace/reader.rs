//! A CiTrace's stream as commands. Only the elements and loads in use are in memory.

use std::collections::{HashMap, VecDeque};
use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

use magpie_cmdlist::Command;
use magpie_pica::map::{EXTERNAL_REGISTERS, LCD_REGISTERS};

use super::initial_state::InitialState;
use super::layout::{ELEMENT_BYTES, Element, Extent, HEADER_BYTES, Header};
use super::{LIST_ADDRESS, LIST_SIZE, LIST_TRIGGER, gives_size_in_bytes};
use crate::cache::Cache;
use crate::error::{Fault, Place};
use crate::limits;
use crate::source::{Source, words};

/// How many elements are read at once.
const BATCH: u32 = 1024;
/// How many elements after a list's size may tell its unit.
const LOOKAHEAD: usize = 64;
/// How many bytes of loads are kept, as Citra loads a texture again for each draw.
const CACHE_BYTES: usize = 16 << 20;

pub struct Reader<File> {
    file: File,
    file_size: u64,
    stream: Extent,
    /// How many elements have become commands.
    taken: u32,
    upcoming: VecDeque<Element>,
    ready: VecDeque<Command>,
    /// What the CPU last wrote to each register, for writes of part of one.
    registers: HashMap<u32, u32>,
    /// Loads by their offset and size.
    loads: Cache<(u32, u32), Arc<[u8]>>,
    notes: Vec<String>,
}

impl<File: Read + Seek> Reader<File> {
    pub fn new(mut file: File) -> Result<Self, Fault> {
        let file_size = file.seek(SeekFrom::End(0))?;
        let header = Header::parse(&read_at(&mut file, 0, file_size.min(HEADER_BYTES as u64) as usize)?, file_size)?;
        if u64::from(header.stream.count) > limits::COMMANDS {
            let cause = format!("the dump is past the limit of {} commands", limits::COMMANDS);
            return Err(Fault::at(Place::Byte(96), cause));
        }
        let InitialState { commands, notes } = InitialState::read(|block, most| {
            let Extent { offset, count } = header.blocks[block as usize];
            Ok(words(&read_at(&mut file, offset.into(), most.min(count as usize) * 4)?).collect())
        })?;
        let mut registers = HashMap::new();
        for command in &commands {
            if let Command::PresetRegisters { address, values } = command {
                registers.extend((*address..).step_by(4).zip(values.iter().copied()));
            }
        }
        let (stream, ready) = (header.stream, commands.into());
        let (upcoming, loads) = (VecDeque::new(), Cache::new(CACHE_BYTES));
        Ok(Self { file, file_size, stream, taken: 0, upcoming, ready, registers, loads, notes })
    }

    fn element_offset(&self, index: u32) -> u64 {
        u64::from(self.stream.offset) + u64::from(index) * ELEMENT_BYTES as u64
    }

    fn next_element(&mut self) -> Result<Option<Element>, Fault> {
        let first = self.taken + self.upcoming.len() as u32;
        if self.upcoming.len() <= LOOKAHEAD && first < self.stream.count {
            let (offset, count) = (self.element_offset(first), BATCH.min(self.stream.count - first));
            let bytes = read_at(&mut self.file, offset, count as usize * ELEMENT_BYTES)?;
            for (index, element) in (first..).zip(bytes.as_chunks().0) {
                let place = Place::Byte(self.element_offset(index));
                self.upcoming.push_back(Element::parse(element).map_err(|cause| Fault::at(place, cause))?);
            }
        }
        Ok(self.upcoming.pop_front().inspect(|_| self.taken += 1))
    }

    fn load(&mut self, offset: u32, size: u32) -> Result<Arc<[u8]>, Fault> {
        let fault = |cause: &str| Fault::at(self.last_place(), format!("a load of {size} bytes from {offset} {cause}"));
        if size as usize > limits::LOAD_BYTES {
            return Err(fault("is larger than the console's memory"));
        }
        if u64::from(offset) + u64::from(size) > self.file_size {
            return Err(fault("passes the end of the file, which is cut short or damaged"));
        }
        if let Some(bytes) = self.loads.get(&(offset, size)) {
            return Ok(Arc::clone(bytes));
        }
        let bytes: Arc<[u8]> = read_at(&mut self.file, offset.into(), size as usize)?.into();
        self.loads.insert((offset, size), Arc::clone(&bytes), bytes.len());
        Ok(bytes)
    }

    /// Makes a write of any width into writes of whole registers.
    fn write(&mut self, address: u32, bytes: u32, value: u64) {
        match bytes {
            4 => self.write_word(address, value as u32),
            8 => {
                self.write_word(address, value as u32);
                self.write_word(address.wrapping_add(4), (value >> 32) as u32);
            }
            _ => {
                let (register, shift) = (address & !3, address % 4 * 8);
                let mask = u32::MAX >> (32 - 8 * bytes) << shift;
                self.write_word(register, self.register(register) & !mask | (value as u32) << shift & mask);
            }
        }
    }

    fn register(&self, address: u32) -> u32 {
        self.registers.get(&address).copied().unwrap_or_default()
    }

    fn write_word(&mut self, address: u32, value: u32) {
        let value = if address == LIST_SIZE { self.list_size_as_on_a_console(value) } else { value };
        if (EXTERNAL_REGISTERS.start..=LIST_TRIGGER).contains(&address) || LCD_REGISTERS.contains(&address) {
            self.registers.insert(address, value);
        }
        self.ready.push_back(Command::WriteRegister { address, value });
    }

    /// The size in units of 8 bytes. Citra's is in bytes, which the load that follows it shows.
    fn list_size_as_on_a_console(&mut self, written: u32) -> u32 {
        let mut list_address = self.register(LIST_ADDRESS) << 3;
        for element in self.upcoming.iter_mut().take(LOOKAHEAD) {
            match element {
                Element::Write { address: LIST_ADDRESS, value, .. } => list_address = (*value as u32) << 3,
                Element::Load { size, address, .. }
                    if *address == list_address && gives_size_in_bytes(written, *size) =>
                {
                    *size = written;
                    return written >> 3;
                }
                Element::Write { address: LIST_SIZE | LIST_TRIGGER, .. } | Element::Load { .. } => break,
                _ => {}
            }
        }
        written
    }

    fn last_place(&self) -> Place {
        Place::Byte(self.taken.checked_sub(1).map_or(0, |index| self.element_offset(index)))
    }
}

impl<File: Read + Seek + Send> Source for Reader<File> {
    fn next_command(&mut self) -> Result<Option<Command>, Fault> {
        if self.ready.is_empty() {
            match self.next_element()? {
                Some(Element::EndFrame) => return Ok(Some(Command::EndFrame)),
                Some(Element::Load { offset, size, address }) => {
                    return Ok(Some(Command::Load { address, bytes: self.load(offset, size)? }));
                }
                Some(Element::Write { address, bytes, value }) => self.write(address, bytes, value),
                None => {}
            }
        }
        Ok(self.ready.pop_front())
    }

    fn place(&self) -> Place {
        self.last_place()
    }

    fn progress(&self) -> Option<f64> {
        Some(f64::from(self.taken) / f64::from(self.stream.count.max(1)))
    }

    fn notes(&self) -> &[String] {
        &self.notes
    }
}

fn read_at(file: &mut (impl Read + Seek), offset: u64, length: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = vec![0; length];
    let outcome = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes));
    outcome.map(|()| bytes).map_err(|error| Fault::at(Place::Byte(offset), error))
}
