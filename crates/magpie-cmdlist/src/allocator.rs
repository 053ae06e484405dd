//! Chooses addresses in VRAM and FCRAM.

use alloc::collections::BTreeMap;
use core::ops::Range;

use magpie_pica::map::{FCRAM, VRAM};
use magpie_pica::placement::Alignment;
use rangemap::RangeSet;

use crate::check::require;
use crate::state::{DepthFormat, Target};
use crate::{ColorFormat, CommandList, Error, Framebuffer, Panel};

/// The strictest of the chip's alignments, so that any block suits any use.
const BLOCK_ALIGNMENT: u32 = Alignment::TEXTURE.bytes();
/// Every console has this much FCRAM, and vertex arrays can reach no more.
const COMMON_FCRAM: Range<u32> = FCRAM.start..FCRAM.start + (128 << 20);

/// One of the GPU's two memories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// The 6 MiB of video memory, where render buffers must lie.
    Vram,
    /// The first 128 MiB of main memory, for everything else.
    Fcram,
}

/// Hands out blocks of the GPU's memory, each at the lowest free address that is aligned for any use. It only keeps
/// accounts: no command is made, and one allocator serves any number of lists.
///
/// The buffers of the [default target](Target::default) are taken from the start.
///
/// ```
/// use magpie_cmdlist::{Allocator, ColorFormat, Memory};
///
/// let mut memory = Allocator::default();
/// let mirror = memory.target(128, 128, ColorFormat::Rgba8, None)?;
/// let scratch = memory.allocate(Memory::Fcram, 1000)?;
/// assert_eq!((mirror.address, scratch), (0x1805_DC00, 0x2000_0000));
/// memory.free(scratch)?;
/// # Ok::<(), magpie_cmdlist::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allocator {
    free: RangeSet<u32>,
    /// The end of each block that is in use, by its address.
    blocks: BTreeMap<u32, u32>,
}

impl Default for Allocator {
    fn default() -> Self {
        let mut allocator = Self { free: [VRAM, COMMON_FCRAM].into_iter().collect(), blocks: BTreeMap::new() };
        Target::default().buffers().for_each(|(_, address, size)| allocator.take(address..address + size));
        allocator
    }
}

impl Allocator {
    /// The address of a new block of `size` bytes.
    ///
    /// # Errors
    /// `GL_OUT_OF_MEMORY` if no free stretch is that long.
    pub fn allocate(&mut self, memory: Memory, size: usize) -> Result<u32, Error> {
        self.allocate_aligned(memory, size, BLOCK_ALIGNMENT)
    }

    pub(crate) fn allocate_aligned(&mut self, memory: Memory, size: usize, alignment: u32) -> Result<u32, Error> {
        let (name, whole) = match memory {
            Memory::Vram => ("VRAM", VRAM),
            Memory::Fcram => ("FCRAM", COMMON_FCRAM),
        };
        // Whole multiples leave no slivers between blocks for later searches to step over.
        let padded = (size.max(1) as u64).checked_next_multiple_of(BLOCK_ALIGNMENT.into()).unwrap_or(u64::MAX);
        let stretches = || self.free.overlapping(&whole).map(|free| free.start.next_multiple_of(alignment)..free.end);
        let Some(stretch) = stretches().find(|stretch| stretch.len() as u64 >= padded) else {
            let longest = stretches().map(|stretch| stretch.len()).max().unwrap_or(0);
            let reason = format_args!("{size} bytes are wanted, and the longest free stretch of {name} has {longest}");
            return Err(Error::OutOfMemory.because(reason));
        };
        self.take(stretch.start..stretch.start + padded as u32);
        Ok(stretch.start)
    }

    /// Keeps `size` bytes at an address of your own choice from being handed out.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` unless all of them are free.
    pub fn reserve(&mut self, address: u32, size: usize) -> Result<(), Error> {
        let room = self.free.get(&address).map_or(0, |free| (free.end - address) as usize);
        require!(
            (1..=room).contains(&size),
            "{size} bytes are to be reserved at {address:#010x}, and {room} are free there"
        );
        self.take(address..address + size as u32);
        Ok(())
    }

    /// Takes back the block at `address`.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` if no block begins there.
    pub fn free(&mut self, address: u32) -> Result<(), Error> {
        let unknown = || Error::InvalidValue.because(format_args!("no block that is in use begins at {address:#010x}"));
        self.free.insert(address..self.blocks.remove(&address).ok_or_else(unknown)?);
        Ok(())
    }

    fn take(&mut self, block: Range<u32>) {
        self.blocks.insert(block.start, block.end);
        self.free.remove(block);
    }

    /// A render target in VRAM, with a depth buffer if one is wanted. Each buffer is a block.
    pub fn target(
        &mut self,
        width: u32,
        height: u32,
        format: ColorFormat,
        depth: Option<DepthFormat>,
    ) -> Result<Target, Error> {
        let mut target = Target::new(0, width, height).format(format);
        target.validate_size()?;
        target.address = self.allocate(Memory::Vram, target.buffer_bytes(format.bytes_per_pixel()) as usize)?;
        if let Some(depth) = depth {
            let address = self.allocate(Memory::Vram, target.buffer_bytes(depth.bytes_per_pixel()) as usize);
            target.depth = Some((self.free_if_failed(target.address, address)?, depth));
        }
        Ok(target)
    }

    /// An RGB8 image in FCRAM for one of the screens.
    pub fn framebuffer(&mut self, panel: Panel) -> Result<Framebuffer, Error> {
        let address = self.allocate(Memory::Fcram, Framebuffer::new(panel, 0).size() as usize)?;
        Ok(Framebuffer::new(panel, address))
    }

    /// Takes a block back if the work that it was for has failed, since a refused call changes nothing.
    pub(crate) fn free_if_failed<T>(&mut self, address: u32, outcome: Result<T, Error>) -> Result<T, Error> {
        if outcome.is_err() {
            self.free(address)?;
        }
        outcome
    }
}

impl CommandList {
    /// Has the CPU write `bytes` to a new block of FCRAM, and gives its address.
    pub fn load_new(&mut self, memory: &mut Allocator, bytes: &[u8]) -> Result<u32, Error> {
        let address = memory.allocate(Memory::Fcram, bytes.len())?;
        memory.free_if_failed(address, self.load(address, bytes)).map(|()| address)
    }
}
