//! Whether a draw can work in the state that the list has set up.
//!
//! A list refuses only what it knows to be wrong. What raw writes or earlier lists have set up is taken on trust.

use magpie_pica::port::IMMEDIATE_VERTICES;
use magpie_pica::register::{attribbuffer_offset, attribbuffers_format_high, attribbuffers_loc};
use magpie_pica::register::{depth_color_mask, depthbuffer_read, drawarrays, drawelements};
use magpie_pica::register::{earlydepth_test1, fixedattrib_data, fixedattrib_index, framebuffer_block32};
use magpie_pica::register::{fog_lut_data, sh_codetransfer_end, sh_entrypoint, sh_outmap_mask, stencil_test};

use crate::shader::Mistake;
use crate::state::{DEPTH_ACCESS, STENCIL_ACCESS};
use crate::{CommandList, Error};

/// What the vertex shader unit holds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ShaderState {
    #[default]
    Missing,
    /// The shader for strips.
    Strip,
    /// The caller's, with its first mistake.
    Set(Option<Mistake>),
    /// Whatever an earlier list or a raw write has left.
    Unknown,
}

/// Whether the vertex arrays are set up.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum AttributeState {
    #[default]
    Missing,
    /// With the number of vertices that they have, if that is known.
    Set(Option<u32>),
    /// By an earlier list, so they cannot be put back once an immediate draw has borrowed their registers.
    Inherited,
}

fn refuse(reason: impl core::fmt::Display) -> Result<(), Error> {
    Err(Error::InvalidOperation.because(reason))
}

impl CommandList {
    /// Takes note of what a write by the caller may have done.
    pub(crate) fn note_raw_write(&mut self, id: u16) {
        let is_vertex =
            fixedattrib_data::IDS.contains(&id) && self.out.field(fixedattrib_index::INDEX) == IMMEDIATE_VERTICES;
        self.progress.drawn |= is_vertex || [drawarrays::ID, drawelements::ID].contains(&id);
        self.progress.lacks_fog_table &= !fog_lut_data::IDS.contains(&id);
        let replaces_shader = [sh_codetransfer_end::ID, sh_entrypoint::ID, sh_outmap_mask::ID].contains(&id);
        // Any write may upset the strips' shader, so the next strip sends it again.
        if replaces_shader || self.progress.shader == ShaderState::Strip {
            self.progress.shader = ShaderState::Unknown;
        }
        let moves_arrays = id == attribbuffers_loc::ID || attribbuffer_offset::IDS.contains(&id);
        if moves_arrays || id == attribbuffers_format_high::ID {
            self.progress.attributes = AttributeState::Set(None);
        }
    }

    /// Takes note that the attributes' registers are used for vertices in the list itself.
    pub(crate) fn note_borrowed_attributes(&mut self) {
        if self.progress.attributes == AttributeState::Inherited {
            self.progress.attributes = AttributeState::Missing;
        }
    }

    pub(crate) fn require_shader(&self) -> Result<(), Error> {
        match self.progress.shader {
            ShaderState::Strip => refuse("a strip has replaced the shader: call `set_shader` again before this draw"),
            ShaderState::Missing => self.refuse_hazard(|| refuse("the draw has no shader: call `set_shader` first")),
            ShaderState::Set(Some(mistake)) => self.refuse_hazard(|| refuse(mistake)),
            ShaderState::Set(None) | ShaderState::Unknown => Ok(()),
        }
    }

    pub(crate) fn require_attributes(&self) -> Result<(), Error> {
        self.refuse_hazard(|| match self.progress.attributes {
            AttributeState::Missing => refuse("the draw has no vertex arrays: call `set_attributes` first"),
            AttributeState::Set(_) | AttributeState::Inherited => Ok(()),
        })
    }

    /// Fails unless the arrays have this many vertices.
    pub(crate) fn require_vertices(&self, needed: u64) -> Result<(), Error> {
        if let AttributeState::Set(Some(count)) = self.progress.attributes {
            let reason = format_args!("the draw reaches vertex {}, and the arrays have only {count}", needed - 1);
            self.refuse_hazard(|| Error::InvalidValue.unless(needed <= count.into(), reason))?;
        }
        self.out.require_arrays_in_memory(needed)
    }

    /// Fails if a test is on that the target has no buffer for.
    pub(crate) fn require_buffers(&self) -> Result<(), Error> {
        if self.progress.target.is_none() {
            return Ok(());
        }
        let is_on = |switch| self.out.field(switch) != 0;
        let access = self.out.field(depthbuffer_read::ALLOW);
        self.refuse_hazard(|| {
            if is_on(depth_color_mask::DEPTH_TEST) && access & DEPTH_ACCESS == 0 {
                refuse("the depth test is on, and the target has no depth buffer")
            } else if is_on(stencil_test::ENABLE) && access & STENCIL_ACCESS == 0 {
                refuse("the stencil test is on, and the target has no D24S8 buffer")
            } else if is_on(earlydepth_test1::ENABLE) && !is_on(framebuffer_block32::ENABLE) {
                refuse("the early depth test is on, and the target is not `block32`")
            } else {
                Ok(())
            }
        })
    }
}
