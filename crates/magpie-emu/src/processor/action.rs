//! What a write to each register sets off.

use magpie_pica::port::{Port, Unit};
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

/// Each data port has a variant of its own, so that a write is dispatched with a single jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Store(Changes),
    Code(Unit),
    Descriptor(Unit),
    UniformIndex(Unit),
    Uniform(Unit),
    /// A register of the vertex shader that reaches this one of the geometry shader too.
    Shared(u16),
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

    /// The action of the registers that deliver words to `port`.
    const fn feeding(port: Port) -> Self {
        match port {
            Port::Code(unit) => Self::Code(unit),
            Port::Descriptors(unit) => Self::Descriptor(unit),
            Port::Uniforms(unit) => Self::Uniform(unit),
            Port::Attributes => Self::Attribute,
            Port::LightingTables => Self::LightingTable,
            Port::ProceduralTables => Self::ProceduralTable,
            Port::FogTable => Self::FogTable,
            Port::GasTable => Self::GasTable,
        }
    }
}

const fn actions() -> [Action; register::COUNT] {
    use Action::*;
    const COMBINER: Action = Store(Changes::COMBINER.union(Changes::PLAN));
    const SPECIAL: &[(&[u16], Action)] = &[
        (sh_outmap_total::IDS, Store(Changes::OUTPUT_MAP)),
        (sh_outmap_o::IDS, Store(Changes::OUTPUT_MAP)),
        (&[sh_outmap_mask::IDS[0]], Shared(sh_outmap_mask::IDS[1])),
        (&[sh_outmap_mask::IDS[1]], Store(Changes::OUTPUT_MAP)),
        (&[sh_booluniform::IDS[0]], Shared(sh_booluniform::IDS[1])),
        (&[vsh_intuniform_i::IDS[0]], Shared(gsh_intuniform_i::IDS[0])),
        (&[vsh_intuniform_i::IDS[1]], Shared(gsh_intuniform_i::IDS[1])),
        (&[vsh_intuniform_i::IDS[2]], Shared(gsh_intuniform_i::IDS[2])),
        (&[vsh_intuniform_i::IDS[3]], Shared(gsh_intuniform_i::IDS[3])),
        (geostage_config::IDS, Store(Changes::OUTPUT_MAP)),
        (texenv_source::IDS, COMBINER),
        (texenv_operand::IDS, COMBINER),
        (texenv_combiner::IDS, COMBINER),
        (texenv_scale::IDS, COMBINER),
        (texenv_update_buffer::IDS, COMBINER),
        (&[Port::Uniforms(Unit::Vertex).index_register()], UniformIndex(Unit::Vertex)),
        (&[Port::Uniforms(Unit::Geometry).index_register()], UniformIndex(Unit::Geometry)),
        (&[Port::Attributes.index_register()], AttributeIndex),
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
        assign(&mut actions, ids, *action);
        special = rest;
    }
    let mut ports = Port::ALL.as_slice();
    while let [port, rest @ ..] = ports {
        assign(&mut actions, port.data_registers(), Action::feeding(*port));
        ports = rest;
    }
    actions
}

const fn assign(actions: &mut [Action], mut ids: &[u16], action: Action) {
    while let [id, rest @ ..] = ids {
        actions[*id as usize] = action;
        ids = rest;
    }
}
