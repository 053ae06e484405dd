//! Texture units 0 to 2.

use magpie_pica::map::{VRAM, is_memory};
use magpie_pica::register::{texunit_border_color, texunit0_shadow};

use super::{Filter, TextureMode, Wrap};
use crate::encoder::{Encoder, require, set};
use crate::settings::settings;
use crate::{CommandList, Error, TextureFormat};

/// Later faces of a cube map keep this many low bits of their addresses, and take the rest from the first face.
const FACE_ADDRESS_BITS: u32 = 25;

settings! {
    /// A tiled image in memory, and how it is sampled. The first row in memory has t = 1.
    #[derive(Copy)]
    Texture(
        /// Where its largest level begins. For a cube map, this is the +X face.
        address: u32,
        /// A power of two from 8 to 1024.
        width: u32,
        /// The same.
        height: u32,
        /// Its texels.
        format: TextureFormat,
    ) {
        /// The filter where texels are larger than pixels.
        magnify: Filter = Filter::Nearest,
        /// The filter where they are smaller.
        minify: Filter = Filter::Nearest,
        /// The filter between mip levels.
        mip_filter: Filter = Filter::Nearest,
        /// The first and the last mip level in use. Each follows the one before in memory, down to 8 texels a side.
        levels: [u8; 2] = [0, 0],
        /// What is added to the computed level.
        level_bias: f32 = 0.0,
        /// What lies beyond the edges, along s and along t.
        wrap: [Wrap; 2] = [Wrap::ClampToEdge; 2],
        /// The red, green, blue and alpha of the border.
        border: [u8; 4] = [0; 4],
        /// How coordinates are taken.
        mode: TextureMode = TextureMode::Flat,
        /// The −X, +Y, −Y, +Z and −Z faces of a cube map, which lie after the first and in the same 32 MiB.
        other_faces: [u32; 5] = [0; 5],
    }
}

impl Texture {
    fn later_faces(&self) -> &[u32] {
        if matches!(self.mode, TextureMode::Cube | TextureMode::ShadowCube) { &self.other_faces } else { &[] }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let [first, last] = self.levels.map(u32::from);
        require([self.width, self.height].iter().all(|side| side.is_power_of_two() && (8..=1024).contains(side)))?;
        require(first <= last && last <= (self.width.min(self.height) / 8).ilog2() && self.level_bias.is_finite())?;
        let largest = u64::from(self.width * self.height * self.format.bits_per_pixel() as u32 / 8);
        let bytes = (0..=last).map(|level| largest >> (2 * level)).sum();
        let reachable = |face: u32| face >= self.address && (face ^ self.address) >> FACE_ADDRESS_BITS == 0;
        require(is_memory(self.address, bytes))?;
        require(self.later_faces().iter().all(|&face| reachable(face) && is_memory(face, bytes)))
    }
}

impl Encoder {
    fn texture(&mut self, unit: usize, texture: &Texture) -> Result<(), Error> {
        texture.validate()?;
        require(unit == 0 || texture.mode == TextureMode::Flat)?;
        // This hangs a console (documented: 3dbrew, GPU/Pitfalls).
        require(!(unit == 1 && texture.format == TextureFormat::L4 && VRAM.contains(&texture.address)))?;
        self.write(texunit_border_color::IDS[unit], u32::from_le_bytes(texture.border));
        set!(self, texunit_dim[unit] { WIDTH: texture.width, HEIGHT: texture.height });
        set!(self, texunit_param[unit] {
            MAG_FILTER: texture.magnify,
            MIN_FILTER: texture.minify,
            MIP_FILTER: texture.mip_filter,
            WRAP_S: texture.wrap[0],
            WRAP_T: texture.wrap[1],
            ETC1: if texture.format == TextureFormat::Etc1 { 2 } else { 0 },
            SHADOW: matches!(texture.mode, TextureMode::Shadow | TextureMode::ShadowCube),
            MODE: texture.mode,
        });
        let [first, last] = texture.levels;
        set!(self, texunit_lod[unit] { BIAS: (texture.level_bias * 256.0) as i32, MIN_LEVEL: first, MAX_LEVEL: last });
        match unit {
            0 => set!(self, texunit0_addr { ADDRESS: texture.address }),
            _ => set!(self, texunit_addr[unit - 1] { ADDRESS: texture.address }),
        }
        for (index, face) in texture.later_faces().iter().enumerate() {
            set!(self, texunit0_addr[index + 1] { ADDRESS: face % (1 << FACE_ADDRESS_BITS) });
        }
        set!(self, texunit_type[unit] { FORMAT: texture.format.code() });
        Ok(())
    }
}

impl CommandList {
    /// Binds a texture to one of the units 0 to 2, or switches the unit off.
    pub fn set_texture(&mut self, unit: usize, texture: Option<&Texture>) -> Result<(), Error> {
        self.record(|list| {
            match unit {
                0 => set!(list.out, texunit_config { ENABLE0: texture.is_some() }),
                1 => set!(list.out, texunit_config { ENABLE1: texture.is_some() }),
                2 => set!(list.out, texunit_config { ENABLE2: texture.is_some() }),
                _ => return Err(Error::InvalidValue),
            }
            list.progress.textures_fresh = false;
            texture.map_or(Ok(()), |texture| list.out.texture(unit, texture))
        })
    }

    /// Makes unit 2 take the coordinates of unit 1, and not its own.
    pub fn set_shared_texture_coordinates(&mut self, shared: bool) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, texunit_config { UNIT2_USES_TEXCOORD1: shared });
            Ok(())
        })
    }

    /// Sets whether a shadow texture's coordinates are divided by their third, and a bias from 0 to 1 that is taken
    /// from the depth before the comparison.
    pub fn set_shadow_lookup(&mut self, perspective: bool, bias: f32) -> Result<(), Error> {
        self.record(|list| {
            require((0.0..=1.0).contains(&bias))?;
            let steps = 1u32 << texunit0_shadow::BIAS.width;
            let bias = ((bias * steps as f32) as u32).min(steps - 1);
            set!(list.out, texunit0_shadow { ORTHOGRAPHIC: !perspective, BIAS: bias });
            Ok(())
        })
    }
}
