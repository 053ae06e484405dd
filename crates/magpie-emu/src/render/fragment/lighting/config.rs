//! The lighting registers, decoded.

use magpie_pica::register::choices::{BumpMode, Choice, LightingLayers, LightingTable, LookupInput, LookupScale};
use magpie_pica::register::*;

use super::curve::{Angle, Argument, Curve, Factor, Lookup};
use super::light::Light;
use super::{Bump, Colors, Lighting, Shadow};
use crate::base::registers::Registers;
use crate::render::fragment::tables::Tables;

impl Lighting {
    pub fn new(registers: &Registers, tables: &Tables) -> Self {
        use lighting_config0::*;
        // The reserved configurations have every table but no cos φ (assumed).
        let decoder = Decoder { registers, tables, layers: registers.choice(LAYERS) };
        let has_alpha =
            Colors { diffuse: registers.flag(FRESNEL_PRIMARY), specular: registers.flag(FRESNEL_SECONDARY) };
        let shared = [Factor::D0, Factor::D1, Factor::Red, Factor::Green, Factor::Blue];
        let shared = Lookup::group(shared.map(|factor| decoder.curve(factor, 0)));
        let slots = registers.word(lighting_light_permutation::ID);
        let last_slot = registers.get(lighting_num_lights::COUNT_MINUS_1);
        let light = |slot: u32| {
            let index = lighting_light_permutation::SLOT0.decode(slots >> (slot * 4));
            // Only the last light's Fresnel term is kept (reverse-engineered by the Citra project).
            let has_fresnel = slot == last_slot && (has_alpha.diffuse || has_alpha.specular);
            decoder.light(index as usize, &shared, has_fresnel)
        };
        let unit = registers.get(BUMP_UNIT) as usize;
        Self {
            lights: (0..=last_slot).map(light).collect(),
            ambient: color(registers.word(lighting_ambient::ID)),
            has_alpha,
            clamps_highlights: registers.flag(CLAMP_HIGHLIGHTS),
            bump: match registers.choice(BUMP_MODE) {
                Some(BumpMode::Normal) => Some(Bump::Normal { unit, keeps_z: registers.flag(KEEP_BUMP_Z) }),
                Some(BumpMode::Tangent) => Some(Bump::Tangent { unit }),
                Some(BumpMode::Off) | None => None,
            },
            shadow: registers.flag(SHADOW).then(|| Shadow {
                unit: registers.get(SHADOW_UNIT) as usize,
                is_inverted: registers.flag(SHADOW_INVERT),
                dims_alpha: registers.flag(SHADOW_ALPHA),
            }),
        }
    }
}

struct Decoder<'a> {
    registers: &'a Registers,
    tables: &'a Tables,
    layers: Option<LightingLayers>,
}

/// The fields that say how one kind of table is indexed and scaled.
struct TableFields {
    input: Field,
    is_signed: Field,
    scale: Field,
}

impl TableFields {
    /// The distance has none: it is always unsigned, and never scaled.
    fn of(factor: Factor) -> Option<Self> {
        use {lighting_lutinput_abs as signed, lighting_lutinput_scale as scale, lighting_lutinput_select as input};
        let [input, is_signed, scale] = match factor {
            Factor::D0 => [input::D0, signed::D0, scale::D0],
            Factor::D1 => [input::D1, signed::D1, scale::D1],
            Factor::Red => [input::RED, signed::RED, scale::RED],
            Factor::Green => [input::GREEN, signed::GREEN, scale::GREEN],
            Factor::Blue => [input::BLUE, signed::BLUE, scale::BLUE],
            Factor::Spot => [input::SPOT, signed::SPOT, scale::SPOT],
            Factor::Fresnel => [input::FRESNEL, signed::FRESNEL, scale::FRESNEL],
            Factor::Distance => return None,
        };
        Some(Self { input, is_signed, scale })
    }
}

impl Decoder<'_> {
    /// The table that gives a factor of one light, if it is on.
    fn curve(&self, factor: Factor, light: usize) -> Option<Curve> {
        use lighting_config1::*;
        let registers = self.registers;
        // Each light has a table and a switch of its own for its spot and its distance. The others are shared.
        let (first_table, switches, nth) = match factor {
            Factor::D0 => (LightingTable::D0, NO_D0, 0),
            Factor::D1 => (LightingTable::D1, NO_D1, 0),
            Factor::Red => (LightingTable::Red, NO_RED, 0),
            Factor::Green => (LightingTable::Green, NO_GREEN, 0),
            Factor::Blue => (LightingTable::Blue, NO_BLUE, 0),
            Factor::Fresnel => (LightingTable::Fresnel, NO_FRESNEL, 0),
            Factor::Spot => (LightingTable::Spot0, NO_SPOT, light),
            Factor::Distance => (LightingTable::Distance0, NO_DISTANCE, light),
        };
        if registers.get(switches) >> nth & 1 != 0 || self.layers.is_some_and(|layers| !layers.has(first_table)) {
            return None;
        }
        let table = &self.tables.lighting[first_table.code() as usize + nth];
        let Some(fields) = TableFields::of(factor) else {
            return Some(Curve::new(factor, table, Argument { angle: Angle::Distance, is_signed: false }, 1.0));
        };
        let argument = Argument { angle: self.angle(fields.input), is_signed: registers.flag(fields.is_signed) };
        Some(Curve::new(factor, table, argument, multiplier(registers.choice(fields.scale))))
    }

    /// Reserved inputs are zero (assumed).
    fn angle(&self, input: Field) -> Angle {
        match self.registers.choice(input) {
            Some(LookupInput::NormalHalf) => Angle::NormalHalf,
            Some(LookupInput::ViewHalf) => Angle::ViewHalf,
            Some(LookupInput::NormalView) => Angle::NormalView,
            Some(LookupInput::LightNormal) => Angle::LightNormal,
            Some(LookupInput::Spot) => Angle::Spot,
            Some(LookupInput::CosPhi) if self.layers.is_some_and(LightingLayers::has_cos_phi) => Angle::CosPhi,
            Some(LookupInput::CosPhi) | None => Angle::Zero,
        }
    }

    fn light(&self, index: usize, shared: &[Lookup], has_fresnel: bool) -> Light {
        let (registers, own) = (self.registers, self.registers.instance(index));
        let has_shadow =
            registers.flag(lighting_config0::SHADOW) && registers.get(lighting_config1::NO_SHADOW) >> index & 1 == 0;
        let fresnel = if has_fresnel { self.curve(Factor::Fresnel, index) } else { None };
        let own_lookups =
            Lookup::group([self.curve(Factor::Spot, index), self.curve(Factor::Distance, index), fresnel]);
        let lookups = [shared, &own_lookups].concat();
        Light {
            position: [light_xy::X, light_xy::Y, light_z::Z].map(|field| own.float(field)),
            is_directional: own.flag(light_config::DIRECTIONAL),
            is_two_sided: own.flag(light_config::TWO_SIDED),
            is_geometric: [light_config::GEOMETRIC0, light_config::GEOMETRIC1].map(|field| own.flag(field)),
            ambient: color(own.word(light_ambient::IDS)),
            diffuse: color(own.word(light_diffuse::IDS)),
            specular: [light_specular0::IDS, light_specular1::IDS].map(|ids| color(own.word(ids))),
            spot_direction: [light_spotdir_xy::X, light_spotdir_xy::Y, light_spotdir_z::Z]
                .map(|field| own.float(field) / 2047.0),
            angles: lookups.iter().fold(0, |set, lookup| set | 1 << lookup.argument.angle as u8),
            factors: lookups.iter().flat_map(Lookup::factors).fold(0, |set, &factor| set | 1 << factor as u8),
            lookups,
            distance_scale: own.float(light_attenuation_scale::VALUE),
            distance_bias: own.float(light_attenuation_bias::VALUE),
            is_shadowed: Colors {
                diffuse: has_shadow && registers.flag(lighting_config0::SHADOW_PRIMARY),
                specular: has_shadow && registers.flag(lighting_config0::SHADOW_SECONDARY),
            },
        }
    }
}

/// Reserved scales are zero (assumed).
fn multiplier(scale: Option<LookupScale>) -> f32 {
    match scale {
        Some(LookupScale::Quarter) => 0.25,
        Some(LookupScale::Half) => 0.5,
        Some(LookupScale::X1) => 1.0,
        Some(LookupScale::X2) => 2.0,
        Some(LookupScale::X4) => 4.0,
        Some(LookupScale::X8) => 8.0,
        None => 0.0,
    }
}

/// Every colour of the unit has the layout of the ambient one.
fn color(word: u32) -> [f32; 3] {
    let channels = [lighting_ambient::RED, lighting_ambient::GREEN, lighting_ambient::BLUE];
    channels.map(|channel| channel.decode(word) as f32 / 255.0)
}
