//! The values that a list's typed setters take.

mod combiner;
mod fog;
mod fragment;
mod lighting;
mod procedural;
mod tables;
mod target;
mod texture;
mod vertices;

pub use combiner::Combiner;
pub use fog::{Fog, FogTable, Gas};
pub use fragment::{Blend, StencilTest};
pub use lighting::{Light, LightTable, Lighting, Lookup, Shadow};
pub use magpie_pica::register::choices::{
    AlphaOperand, AttributeFormat, BlendEquation, BlendFactor, BumpMode, ColorOperand, Combine, CombinerScale,
    Comparison, Culling, DepthFormat, EarlyComparison, Filter, FragmentMode, GasInput, IndexFormat, LogicOperation,
    LookupInput, LookupScale, Primitive, ProceduralClamp, ProceduralFilter, ProceduralShape, ProceduralShift, Scissor,
    Semantic, Source, StencilAction, TextureMode, Wrap,
};
pub(crate) use magpie_pica::register::choices::{
    FogMode, GasComparison, GeometryInput, GeometryStage, ProceduralTable,
};
use magpie_pica::register::{self as table, texenv_source};
pub use procedural::{Curve, Noise, ProceduralTexture};
pub(crate) use target::{DEPTH_ACCESS, STENCIL_ACCESS};
pub use target::{DepthMap, Target, Window};
pub use texture::Texture;
pub(crate) use vertices::{ATTRIBUTE_REGISTERS, MAX_INPUTS};
pub use vertices::{ArrayEntry, VertexArray};

use crate::Error;
use crate::encoder::{Encoder, set};

/// Bit 12 of `TEXUNIT_CONFIG` is always set and not understood (documented: 3dbrew, GPU/Internal Registers).
const TEXUNIT_CONFIG_FILLER: u32 = 1 << 12;

impl Encoder {
    /// Vertex colours go straight to the target: nothing is culled, tested, textured, lit or blended.
    pub(crate) fn default_settings(&mut self) -> Result<(), Error> {
        self.depth_map(DepthMap::default())?;
        for switch in [
            table::faceculling_config::ID,
            table::fragop_clip::ID,
            table::fragop_alpha_test::ID,
            table::stencil_test::ID,
            table::earlydepth_test2::ID,
            table::lighting_enable0::ID,
        ] {
            self.write(switch, 0);
        }
        set!(self, earlydepth_test1 { ENABLE: false });
        set!(self, lighting_enable1 { DISABLE: true });
        set!(self, texenv_update_buffer { FOG_MODE: FogMode::Off, RGB_STAGES: 0, ALPHA_STAGES: 0, FLIP_Z: false });
        set!(self, texunit0_shadow { ORTHOGRAPHIC: true, BIAS: 0 });
        set!(self, fragop_shadow { CONSTANT: 1.0, LINEAR: 0.0 });
        self.write(table::texunit_config::ID, TEXUNIT_CONFIG_FILLER);
        self.fragment_mode(FragmentMode::Color);
        self.logic_operation(LogicOperation::Copy)?;
        self.color_mask([true; 4])?;
        self.depth_test(None, false)?;
        self.combiner(0, &Combiner::of(Combine::Replace, [Source::Primary]))?;
        (1..texenv_source::IDS.len()).try_for_each(|stage| self.combiner(stage, &Combiner::default()))
    }
}
