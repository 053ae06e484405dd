//! Keeps track of the writes to a shader's outputs.

use super::cells::Cells;
use super::program::Operation;
use super::unit::Shader;
use crate::render::geometry::fault::{Fault, Faults, Site};
use crate::render::geometry::shader_kind::ShaderKind;

const OUTPUTS: usize = 16;
/// The bits of x, y, z and w.
pub const ALL_COMPONENTS: u8 = 0b1111;

/// For each output register, a bit for each of some components.
pub type OutputComponents = [u8; OUTPUTS];

#[derive(Default)]
pub struct OutputWrites {
    /// What has been written for the current vertices.
    written: [Cells; OUTPUTS],
    /// What the output map names. None of it may be written twice.
    mapped: [Cells; OUTPUTS],
    /// What must be written before a vertex is complete.
    due: [Cells; OUTPUTS],
    /// The same for a geometry shader's other bank of outputs.
    due_in_other_bank: [Cells; OUTPUTS],
}

impl OutputWrites {
    /// A vertex shader must write all of each enabled output, mapped or not (measured: EzequielLuppino/Star3D, bug 12).
    /// Nobody has tested that of a geometry shader, which need only write what is mapped.
    pub fn begin_draw(&mut self, shader: &Shader, mapped: OutputComponents) {
        self.mapped = mapped.map(Cells::of_components);
        self.due = self.mapped;
        if shader.kind == ShaderKind::Vertex {
            for register in shader.output_registers() {
                self.due[register] = Cells::of_components(ALL_COMPONENTS);
            }
        } else {
            self.due_in_other_bank = self.mapped;
        }
    }

    pub fn begin_vertices(&mut self) {
        self.written = Default::default();
    }

    /// Records an operation's write to an output, and says whether a mapped part of it had been written already.
    #[inline(always)]
    pub fn is_second_write(&mut self, operation: &Operation, lanes: u16) -> bool {
        let output = usize::from(operation.destination) % OUTPUTS;
        let writing = operation.output_cells & Cells::of_lanes(lanes);
        let again = self.written[output] & writing & self.mapped[output];
        self.written[output] = self.written[output] | writing;
        !again.is_empty()
    }

    /// A vertex shader has reached END in these lanes.
    pub fn end_vertices(&self, lanes: u16, site: Site, faults: &mut Faults) {
        note_unwritten(&self.still_due(lanes), site, faults);
    }

    /// A geometry shader has reached END. Its outputs keep their values, so one write serves every later vertex.
    pub fn end_invocation(&mut self, lanes: u16) {
        self.due = self.still_due(lanes);
    }

    /// A geometry shader emits a vertex, and goes on with its other bank of outputs.
    pub fn emit(&mut self, lanes: u16, site: Site, faults: &mut Faults) {
        let unwritten = self.still_due(lanes);
        note_unwritten(&unwritten, site, faults);
        self.due = std::mem::replace(&mut self.due_in_other_bank, unwritten);
        self.begin_vertices();
    }

    fn still_due(&self, lanes: u16) -> [Cells; OUTPUTS] {
        std::array::from_fn(|output| self.due[output].without(self.written[output]) & Cells::of_lanes(lanes))
    }
}

fn note_unwritten(unwritten: &[Cells; OUTPUTS], site: Site, faults: &mut Faults) {
    // Nearly always there is nothing, which one pass without branches shows soonest.
    if unwritten.iter().fold(Cells::default(), |any, &cells| any | cells).is_empty() {
        return;
    }
    for (register, cells) in (0..).zip(unwritten).filter(|(_, cells)| !cells.is_empty()) {
        faults.note_at(Fault::OutputNotWritten { register, components: cells.components() }, site);
    }
}

/// The fault of `operation`, which writes an output again after the instructions `before` it in its run.
///
/// Writing a whole output and at once some of its components ran on a console (measured: EzequielLuppino/Star3D).
#[cold]
pub fn rewriting_fault(operation: &Operation, before: &[Operation]) -> Fault {
    let is_same_output =
        |other: &&Operation| !other.output_cells.is_empty() && other.destination == operation.destination;
    let follows_whole_write =
        before.iter().rev().take_while(is_same_output).any(|other| other.writes == ALL_COMPONENTS);
    if follows_whole_write && operation.writes != ALL_COMPONENTS {
        Fault::OutputAmended
    } else {
        Fault::OutputWrittenTwice
    }
}
