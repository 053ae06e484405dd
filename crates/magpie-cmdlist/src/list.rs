//! A command list: a buffer of words for the 3D core, and a queue of requests that run in order.

use alloc::{borrow::Cow, boxed::Box, vec::Vec};
use core::ops::Range;

use magpie_pica::list::Header;
use magpie_pica::register::{self, drawarrays, drawelements, finalize, fixedattrib_data};
use magpie_pica::register::{framebuffer_flush, framebuffer_invalidate};

use crate::encoder::{ALL_BYTES, Encoder, require};
use crate::state::Target;
use crate::strip::StripState;
use crate::{Command, Error, PixelStore};

/// How much a list can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    bytes: u32,
    requests: u32,
}

impl Capacity {
    /// Room for `bytes` of 3D commands and for `requests`. Each run of 3D commands is one request, and so is every
    /// call that queues other work. Memory is taken as the list grows.
    pub const fn new(bytes: u32, requests: u32) -> Self {
        Self { bytes, requests }
    }
}

impl Default for Capacity {
    /// 1 MiB and 256 requests.
    fn default() -> Self {
        Self::new(1 << 20, 256)
    }
}

#[derive(Clone)]
enum Request {
    Words(Range<usize>),
    Other(Vec<Command>),
}

/// What the list knows of the GPU, besides its registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// Where the run of 3D commands that has no ending yet begins.
    run_start: usize,
    needs_initial_state: bool,
    pub target: Option<Target>,
    /// Pixels may wait in the framebuffer cache.
    pub drawn: bool,
    /// The framebuffer cache agrees with memory.
    pub framebuffer_fresh: bool,
    /// So does the texture cache.
    pub textures_fresh: bool,
    /// The vertex shader is the one for strips.
    pub strip_shader: bool,
}

/// Work for the GPU. A reference to a list iterates over its [`Command`]s.
///
/// # Errors
/// A call that is refused leaves the list and its state as they were. Any call can give [`Error::NoRoomForRequest`] when it
/// needs one request too many, [`Error::OutOfMemory`] when its words do not fit in the buffer, and
/// [`Error::InvalidValue`] for a value that the chip cannot take.
#[derive(Clone)]
pub struct CommandList {
    capacity: Capacity,
    requests: Vec<Request>,
    pub(crate) out: Encoder,
    pub(crate) progress: Progress,
    pub(crate) store: PixelStore,
    pub(crate) strip_state: StripState,
}

impl CommandList {
    /// An empty list that stands alone: before its first 3D command, it resets the GPU's state.
    pub fn new(capacity: Capacity) -> Self {
        let progress = Progress { needs_initial_state: true, target: Some(Target::default()), ..Progress::default() };
        Self { progress, ..Self::bare(capacity) }
    }

    /// An empty list that writes only what it is told to, and so goes on from the state that earlier lists left.
    /// Where a setter changes part of a byte, the rest of it is as this list last wrote it, or zero.
    pub fn bare(capacity: Capacity) -> Self {
        let out = Encoder::new(capacity.bytes as usize / 4);
        Self {
            capacity,
            requests: Vec::new(),
            out,
            progress: Progress::default(),
            store: PixelStore::default(),
            strip_state: StripState::default(),
        }
    }

    /// The bytes of the buffer that are in use, with the words that end the list.
    pub fn used_bytes(&self) -> usize {
        4 * (self.out.words().len() + self.ending().count() * 2)
    }

    /// The requests that are in use.
    pub fn used_requests(&self) -> usize {
        self.requests.len() + usize::from(!self.open_run().is_empty())
    }

    /// The list's commands. Each run of 3D commands is flushed, finalised and padded to 16 bytes.
    pub fn commands(&self) -> Commands<'_> {
        let closed = self.requests.iter().flat_map(|request| {
            let (words, others) = match request {
                Request::Words(range) => (Some(Command::RunWords(self.out.words()[range.clone()].into())), &[][..]),
                Request::Other(commands) => (None, &commands[..]),
            };
            words.map(Cow::Owned).into_iter().chain(others.iter().map(Cow::Borrowed))
        });
        let open = Some(self.open_run())
            .filter(|words| !words.is_empty())
            .into_iter()
            .map(|words| Cow::Owned(Command::RunWords(words.iter().copied().chain(self.ending().flatten()).collect())));
        Commands(Box::new(closed.chain(open)))
    }

    /// Writes an internal register, whose id is in [`magpie_pica::register`].
    pub fn write_register(&mut self, id: u16, value: u32) -> Result<(), Error> {
        self.write_register_masked(id, ALL_BYTES, value)
    }

    /// Writes some bytes of an internal register. Bit n of `mask` lets byte n through.
    pub fn write_register_masked(&mut self, id: u16, mask: u8, value: u32) -> Result<(), Error> {
        self.record(|list| {
            require(usize::from(id) < register::COUNT && mask <= ALL_BYTES)?;
            list.progress.drawn |= [drawarrays::IDS, drawelements::IDS, fixedattrib_data::IDS].concat().contains(&id);
            list.progress.strip_shader = false;
            list.out.write_bytes(id, mask, value);
            Ok(())
        })
    }

    /// Ends the current run of 3D commands, and queues `command` as it is.
    pub fn push(&mut self, command: Command) -> Result<(), Error> {
        self.enqueue(|| Ok([command]))
    }

    /// Queues what `make` gives as one request. A full queue is reported before any fault that `make` finds.
    pub(crate) fn enqueue<I>(&mut self, make: impl FnOnce() -> Result<I, Error>) -> Result<(), Error>
    where
        I: IntoIterator<Item = Command>,
    {
        self.require_requests(1)?;
        let commands = make()?.into_iter().collect();
        self.end_run();
        self.requests.push(Request::Other(commands));
        (self.progress.framebuffer_fresh, self.progress.textures_fresh) = (false, false);
        Ok(())
    }

    /// Adds the 3D commands that `write` makes, or none of them. Calls do not nest.
    pub(crate) fn record(&mut self, write: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        self.require_requests(usize::from(self.open_run().is_empty()))?;
        let (length, progress) = (self.out.words().len(), self.progress);
        let outcome = self.start().and_then(|()| write(self));
        let outcome = outcome.and_then(|()| self.out.require_room(self.ending().count() * 2));
        match outcome {
            Ok(()) => self.out.commit(),
            Err(_) => {
                self.out.roll_back(length);
                self.progress = progress;
            }
        }
        outcome
    }

    fn start(&mut self) -> Result<(), Error> {
        if core::mem::take(&mut self.progress.needs_initial_state) { self.write_initial_state() } else { Ok(()) }
    }

    fn require_requests(&self, more: usize) -> Result<(), Error> {
        Error::NoRoomForRequest.unless(self.used_requests() + more <= self.capacity.requests as usize)
    }

    fn open_run(&self) -> &[u32] {
        &self.out.words()[self.progress.run_start..]
    }

    /// The commands that would end the open run. The GPU drops 8 bytes past a multiple of 16, so a second FINALIZE pads.
    fn ending(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let length = self.open_run().len();
        let flush: &[u16] =
            if self.progress.drawn { &[framebuffer_flush::ID, framebuffer_invalidate::ID] } else { &[] };
        let finals = if length == 0 { 0 } else { 2 - length / 2 % 2 };
        let ids = flush.iter().copied().chain(core::iter::repeat_n(finalize::ID, finals));
        ids.map(|id| [if id == finalize::ID { FINALIZE_VALUE } else { 1 }, Header::new(id, ALL_BYTES, 0, false).0])
    }

    fn end_run(&mut self) {
        if !self.open_run().is_empty() {
            self.ending().for_each(|command| self.out.append(&command));
            let end = self.out.words().len();
            self.requests.push(Request::Words(self.progress.run_start..end));
            self.progress = Progress { run_start: end, drawn: false, ..self.progress };
        }
    }
}

/// The value that the system sets the GPU's interrupt to wait for (documented: 3dbrew, GPU/Internal Registers).
const FINALIZE_VALUE: u32 = 0x1234_5678;

impl Default for CommandList {
    fn default() -> Self {
        Self::new(Capacity::default())
    }
}

impl core::fmt::Debug for CommandList {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(out, "CommandList({} bytes, {} requests)", self.used_bytes(), self.used_requests())
    }
}

/// The commands of a [`CommandList`], in order.
pub struct Commands<'a>(Box<dyn Iterator<Item = Cow<'a, Command>> + Send + 'a>);

impl<'a> Iterator for Commands<'a> {
    type Item = Cow<'a, Command>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl<'a> IntoIterator for &'a CommandList {
    type Item = Cow<'a, Command>;
    type IntoIter = Commands<'a>;

    fn into_iter(self) -> Commands<'a> {
        self.commands()
    }
}
