//! What a write to each register sets off.

use magpie_pica::register::{self, *};

bitflags::bitflags! {
    /// The parts of a draw's plan that a write outdates.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Changes: u8 {
        const LAYOUT = 1;
        const OUTPUT_MAP = 1 << 1;
        const PLAN = 1 << 2;
        const COMBINER = 1 << 3;
        const LIGHTING = 1 << 4;
    }
}

impl Default for Changes {
    fn default() -> Self {
        Self::all()
    }
}

/// A number is a shader unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Store(Changes),
    Code(u8),
    Descriptor(u8),
    UniformIndex(u8),
    Uniform(u8),
    AttributeIndex,
    Attribute,
    LightingTable,
    ProceduralTable,
    FogTable,
    GasTable,
    ConfigurePrimitive,
    RestartPrimitive,
    DrawArrays,
    DrawElements,
    ClearEarlyDepth,
    ConfigureTextures,
    Flush,
    Invalidate,
    /// The write may end the list, or jump.
    Leave,
}

impl Action {
    #[inline(always)]
    pub fn of(id: u16) -> Self {
        static ACTIONS: [Action; register::COUNT] = actions();
        ACTIONS.get(usize::from(id)).copied().unwrap_or(Self::Store(Changes::empty()))
    }
}

const fn actions() -> [Action; register::COUNT] {
    use Action::*;
    const COMBINER: Action = Store(Changes::COMBINER.union(Changes::PLAN));
    const SPECIAL: &[(&[u16], Action)] = &[
        (sh_outmap_total::IDS, Store(Changes::OUTPUT_MAP)),
        (sh_outmap_o::IDS, Store(Changes::OUTPUT_MAP)),
        (sh_outmap_mask::IDS, Store(Changes::OUTPUT_MAP)),
        (geostage_config::IDS, Store(Changes::OUTPUT_MAP)),
        (texenv_source::IDS, COMBINER),
        (texenv_operand::IDS, COMBINER),
        (texenv_combiner::IDS, COMBINER),
        (texenv_scale::IDS, COMBINER),
        (texenv_update_buffer::IDS, COMBINER),
        (vsh_codetransfer_data::IDS, Code(0)),
        (gsh_codetransfer_data::IDS, Code(1)),
        (vsh_opdescs_data::IDS, Descriptor(0)),
        (gsh_opdescs_data::IDS, Descriptor(1)),
        (&[sh_floatuniform_config::IDS[0]], UniformIndex(0)),
        (&[sh_floatuniform_config::IDS[1]], UniformIndex(1)),
        (vsh_floatuniform_data::IDS, Uniform(0)),
        (gsh_floatuniform_data::IDS, Uniform(1)),
        (fixedattrib_index::IDS, AttributeIndex),
        (fixedattrib_data::IDS, Attribute),
        (lighting_lut_data::IDS, LightingTable),
        (proctex_lut_data::IDS, ProceduralTable),
        (fog_lut_data::IDS, FogTable),
        (gas_lut_data::IDS, GasTable),
        (primitive_config::IDS, ConfigurePrimitive),
        (restart_primitive::IDS, RestartPrimitive),
        (drawarrays::IDS, DrawArrays),
        (drawelements::IDS, DrawElements),
        (earlydepth_clear::IDS, ClearEarlyDepth),
        (texunit_config::IDS, ConfigureTextures),
        (framebuffer_flush::IDS, Flush),
        (framebuffer_invalidate::IDS, Invalidate),
        (cmdbuf_jump::IDS, Leave),
        (finalize::IDS, Leave),
    ];
    let mut actions = [Store(Changes::empty()); register::COUNT];
    let mut id = 0;
    while id < indexbuffer_config::ID {
        actions[id as usize] = Store(match id {
            ..light_specular0::ID => Changes::PLAN,
            light_specular0::ID..attribbuffers_loc::ID => Changes::LIGHTING.union(Changes::PLAN),
            _ => Changes::LAYOUT,
        });
        id += 1;
    }
    let mut special = SPECIAL;
    while let [(ids, action), rest @ ..] = special {
        let mut ids = *ids;
        while let [id, others @ ..] = ids {
            actions[*id as usize] = *action;
            ids = others;
        }
        special = rest;
    }
    actions
}
