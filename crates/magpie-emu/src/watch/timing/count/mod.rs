//! Counts the work that a console would do, where that is not the work that Magpie does.

mod shaders;
mod vertices;

use magpie_cmdlist::FillUnit;
use magpie_pica::dma::Image;
use magpie_pica::map::VRAM;
use magpie_pica::register::choices::ProceduralShape;
use magpie_pica::register::{lighting_num_lights, texunit3_proctex0};

pub use self::shaders::shader;
pub use self::vertices::VertexCache;
use super::cost::Estimate;
use super::{Estimates, Traffic, Unit, Work};
use crate::base::registers::Registers;
use crate::dma::Job;
use crate::render::draw::Draw;
use crate::render::geometry::vertex::{Attribute, Element, Vertices};

/// The counts that a draw's state decides.
pub fn state(draw: &Draw, registers: &Registers) -> Work {
    let lights =
        draw.plan.fragment.lighting.as_ref().map_or(0, |_| registers.get(lighting_num_lights::COUNT_MINUS_1) + 1);
    let mut work = Work { vertices: draw.vertices.count() as u64, lights: lights.into(), ..Work::default() };
    if matches!(draw.vertices, Vertices::Immediate { .. }) {
        return work;
    }
    for attribute in draw.layout.attributes() {
        if let Attribute::Array { address, element, components, .. } = *attribute {
            work.bytes_per_vertex =
                work.bytes_per_vertex.plus(Traffic::at(address, (components * element.bytes()).into()));
            work.single_float_attributes += u64::from(element == Element::F32 && components == 1);
            work.short_attributes += u64::from(element == Element::I16);
        }
    }
    work
}

/// The features of a draw that nobody has measured.
pub fn estimates(draw: &Draw, registers: &Registers) -> Estimates {
    let (plan, samplers) = (&draw.plan, draw.plan.fragment.samplers.iter().flatten());
    Estimates::default()
        .with(Estimate::GeometryShader, draw.geometry.is_some())
        .with(Estimate::Lighting, plan.fragment.lighting.is_some())
        .with(Estimate::Fog, plan.fragment.fog.is_some())
        .with(Estimate::ProceduralTexture, plan.fragment.procedural.is_some() && !is_plain_ramp(registers))
        .with(Estimate::Mipmaps, samplers.clone().any(|sampler| sampler.image.description.levels > 1))
        .with(Estimate::SeveralTextures, samplers.count() > 1)
}

/// Whether the procedural unit makes no pattern, and only passes a coordinate on. That is how citro2d gives the
/// combiners the strength of a tint, in every draw of an image.
fn is_plain_ramp(registers: &Registers) -> bool {
    let is_coordinate = |shape| matches!(registers.choice(shape), Some(ProceduralShape::U | ProceduralShape::V));
    let has_plain_alpha =
        !registers.flag(texunit3_proctex0::SEPARATE_ALPHA) || is_coordinate(texunit3_proctex0::ALPHA_SHAPE);
    !registers.flag(texunit3_proctex0::NOISE) && is_coordinate(texunit3_proctex0::RGB_SHAPE) && has_plain_alpha
}

/// What a fill, a transfer or a copy gives a console to do.
pub struct DmaWork {
    pub unit: Unit,
    /// What it reads and writes, without any gaps.
    pub bytes: Traffic,
    /// A bit for each bank of VRAM that it fills.
    pub banks: u8,
}

pub fn dma(job: &Job) -> DmaWork {
    let moving =
        |read: Traffic, written: Traffic| DmaWork { unit: Unit::Transfer, bytes: read.plus(written), banks: 0 };
    match job {
        Job::Fill(fill) => {
            let (second_bank, end) = (VRAM.start.midpoint(VRAM.end), fill.address.saturating_add(fill.size));
            DmaWork {
                unit: if fill.unit == FillUnit::First { Unit::Fill0 } else { Unit::Fill1 },
                bytes: Traffic::at(fill.address, fill.size.into()),
                banks: u8::from(fill.address < second_bank) | u8::from(end > second_bank) << 1,
            }
        }
        Job::Transfer(transfer) => moving(pixels_of(transfer.input()), pixels_of(transfer.output())),
        Job::Copy(copy) => {
            let total = copy.total.unsigned_abs().into();
            moving(Traffic::at(copy.source.address, total), Traffic::at(copy.target.address, total))
        }
    }
}

fn pixels_of(image: Image) -> Traffic {
    Traffic::at(image.address, u64::from(image.width) * u64::from(image.height) * u64::from(image.pixel_bytes))
}
