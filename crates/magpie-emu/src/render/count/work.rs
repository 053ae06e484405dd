//! Plain counts of work. None of them is a time.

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
    pub(crate) fn at(address: u32, bytes: u64) -> Self {
        if VRAM.contains(&address) { Self { fcram: 0, vram: bytes } } else { Self { fcram: bytes, vram: 0 } }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self { fcram: self.fcram.saturating_add(other.fcram), vram: self.vram.saturating_add(other.vram) }
    }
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
