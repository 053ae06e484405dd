//! A command list: a buffer of words for the 3D core, and a queue of requests that run in order.

use alloc::{borrow::Cow, boxed::Box, vec::Vec};
use core::ops::Range;

use magpie_pica::list::{ALL_BYTES, END, Header};
use magpie_pica::register::{self, framebuffer_flush, framebuffer_invalidate};

use crate::check::{require, within};
use crate::encoder::Encoder;
use crate::readiness::{AttributeState, ShaderState};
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

    const fn words(self) -> usize {
        self.bytes as usize / 4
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
    /// The first and the last address of the texture on each unit that is on.
    pub textures: [Option<[u32; 2]>; 3],
    /// Nothing can have sent the fog table yet. It does not start as zeros on a console.
    pub lacks_fog_table: bool,
    pub shader: ShaderState,
    pub attributes: AttributeState,
}

/// Work for the GPU. A reference to a list iterates over its [`Command`]s.
///
/// # Errors
/// A call that is refused leaves the list and its state as they were. Any call can give [`Error::NoRoomForRequest`]
/// when it needs one request too many, [`Error::OutOfMemory`] when its words do not fit in the buffer, and
/// [`Error::InvalidValue`] for a value that the chip cannot take.
#[derive(Clone)]
pub struct CommandList {
    capacity: Capacity,
    requests: Vec<Request>,
    pub(crate) allows_hazards: bool,
    pub(crate) out: Encoder,
    pub(crate) progress: Progress,
    pub(crate) store: PixelStore,
    pub(crate) strip_state: StripState,
}

impl CommandList {
    /// An empty list that stands alone: before its first 3D command, it resets the GPU's state.
    pub fn new(capacity: Capacity) -> Self {
        let progress = Progress {
            needs_initial_state: true,
            lacks_fog_table: true,
            target: Some(Target::default()),
            ..Progress::default()
        };
        Self::empty(capacity, Encoder::new(capacity.words()), progress)
    }

    /// An empty list that writes only what it is told to, and so goes on from the state that earlier lists left.
    ///
    /// It does not know that state. Where it must rewrite a setting that it was never given, because the setting
    /// shares a byte with another or because a strip has borrowed it, it writes the value that a [new](Self::new) list
    /// begins with. [`Self::after`] has no need to guess.
    pub fn bare(capacity: Capacity) -> Self {
        let mut defaults = Encoder::new(usize::MAX);
        defaults.default_settings().expect("the defaults are valid");
        let progress =
            Progress { shader: ShaderState::Unknown, attributes: AttributeState::Inherited, ..Progress::default() };
        Self::empty(capacity, defaults.successor(capacity.words()), progress)
    }

    /// An empty list to run after `earlier`, which goes on from all of its state: the target, the shader, the
    /// settings, the strip state and the pixel store.
    pub fn after(earlier: &Self, capacity: Capacity) -> Self {
        // Other work may run between the two lists, so neither cache is taken to be fresh.
        let progress = Progress {
            run_start: 0,
            drawn: false,
            framebuffer_fresh: false,
            textures_fresh: false,
            ..earlier.progress
        };
        Self {
            allows_hazards: earlier.allows_hazards,
            store: earlier.store,
            strip_state: earlier.strip_state.clone(),
            ..Self::empty(capacity, earlier.out.successor(capacity.words()), progress)
        }
    }

    fn empty(capacity: Capacity, out: Encoder, progress: Progress) -> Self {
        let (store, strip_state) = Default::default();
        Self { capacity, requests: Vec::new(), allows_hazards: false, out, progress, store, strip_state }
    }

    /// Makes the list take whatever the registers can hold, even where it would hang a console or spoil its picture:
    /// a misaligned texture, say, or a draw with no shader. Use it to reproduce a mistake, which the emulator then
    /// reports as a finding.
    #[must_use]
    pub fn allow_hazards(self) -> Self {
        Self { allows_hazards: true, ..self }
    }

    /// Applies a rule of the console's, unless the list [allows hazards](Self::allow_hazards).
    pub(crate) fn refuse_hazard(&self, rule: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        if self.allows_hazards { Ok(()) } else { rule() }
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

    /// The words of the 3D commands since the last other request, without an ending. They can be added to a list that
    /// something else is writing.
    pub fn open_run(&self) -> &[u32] {
        &self.out.words()[self.progress.run_start..]
    }

    /// Writes an internal register, whose id is in [`magpie_pica::register`].
    pub fn write_register(&mut self, id: u16, value: u32) -> Result<(), Error> {
        self.write_register_masked(id, ALL_BYTES, value)
    }

    /// Writes some bytes of an internal register. Bit n of `mask` lets byte n through.
    pub fn write_register_masked(&mut self, id: u16, mask: u8, value: u32) -> Result<(), Error> {
        self.record(|list| {
            let last = register::COUNT - 1;
            require!(usize::from(id) <= last, "a register's id is {id:#x}, and must be at most {last:#x}");
            within("a write's mask of bytes", mask, 0..=ALL_BYTES)?;
            list.note_raw_write(id);
            list.out.write_bytes(id, mask, value);
            Ok(())
        })
    }

    /// Ends the current run of 3D commands, and queues `command` as it is.
    pub fn push(&mut self, command: Command) -> Result<(), Error> {
        let writes_registers = matches!(
            command,
            Command::RunList { .. }
                | Command::RunWords(_)
                | Command::WriteRegister { .. }
                | Command::PresetRegisters { .. }
        );
        self.enqueue(|_| Ok([command]))?;
        if writes_registers {
            self.progress.lacks_fog_table = false;
            (self.progress.shader, self.progress.attributes) = (ShaderState::Unknown, AttributeState::Inherited);
        }
        Ok(())
    }

    /// Queues what `make` gives as one request. A full queue is reported before any fault that `make` finds.
    pub(crate) fn enqueue<I>(&mut self, make: impl FnOnce(&Self) -> Result<I, Error>) -> Result<(), Error>
    where
        I: IntoIterator<Item = Command>,
    {
        self.require_requests(1)?;
        let commands = make(self)?.into_iter().collect();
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
        if core::mem::take(&mut self.progress.needs_initial_state) {
            self.write_target(&Target::default())?;
            self.out.default_settings()?;
        }
        Ok(())
    }

    fn require_requests(&self, more: usize) -> Result<(), Error> {
        let capacity = self.capacity.requests;
        Error::NoRoomForRequest.unless(
            self.used_requests() + more <= capacity as usize,
            format_args!("the list's queue is full: its capacity is {capacity} requests"),
        )
    }

    /// The commands that would end the open run. The GPU drops 8 bytes past a multiple of 16, so a second
    /// FINALIZE pads it.
    fn ending(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let length = self.open_run().len();
        let flush: &[u16] =
            if self.progress.drawn { &[framebuffer_flush::ID, framebuffer_invalidate::ID] } else { &[] };
        let finals = if length == 0 { 0 } else { 2 - length / 2 % 2 };
        let flush = flush.iter().map(|&id| [1, Header::new(id, ALL_BYTES, 0, false).0]);
        flush.chain(core::iter::repeat_n(END, finals))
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
