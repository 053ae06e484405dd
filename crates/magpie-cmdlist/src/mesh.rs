//! Vertices and indices from typed slices.

use alloc::vec::Vec;

use bytemuck::NoUninit;
use magpie_pica::register::geostage_config;

use crate::check::require;
use crate::state::{ArrayEntry, IndexFormat, Primitive, VertexArray};
use crate::{Allocator, CommandList, Error};

/// A type that the chip takes indices in: `u8` or `u16`.
pub trait Index: NoUninit + Into<u16> {
    /// The chip's name for it.
    const FORMAT: IndexFormat;
}

impl Index for u8 {
    const FORMAT: IndexFormat = IndexFormat::U8;
}

impl Index for u16 {
    const FORMAT: IndexFormat = IndexFormat::U16;
}

/// An array of indices in memory, which [`CommandList::load_indices`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Indices {
    /// Where it begins.
    pub address: u32,
    /// The type of an index.
    pub format: IndexFormat,
    /// How many there are.
    pub count: u32,
    /// The greatest of them.
    pub greatest: u16,
}

impl CommandList {
    /// Loads vertices into a new block, and gives the array for [`Self::set_attributes`]. A vertex is an array such as
    /// `[f32; 8]`, or a `#[repr(C)]` struct that derives `bytemuck::Pod`, and `entries` are its parts.
    pub fn load_vertices<Vertex: NoUninit>(
        &mut self,
        memory: &mut Allocator,
        vertices: &[Vertex],
        entries: Vec<ArrayEntry>,
    ) -> Result<VertexArray, Error> {
        let mut array = VertexArray::new(0, entries).count(u32::try_from(vertices.len()).ok());
        let (size, stride) = (size_of::<Vertex>(), array.stride()?);
        require!(size == stride as usize, "a vertex's type has {size} bytes, and its entries add up to {stride}");
        array.address = self.load_new(memory, bytemuck::cast_slice(vertices))?;
        Ok(array)
    }

    /// Loads indices into a new block, for [`Self::draw_indices`].
    pub fn load_indices<I: Index>(&mut self, memory: &mut Allocator, indices: &[I]) -> Result<Indices, Error> {
        let address = self.load_new(memory, bytemuck::cast_slice(indices))?;
        let greatest = indices.iter().map(|&index| index.into()).max().unwrap_or(0);
        Ok(Indices { address, format: I::FORMAT, count: indices.len() as u32, greatest })
    }

    /// As [`Self::draw_elements`], which it calls once it has checked that every index names a vertex of the arrays.
    pub fn draw_indices(&mut self, primitive: Primitive, indices: &Indices) -> Result<(), Error> {
        // For a geometry shader in variable mode, some of the numbers are the sizes of primitives.
        if indices.count > 0 && self.out.field(geostage_config::VARIABLE_SIZE) == 0 {
            self.require_vertices(u64::from(indices.greatest) + 1)?;
        }
        self.draw_elements(primitive, indices.address, indices.format, indices.count)
    }
}
