//! The values that a list's typed setters take.

mod choices;
mod combiner;
mod fog;
mod fragment;
mod lighting;
mod procedural;
mod tables;
mod target;
mod texture;
mod vertices;

pub use choices::*;
pub use combiner::Combiner;
pub use fog::{Fog, FogTable, Gas};
pub use fragment::{Blend, StencilTest};
pub use lighting::{Light, LightTable, Lighting, Lookup, Shadow};
use magpie_pica::register::{self as table, texenv_source};
pub use procedural::{Curve, Noise, ProceduralTexture};
pub use target::{DepthMap, Target, Window};
pub use texture::Texture;
pub(crate) use vertices::ATTRIBUTE_REGISTERS;
pub use vertices::{ArrayEntry, VertexArray};

use crate::encoder::set;
use crate::{CommandList, Error};

/// Bit 12 of `TEXUNIT_CONFIG` is always set and not understood (documented: 3dbrew, GPU/Internal Registers).
const TEXUNIT_CONFIG_FILLER: u32 = 1 << 12;

impl CommandList {
    /// Vertex colours go straight to the default target: nothing is culled, tested, textured, lit or blended.
    pub(crate) fn write_initial_state(&mut self) -> Result<(), Error> {
        self.write_target(&Target::default())?;
        self.write_depth_map(DepthMap::default())?;
        let out = &mut self.out;
        for switch in [
            table::faceculling_config::ID,
            table::fragop_clip::ID,
            table::fragop_alpha_test::ID,
            table::stencil_test::ID,
            table::earlydepth_test2::ID,
            table::lighting_enable0::ID,
        ] {
            out.write(switch, 0);
        }
        set!(out, earlydepth_test1 { ENABLE: false });
        set!(out, lighting_enable1 { DISABLE: true });
        set!(out, texenv_update_buffer { FOG_MODE: FogMode::Off, RGB_STAGES: 0, ALPHA_STAGES: 0, FLIP_Z: false });
        set!(out, texunit0_shadow { ORTHOGRAPHIC: true, BIAS: 0 });
        set!(out, fragop_shadow { CONSTANT: 1.0, LINEAR: 0.0 });
        out.write(table::texunit_config::ID, TEXUNIT_CONFIG_FILLER);
        out.fragment_mode(FragmentMode::Color);
        out.logic_operation(LogicOperation::Copy)?;
        out.color_mask([true; 4])?;
        out.depth_test(None, false)?;
        out.combiner(0, &Combiner::of(Combine::Replace, [Source::Primary]))?;
        (1..texenv_source::IDS.len()).try_for_each(|stage| out.combiner(stage, &Combiner::default()))
    }
}
