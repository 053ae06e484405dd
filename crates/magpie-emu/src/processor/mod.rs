//! The command processor: the registers, and all that writes to them leave behind.

mod action;
mod list;
mod ports;

use magpie_pica::list::Channels;
use magpie_pica::register::sh_inputbuffer_config;

pub use self::action::{Action, Changes};
pub use self::list::List;
pub use self::ports::procedural_table_length;
use crate::base::registers::Registers;
use crate::render::fragment::Tables;
use crate::render::geometry::shader::ShaderUnit;
use crate::render::geometry::vertex::FixedAttributes;

/// The first words of a vector that is on its way through a port.
#[derive(Clone, Copy, Default)]
pub struct Partial {
    pub words: [u32; 4],
    pub count: usize,
}

#[derive(Clone, Default)]
pub struct Processor {
    pub registers: Registers,
    /// The vertex shader's unit, and the geometry shader's.
    pub units: [ShaderUnit; 2],
    /// Whether any code has come through the geometry shader's port.
    pub has_geometry_code: bool,
    pub tables: Tables,
    pub fixed_attributes: FixedAttributes,
    /// The attributes of immediate vertices that are yet to be drawn.
    pub immediate: Vec<[f32; 4]>,
    pub partial_attribute: Partial,
    pub partial_uniforms: [Partial; 2],
    /// Whether the next draw goes on with the strip or fan of the last.
    pub continues_primitive: bool,
    /// What has changed since the last draw.
    pub changes: Changes,
}

impl Processor {
    /// As a program finds it. A geometry shader starts with two inputs, which one game relies on (measured:
    /// citra-emu/citra pull 7381).
    pub fn new() -> Self {
        let mut processor = Self::default();
        processor.registers.0[usize::from(sh_inputbuffer_config::IDS[1])] =
            sh_inputbuffer_config::COUNT_MINUS_1.encode(1);
        processor
    }

    pub fn channels(&self) -> Channels {
        Channels::read(|id| self.registers.word(id))
    }

    /// Writes the bits of `mask`, and does all of the register's `action` that stays within the processor.
    #[inline(always)]
    pub fn write(&mut self, id: u16, action: Action, value: u32, mask: u32) {
        let Some(register) = self.registers.0.get_mut(usize::from(id)) else { return };
        let value = value & mask | *register & !mask;
        let changed = std::mem::replace(register, value) ^ value;
        match action {
            Action::Store(changes) if changed != 0 => self.changes |= changes,
            Action::Store(_) => {}
            Action::Uniform(unit) => self.take_uniform(unit, value),
            _ => self.act(action, value, changed),
        }
    }
}
