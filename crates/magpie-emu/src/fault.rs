//! What can go wrong while a draw's vertices are worked on, away from the thread that keeps the findings.

use crate::finding::Code;
use crate::shader::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    EndlessShader,
    PastTheCode,
    UndefinedOpcode,
    BreakOutsideLoop,
    StackOverflow,
    ConsecutiveMova,
    TwoInputs,
    OutputWrittenTwice,
    OutputNotWritten,
    NanPosition,
    VerticesOutsideMemory,
    TooMuchWork,
}

impl Fault {
    /// The finding that the fault becomes.
    pub fn finding(self) -> (Code, &'static str) {
        match self {
            Self::EndlessShader => (Code::EndlessShader, "the shader does not end"),
            Self::PastTheCode => (Code::ShaderPastCode, "the shader runs past its code without END"),
            Self::UndefinedOpcode => (Code::UndefinedOpcode, "the shader runs an undefined instruction"),
            Self::BreakOutsideLoop => (Code::BreakOutsideLoop, "the shader breaks out of no loop"),
            Self::StackOverflow => (Code::ShaderStackOverflow, "calls, loops or branches are nested too deeply"),
            Self::ConsecutiveMova => (Code::ConsecutiveMova, "MOVA runs straight after another"),
            Self::TwoInputs => (Code::TwoInputs, "an instruction reads two different input registers"),
            Self::OutputWrittenTwice => (Code::OutputWrittenTwice, "an output component is written twice"),
            Self::OutputNotWritten => (Code::OutputNotWritten, "a mapped output component is not written"),
            Self::NanPosition => (Code::NanInUse, "a vertex's position is NaN"),
            Self::VerticesOutsideMemory => (Code::AddressOutsideMemory, "a vertex array leaves memory"),
            Self::TooMuchWork => (Code::DrawTooLarge, "the draw is past the limit on shader work or triangles"),
        }
    }
}

/// A shader instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub stage: Stage,
    pub word: u16,
}

impl std::fmt::Display for Site {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let stage = if self.stage == Stage::Vertex { "vertex" } else { "geometry" };
        write!(out, "word {} of the {stage} shader", self.word)
    }
}

/// The first fault of each kind in one draw.
#[derive(Default)]
pub struct Faults(pub Vec<(Fault, Option<Site>)>);

impl Faults {
    #[cold]
    pub fn note(&mut self, fault: Fault, site: Option<Site>) {
        if self.0.iter().all(|&(known, _)| known != fault) {
            self.0.push((fault, site));
        }
    }
}
