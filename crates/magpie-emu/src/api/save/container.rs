//! The bytes of a saved state: a magic number, a version, sections, and a CRC-32 of all that.
//!
//! A section is a four-letter tag, a number, a length and that many bytes. Every integer is a little-endian `u32`.
//! Zeros at the end of a section are left out, and so is a section of zeros. So a later version can add words and
//! sections, and still read this one.

use std::collections::BTreeMap;

use super::StateError;

const MAGIC: [u8; 8] = *b"MGSTATE\x1A";
pub const VERSION: u32 = 1;
/// About twice what all of memory needs.
const MAX_SECTIONS: usize = 1 << 17;

pub type Tag = [u8; 4];

pub struct Writer(Vec<u8>);

impl Writer {
    pub fn new() -> Self {
        Self([&MAGIC[..], &VERSION.to_le_bytes()].concat())
    }

    pub fn bytes(&mut self, tag: &Tag, number: u32, bytes: &[u8]) {
        if let Some(last) = bytes.iter().rposition(|&byte| byte != 0) {
            self.0.extend([*tag, number.to_le_bytes(), (last as u32 + 1).to_le_bytes()].as_flattened());
            self.0.extend(&bytes[..=last]);
        }
    }

    pub fn words(&mut self, tag: &Tag, number: usize, words: impl IntoIterator<Item = u32>) {
        self.bytes(tag, number as u32, &words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    }

    pub fn floats(&mut self, tag: &Tag, number: usize, floats: &[f32]) {
        self.words(tag, number, floats.iter().map(|float| float.to_bits()));
    }

    pub fn counters(&mut self, tag: &Tag, number: usize, counters: impl IntoIterator<Item = u64>) {
        self.bytes(tag, number as u32, &counters.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>());
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.0.extend(crc32fast::hash(&self.0).to_le_bytes());
        self.0
    }
}

pub struct Reader<'a>(BTreeMap<(Tag, u32), &'a [u8]>);

impl<'a> Reader<'a> {
    pub fn new(state: &'a [u8]) -> Result<Self, StateError> {
        let mut rest = state.strip_prefix(&MAGIC).ok_or(StateError::Foreign)?;
        let (sections, checksum) = rest.split_last_chunk().ok_or(StateError::Damaged)?;
        if crc32fast::hash(&state[..state.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
            return Err(StateError::Damaged);
        }
        rest = sections;
        match take_word(&mut rest)? {
            1..=VERSION => {}
            version => return Err(StateError::Version(version)),
        }
        let mut sections = BTreeMap::new();
        while !rest.is_empty() {
            let (key, length) = ((take_word(&mut rest)?.to_le_bytes(), take_word(&mut rest)?), take_word(&mut rest)?);
            let bytes = rest.split_off(..length as usize).ok_or(StateError::Damaged)?;
            if sections.insert(key, bytes).is_some() || sections.len() > MAX_SECTIONS {
                return Err(StateError::Damaged);
            }
        }
        Ok(Self(sections))
    }

    /// The number and the bytes of each section with this tag.
    pub fn all(&self, tag: &Tag) -> impl Iterator<Item = (u32, &'a [u8])> {
        self.0.range((*tag, 0)..=(*tag, u32::MAX)).map(|(&(_, number), &bytes)| (number, bytes))
    }

    pub fn section(&self, tag: &Tag, number: usize) -> Section<'a> {
        Section(self.0.get(&(*tag, number as u32)).copied().unwrap_or_default())
    }
}

fn take_word(bytes: &mut &[u8]) -> Result<u32, StateError> {
    Ok(Section(bytes.split_off(..4).ok_or(StateError::Damaged)?).word())
}

/// What is left of a section. Past its end it reads as zeros.
pub struct Section<'a>(&'a [u8]);

impl Section<'_> {
    pub fn word(&mut self) -> u32 {
        let (stored, mut word) = (self.0.split_off(..self.0.len().min(4)).unwrap_or_default(), [0; 4]);
        word[..stored.len()].copy_from_slice(stored);
        u32::from_le_bytes(word)
    }

    pub fn words<const COUNT: usize>(&mut self) -> [u32; COUNT] {
        std::array::from_fn(|_| self.word())
    }

    pub fn floats<const COUNT: usize>(&mut self) -> [f32; COUNT] {
        self.words().map(f32::from_bits)
    }

    pub fn counter(&mut self) -> u64 {
        u64::from(self.word()) | u64::from(self.word()) << 32
    }

    pub fn flag(&mut self) -> bool {
        self.word() != 0
    }

    /// A count or an index, which no emulator saves above `most`.
    pub fn at_most(&mut self, most: usize) -> Result<usize, StateError> {
        Some(self.word() as usize).filter(|&count| count <= most).ok_or(StateError::Damaged)
    }
}
