//! A file or a folder that the program has opened. Each is a session of its own.

use std::sync::Arc;

use crate::card::{Card, CardError, NodeId};
use crate::kernel::Refusal;
use crate::services::Session;
use crate::services::ipc::{Answer, Call, done, open, reply, reply_u64, utf16_bytes};

const READ: u16 = 0x802;
const WRITE: u16 = 0x803;
const GET_SIZE: u16 = 0x804;
const SET_SIZE: u16 = 0x805;
const GET_ATTRIBUTES: u16 = 0x806;
const GET_PRIORITY: u16 = 0x80B;
const OPEN_AGAIN: u16 = 0x80C;
/// These need only succeed: setting the attributes, closing, flushing and setting the priority.
const FORMALITIES: std::ops::RangeInclusive<u16> = 0x807..=0x80A;

const READ_ENTRIES: u16 = 0x801;
const CLOSE_FOLDER: u16 = 0x802;

// libctru's `FS_DirectoryEntry`, which begins with the name in UTF-16.
const ENTRY_BYTES: usize = 0x228;
const IS_VALID_AT: usize = 0x21A;
const IS_FOLDER_AT: usize = 0x21C;
const SIZE_AT: usize = 0x220;

const NOT_WRITABLE: Refusal = Refusal(0xC920_44E6);

#[derive(Clone)]
pub enum OpenFile {
    OnCard {
        node: NodeId,
        is_writable: bool,
    },
    /// The bytes from an offset on, which cannot be changed.
    Fixed {
        bytes: Arc<Vec<u8>>,
        start: usize,
    },
}

impl OpenFile {
    pub fn fixed(bytes: Arc<Vec<u8>>, start: usize) -> Self {
        Self::Fixed { bytes, start }
    }

    pub fn serve(&self, card: &mut Card, call: &mut Call<'_, '_>) -> Answer {
        match call.command() {
            READ => {
                let [_, _, size, _, address] = call.arguments();
                let offset = usize::try_from(call.u64_at(1)).unwrap_or(usize::MAX);
                let rest = self.contents(card)?.get(offset..).unwrap_or_default();
                let bytes = &rest[..rest.len().min(size as usize)];
                call.memory.write(address, bytes)?;
                reply(&[bytes.len() as u32])
            }
            WRITE => {
                let ([_, _, size, _, _, address], offset) = (call.arguments(), call.u64_at(1));
                let bytes = call.memory.read(address, size)?;
                let new_size = offset.saturating_add(size.into()).max(self.contents(card)?.len() as u64);
                self.resize(new_size, card, call)?[offset as usize..][..bytes.len()].copy_from_slice(&bytes);
                reply(&[size])
            }
            GET_SIZE => reply_u64(self.contents(card)?.len() as u64),
            SET_SIZE => self.resize(call.u64_at(1), card, call).and_then(|_| done()),
            GET_ATTRIBUTES | GET_PRIORITY => reply(&[0]),
            OPEN_AGAIN => open(Session::File(self.clone())),
            command if FORMALITIES.contains(&command) => done(),
            _ => Err(Refusal::UNKNOWN_COMMAND),
        }
    }

    fn contents<'a>(&'a self, card: &'a Card) -> Result<&'a [u8], CardError> {
        match self {
            Self::OnCard { node, .. } => card.contents(*node).ok_or(CardError::Missing),
            Self::Fixed { bytes, start } => Ok(&bytes[*start..]),
        }
    }

    fn resize<'a>(&self, size: u64, card: &'a mut Card, call: &mut Call<'_, '_>) -> Result<&'a mut [u8], Refusal> {
        let &Self::OnCard { node, is_writable: true } = self else { return Err(NOT_WRITABLE) };
        let growth = size.saturating_sub(self.contents(card)?.len() as u64);
        let bytes = card.resize(node, size)?;
        call.memory.bytes_moved += growth;
        Ok(bytes)
    }
}

pub struct OpenFolder {
    node: NodeId,
    /// The name of the last entry that has been read.
    last: String,
}

impl OpenFolder {
    pub fn new(node: NodeId) -> Self {
        Self { node, last: String::new() }
    }

    pub fn serve(&mut self, card: &Card, call: &mut Call<'_, '_>) -> Answer {
        match call.command() {
            READ_ENTRIES => self.read_entries(card, call),
            CLOSE_FOLDER => done(),
            _ => Err(Refusal::UNKNOWN_COMMAND),
        }
    }

    fn read_entries(&mut self, card: &Card, call: &mut Call<'_, '_>) -> Answer {
        let [wanted, _, address] = call.arguments();
        let mut count = 0;
        for entry in card.entries_after(self.node, &self.last).take(wanted as usize) {
            let contents = card.contents(entry.node);
            let mut bytes = utf16_bytes(entry.name.encode_utf16());
            bytes.resize(ENTRY_BYTES, 0);
            bytes[IS_VALID_AT] = 1;
            bytes[IS_FOLDER_AT] = contents.is_none().into();
            bytes[SIZE_AT..].copy_from_slice(&(contents.unwrap_or_default().len() as u64).to_le_bytes());
            call.memory.write(address.wrapping_add(count * ENTRY_BYTES as u32), &bytes)?;
            self.last.clone_from(&entry.name);
            count += 1;
        }
        reply(&[count])
    }
}
