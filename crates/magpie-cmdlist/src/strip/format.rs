//! What the numbers of a strip mean.

use core::array::from_fn;

use crate::Error;
use crate::encoder::require;

bitflags::bitflags! {
    /// The data that follows each vertex's x, y and z, in the order of these flags.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct VertexFlags: u32 {
        /// Red, green and blue from 0 to 1, in place of the fill colour.
        const VERTEX_COLOR = 1;
        /// One number that multiplies the fill colour. It does not go with `VERTEX_COLOR`.
        const VERTEX_INTENSITY = 1 << 1;
        /// A normal's x, y and z, which lights use in place of the facet's.
        const VERTEX_NORMAL = 1 << 2;
        /// The u and v of texture unit 0, whose texel multiplies the colour.
        const TEXTURE_MAP = 1 << 3;
        /// An opacity from 0 to 1. Under any drawing mode but `Copy`, it is only the alpha.
        const VERTEX_BLEND = 1 << 4;
        /// A complex displacement: its real x, y and z, then its imaginary ones.
        const DEFORMATION = 1 << 5;
        /// Words of four-bit factors for the lights, lowest first. Each word is an `f32`'s bits: see `f32::from_bits`.
        const ILLUMINATION = 1 << 6;
    }

    /// What is known of a strip's triangles.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FacetFlags: u32 {
        /// Each triangle has a normal.
        const FACET_NORMAL = 1;
        /// Seen from the front, the first triangle runs clockwise. This is also so with neither flag.
        const CLOCKWISE = 1 << 1;
        /// It runs counter-clockwise. This is also so with both flags.
        const COUNTER_CLOCKWISE = 1 << 2;
    }
}

/// The layout of a strip's vertices and facets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct VertexFormat {
    /// How many numbers follow each x, y and z. Those past the flags' data are the application's, and are skipped.
    pub extra_coordinates: usize,
    /// What the first of them mean.
    pub vertex: VertexFlags,
    /// What is known of the triangles.
    pub facet: FacetFlags,
}

impl VertexFormat {
    /// The `numcoord`, `vertex_flags` and `facet_flags` of `triangular_strip_with_data`.
    pub const fn new(extra_coordinates: usize, vertex: VertexFlags, facet: FacetFlags) -> Self {
        Self { extra_coordinates, vertex, facet }
    }

    /// The flag that each number of a vertex belongs to. Those of the position and of the application have none.
    pub fn columns(&self, illumination_words: u8) -> impl Iterator<Item = Option<VertexFlags>> + use<> {
        let flags = VertexFlags::all().into_iter().zip(self.lengths(illumination_words));
        let data = flags.flat_map(|(flag, length)| core::iter::repeat_n(Some(flag), length));
        [None; 3].into_iter().chain(data.chain(core::iter::repeat(None)).take(self.extra_coordinates))
    }

    /// How many numbers each flag stands for, in the order of the flags.
    pub(super) fn lengths(&self, illumination_words: u8) -> [usize; 7] {
        let lengths = [3, 1, 3, 2, 1, 6, illumination_words.into()];
        from_fn(|bit| if self.vertex.bits() >> bit & 1 != 0 { lengths[bit] } else { 0 })
    }

    pub(super) fn validate(&self, illumination_words: u8) -> Result<(), Error> {
        Error::InvalidEnum
            .unless(VertexFlags::all().contains(self.vertex) && FacetFlags::all().contains(self.facet))?;
        Error::InvalidOperation
            .unless(!self.vertex.contains(VertexFlags::VERTEX_COLOR | VertexFlags::VERTEX_INTENSITY))?;
        require(self.lengths(illumination_words).iter().sum::<usize>() <= self.extra_coordinates)
    }

    /// The numbers of each vertex.
    pub(super) fn split<'a>(&self, coordinates: &'a [f32]) -> Result<core::slice::ChunksExact<'a, f32>, Error> {
        let length = self.extra_coordinates.saturating_add(3);
        require(coordinates.len().is_multiple_of(length)).map(|()| coordinates.chunks_exact(length))
    }
}
