//! Commands to a CiTrace, with sizes as on a console. Loads come first in the file, and the stream last.

use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Arc;

use magpie_cmdlist::{Command, RegisterWrite};
use magpie_pica::map::FCRAM;
use magpie_pica::register::Role;
use rangemap::RangeSet;

use super::layout::{ELEMENT_BYTES, Element, Extent, HEADER_BYTES, Header};
use super::{LIST_ADDRESS, LIST_SIZE, LIST_TRIGGER, gives_size_in_bytes};
use crate::cache::Cache;
use crate::limits;
use crate::registers::register_at;
use crate::sink::{Losses, Sink, refused, unknown_command};

/// The words in each block of initial state, which other readers expect to find. Ours are zeros.
const BLOCK_WORDS: [u32; 10] = [0x1000, 0x400, 0x300, 64, 1024, 1024, 384, 0, 0, 0];
/// How many bytes of loads are remembered, so that equal ones are stored once.
const CACHE_BYTES: usize = 64 << 20;

/// Where lists go that have no address. On a console the top 32 MiB of FCRAM are the system's, so no program uses
/// them. The last of them are left for the screens of scripts.
const SPARE_MEMORY: Range<u32> = FCRAM.end - (32 << 20)..FCRAM.end - (1 << 20);

pub struct Writer<Out> {
    out: Out,
    header: Header,
    /// Where the next load goes.
    end: u32,
    offsets: Cache<Arc<[u8]>, u32>,
    stream: Vec<[u8; ELEMENT_BYTES]>,
    /// The spare memory that the dump itself has written.
    taken: RangeSet<u32>,
    /// The list size that has been written since the last load or trigger.
    list_size: Option<u32>,
}

impl<Out: Write + Seek> Writer<Out> {
    pub fn new(mut out: Out) -> io::Result<Self> {
        let mut end = HEADER_BYTES as u32;
        let blocks = BLOCK_WORDS.map(|count| {
            end += count * 4;
            Extent { offset: end - count * 4, count }
        });
        out.write_all(&vec![0; end as usize])?;
        let header = Header { blocks, stream: Extent::default() };
        let (offsets, stream, taken) = (Cache::new(CACHE_BYTES), Vec::new(), RangeSet::new());
        Ok(Self { out, header, end, offsets, stream, taken, list_size: None })
    }

    fn push(&mut self, element: Element) -> io::Result<()> {
        self.stream.push(element.to_bytes());
        if self.stream.len() * ELEMENT_BYTES > limits::HELD_BYTES { Err(too_large()) } else { Ok(()) }
    }

    fn load(&mut self, address: u32, bytes: &Arc<[u8]>) -> io::Result<()> {
        let size = bytes.len() as u32;
        // A reader tells the unit of a list's size from the next load. An empty one keeps this one from misleading it.
        if self.list_size.take().is_some_and(|written| size != 0 && gives_size_in_bytes(written, size)) {
            self.push(Element::Load { offset: 0, size: 0, address })?;
        }
        let offset = match self.offsets.get(bytes) {
            Some(&offset) => offset,
            None => {
                let offset = self.end;
                self.end = offset.checked_add(size).ok_or_else(too_large)?;
                self.out.write_all(bytes)?;
                self.offsets.insert(Arc::clone(bytes), offset, bytes.len());
                offset
            }
        };
        self.push(Element::Load { offset, size, address })
    }

    fn write_registers(&mut self, writes: impl IntoIterator<Item = RegisterWrite>) -> io::Result<()> {
        for (address, value) in writes {
            match address {
                LIST_SIZE => self.list_size = Some(value),
                LIST_TRIGGER => self.list_size = None,
                _ => {}
            }
            self.push(Element::Write { address, bytes: 4, value: value.into() })?;
        }
        Ok(())
    }

    /// Notes that the dump writes `range`, so that no list is put there.
    fn take(&mut self, range: Range<u32>) {
        let spare = range.start.max(SPARE_MEMORY.start)..range.end.min(SPARE_MEMORY.end);
        if !spare.is_empty() {
            self.taken.insert(spare);
        }
    }

    fn run_list(&mut self, address: u32, size: u32) -> io::Result<()> {
        self.write_registers([(LIST_SIZE, size >> 3), (LIST_ADDRESS, address >> 3), (LIST_TRIGGER, 1)])
    }

    fn run_words(&mut self, words: &[u32]) -> io::Result<()> {
        let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        // The chip drops what lies past the last multiple of 16 bytes, which could be the list's FINALIZE.
        bytes.resize(bytes.len().next_multiple_of(16), 0);
        let size = bytes.len() as u32;
        let mut gaps = self.taken.gaps(&SPARE_MEMORY).map(|gap| gap.start.next_multiple_of(16)..gap.end);
        let address = gaps.find(|gap| gap.len() >= bytes.len()).ok_or_else(no_room)?.start;
        self.load(address, &bytes.into())?;
        self.run_list(address, size)
    }
}

impl<Out: Write + Seek> Sink for Writer<Out> {
    fn write(&mut self, command: &Command, losses: &mut Losses) -> io::Result<()> {
        match command {
            Command::Load { address, bytes } => {
                self.take(*address..address.saturating_add(bytes.len() as u32));
                self.load(*address, bytes)
            }
            Command::WriteRegister { address, value } => self.write_registers([(*address, *value)]),
            Command::PresetRegisters { address, values } => self.write_registers(preset_writes(*address, values)),
            Command::RunList { address, size } => self.run_list(*address, *size),
            Command::RunWords(words) => {
                losses.add("a CiTrace cannot hold a list without an address, so it is loaded into spare memory");
                self.run_words(words)
            }
            Command::Fill(fill) => {
                fill.validate().map_err(refused).and_then(|()| self.write_registers(fill.register_writes()))
            }
            Command::Transfer(transfer) => {
                self.take(transfer.shape().footprint().written);
                transfer
                    .validate_arguments()
                    .map_err(refused)
                    .and_then(|()| self.write_registers(transfer.register_writes()))
            }
            Command::BlockCopy(copy) => {
                self.take(copy.shape().footprint().written);
                copy.validate_arguments().map_err(refused).and_then(|()| self.write_registers(copy.register_writes()))
            }
            Command::PixelStore(_) | Command::ConvertPixels(_) => {
                losses.add("a CiTrace cannot hold pixel stores or conversions, so they are left out");
                Ok(())
            }
            Command::EndFrame => self.push(Element::EndFrame),
            _ => Err(unknown_command()),
        }
    }

    fn finish(&mut self, _: &mut Losses) -> io::Result<()> {
        self.header.stream = Extent { offset: self.end, count: self.stream.len() as u32 };
        self.out.write_all(self.stream.as_flattened())?;
        self.out.seek(SeekFrom::Start(0))?;
        self.out.write_all(&self.header.to_bytes())?;
        self.out.flush()
    }
}

fn too_large() -> io::Error {
    io::Error::other("the dump is too large for a CiTrace; write a .mgd")
}

fn no_room() -> io::Error {
    refused("a CiTrace needs an address for each list, and the dump leaves no memory spare; write a .mgd")
}

/// The writes that can stand for a preset: all but those to triggers and data ports.
fn preset_writes(first: u32, values: &[u32]) -> impl Iterator<Item = RegisterWrite> + '_ {
    let holds_state = |address| register_at(address).is_none_or(|instance| instance.register.role == Role::State);
    (first..=u32::MAX).step_by(4).zip(values.iter().copied()).filter(move |&(address, _)| holds_state(address))
}
