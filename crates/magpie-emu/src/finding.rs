//! A mistake in a program's commands, as data.

/// How bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing, and harmless.
    Note,
    /// Likely to spoil a picture.
    Warning,
    /// A hang, or a result that is certainly wrong.
    Error,
}

/// A kind of mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    /// Something lies outside the GPU's memory.
    AddressOutsideMemory,
    /// A list's jumps never end.
    EndlessJump,
    /// A shader never ends.
    EndlessShader,
    /// A draw is past one of Magpie's limits.
    DrawTooLarge,
    /// A register field holds a value that no document defines.
    ReservedValue,
    /// A shader runs an instruction that no document defines.
    UndefinedOpcode,
    /// A shader runs past the code that was uploaded.
    ShaderPastCode,
    /// A shader breaks out of no loop.
    BreakOutsideLoop,
    /// A shader's calls, loops or branches are nested too deeply.
    ShaderStackOverflow,
    /// Two MOVA instructions run one after the other.
    ConsecutiveMova,
    /// An instruction reads two different input registers.
    TwoInputs,
    /// A shader writes a mapped output twice.
    OutputWrittenTwice,
    /// A shader leaves a mapped output unwritten.
    OutputNotWritten,
    /// A NaN is in use at a draw.
    NanInUse,
    /// The DMA unit cannot do what it is asked.
    BadTransfer,
    /// A fill lies outside VRAM, where it writes nothing.
    FillOutsideVram,
}

/// Where in the stream of commands something happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The frame, from 0.
    pub frame: u64,
    /// The command given to the emulator, from 0.
    pub command: u64,
    /// The address of the list that was running, if it has one.
    pub list: Option<u32>,
    /// The word of that list, if one was running.
    pub word: Option<u32>,
}

/// A mistake, with where it first happened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of mistake.
    pub code: Code,
    /// Where it first happened.
    pub place: Place,
    /// What was wrong there.
    pub message: String,
    /// How often it happened.
    pub count: u64,
}

/// The findings so far, with repeats folded.
#[derive(Default)]
pub(crate) struct Findings {
    pub list: Vec<Finding>,
    /// Where the emulator is now.
    pub place: Place,
}

impl Findings {
    pub fn report(&mut self, code: Code, message: impl FnOnce() -> String) {
        self.report_at(self.place, code, message);
    }

    pub fn report_at(&mut self, place: Place, code: Code, message: impl FnOnce() -> String) {
        match self.list.iter_mut().find(|finding| finding.code == code) {
            Some(finding) => finding.count += 1,
            None => self.list.push(Finding { code, place, message: message(), count: 1 }),
        }
    }
}
