//! Texture units 0 to 2.

use magpie_pica::placement::{Alignment, can_reach_cube_face, has_mip_level, is_texture_side, l4_texture_hangs};
use magpie_pica::register::{texunit_border_color, texunit0_shadow};

use super::{Filter, TextureMode, Wrap};
use crate::check::{aligned, in_memory, require, within};
use crate::encoder::{Encoder, set};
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
    /// The same with one filter for magnifying, for minifying and between mip levels.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        self.magnify(filter).minify(filter).mip_filter(filter)
    }

    fn later_faces(&self) -> &[u32] {
        if self.mode.is_cube() { &self.other_faces } else { &[] }
    }

    /// The last mip level that the chip can sample, which has 8 texels on its shorter side. The size is valid.
    pub(crate) fn last_possible_level(&self) -> u8 {
        (1..).take_while(|&level| has_mip_level(self.width, self.height, level)).count() as u8
    }

    pub(crate) fn validate_size(&self) -> Result<(), Error> {
        let Self { width, height, levels: [first, last], .. } = *self;
        for (name, side) in [("width", width), ("height", height)] {
            require!(is_texture_side(side), "a texture's {name} is {side}, and must be a power of two from 8 to 1024");
        }
        let what = format_args!("the last mip level of a {width}×{height} texture");
        within(what, last, 0..=self.last_possible_level())?;
        within("a texture's first mip level", first, 0..=last)
    }

    /// The size of one face with its mip levels. The texture's size is valid.
    pub(crate) fn face_bytes(&self) -> u32 {
        let largest = self.format.size_in_bytes(self.width as usize, self.height as usize) as u32;
        (0..=self.levels[1]).map(|level| largest >> (2 * level)).sum()
    }

    fn validate(&self, unit: usize) -> Result<(), Error> {
        let Self { address, mode, level_bias, .. } = *self;
        self.validate_size()?;
        require!(
            (-16.0..16.0).contains(&level_bias),
            "a texture's level bias is {level_bias}, and must be at least -16 and below 16"
        );
        in_memory("the texture", address, self.face_bytes().into())?;
        for &face in self.later_faces() {
            require!(
                can_reach_cube_face(address, face),
                "a cube map's face is at {face:#010x}, and must lie after the first, at {address:#010x}, in the same \
                 32 MiB"
            );
            in_memory("a cube map's face", face, self.face_bytes().into())?;
        }
        require!(
            unit == 0 || mode == TextureMode::Flat,
            "unit {unit} has the mode {mode:?}, which only unit 0 can have"
        );
        require!(
            !(self.format == TextureFormat::L4 && l4_texture_hangs(unit, address)),
            "the L4 texture of unit 1 is in VRAM, at {address:#010x}, and must be in FCRAM or on another unit"
        );
        Ok(())
    }

    fn check_hazards(&self) -> Result<(), Error> {
        aligned("the texture", self.address, Alignment::TEXTURE.bytes())?;
        self.later_faces().iter().try_for_each(|&face| aligned("a cube map's face", face, Alignment::TEXTURE.bytes()))
    }
}

impl Encoder {
    fn texture(&mut self, unit: usize, texture: &Texture) -> Result<(), Error> {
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
            0 => set!(self, texunit0_addr { ADDRESS: texture.address => "the texture" }),
            _ => set!(self, texunit_addr[unit - 1] { ADDRESS: texture.address => "the texture" }),
        }
        for (index, face) in texture.later_faces().iter().enumerate() {
            set!(self, texunit0_addr[index + 1] { ADDRESS: face % (1 << FACE_ADDRESS_BITS) => "a cube map's face" });
        }
        set!(self, texunit_type[unit] { FORMAT: texture.format.code() });
        Ok(())
    }
}

impl CommandList {
    /// Binds a texture to one of the units 0 to 2, or switches the unit off.
    pub fn set_texture(&mut self, unit: usize, texture: Option<&Texture>) -> Result<(), Error> {
        self.record(|list| {
            within("the texture unit", unit, 0..=2)?;
            match unit {
                0 => set!(list.out, texunit_config { ENABLE0: texture.is_some() }),
                1 => set!(list.out, texunit_config { ENABLE1: texture.is_some() }),
                _ => set!(list.out, texunit_config { ENABLE2: texture.is_some() }),
            }
            list.progress.textures_fresh = false;
            list.progress.textures[unit] = None;
            let Some(texture) = texture else { return Ok(()) };
            texture.validate(unit)?;
            let last_face = texture.later_faces().iter().copied().max().unwrap_or(texture.address);
            list.progress.textures[unit] = Some([texture.address, last_face + texture.face_bytes() - 1]);
            list.refuse_hazard(|| texture.check_hazards())?;
            list.out.texture(unit, texture)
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
            within("the shadow lookup's bias", bias, 0.0..=1.0)?;
            let steps = 1u32 << texunit0_shadow::BIAS.width;
            let bias = ((bias * steps as f32) as u32).min(steps - 1);
            set!(list.out, texunit0_shadow { ORTHOGRAPHIC: !perspective, BIAS: bias });
            Ok(())
        })
    }
}
