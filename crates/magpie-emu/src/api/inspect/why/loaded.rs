//! Which of the memory that a draw reads has never been written.

use std::ops::Range;

use magpie_cmdlist::Command;
use rangemap::RangeSet;

use super::verdict::{MemoryContent, MissingMemory};
use crate::api::inspect::writes::Write;
use crate::base::memory::{Memory, span};
use crate::engine::DrawView;
use crate::render::geometry::vertex::Vertices;
use crate::render::target::Target;

/// The memory that commands have written.
#[derive(Default)]
pub struct Loaded(RangeSet<u32>);

/// An array or a texture that a draw reads. Interleaved attributes make one array.
pub struct DrawInput {
    pub content: MemoryContent,
    pub range: Range<u32>,
    /// Whether all of it lies in VRAM or FCRAM.
    pub exists: bool,
    gaps: Vec<Range<u32>>,
}

impl DrawInput {
    pub fn missing(&self) -> impl Iterator<Item = MissingMemory> {
        self.gaps.iter().map(|gap| MissingMemory { content: self.content, range: gap.clone() })
    }

    /// Recorders leave out runs of zeros, so a gap alone says little.
    pub fn is_mostly_missing(&self) -> bool {
        !self.exists || self.gaps.iter().map(Range::len).sum::<usize>() > self.range.len() / 2
    }
}

impl Loaded {
    /// `write` is what the command changes. A load of zeros changes nothing, and counts all the same.
    pub fn note(&mut self, command: &Command, write: Option<&Write>) {
        match command {
            Command::Load { address, bytes } => self.add(span(*address, bytes.len() as u64)),
            _ => self.add(write.map_or(0..0, |write| write.written.clone())),
        }
    }

    pub fn note_drawn(&mut self, target: &Target) {
        target.ranges().for_each(|range| self.add(range));
    }

    fn add(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.0.insert(range);
        }
    }

    /// A draw's indices, vertex arrays and textures, in that order.
    pub fn inputs_of(&self, view: &DrawView<'_>) -> Vec<DrawInput> {
        let (draw, memory) = (view.draw, view.memory);
        let indices = match &draw.vertices {
            Vertices::Indexed(indices) => span(indices.address, indices.size()),
            _ => 0..0,
        };
        let samplers = draw.plan.fragment.samplers.iter().flatten();
        let textures: Vec<_> = samplers.flat_map(|sampler| sampler.image.description.ranges()).collect();
        let is_array = |range: &Range<u32>| !range.is_empty() && *range != indices && !textures.contains(range);
        let arrays: RangeSet<u32> = draw.inputs(memory).into_iter().filter(is_array).collect();

        let all = [(MemoryContent::Indices, indices)].into_iter();
        let all = all.chain(arrays.into_iter().map(|range| (MemoryContent::Vertices, range)));
        let all = all.chain(textures.into_iter().map(|range| (MemoryContent::Texture, range)));
        all.filter(|(_, range)| !range.is_empty()).map(|(content, range)| self.input(content, range, memory)).collect()
    }

    fn input(&self, content: MemoryContent, range: Range<u32>, memory: &Memory) -> DrawInput {
        // A host writes lent memory without commands, and draws that nobody observed write too.
        let is_zero = |gap: &Range<u32>| {
            memory.get(gap.start, gap.len()).is_some_and(|bytes| bytes.iter().all(|&byte| byte == 0))
        };
        let gaps = self.0.gaps(&range).filter(is_zero).collect();
        DrawInput { content, exists: memory.contains(range.start, range.len() as u64), range, gaps }
    }
}
