//! The supervisor calls that allocate, share and describe memory.

use std::ops::Range;

use super::calls::Answer;
use super::{Block, Kernel, Object, Outcome, Refusal};
use crate::limits;
use crate::memory::layout::{FONT, HEAP, LINEAR, MAPPABLE};
use crate::memory::{Memory, Permissions, Usage, contains, pages_at};

const FREE: u32 = 1;
const ALLOCATE: u32 = 3;
const MAP: u32 = 4;
const UNMAP: u32 = 5;
const PROTECT: u32 = 6;
/// Added to [`ALLOCATE`], for memory that the GPU reaches.
const LINEAR_FLAG: u32 = 0x1_0000;
/// The addresses from here on are the kernel's.
const USER_END: u32 = 0x4000_0000;

impl Kernel {
    pub(super) fn control_memory(
        &mut self,
        operation: u32,
        address: u32,
        source: u32,
        size: u32,
        permissions: u32,
        memory: &mut Memory<'_>,
    ) -> Answer {
        let mut range = pages_at(address, size).ok_or(Refusal::MISALIGNED)?;
        let permissions = Permissions::from_bits_truncate(permissions) & Permissions::READ_WRITE;
        match operation & 0xFF {
            ALLOCATE => {
                range = self.allocate(range, operation & LINEAR_FLAG != 0, permissions, memory)?;
                return self.succeed(&[range.start]);
            }
            MAP => map_view(range.clone(), source, permissions, Usage::Alias, memory)?,
            FREE => memory.space.unmap(require(&range, &[Usage::Private, Usage::Linear], memory)?),
            UNMAP => memory.space.unmap(require(&range, &[Usage::Alias], memory)?),
            PROTECT => {
                let range = require(&range, &[Usage::Private, Usage::Linear, Usage::Alias], memory)?;
                memory.space.protect(range, permissions);
            }
            _ => return Err(Refusal::BAD_CHOICE),
        }
        self.succeed(&[range.start]).map(|_| Outcome::CodeChanged(range))
    }

    /// Only changes permissions, which is how a program that makes its own code gets to run it.
    pub(super) fn control_process_memory(
        &mut self,
        address: u32,
        size: u32,
        operation: u32,
        permissions: u32,
        memory: &mut Memory<'_>,
    ) -> Answer {
        if operation & 0xFF != PROTECT {
            return Err(Refusal::BAD_CHOICE);
        }
        let range = pages_at(address, size).ok_or(Refusal::MISALIGNED)?;
        let range = require(&range, &[Usage::Code, Usage::Private, Usage::Linear, Usage::Alias], memory)?;
        memory.space.protect(range.clone(), Permissions::from_bits_truncate(permissions));
        self.succeed(&[]).map(|_| Outcome::CodeChanged(range))
    }

    /// An address of 0 asks for the first place that has room.
    fn allocate(
        &mut self,
        asked: Range<u32>,
        is_linear: bool,
        permissions: Permissions,
        memory: &mut Memory<'_>,
    ) -> Result<Range<u32>, Refusal> {
        let (area, usage) = if is_linear { (LINEAR, Usage::Linear) } else { (HEAP, Usage::Private) };
        let size = asked.len() as u32;
        if size > limits::MEMORY_BYTES.saturating_sub(memory.space.bytes_in_use()) {
            return Err(Refusal::OUT_OF_MEMORY);
        }
        let range = if asked.start == 0 {
            let gap = memory.space.mappings().gaps(&area).find(|gap| gap.len() >= asked.len());
            gap.map(|gap| gap.start..gap.start + size).ok_or(Refusal::OUT_OF_MEMORY)?
        } else {
            require_free(asked, &area, memory)?
        };
        memory.space.map(range.clone(), permissions, usage);
        if is_linear {
            memory.clear(range.start..range.end.min(self.linear_high_water));
            self.linear_high_water = self.linear_high_water.max(range.end);
        }
        Ok(range)
    }

    /// Gives the start, the size, the permissions and the usage of the range that `address` is in.
    pub(super) fn query_memory(&mut self, address: u32, memory: &Memory<'_>) -> Answer {
        if address >= USER_END {
            return Err(Refusal::BAD_ADDRESS);
        }
        let mappings = memory.space.mappings();
        let (range, permissions, usage) = match mappings.get_key_value(&address) {
            Some((range, mapping)) => (range.clone(), mapping.permissions.bits(), mapping.usage as u32),
            None => (mappings.gaps(&(0..USER_END)).find(|gap| gap.contains(&address)).unwrap_or_default(), 0, 0),
        };
        self.succeed(&[range.start, range.len() as u32, permissions, usage, 0])
    }

    pub(super) fn create_block(&mut self, address: u32, size: u32, memory: &Memory<'_>) -> Answer {
        let range = pages_at(address, size).ok_or(Refusal::MISALIGNED)?;
        require(&range, &[Usage::Code, Usage::Private, Usage::Linear], memory)?;
        self.create(Object::Block(Block { address, size }))
    }

    pub(super) fn map_block(&mut self, handle: u32, address: u32, permissions: u32, memory: &mut Memory<'_>) -> Answer {
        let block = self.objects.block(handle)?;
        if address == 0 && block.address == FONT.start {
            // The font has a place of its own, and is there already.
            return self.succeed(&[]);
        }
        let range = pages_at(address, block.size).ok_or(Refusal::MISALIGNED)?;
        let permissions = Permissions::from_bits_truncate(permissions) & Permissions::READ_WRITE;
        map_view(range.clone(), block.address, permissions, Usage::Shared, memory)?;
        self.succeed(&[]).map(|_| Outcome::CodeChanged(range))
    }

    pub(super) fn unmap_block(&mut self, handle: u32, address: u32, memory: &mut Memory<'_>) -> Answer {
        let range = pages_at(address, self.objects.block(handle)?.size).ok_or(Refusal::MISALIGNED)?;
        memory.space.unmap(require(&range, &[Usage::Shared], memory)?);
        self.succeed(&[])
    }
}

fn map_view(
    range: Range<u32>,
    source: u32,
    permissions: Permissions,
    usage: Usage,
    memory: &mut Memory<'_>,
) -> Result<(), Refusal> {
    pages_at(source, range.len() as u32).ok_or(Refusal::MISALIGNED)?;
    let range = require_free(range, &MAPPABLE, memory)?;
    memory.space.map_view(range, source, permissions, usage).ok_or(Refusal::BAD_ADDRESS)
}

/// Gives back `range` if all of it is in use in one of these ways.
fn require(range: &Range<u32>, usages: &[Usage], memory: &Memory<'_>) -> Result<Range<u32>, Refusal> {
    let is_right = memory.space.mappings().overlapping(range).all(|(_, mapping)| usages.contains(&mapping.usage));
    if is_right && memory.space.is_mapped(range) { Ok(range.clone()) } else { Err(Refusal::BAD_ADDRESS) }
}

fn require_free(range: Range<u32>, area: &Range<u32>, memory: &Memory<'_>) -> Result<Range<u32>, Refusal> {
    if !contains(area, &range) {
        return Err(Refusal::BAD_ADDRESS);
    }
    if memory.space.mappings().overlaps(&range) { Err(Refusal::ADDRESS_IN_USE) } else { Ok(range) }
}
