//! Texture unit 3, which computes its texels.

use alloc::vec::Vec;

use magpie_pica::float::F16;
use magpie_pica::register::proctex_lut_data;

use super::tables::{fixed, slopes};
use super::{ProceduralClamp, ProceduralFilter, ProceduralShape, ProceduralShift, ProceduralTable};
use crate::check::{require, within};
use crate::encoder::{Encoder, set};
use crate::settings::settings;
use crate::{CommandList, Error};

/// Where each mip level begins in the colour table. The chip fixes the last four.
const LEVEL_STARTS: [usize; 8] = [0, 0x80, 0xC0, 0xE0, 0xF0, 0xF8, 0xFC, 0xFE];

/// A function from 0..1 to 0..1, sampled at 128 points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Curve(Vec<u32>);

impl Curve {
    /// Samples `function`.
    pub fn new(function: impl Fn(f32) -> f32) -> Self {
        let entry = |(value, change)| fixed(value, 4095, 0..=4095) | (fixed(change, 4095, -2048..=2047) & 0xFFF) << 12;
        Self(slopes(128, function).map(entry).collect())
    }
}

settings! {
    /// Noise that disturbs a procedural texture's coordinates. Each pair is for u and for v.
    Noise(
        /// How far it moves them, within ±8.
        amplitude: [f32; 2],
        /// How quickly it varies.
        frequency: [f32; 2],
    ) {
        /// Where it starts.
        phase: [f32; 2] = [0.0; 2],
        /// How it passes from one random value to the next.
        curve: Curve = Curve::new(|x| x * x * (3.0 - 2.0 * x)),
    }
}

settings! {
    /// A procedural texture: a shape makes one number of u and v, a curve bends it, and it picks a colour.
    ProceduralTexture(
        /// The red, green, blue and alpha of 1 to 128 colours at equal steps. Each mip level has half as many.
        colors: Vec<[u8; 4]>,
    ) {
        /// The texture unit whose coordinates it takes, 0 to 2.
        coordinates: u8 = 0,
        /// What lies beyond 1, along u and along v.
        clamp: [ProceduralClamp; 2] = [ProceduralClamp::Repeat; 2],
        /// Which rows and which columns of repeats move by half of one.
        shift: [ProceduralShift; 2] = [ProceduralShift::None; 2],
        /// The shape.
        shape: ProceduralShape = ProceduralShape::U,
        /// The curve.
        curve: Curve = Curve::new(|x| x),
        /// A shape and a curve that give the alpha, in place of that of the colours.
        alpha: Option<(ProceduralShape, Curve)> = None,
        /// The noise.
        noise: Option<Noise> = None,
        /// How colours and mip levels are mixed.
        filter: ProceduralFilter = ProceduralFilter::Linear,
        /// The bias of the mip level.
        level_bias: f32 = 0.0,
    }
}

/// Every mip level of `colors`, each the mean of pairs in the one before.
fn mip_levels(colors: &[[u8; 4]]) -> impl Iterator<Item = Vec<[u8; 4]>> {
    core::iter::successors(Some(colors.to_vec()), |level| {
        let means =
            level.as_chunks().0.iter().map(|[a, b]| [0, 1, 2, 3].map(|channel| a[channel].midpoint(b[channel])));
        (level.len() > 1).then(|| means.collect())
    })
}

impl Encoder {
    fn procedural_table(&mut self, table: ProceduralTable, start: usize, entries: &[u32]) -> Result<(), Error> {
        set!(self, proctex_lut { TABLE: table, INDEX: start });
        self.stream(proctex_lut_data::ID, entries);
        Ok(())
    }

    fn procedural_colors(&mut self, start: usize, colors: &[[u8; 4]]) -> Result<(), Error> {
        let half_change =
            |[from, to]: &[[u8; 4]; 2]| [0, 1, 2, 3].map(|at| ((i16::from(to[at]) - i16::from(from[at])) / 2) as u8);
        let changes: Vec<_> = colors.array_windows().map(half_change).chain([[0; 4]]).map(u32::from_le_bytes).collect();
        let values: Vec<_> = colors.iter().copied().map(u32::from_le_bytes).collect();
        self.procedural_table(ProceduralTable::Color, start, &values)?;
        self.procedural_table(ProceduralTable::ColorDifference, start, &changes)
    }

    fn noise(&mut self, noise: &Noise) -> Result<(), Error> {
        for axis in 0..2 {
            let amplitude = noise.amplitude[axis];
            require!((-8.0..8.0).contains(&amplitude), "the noise's amplitude is {amplitude}, and must be within ±8");
            set!(self, texunit3_noise[axis] {
                AMPLITUDE: (amplitude * 4096.0) as i32,
                PHASE: noise.phase[axis] => "the noise's phase",
            });
        }
        set!(self, texunit3_proctex3 {
            FREQUENCY_U: noise.frequency[0] => "the noise's frequency along u",
            FREQUENCY_V: noise.frequency[1] => "the noise's frequency along v",
        });
        self.procedural_table(ProceduralTable::Noise, 0, &noise.curve.0)
    }

    fn procedural_texture(&mut self, texture: &ProceduralTexture) -> Result<(), Error> {
        let width = texture.colors.len();
        within("the number of a procedural texture's colours", width, 1..=LEVEL_STARTS[1])?;
        within("the unit whose coordinates a procedural texture takes", texture.coordinates, 0..=2)?;
        let bias = texture.level_bias;
        require!(bias.is_finite(), "a procedural texture's level bias is {bias}, and must be finite");
        let [bias_low, bias_high, ..] = F16.encode(texture.level_bias).to_le_bytes();
        set!(self, texunit_config { UNIT3_COORDINATES: texture.coordinates });
        set!(
            self,
            texunit3_proctex0 {
                CLAMP_U: texture.clamp[0],
                CLAMP_V: texture.clamp[1],
                SHIFT_U: texture.shift[0],
                SHIFT_V: texture.shift[1],
                RGB_SHAPE: texture.shape,
                ALPHA_SHAPE: texture.alpha.as_ref().map_or(texture.shape, |alpha| alpha.0),
                SEPARATE_ALPHA: texture.alpha.is_some(),
                NOISE: texture.noise.is_some(),
                BIAS_LOW: bias_low,
            }
        );
        let last = width.ilog2().min(6);
        set!(
            self,
            texunit3_proctex4 {
                FILTER_MODE: texture.filter,
                MIN_LEVEL: 0,
                MAX_LEVEL: last,
                WIDTH: width,
                BIAS_HIGH: bias_high
            }
        );
        let [level0, level1, level2, level3, ..] = LEVEL_STARTS;
        set!(self, texunit3_proctex5 { LEVEL0: level0, LEVEL1: level1, LEVEL2: level2, LEVEL3: level3 });
        texture.noise.iter().try_for_each(|noise| self.noise(noise))?;
        self.procedural_table(ProceduralTable::RgbMap, 0, &texture.curve.0)?;
        texture
            .alpha
            .iter()
            .try_for_each(|(_, curve)| self.procedural_table(ProceduralTable::AlphaMap, 0, &curve.0))?;
        mip_levels(&texture.colors)
            .zip(LEVEL_STARTS)
            .try_for_each(|(level, start)| self.procedural_colors(start, &level))
    }
}

impl CommandList {
    /// Sets up `Source::Texture3` and sends its tables, or switches it off.
    pub fn set_procedural_texture(&mut self, texture: Option<&ProceduralTexture>) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, texunit_config { ENABLE3: texture.is_some() });
            texture.map_or(Ok(()), |texture| list.out.procedural_texture(texture))
        })
    }
}
