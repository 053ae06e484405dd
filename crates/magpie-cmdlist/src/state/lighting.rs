//! Fragment lighting. Colours are red, green and blue from 0 to 1, and each is that of a light times the material's.

use alloc::vec::Vec;
use core::array::from_fn;

use magpie_pica::register::choices::{Choice, LightingLayers, LightingTable};
use magpie_pica::register::{self as table, lighting_config0, lighting_lut_data};

use super::tables::{fixed, slopes};
use super::{BumpMode, LookupInput, LookupScale};
use crate::check::{require, within};
use crate::encoder::{Encoder, set};
use crate::settings::settings;
use crate::vector::unit;
use crate::{CommandList, Error};

const LIGHTS: usize = 8;
/// Bits of `LIGHTING_CONFIG0` that are always set and not understood (documented: 3dbrew, GPU/Internal Registers).
const CONFIG0_FILLER: u32 = 0x8000_0400;

/// The tables that all lights share.
const SHARED_TABLES: [LightingTable; 6] = {
    use LightingTable::*;
    [D0, D1, Fresnel, Red, Green, Blue]
};

/// A function with results from 0 to 1, sampled at 256 points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LightTable {
    entries: Vec<u32>,
    is_signed: bool,
}

impl LightTable {
    /// Samples `function` from 0 to 1.
    pub fn unsigned(function: impl Fn(f32) -> f32) -> Self {
        let entries = slopes(256, function).map(|(value, change)| {
            lighting_lut_data::VALUE.encode(fixed(value, 4096, 0..=4095))
                | lighting_lut_data::DIFFERENCE.encode(fixed(change.abs(), 2048, 0..=2047))
                | lighting_lut_data::FALLING.encode((change < 0.0).into())
        });
        Self { entries: entries.collect(), is_signed: false }
    }

    /// Samples `function` from −1 to 1.
    pub fn signed(function: impl Fn(f32) -> f32) -> Self {
        let mut entries = Self::unsigned(|share| function(2.0 * share - 1.0)).entries;
        // The index is in two's complement.
        entries.rotate_left(128);
        Self { entries, is_signed: true }
    }
}

settings! {
    /// A term of the lighting equation that a table gives.
    Lookup(
        /// The cosine that indexes the table.
        input: LookupInput,
        /// The table.
        table: LightTable,
    ) {
        /// What its result is multiplied by.
        scale: LookupScale = LookupScale::X1,
    }
}

settings! {
    /// One of up to eight lights.
    Light(
        /// Its place in view space or, if w is 0, the way to it.
        position: [f32; 4],
    ) {
        /// Its ambient colour.
        ambient: [f32; 3] = [0.0; 3],
        /// Its diffuse colour.
        diffuse: [f32; 3] = [1.0; 3],
        /// Its specular colours, which D0 and D1 multiply.
        specular: [[f32; 3]; 2] = [[0.0; 3]; 2],
        /// Lights the back of a surface like its front.
        two_sided: bool = false,
        /// Multiplies each specular term by the geometric factor.
        geometric: [bool; 2] = [false; 2],
        /// The way that a spotlight points, and its strength by the cosine from there. Either every spotlight's table
        /// is signed or none is.
        spot: Option<([f32; 3], LightTable)> = None,
        /// The distances that an unsigned table's 0 and 1 stand for, and the light's strength between them.
        attenuation: Option<([f32; 2], LightTable)> = None,
        /// Lets the shadow texture darken it.
        shadowed: bool = true,
    }
}

settings! {
    /// How a shadow texture darkens the lights.
    #[derive(Copy)]
    Shadow(
        /// The texture's unit.
        unit: u8,
    ) {
        /// Darkens the diffuse result.
        primary: bool = true,
        /// Darkens the specular one.
        secondary: bool = true,
        /// Darkens the Fresnel alpha.
        alpha: bool = false,
        /// Takes one minus the texture.
        invert: bool = false,
    }
}

settings! {
    /// The lights and the material. The diffuse result is `Source::FragmentPrimary`, and the specular one
    /// `Source::FragmentSecondary`. The vertex shader outputs a quaternion and a view vector.
    Lighting(
        /// One to eight lights.
        lights: Vec<Light>,
    ) {
        /// The colour that the lights add to.
        ambient: [f32; 3] = [0.0; 3],
        /// D0 and D1, which shape the two highlights.
        distributions: [Option<Lookup>; 2] = [None, None],
        /// The red, green and blue of the second highlight. Red stands in for a missing one.
        reflection: [Option<Lookup>; 3] = [None, None, None],
        /// The Fresnel term.
        fresnel: Option<Lookup> = None,
        /// Whether that is the alpha of the primary and of the secondary result.
        fresnel_alphas: [bool; 2] = [true; 2],
        /// How a texture turns the surface.
        bump_mode: BumpMode = BumpMode::Off,
        /// That texture's unit.
        bump_unit: u8 = 0,
        /// Takes its z as it is, and does not work it out from x and y.
        keep_bump_z: bool = false,
        /// The shadow texture.
        shadow: Option<Shadow> = None,
        /// Leaves highlights off the side that faces away from a light.
        clamp_highlights: bool = true,
    }
}

impl Lighting {
    /// In the order of [`SHARED_TABLES`].
    fn lookups(&self) -> [Option<&Lookup>; 6] {
        let ([d0, d1], [red, green, blue]) = (&self.distributions, &self.reflection);
        [d0, d1, &self.fresnel, red, green, blue].map(Option::as_ref)
    }

    fn spot_tables(&self) -> impl Iterator<Item = &LightTable> {
        self.lights.iter().filter_map(|light| Some(&light.spot.as_ref()?.1))
    }

    /// The quickest configuration that has every table in use. Only the full one has the input `CosPhi`.
    fn configuration(&self) -> LightingLayers {
        let lookups = self.lookups();
        let shared = SHARED_TABLES.into_iter().zip(lookups).filter_map(|(table, lookup)| lookup.and(Some(table)));
        let spot = self.spot_tables().next().and(Some(LightingTable::Spot0));
        let needs_cos_phi = lookups.iter().flatten().any(|lookup| lookup.input == LookupInput::CosPhi);
        let suffices = |layers: &LightingLayers| {
            shared.clone().chain(spot).all(|table| layers.has(table)) && (layers.has_cos_phi() || !needs_cos_phi)
        };
        LightingLayers::ALL.iter().copied().find(suffices).unwrap_or(LightingLayers::Config7)
    }

    /// A bit for each light that is off or lacks a `feature`.
    fn without(&self, feature: impl Fn(&Light) -> bool) -> u32 {
        (0..LIGHTS).filter(|&index| !self.lights.get(index).is_some_and(&feature)).map(|index| 1 << index).sum()
    }
}

impl Encoder {
    fn light_color(&mut self, id: u16, color: [f32; 3]) {
        use table::lighting_ambient::{BLUE, GREEN, RED};
        let [red, green, blue] = color.map(|channel| fixed(channel, 255, 0..=255));
        self.write(id, RED.encode(red) | GREEN.encode(green) | BLUE.encode(blue));
    }

    fn light(&mut self, index: usize, light: &Light) -> Result<(), Error> {
        within("the light's index", index, 0..=LIGHTS - 1)?;
        let [x, y, z, w] = light.position;
        set!(self, light_xy[index] { X: x => "a light's x", Y: y => "a light's y" });
        set!(self, light_z[index] { Z: z => "a light's z" });
        let [geometric0, geometric1] = light.geometric;
        set!(self, light_config[index] { DIRECTIONAL: w == 0.0, TWO_SIDED: light.two_sided, GEOMETRIC0: geometric0, GEOMETRIC1: geometric1 });
        self.light_color(table::light_specular0::IDS[index], light.specular[0]);
        self.light_color(table::light_specular1::IDS[index], light.specular[1]);
        self.light_color(table::light_diffuse::IDS[index], light.diffuse);
        self.light_color(table::light_ambient::IDS[index], light.ambient);
        if let Some((direction, _)) = light.spot {
            let [x, y, z] = unit(direction).map(|component| (component * -2048.0) as i32);
            set!(self, light_spotdir_xy[index] { X: x, Y: y });
            set!(self, light_spotdir_z[index] { Z: z });
        }
        if let Some(([near, far], table)) = &light.attenuation {
            require!(!table.is_signed, "the attenuation table of light {index} is signed, and must be unsigned");
            require!(
                near != far,
                "the attenuation of light {index} begins and ends at {near}, and needs two distances"
            );
            set!(self, light_attenuation_scale[index] { VALUE: 1.0 / (far - near) => "one over the range of a light's attenuation" });
            set!(self, light_attenuation_bias[index] { VALUE: -near / (far - near) => "the offset of a light's attenuation" });
        }
        Ok(())
    }

    fn light_tables(&mut self, lighting: &Lighting) -> Result<(), Error> {
        let shared =
            SHARED_TABLES.map(Choice::code).into_iter().zip(lighting.lookups().map(|lookup| Some(&lookup?.table)));
        let spots =
            (LightingTable::Spot0.code()..).zip(lighting.lights.iter().map(|light| Some(&light.spot.as_ref()?.1)));
        let distances = (LightingTable::Distance0.code()..)
            .zip(lighting.lights.iter().map(|light| Some(&light.attenuation.as_ref()?.1)));
        for (number, table) in shared.chain(spots).chain(distances).filter_map(|(number, table)| Some((number, table?)))
        {
            set!(self, lighting_lut_index { TABLE: number, INDEX: 0 });
            self.stream(lighting_lut_data::ID, &table.entries);
        }
        Ok(())
    }

    fn lookups(&mut self, lighting: &Lighting) -> Result<(), Error> {
        let lookups = lighting.lookups();
        let spot = lighting.spot_tables().any(|table| table.is_signed);
        require!(
            lighting.spot_tables().all(|table| table.is_signed == spot),
            "some spotlights' tables are signed and some unsigned, and all must be alike"
        );
        let [d0, d1, fresnel, r, g, b] = lookups.map(|lookup| lookup.is_none_or(|lookup| lookup.table.is_signed));
        set!(self, lighting_lutinput_abs { D0: d0, D1: d1, FRESNEL: fresnel, RED: r, GREEN: g, BLUE: b, SPOT: spot });
        let [d0, d1, fresnel, r, g, b] =
            lookups.map(|lookup| lookup.map_or(LookupInput::NormalHalf, |lookup| lookup.input));
        let spot = LookupInput::Spot;
        set!(
            self,
            lighting_lutinput_select { D0: d0, D1: d1, FRESNEL: fresnel, RED: r, GREEN: g, BLUE: b, SPOT: spot }
        );
        let [d0, d1, fresnel, r, g, b] = lookups.map(|lookup| lookup.map_or(LookupScale::X1, |lookup| lookup.scale));
        let spot = LookupScale::X1;
        set!(self, lighting_lutinput_scale { D0: d0, D1: d1, FRESNEL: fresnel, RED: r, GREEN: g, BLUE: b, SPOT: spot });
        let [d0, d1, fresnel, r, g, b] = lookups.map(|lookup| lookup.is_none());
        // The bits between the fields are set too.
        self.write(table::lighting_config1::ID, u32::MAX);
        set!(
            self,
            lighting_config1 {
                NO_D0: d0,
                NO_D1: d1,
                NO_FRESNEL: fresnel,
                NO_RED: r,
                NO_GREEN: g,
                NO_BLUE: b,
                NO_SHADOW: lighting.without(|light| light.shadowed && lighting.shadow.is_some()),
                NO_SPOT: lighting.without(|light| light.spot.is_some()),
                NO_DISTANCE: lighting.without(|light| light.attenuation.is_some()),
            }
        );
        Ok(())
    }

    fn lighting(&mut self, lighting: &Lighting) -> Result<(), Error> {
        within("the number of lights", lighting.lights.len(), 1..=LIGHTS)?;
        set!(self, lighting_num_lights { COUNT_MINUS_1: lighting.lights.len() - 1 });
        set!(
            self,
            lighting_light_permutation {
                SLOT0: 0,
                SLOT1: 1,
                SLOT2: 2,
                SLOT3: 3,
                SLOT4: 4,
                SLOT5: 5,
                SLOT6: 6,
                SLOT7: 7
            }
        );
        self.light_color(table::lighting_ambient::ID, lighting.ambient);
        let shadow = lighting.shadow.unwrap_or(Shadow::new(0).primary(false).secondary(false));
        let fresnel: [_; 2] = from_fn(|index| lighting.fresnel.is_some() && lighting.fresnel_alphas[index]);
        self.write(lighting_config0::ID, CONFIG0_FILLER);
        set!(
            self,
            lighting_config0 {
                LAYERS: lighting.configuration().code(),
                FRESNEL_PRIMARY: fresnel[0],
                FRESNEL_SECONDARY: fresnel[1],
                SHADOW: lighting.shadow.is_some(),
                SHADOW_UNIT: shadow.unit => "the shadow texture's unit",
                SHADOW_PRIMARY: shadow.primary,
                SHADOW_SECONDARY: shadow.secondary,
                SHADOW_ALPHA: shadow.alpha,
                SHADOW_INVERT: shadow.invert,
                BUMP_MODE: lighting.bump_mode,
                BUMP_UNIT: lighting.bump_unit => "the bump texture's unit",
                KEEP_BUMP_Z: lighting.keep_bump_z,
                CLAMP_HIGHLIGHTS: lighting.clamp_highlights,
            }
        );
        self.lookups(lighting)?;
        lighting.lights.iter().enumerate().try_for_each(|(index, light)| self.light(index, light))?;
        self.light_tables(lighting)
    }
}

impl CommandList {
    /// Sets up fragment lighting and sends its tables, or switches it off.
    pub fn set_lighting(&mut self, lighting: Option<&Lighting>) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, lighting_enable0 { ENABLE: lighting.is_some() });
            set!(list.out, lighting_enable1 { DISABLE: lighting.is_none() });
            lighting.map_or(Ok(()), |lighting| list.out.lighting(lighting))
        })
    }

    /// Moves or recolours one of the lights. Its tables, and which features it has, stay as they are.
    pub fn update_light(&mut self, index: usize, light: &Light) -> Result<(), Error> {
        self.record(|list| list.out.light(index, light))
    }
}
