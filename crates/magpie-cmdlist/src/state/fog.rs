//! Fog and gas, which share a stage after the combiners: setting either replaces the other.

use alloc::vec::Vec;

use magpie_pica::register::{fog_lut_data, gas_lut_data};

use super::tables::{fixed, slopes};
use super::{FogMode, GasInput};
use crate::check::within;
use crate::encoder::{Encoder, set};
use crate::settings::settings;
use crate::{CommandList, Error};

/// How much of a fragment's own colour is left at each depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FogTable(Vec<u32>);

impl FogTable {
    /// Samples `function` at 128 depths from 0 to 1. It gives 1 where there is no fog.
    pub fn new(function: impl Fn(f32) -> f32) -> Self {
        let entries = slopes(128, function).map(|(value, change)| {
            fog_lut_data::VALUE.encode(fixed(value, 2048, 0..=2047))
                | fog_lut_data::DIFFERENCE.encode(fixed(change, 2048, -2048..=2048))
        });
        Self(entries.collect())
    }
}

settings! {
    /// Fog.
    Fog(
        /// Its red, green and blue.
        color: [u8; 3],
        /// How it thickens.
        table: FogTable,
    ) {
        /// Indexes the table by one minus the depth.
        flip: bool = false,
    }
}

settings! {
    /// Gas. Particles are drawn in `FragmentMode::Gas` to add up its density, and that image then shades a quad.
    /// No document gives the arithmetic: the fields are those that citro3d sets.
    Gas(
        /// Nine colours at equal steps of the input.
        colors: [[u8; 3]; 9],
    ) {
        /// What picks the colour.
        input: GasInput = GasInput::Density,
        /// Takes the density that depth has thinned, and not the plain one.
        depth_density: bool = false,
        /// How quickly gas thins in front of a surface.
        delta_z: f32 = 1.0,
        /// The density that counts as full. Without one, it is the greatest that was drawn.
        greatest_density: Option<f32> = None,
        /// How quickly gas becomes opaque.
        attenuation: f32 = 1.0,
        /// The opacity at each attenuated density, which takes the place of the fog's table. Without one, the last
        /// table that the list sent stays. If it has sent none, the opacity equals the attenuated density.
        opacity: Option<FogTable> = None,
        /// The light across the screen: its least and greatest strength and its fading, from 0 to 1.
        planar_light: [f32; 3] = [0.0, 1.0, 0.0],
        /// The same along the view.
        view_light: [f32; 3] = [0.0; 3],
        /// The cosine between the light and the view.
        light_direction: f32 = 0.0,
    }
}

impl Encoder {
    fn gas(&mut self, gas: &Gas) -> Result<(), Error> {
        let byte = |share| fixed(share, 255, 0..=255);
        within("the gas's delta_z", gas.delta_z, 0.0..=65536f32.next_down())?;
        set!(self, texenv_update_buffer { DEPTH_DENSITY: gas.depth_density });
        set!(self, gas_deltaz_depth { DELTA_Z: (gas.delta_z * 256.0) as u32 });
        set!(self, gas_attenuation { VALUE: gas.attenuation => "the gas's attenuation" });
        // Zero makes the chip use the greatest density that it has met.
        let reciprocal = gas.greatest_density.map_or(0.0, f32::recip);
        set!(self, gas_accmax { VALUE: reciprocal => "one over the gas's greatest density" });
        let [least, greatest, fading] = gas.planar_light.map(byte);
        set!(self, gas_light_xy { MIN: least, MAX: greatest, ATTENUATION: fading });
        let [least, greatest, fading] = gas.view_light.map(byte);
        set!(self, gas_light_z { MIN: least, MAX: greatest, ATTENUATION: fading });
        set!(self, gas_light_z_color { DIRECTION: byte(gas.light_direction), INPUT: gas.input });
        set!(self, gas_lut_index { INDEX: 0 });
        self.stream(gas_lut_data::ID, &gas_table(&gas.colors));
        Ok(())
    }
}

/// Eight changes, each a sign and a size in 127ths as citro3d writes them, and then eight colours.
fn gas_table(colors: &[[u8; 3]; 9]) -> Vec<u32> {
    let change = |from: u8, to: u8| u8::from(to < from) << 7 | (u16::from(to.abs_diff(from)) * 127 / 255) as u8;
    let changes = colors.array_windows().map(|[from, to]| [0, 1, 2].map(|channel| change(from[channel], to[channel])));
    changes.chain(colors[..8].iter().copied()).map(|[r, g, b]| u32::from_le_bytes([r, g, b, 0])).collect()
}

impl CommandList {
    fn send_fog_table(&mut self, table: &FogTable) -> Result<(), Error> {
        self.progress.lacks_fog_table = false;
        set!(self.out, fog_lut_index { INDEX: 0 });
        self.out.stream(fog_lut_data::ID, &table.0);
        Ok(())
    }

    /// Sets up fog and sends its table, or switches fog and gas off.
    pub fn set_fog(&mut self, fog: Option<&Fog>) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, texenv_update_buffer { FOG_MODE: fog.map_or(FogMode::Off, |_| FogMode::Fog) });
            if let Some(Fog { color: [red, green, blue], table, flip }) = fog {
                set!(list.out, texenv_update_buffer { FLIP_Z: *flip });
                set!(list.out, fog_color { RED: *red, GREEN: *green, BLUE: *blue });
                list.send_fog_table(table)?;
            }
            Ok(())
        })
    }

    /// Sets up gas and sends its colours, or switches fog and gas off.
    pub fn set_gas(&mut self, gas: Option<&Gas>) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, texenv_update_buffer { FOG_MODE: gas.map_or(FogMode::Off, |_| FogMode::Gas) });
            let Some(gas) = gas else { return Ok(()) };
            match &gas.opacity {
                Some(table) => list.send_fog_table(table)?,
                None if list.progress.lacks_fog_table => list.send_fog_table(&FogTable::new(|density| density))?,
                None => {}
            }
            list.out.gas(gas)
        })
    }

    /// Forgets the greatest density of gas that has been drawn.
    pub fn reset_gas_density(&mut self) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, gas_accmax_feedback { VALUE: 0 });
            Ok(())
        })
    }
}
