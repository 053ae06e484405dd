//! Where a texture is in memory, and what lies beyond its edges.

use std::ops::Range;

use arrayvec::ArrayVec;
use magpie_pica::register::*;
use magpie_pixel::TextureFormat;

use crate::base::registers::Registers;
use crate::render::color;

/// How unit 0 uses its coordinates. The other units are always flat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Flat,
    Cube,
    Shadow,
    Projection,
    ShadowCube,
}

impl Mode {
    /// Nothing, if the mode switches the unit off.
    pub fn new(registers: &Registers, unit: usize) -> Option<Self> {
        let code = if unit == 0 { registers.get(texunit_param::MODE) } else { 0 };
        [Self::Flat, Self::Cube, Self::Shadow, Self::Projection, Self::ShadowCube].get(code as usize).copied()
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::ShadowCube)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Edge,
    Border,
    Repeat,
    Mirror,
    RepeatThenEdge,
    RepeatThenBorder,
}

impl Wrap {
    /// Modes 4 to 7 are measured: citra-emu/citra pulls 2703 and 2743.
    fn from_code(code: u32) -> Self {
        use Wrap::*;
        [Edge, Border, Repeat, Mirror, RepeatThenEdge, RepeatThenBorder, Repeat, Repeat][code as usize % 8]
    }

    /// The texels just before and just after a line of `length`. `None` is the border colour.
    pub fn neighbours(self, length: usize) -> [Option<usize>; 2] {
        let (first, last) = (Some(0), Some(length - 1));
        match self {
            Self::Edge | Self::Mirror => [first, last],
            Self::Border => [None, None],
            Self::Repeat => [last, first],
            Self::RepeatThenEdge => [last, last],
            Self::RepeatThenBorder => [last, None],
        }
    }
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
    pub border: u32,
}

impl Description {
    /// Nothing, if the format is reserved or a side is no multiple of a tile.
    pub fn new(registers: &Registers, unit: usize, mode: Mode) -> Option<Self> {
        let own = registers.instance(unit);
        let (width, height) = (own.get(texunit_dim::WIDTH) as usize, own.get(texunit_dim::HEIGHT) as usize);
        let whole_levels = (width | height).trailing_zeros().checked_sub(3).filter(|_| width > 0 && height > 0)?;
        let wraps = [texunit_param::WRAP_S, texunit_param::WRAP_T].map(|field| Wrap::from_code(own.get(field)));
        let has_border = wraps.iter().any(|wrap| matches!(wrap, Wrap::Border | Wrap::RepeatThenBorder));
        let faces = match unit {
            0 => (0..if mode.is_cube() { 6 } else { 1 }).map(|face| face_address(registers, face)).collect(),
            _ => [registers.instance(unit - 1).address(texunit_addr::ADDRESS)].into_iter().collect(),
        };
        Some(Self {
            faces,
            format: TextureFormat::from_code(own.get(texunit_type::FORMAT))?,
            width,
            height,
            levels: own.get(texunit_lod::MAX_LEVEL).min(whole_levels) as usize + 1,
            wraps,
            border: if has_border { color::from_register(own.word(texunit_border_color::IDS)) } else { 0 },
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
