//! A stream of bytes as compressed blocks. Each is checked before any of it is used.

use std::io::{self, Read, Write};

use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

use crate::error::{Fault, Place};
use crate::source::first_words;

/// The most content in one block.
const CONTENT_BYTES: usize = 256 << 10;
/// Deflate grows nothing to twice its size.
const STORED_BYTES: usize = 2 * CONTENT_BYTES;

pub struct BlockWriter<Out> {
    out: Out,
    content: Vec<u8>,
    checksum: Crc,
}

impl<Out: Write> BlockWriter<Out> {
    pub fn new(out: Out) -> Self {
        Self { out, content: Vec::new(), checksum: Crc::new() }
    }

    pub fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            if self.content.len() == CONTENT_BYTES {
                self.end_block()?;
            }
            let (fitting, rest) = bytes.split_at(bytes.len().min(CONTENT_BYTES - self.content.len()));
            self.content.extend_from_slice(fitting);
            bytes = rest;
        }
        Ok(())
    }

    pub fn write_words(&mut self, words: &[u32]) -> io::Result<()> {
        words.iter().try_for_each(|word| self.write(&word.to_le_bytes()))
    }

    pub fn finish(&mut self) -> io::Result<()> {
        self.end_block()?;
        self.out.flush()
    }

    fn end_block(&mut self) -> io::Result<()> {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&self.content)?;
        let stored = encoder.finish()?;
        self.checksum.update(&self.content);
        let header = [stored.len() as u32, self.content.len() as u32, self.checksum.sum()];
        self.content.clear();
        self.out.write_all(header.map(u32::to_le_bytes).as_flattened())?;
        self.out.write_all(&stored)
    }
}

pub struct BlockReader<In> {
    input: In,
    content: Vec<u8>,
    used: usize,
    checksum: Crc,
    /// Where the current block begins and ends in the file.
    start: u64,
    end: u64,
}

impl<In: Read> BlockReader<In> {
    /// Reads the blocks that begin at `offset` in the file, where `input` now is.
    pub fn new(input: In, offset: u64) -> Self {
        Self { input, content: Vec::new(), used: 0, checksum: Crc::new(), start: offset, end: offset }
    }

    pub fn place(&self) -> Place {
        Place::Byte(self.start)
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::at(self.place(), cause)
    }

    /// Memory grows with what the file really holds, and not with what it claims.
    pub fn read(&mut self, length: usize) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::with_capacity(length.min(CONTENT_BYTES));
        while bytes.len() < length {
            if self.used == self.content.len() {
                self.next_block()?;
            }
            let count = (length - bytes.len()).min(self.content.len() - self.used);
            bytes.extend_from_slice(&self.content[self.used..][..count]);
            self.used += count;
        }
        Ok(bytes)
    }

    pub fn read_words<const COUNT: usize>(&mut self) -> Result<[u32; COUNT], Fault> {
        self.read(COUNT * 4).map(|bytes| first_words(&bytes))
    }

    pub fn expect_end(&mut self) -> Result<(), Fault> {
        let more = self.input.read(&mut [0]).map_err(|error| self.fault(error))?;
        if more > 0 || self.used < self.content.len() {
            return Err(Fault::at(Place::Byte(self.end), "more follows the end of the dump"));
        }
        Ok(())
    }

    fn next_block(&mut self) -> Result<(), Fault> {
        self.start = self.end;
        let [stored_size, content_size, checksum] = first_words(&self.read_stored(12)?);
        let (stored_size, content_size) = (stored_size as usize, content_size as usize);
        if stored_size > STORED_BYTES || !(1..=CONTENT_BYTES).contains(&content_size) {
            return Err(self.fault("the file is damaged: this block's sizes are impossible"));
        }
        let stored = self.read_stored(stored_size)?;
        self.content.clear();
        self.used = 0;
        let inflated = DeflateDecoder::new(&stored[..]).take(content_size as u64 + 1).read_to_end(&mut self.content);
        self.checksum.update(&self.content);
        if inflated.ok() != Some(content_size) || self.checksum.sum() != checksum {
            return Err(self.fault("the file is damaged: this block does not match its checksum"));
        }
        Ok(())
    }

    fn read_stored(&mut self, length: usize) -> Result<Vec<u8>, Fault> {
        let mut bytes = vec![0; length];
        self.input.read_exact(&mut bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => self.fault("the file is cut short in the block that begins here"),
            _ => self.fault(error),
        })?;
        self.end += length as u64;
        Ok(bytes)
    }
}
