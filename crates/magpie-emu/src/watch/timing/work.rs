//! What the units count. None of it is a time.

use magpie_pica::map::VRAM;

/// Bytes moved, by the memory that they cross.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Bytes of main memory.
    pub fcram: u64,
    /// Bytes of video memory.
    pub vram: u64,
}

impl Traffic {
    /// `bytes` in the memory that holds `address`.
    pub(super) fn at(address: u32, bytes: u64) -> Self {
        if VRAM.contains(&address) { Self { fcram: 0, vram: bytes } } else { Self { fcram: bytes, vram: 0 } }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self { fcram: self.fcram.saturating_add(other.fcram), vram: self.vram.saturating_add(other.vram) }
    }
}

/// What a draw asks of each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// The command words since the draw before, or since the start of the list.
    pub command_words: u64,
    /// The vertices or indices that it names.
    pub vertices: u64,
    /// Those that miss the vertex cache, and so are loaded and shaded.
    pub shaded_vertices: u64,
    /// Those of them that lie far from the last few that were loaded.
    pub scattered_vertices: u64,
    /// What is read from arrays for each shaded vertex.
    pub bytes_per_vertex: Traffic,
    /// How many of a vertex's array attributes are a single float.
    pub single_float_attributes: u64,
    /// How many are 16-bit integers.
    pub short_attributes: u64,
    /// What the vertex shader runs, for all shaded vertices.
    pub vertex_shader: ShaderWork,
    /// What a geometry shader runs.
    pub geometry_shader: ShaderWork,
    /// The triangles assembled, before clipping and culling.
    pub triangles: u64,
    /// The lights that shine on each fragment.
    pub lights: u64,
    /// What the triangles cover.
    pub pixels: PixelWork,
}

/// What a shader runs in one draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShaderWork {
    /// Its instructions.
    pub instructions: u64,
    /// About how many of them read the result of the one before.
    pub dependent_instructions: u64,
}

/// What a draw's triangles cover. Each triangle counts for itself, so overdraw counts again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PixelWork {
    /// The pixels that get past the early depth test, or all if that is off.
    pub fragments: u64,
    /// Those that then fail the depth or stencil test. With the alpha test on, none is counted.
    pub hidden_fragments: u64,
    /// The 2×2 squares that hold a fragment.
    pub quads: u64,
    /// The 8×8 tiles that hold one.
    pub tiles: u64,
    /// The tiles that the early depth test drops whole.
    pub dropped_tiles: u64,
    /// What is read when a sample misses the texture cache.
    pub texture_bytes: Traffic,
}

impl PixelWork {
    pub(crate) fn add(&mut self, other: &Self) {
        self.fragments = self.fragments.saturating_add(other.fragments);
        self.hidden_fragments = self.hidden_fragments.saturating_add(other.hidden_fragments);
        self.quads = self.quads.saturating_add(other.quads);
        self.tiles = self.tiles.saturating_add(other.tiles);
        self.dropped_tiles = self.dropped_tiles.saturating_add(other.dropped_tiles);
        self.texture_bytes = self.texture_bytes.plus(other.texture_bytes);
    }
}
