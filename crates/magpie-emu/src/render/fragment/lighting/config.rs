//! The lighting registers, decoded.

use magpie_pica::register::*;

use super::curve::{Angle, Curve, Lookup};
use super::{Bump, Light, Lighting, Shadow, factor};
use crate::base::registers::{Instance, Registers};
use crate::render::fragment::Tables;

/// The tables of a light, in the order of their fields in the `LUTINPUT` registers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    D0,
    D1,
    Spot,
    Fresnel,
    Blue,
    Green,
    Red,
}

/// The layer configuration that has every table, and the only one with [`Angle::CosPhi`].
const ALL_LAYERS: u32 = 8;
const FIRST_SPOT_TABLE: usize = 8;
const FIRST_DISTANCE_TABLE: usize = 16;

impl Purpose {
    /// Documented: 3dbrew, `GPUREG_LIGHTING_CONFIG0`. Reserved configurations have everything (assumed).
    fn is_in(self, layers: u32) -> bool {
        use Purpose::*;
        match layers {
            0 => matches!(self, D0 | Red | Spot),
            1 => matches!(self, Fresnel | Red | Spot),
            2 => matches!(self, D0 | D1 | Red),
            3 => matches!(self, D0 | D1 | Fresnel),
            4 => self != Fresnel,
            5 => self != D1,
            6 => !matches!(self, Green | Blue),
            _ => true,
        }
    }
}

struct Decoder<'a> {
    registers: &'a Registers,
    tables: &'a Tables,
}

impl Lighting {
    pub fn new(registers: &Registers, tables: &Tables) -> Self {
        use lighting_config0::*;
        use lighting_config1::*;
        let decoder = Decoder { registers, tables };
        let curve = |purpose: Purpose, off: Field| decoder.curve(purpose, purpose as usize, !registers.flag(off));
        let slots = registers.word(lighting_light_permutation::ID);
        let count = registers.get(lighting_num_lights::COUNT_MINUS_1) + 1;
        let lit_alphas = [FRESNEL_PRIMARY, FRESNEL_SECONDARY].map(|field| registers.flag(field));
        let (unit, keeps_z) = (registers.get(BUMP_UNIT) as usize, registers.flag(KEEP_BUMP_Z));
        let distributions = [curve(Purpose::D0, NO_D0), curve(Purpose::D1, NO_D1)];
        let reflections = [curve(Purpose::Red, NO_RED), curve(Purpose::Green, NO_GREEN), curve(Purpose::Blue, NO_BLUE)];
        let shared = Lookup::group(factor::D0, distributions.into_iter().chain(reflections));
        let light = |slot: u32| {
            // Only the last light's Fresnel term is kept (reverse-engineered by the Citra project).
            let has_fresnel = slot + 1 == count && lit_alphas.contains(&true);
            let fresnel = has_fresnel.then(|| curve(Purpose::Fresnel, NO_FRESNEL)).flatten();
            decoder.light((slots >> (slot * 4) & 7) as usize, &shared, fresnel)
        };
        Self {
            lights: (0..count).map(light).collect(),
            ambient: color(registers.word(lighting_ambient::ID)),
            lit_alphas,
            clamps_highlights: registers.flag(CLAMP_HIGHLIGHTS),
            bump: match registers.get(BUMP_MODE) {
                1 => Some(Bump::Normal { unit, keeps_z }),
                2 => Some(Bump::Tangent { unit }),
                _ => None,
            },
            shadow: registers.flag(SHADOW).then(|| Shadow {
                unit: registers.get(SHADOW_UNIT) as usize,
                is_inverted: registers.flag(SHADOW_INVERT),
                dims_alpha: registers.flag(SHADOW_ALPHA),
            }),
        }
    }
}

impl Decoder<'_> {
    fn curve(&self, purpose: Purpose, table: usize, is_on: bool) -> Option<Curve> {
        let layers = self.registers.get(lighting_config0::LAYERS);
        let field = |id: u16| self.registers.word(id) >> (purpose as u32 * 4);
        let angle = Angle::from_code(field(lighting_lutinput_select::ID) & 7, layers == ALL_LAYERS);
        let is_signed = field(lighting_lutinput_abs::ID) & lighting_lutinput_abs::D0.mask() != 0;
        let scale = [1.0, 2.0, 4.0, 8.0, 0.0, 0.0, 0.25, 0.5][field(lighting_lutinput_scale::ID) as usize & 7];
        (is_on && purpose.is_in(layers)).then(|| Curve::new(&self.tables.lighting[table], angle, is_signed, scale))
    }

    fn light(&self, index: usize, shared: &[Lookup], fresnel: Option<Curve>) -> Light {
        let own: Instance<'_> = self.registers.instance(index);
        let is_on = |off: Field| self.registers.get(off) >> index & 1 == 0;
        let is_shadowed = is_on(lighting_config1::NO_SHADOW) && self.registers.flag(lighting_config0::SHADOW);
        let spot = self.curve(Purpose::Spot, FIRST_SPOT_TABLE + index, is_on(lighting_config1::NO_SPOT));
        let distance = is_on(lighting_config1::NO_DISTANCE)
            .then(|| Curve::new(&self.tables.lighting[FIRST_DISTANCE_TABLE + index], Angle::Distance, false, 1.0));
        let lookups = [shared, &Lookup::group(factor::SPOT, [spot, distance, fresnel])].concat();
        Light {
            position: [light_xy::X, light_xy::Y, light_z::Z].map(|field| own.float(field)),
            is_directional: own.flag(light_config::DIRECTIONAL),
            is_two_sided: own.flag(light_config::TWO_SIDED),
            geometric: [light_config::GEOMETRIC0, light_config::GEOMETRIC1].map(|field| own.flag(field)),
            ambient: color(own.word(light_ambient::IDS)),
            diffuse: color(own.word(light_diffuse::IDS)),
            specular: [light_specular0::IDS, light_specular1::IDS].map(|ids| color(own.word(ids))),
            spot_direction: [light_spotdir_xy::X, light_spotdir_xy::Y, light_spotdir_z::Z]
                .map(|field| own.float(field) / 2047.0),
            angles: lookups.iter().fold(0, |set, lookup| set | 1 << lookup.angle() as u8),
            factors: lookups.iter().flat_map(Lookup::columns).fold(0, |set, column| set | 1 << column),
            lookups,
            distance_scale: own.float(light_attenuation_scale::VALUE),
            distance_bias: own.float(light_attenuation_bias::VALUE),
            shadowed: [lighting_config0::SHADOW_PRIMARY, lighting_config0::SHADOW_SECONDARY]
                .map(|field| is_shadowed && self.registers.flag(field)),
        }
    }
}

/// Every colour of the unit has the layout of the ambient one.
fn color(word: u32) -> [f32; 3] {
    [lighting_ambient::RED, lighting_ambient::GREEN, lighting_ambient::BLUE].map(|it| it.decode(word) as f32 / 255.0)
}
