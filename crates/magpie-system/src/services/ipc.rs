//! A request and its reply (documented: 3dbrew, IPC).
//!
//! Both lie in the thread's own storage: a header, plain words, and then *translated* words, in which a descriptor
//! comes before handles or before a buffer's address. A reply's first plain word is its result code.

use super::Session;
use crate::kernel::{Kernel, ObjectId, Refusal};
use crate::memory::Memory;

const MESSAGE_AT: u32 = 0x80;
const MESSAGE_WORDS: usize = 64;
/// The descriptor and address of the buffer in which the thread takes a reply's data.
const RECEIVE_BUFFER_AT: u32 = 0x180;
/// A refusal is followed by this many zeros, since libctru copies outputs without looking at the result.
const ZEROS_AFTER_REFUSAL: usize = 8;

pub type Answer = Result<Reply, Refusal>;

#[derive(Default)]
pub struct Reply {
    words: Vec<u32>,
    handles: Vec<u32>,
    /// A session to open, whose handle then joins the reply.
    pub(super) session: Option<Session>,
}

impl Reply {
    pub(super) fn with_handle(mut self, handle: u32) -> Self {
        self.handles.push(handle);
        self
    }
}

/// Success, with nothing more to say.
pub fn done() -> Answer {
    Ok(Reply::default())
}

pub fn reply(words: &[u32]) -> Answer {
    Ok(Reply { words: words.into(), ..Reply::default() })
}

pub fn reply_u64(value: u64) -> Answer {
    reply(&[value as u32, (value >> 32) as u32])
}

pub(super) fn open(session: Session) -> Answer {
    Ok(Reply { session: Some(session), ..Reply::default() })
}

/// A request of the current thread.
pub struct Call<'a, 'm> {
    /// The header is word 0.
    pub words: [u32; MESSAGE_WORDS],
    pub kernel: &'a mut Kernel,
    pub memory: &'a mut Memory<'m>,
    storage: u32,
}

impl<'a, 'm> Call<'a, 'm> {
    pub fn receive(kernel: &'a mut Kernel, memory: &'a mut Memory<'m>) -> Self {
        let storage = kernel.threads.current().registers.thread_pointer;
        Self { words: memory.peek_words(storage + MESSAGE_AT), kernel, memory, storage }
    }

    pub fn command(&self) -> u16 {
        (self.words[0] >> 16) as u16
    }

    /// The words after the header.
    pub fn arguments<const COUNT: usize>(&self) -> [u32; COUNT] {
        std::array::from_fn(|index| self.words[1 + index])
    }

    pub fn u64_at(&self, index: usize) -> u64 {
        u64::from(self.words[index + 1]) << 32 | u64::from(self.words[index])
    }

    pub fn note(&mut self, note: impl ToString) {
        self.kernel.outbox.note(note);
    }

    /// A reply with a new handle for each of `objects`.
    pub fn share(&mut self, words: &[u32], objects: &[ObjectId]) -> Answer {
        let handles = objects.iter().map(|&id| self.kernel.objects.open(id)).collect::<Result<_, _>>()?;
        Ok(Reply { words: words.into(), handles, session: None })
    }

    /// Writes as much of `bytes` as the thread's receive buffer holds.
    pub fn fill_receive_buffer(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        let [descriptor, address] = self.memory.peek_words(self.storage + RECEIVE_BUFFER_AT);
        let room = (descriptor >> 14) as usize;
        Ok(self.memory.write(address, &bytes[..bytes.len().min(room)])?)
    }

    pub fn send(self, answer: Answer) {
        let header = |plain: usize, translated: usize| self.words[0] & 0xFFFF_0000 | (plain << 6 | translated) as u32;
        let message = match answer {
            Ok(Reply { words, handles, .. }) if handles.is_empty() => {
                [&[header(1 + words.len(), 0), 0], &words[..]].concat()
            }
            Ok(Reply { words, handles, .. }) => {
                let descriptor = (handles.len() as u32 - 1) << 26;
                [&[header(1 + words.len(), 1 + handles.len()), 0], &words[..], &[descriptor], &handles].concat()
            }
            Err(Refusal(code)) => [&[header(1, 0), code][..], &[0; ZEROS_AFTER_REFUSAL]].concat(),
        };
        self.memory.poke_words(self.storage + MESSAGE_AT, &message);
        self.kernel.answer(Ok(&[]));
    }
}

/// The text in `bytes`, up to a NUL.
pub fn utf16_text(bytes: &[u8]) -> String {
    let units = bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit));
    String::from_utf16_lossy(&units.take_while(|&unit| unit != 0).collect::<Vec<_>>())
}

/// The same for UTF-8.
pub fn utf8_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into()
}

pub fn utf16_bytes(units: impl Iterator<Item = u16>) -> Vec<u8> {
    units.flat_map(u16::to_le_bytes).collect()
}
