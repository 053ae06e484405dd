//! Records to commands. Only the loads that will be repeated stay in memory.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;

use magpie_cmdlist::Command;

use super::blocks::BlockReader;
use super::{KEPT_BYTES, MAGIC, NO_SLOT, VERSION, dma, kept_cost, kind};
use crate::error::{Fault, Place};
use crate::limits;
use crate::source::{Source, first_words, read_whole, words};

const HEADER_BYTES: usize = 12;

pub struct Reader<In> {
    blocks: BlockReader<In>,
    kept: HashMap<u32, Arc<[u8]>>,
    kept_bytes: usize,
}

impl<In: Read> Reader<In> {
    pub fn new(mut input: In) -> Result<Self, Fault> {
        let header = read_whole(input.by_ref().take(HEADER_BYTES as u64), HEADER_BYTES, "the header")?;
        let fault = |offset: usize, cause: &str| Err(Fault::at(Place::Byte(offset as u64), cause));
        if !MAGIC.starts_with(&header[..header.len().min(MAGIC.len())]) {
            return fault(0, "this is not a Magpie dump, or its signature is damaged");
        }
        if header.len() < HEADER_BYTES {
            return fault(header.len(), "the file is cut short inside its header");
        }
        match first_words(&header[MAGIC.len()..]) {
            [VERSION] => {
                Ok(Self { blocks: BlockReader::new(input, HEADER_BYTES as u64), kept: HashMap::new(), kept_bytes: 0 })
            }
            [other] => fault(MAGIC.len(), &format!("this is version {other} of .mgd, and this Magpie reads {VERSION}")),
        }
    }

    fn counted(&mut self, unit_bytes: usize, limit: usize) -> Result<Vec<u8>, Fault> {
        let [count] = self.blocks.read_words()?;
        if count as usize > limit / unit_bytes {
            return Err(self.blocks.fault(format!("a record is past the limit of {limit} bytes")));
        }
        self.blocks.read(count as usize * unit_bytes)
    }

    fn counted_words(&mut self) -> Result<Arc<[u32]>, Fault> {
        Ok(words(&self.counted(4, limits::LIST_BYTES)?).collect())
    }

    fn load(&mut self) -> Result<Command, Fault> {
        let [address, slot] = self.blocks.read_words()?;
        let bytes: Arc<[u8]> = self.counted(1, limits::LOAD_BYTES)?.into();
        if slot != NO_SLOT {
            self.kept_bytes += kept_cost(&bytes);
            if self.kept_bytes > KEPT_BYTES || self.kept.insert(slot, Arc::clone(&bytes)).is_some() {
                return Err(self.blocks.fault(format!("slot {slot} is in use, or the slots hold too much")));
            }
        }
        Ok(Command::Load { address, bytes })
    }

    fn load_again(&mut self) -> Result<Command, Fault> {
        let [address, slot, stays] = self.blocks.read_words()?;
        let bytes = match stays {
            0 => self.kept.remove(&slot).inspect(|bytes| self.kept_bytes -= kept_cost(bytes)),
            _ => self.kept.get(&slot).cloned(),
        };
        let bytes = bytes.ok_or_else(|| self.blocks.fault(format!("a load repeats slot {slot}, which is empty")))?;
        Ok(Command::Load { address, bytes })
    }

    /// The command of a record, unless its kind or one of its values has no meaning.
    fn command(&mut self, kind: u32) -> Result<Option<Command>, Fault> {
        let blocks = &mut self.blocks;
        Ok(match kind {
            kind::LOAD => Some(self.load()?),
            kind::LOAD_AGAIN => Some(self.load_again()?),
            kind::WRITE_REGISTER => {
                let [address, value] = blocks.read_words()?;
                Some(Command::WriteRegister { address, value })
            }
            kind::PRESET_REGISTERS => {
                let [address] = blocks.read_words()?;
                Some(Command::PresetRegisters { address, values: self.counted_words()? })
            }
            kind::RUN_LIST => {
                let [address, size] = blocks.read_words()?;
                Some(Command::RunList { address, size })
            }
            kind::RUN_WORDS => Some(Command::RunWords(self.counted_words()?)),
            kind::END_FRAME => Some(Command::EndFrame),
            kind::FILL => dma::decode_fill(blocks.read_words()?).map(Command::Fill),
            kind::TRANSFER => dma::decode_transfer(blocks.read_words()?).map(Command::Transfer),
            kind::BLOCK_COPY => Some(Command::BlockCopy(dma::decode_block_copy(blocks.read_words()?))),
            kind::PIXEL_STORE => dma::decode_pixel_store(blocks.read_words()?).map(Command::PixelStore),
            kind::CONVERT_PIXELS => dma::decode_convert_pixels(blocks.read_words()?).map(Command::ConvertPixels),
            _ => None,
        })
    }
}

impl<In: Read + Send> Source for Reader<In> {
    fn next_command(&mut self) -> Result<Option<Command>, Fault> {
        match self.blocks.read_words()? {
            [kind::END] => self.blocks.expect_end().map(|()| None),
            [kind] => match self.command(kind)? {
                None => Err(self.blocks.fault(format!("a record of kind {kind} has no meaning in version {VERSION}"))),
                command => Ok(command),
            },
        }
    }

    fn place(&self) -> Place {
        self.blocks.place()
    }
}
