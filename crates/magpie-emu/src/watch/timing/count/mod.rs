//! Counts the work that a console would do, where that is not the work that Magpie does.

mod shaders;
mod vertices;

use magpie_cmdlist::FillUnit;
use magpie_pica::map::VRAM;
use magpie_pica::register::lighting_num_lights;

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
pub fn estimates(draw: &Draw) -> Estimates {
    let (plan, samplers) = (&draw.plan, draw.plan.fragment.samplers.iter().flatten());
    Estimates::default()
        .with(Estimate::GeometryShader, draw.geometry.is_some())
        .with(Estimate::Lighting, plan.fragment.lighting.is_some())
        .with(Estimate::Fog, plan.fragment.fog.is_some())
        .with(Estimate::ProceduralTexture, plan.fragment.procedural.is_some())
        .with(Estimate::Mipmaps, samplers.clone().any(|sampler| sampler.image.description.levels > 1))
        .with(Estimate::SeveralTextures, samplers.count() > 1)
}

/// A job's unit, its bytes, and a bit for each bank of VRAM that it fills.
pub fn dma(job: &Job) -> (Unit, Traffic, u8) {
    let both =
        |source: (u32, u64), target: (u32, u64)| Traffic::at(source.0, source.1).plus(Traffic::at(target.0, target.1));
    match job {
        Job::Fill(fill) => {
            let (second_bank, end) = (VRAM.start.midpoint(VRAM.end), fill.address.saturating_add(fill.size));
            let banks = u8::from(fill.address < second_bank) | u8::from(end > second_bank) << 1;
            let unit = if fill.unit == FillUnit::First { Unit::Fill0 } else { Unit::Fill1 };
            (unit, Traffic::at(fill.address, fill.size.into()), banks)
        }
        Job::Transfer(transfer) => {
            let [read, written] = [transfer.input(), transfer.output()]
                .map(|image| u64::from(image.width) * u64::from(image.height) * u64::from(image.pixel_bytes));
            (Unit::Transfer, both((transfer.source, read), (transfer.target, written)), 0)
        }
        Job::Copy(copy) => {
            let total = copy.total.unsigned_abs().into();
            (Unit::Transfer, both((copy.source.address, total), (copy.target.address, total)), 0)
        }
    }
}
