//! Where a texture is in memory, and what lies beyond its edges.

use std::ops::Range;

use arrayvec::ArrayVec;
use magpie_pica::register::choices::{TextureMode, Wrap};
use magpie_pica::register::*;
use magpie_pica::tiling::TILE;
use magpie_pixel::TextureFormat;

use crate::base::registers::Registers;
use crate::render::color;

/// How a unit uses its coordinates, unless its mode switches it off. Only unit 0 has a mode, and the others are flat.
pub fn unit_mode(registers: &Registers, unit: usize) -> Option<TextureMode> {
    let mode = if unit == 0 { registers.choice(texunit_param::MODE) } else { Some(TextureMode::Flat) };
    mode.filter(|&mode| mode != TextureMode::Disabled)
}

/// All that decides a texture's decoded form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Description {
    /// The address of each face.
    pub faces: ArrayVec<u32, 6>,
    pub format: TextureFormat,
    pub width: usize,
    pub height: usize,
    /// As many of the levels asked for as are made of whole tiles.
    pub levels: usize,
    /// For s and t.
    pub wraps: [Wrap; 2],
    /// The colour beyond an edge that clamps to it, or zero if none does.
    pub border_color: u32,
}

impl Description {
    /// Nothing, if the format is reserved or a side is no multiple of a tile.
    pub fn new(registers: &Registers, unit: usize, mode: TextureMode) -> Option<Self> {
        let own = registers.instance(unit);
        let (width, height) = (own.get(texunit_dim::WIDTH) as usize, own.get(texunit_dim::HEIGHT) as usize);
        // How often both sides can be halved, and still be whole tiles.
        let halvings =
            (width | height).trailing_zeros().checked_sub(TILE.ilog2()).filter(|_| width > 0 && height > 0)?;
        let wraps = [texunit_param::WRAP_S, texunit_param::WRAP_T].map(|field| own.chosen(field));
        let has_border = wraps.iter().any(|wrap| matches!(wrap, Wrap::ClampToBorder | Wrap::RepeatThenBorder));
        let faces = if unit == 0 {
            (0..if mode.is_cube() { 6 } else { 1 }).map(|face| face_address(registers, face)).collect()
        } else {
            [registers.instance(unit - 1).address(texunit_addr::ADDRESS)].into_iter().collect()
        };
        Some(Self {
            faces,
            format: TextureFormat::from_code(own.get(texunit_type::FORMAT))?,
            width,
            height,
            levels: own.get(texunit_lod::MAX_LEVEL).min(halvings) as usize + 1,
            wraps,
            border_color: if has_border { color::from_register(own.word(texunit_border_color::IDS)) } else { 0 },
        })
    }

    /// Where a level begins within its face, in bytes.
    pub fn level_offset(&self, level: usize) -> usize {
        (0..level).map(|level| (self.width >> level) * (self.height >> level) * self.format.bits_per_pixel() / 8).sum()
    }

    /// The memory of each face.
    pub fn ranges(&self) -> impl Iterator<Item = Range<u32>> {
        let size = self.level_offset(self.levels) as u32;
        self.faces.iter().map(move |&address| address..address + size)
    }
}

/// Later faces have 22 bits of their own, and share the rest with the first.
fn face_address(registers: &Registers, face: usize) -> u32 {
    const OWN_BITS: u32 = (1 << 25) - 1;
    registers.address(texunit0_addr::ADDRESS) & !OWN_BITS
        | registers.instance(face).address(texunit0_addr::ADDRESS) & OWN_BITS
}
