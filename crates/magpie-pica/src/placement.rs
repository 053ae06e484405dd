//! Where in memory the chip accepts each thing, and in what sizes. The builder refuses what breaks these rules, and the
//! emulator reports it.

use crate::map::VRAM;
use crate::tiling::TILE;

/// A number of bytes that an address must be a multiple of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment(u32);

impl Alignment {
    /// A command list's. The chip drops the low bits (documented: GBATEK; zitrus. 3dbrew says 8).
    pub const LIST: Self = Self(16);
    /// A colour or depth buffer's. The chip drops the low bits (documented: GBATEK; zitrus. 3dbrew says 8).
    pub const RENDER_BUFFER: Self = Self(64);
    /// A texture's, and each cube face's. The chip hangs otherwise (measured: EzequielLuppino/Star3D, bug 15).
    pub const TEXTURE: Self = Self(128);
    /// That of a fill, a display transfer or a texture copy. The chip drops the low bits (measured for a copy's source:
    /// citra-emu/citra issue 1336; documented for the rest: GBATEK).
    pub const DMA: Self = Self(16);

    /// The number of bytes.
    pub const fn bytes(self) -> u32 {
        self.0
    }

    /// Whether `address` is aligned.
    pub const fn allows(self, address: u32) -> bool {
        address.is_multiple_of(self.0)
    }

    /// `address` without its low bits.
    pub const fn round_down(self, address: u32) -> u32 {
        address - address % self.0
    }
}

/// The greatest width or height of a texture.
pub const GREATEST_TEXTURE_SIDE: u32 = 1024;

/// Whether a texture may be this wide or high: a power of two from 8 to 1024 (documented: citro3d, `texture.c`).
pub const fn is_texture_side(side: u32) -> bool {
    side.is_power_of_two() && side >= TILE && side <= GREATEST_TEXTURE_SIDE
}

/// Whether a texture has mip level `level`, which must be of whole tiles (measured: isledecomp/isle-portable pull 878).
pub fn has_mip_level(width: u32, height: u32, level: u32) -> bool {
    width.min(height).checked_shr(level).is_some_and(|side| side >= TILE)
}

/// Whether a cube map whose first face is at `first` can have another at `face`.
///
/// The other faces take the top bits of their addresses from the first, so all lie in the same 32 MiB (documented:
/// 3dbrew), and none may lie below the first (measured: devkitPro/citro3d issue 69).
pub const fn can_reach_cube_face(first: u32, face: u32) -> bool {
    const OWN_BITS: u32 = 25;
    face >= first && face >> OWN_BITS == first >> OWN_BITS
}

/// Whether an L4 texture at `address` hangs the chip when it is bound to `unit` (measured: 3dbrew, GPU/Pitfalls,
/// revision 23703. Other units and other 4-bit formats are unconfirmed).
pub fn l4_texture_hangs(unit: usize, address: u32) -> bool {
    unit == 1 && VRAM.contains(&address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alignment_drops_low_bits() {
        assert!(Alignment::TEXTURE.allows(0x2000_0080) && !Alignment::TEXTURE.allows(0x2000_0060));
        assert_eq!(Alignment::RENDER_BUFFER.round_down(0x1800_0078), 0x1800_0040);
    }

    #[test]
    fn a_texture_and_its_levels_are_whole_tiles() {
        assert_eq!([4, 8, 96, 1024, 2048].map(is_texture_side), [false, true, false, true, false]);
        assert_eq!([2, 3, 40].map(|level| has_mip_level(64, 32, level)), [true, false, false]);
    }

    #[test]
    fn cube_faces_follow_the_first_within_32_mib() {
        let faces = [0x2000_0000, 0x21FF_FF80, 0x2200_0000];
        assert_eq!(faces.map(|face| can_reach_cube_face(0x2000_1000, face)), [false, true, false]);
    }
}
