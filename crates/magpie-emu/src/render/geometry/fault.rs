//! What can go wrong while a draw's vertices are worked on, away from the thread that keeps the findings.

use crate::base::finding::Subject;
use crate::render::geometry::shader_kind::ShaderKind;

/// The most faults of one kind that a draw keeps.
const MAX_ALIKE: usize = 8;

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
    /// `components` has a bit for each.
    OutputNotWritten {
        register: u8,
        components: u8,
    },
    NanPosition,
    ArrayOutsideMemory {
        attribute: u8,
    },
    TooMuchWork,
}

/// A shader instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub stage: ShaderKind,
    pub word: u16,
}

impl Site {
    pub fn subject(self) -> Subject {
        match self.stage {
            ShaderKind::Vertex => Subject::VertexInstruction(self.word),
            ShaderKind::Geometry => Subject::GeometryInstruction(self.word),
        }
    }
}

/// The faults of one draw, each once.
#[derive(Default)]
pub struct Faults(pub Vec<(Fault, Option<Site>)>);

impl Faults {
    #[cold]
    pub fn note(&mut self, fault: Fault, site: Option<Site>) {
        let is_alike = |(known, _): &&(Fault, _)| std::mem::discriminant(known) == std::mem::discriminant(&fault);
        if !self.0.contains(&(fault, site)) && self.0.iter().filter(is_alike).count() < MAX_ALIKE {
            self.0.push((fault, site));
        }
    }
}
