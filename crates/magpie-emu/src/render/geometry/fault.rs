//! What can go wrong while a draw's vertices are worked on, away from the thread that keeps the findings.

use std::mem::discriminant;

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
    VertexShaderReadsB15,
    OutputWrittenTwice,
    /// Part of an output is written again, right after the whole of it.
    OutputAmended,
    /// `components` has a bit for each.
    OutputNotWritten {
        register: u8,
        components: u8,
    },
    NanPosition,
    ArrayOutsideMemory {
        attribute: u8,
    },
    FogEntryNotSent {
        entry: u8,
    },
    TooMuchWork,
}

/// A shader instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub kind: ShaderKind,
    pub word: u16,
}

impl Site {
    pub fn subject(self) -> Subject {
        match self.kind {
            ShaderKind::Vertex => Subject::VertexInstruction(self.word),
            ShaderKind::Geometry => Subject::GeometryInstruction(self.word),
        }
    }
}

/// A fault, with the instruction that made it if one did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Incident {
    pub fault: Fault,
    pub site: Option<Site>,
}

/// The faults of one draw, each once.
#[derive(Default)]
pub struct Faults(Vec<Incident>);

impl Faults {
    pub fn note(&mut self, fault: Fault) {
        self.add(Incident { fault, site: None });
    }

    pub fn note_at(&mut self, fault: Fault, site: Site) {
        self.add(Incident { fault, site: Some(site) });
    }

    #[cold]
    fn add(&mut self, incident: Incident) {
        let alike = self.0.iter().filter(|known| discriminant(&known.fault) == discriminant(&incident.fault));
        if alike.count() < MAX_ALIKE && !self.0.contains(&incident) {
            self.0.push(incident);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Incident> {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Forgets all but the first `length`.
    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }
}
