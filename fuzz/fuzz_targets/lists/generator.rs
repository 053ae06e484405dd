//! Turns a fuzzer's bytes into well-formed command lists and DMA jobs.

use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::{self, Arbitrary, Result, Unstructured};
use magpie_emu::Command;
use magpie_pica::float::pack_vector;
use magpie_pica::list::Header;
use magpie_pica::map::external_address;
use magpie_pica::register::{self, Instance, Register, Role, external};

use crate::values;

/// Enough to combine several features in a few draws.
const MOST_STEPS: usize = 48;
/// The value of `FIXEDATTRIB_INDEX` that starts immediate mode.
const IMMEDIATE_MODE: u32 = 0xF;

static STATE_REGISTERS: LazyLock<Vec<Instance>> = LazyLock::new(|| with_role(Role::State));
static PORTS: LazyLock<Vec<Instance>> = LazyLock::new(|| with_role(Role::Port));

fn with_role(role: Role) -> Vec<Instance> {
    let registers = register::all().filter(|register| register.role == role);
    registers.flat_map(Register::instances).collect()
}

#[derive(Arbitrary)]
enum Step {
    SetField,
    FillPort,
    ReplaceInstruction,
    SetUniform,
    DrawArrays,
    DrawElements,
    DrawImmediate,
    WriteMemory,
    Fill,
    Transfer,
    EndFrame,
}

pub struct Generator<'a> {
    input: Unstructured<'a>,
    /// The registers as the lists so far leave them, so that one field can change alone.
    registers: Vec<u32>,
    /// The list that is being written.
    words: Vec<u32>,
    commands: Vec<Command>,
}

impl<'a> Generator<'a> {
    /// The commands that `input` stands for, after a scene that left these internal registers.
    pub fn commands(input: &'a [u8], registers: &[u32]) -> Result<Vec<Command>> {
        let input = Unstructured::new(input);
        let mut generator = Self { input, registers: registers.to_vec(), words: Vec::new(), commands: Vec::new() };
        for _ in 0..MOST_STEPS {
            if generator.input.is_empty() {
                break;
            }
            generator.step()?;
        }
        // Whatever state the steps have set up is used at least once.
        generator.draw(register::drawelements::ID, 9);
        generator.after_list(Command::EndFrame);
        Ok(generator.commands)
    }

    fn step(&mut self) -> Result<()> {
        // Most features need several fields.
        let step = if self.input.ratio(2, 3)? { Step::SetField } else { self.input.arbitrary()? };
        match step {
            Step::SetField => self.set_field()?,
            Step::FillPort => self.fill_port()?,
            Step::ReplaceInstruction => self.replace_instruction()?,
            Step::SetUniform => self.set_uniform()?,
            Step::DrawArrays => self.draw_some(register::drawarrays::ID)?,
            Step::DrawElements => self.draw_some(register::drawelements::ID)?,
            Step::DrawImmediate => self.draw_immediate()?,
            Step::WriteMemory => self.write_memory()?,
            Step::Fill => self.dma(&["FILL"], external::fill_control::ID)?,
            Step::Transfer => self.dma(&["TRANSFER", "COPY"], external::transfer_control::ID)?,
            Step::EndFrame => self.after_list(Command::EndFrame),
        }
        Ok(())
    }

    fn write(&mut self, id: u16, value: u32) {
        self.registers[usize::from(id)] = value;
        self.words.extend([value, Header::new(id, 0b1111, 0, false).0]);
    }

    /// Ends the list, if there is one, and adds a command of the CPU's.
    fn after_list(&mut self, command: Command) {
        if !self.words.is_empty() {
            self.write(register::framebuffer_flush::ID, 1);
            // The GPU reads 16 bytes at a time, so one of the two is sure to be read.
            self.write(register::finalize::ID, 0x1234_5678);
            self.write(register::finalize::ID, 0x1234_5678);
            self.commands.push(Command::RunWords(std::mem::take(&mut self.words).into()));
        }
        self.commands.push(command);
    }

    fn set_field(&mut self) -> Result<()> {
        let instance = *self.input.choose(&STATE_REGISTERS)?;
        let word = match instance.register.fields {
            [] => self.input.arbitrary()?,
            fields => {
                let field = *self.input.choose(fields)?;
                self.registers[usize::from(instance.id)] & !field.mask() | values::field(&mut self.input, field)?
            }
        };
        self.write(instance.id, word);
        Ok(())
    }

    /// Sends a ramp of values to a lookup table or a shader's memory.
    fn fill_port(&mut self) -> Result<()> {
        let port = self.input.choose(&PORTS)?.id;
        let (count, first, step): (u8, u32, u32) = self.input.arbitrary()?;
        (0..=u32::from(count)).for_each(|nth| self.write(port, first.wrapping_add(step.wrapping_mul(nth))));
        Ok(())
    }

    /// Any 32 bits are an instruction. Both shader units get it, unless the steps have set them apart.
    fn replace_instruction(&mut self) -> Result<()> {
        let (index, instruction) = (self.input.int_in_range(2..=9)?, self.input.arbitrary()?);
        self.write(register::sh_codetransfer_config::ID, index);
        self.write(register::vsh_codetransfer_data::ID, instruction);
        self.write(register::sh_codetransfer_end::ID, 1);
        Ok(())
    }

    fn set_uniform(&mut self) -> Result<()> {
        let index = self.input.int_in_range(0..=95)?;
        self.write(register::sh_floatuniform_config::ID, index);
        self.send_vector([register::vsh_floatuniform_data::ID; 3].as_slice())
    }

    fn send_vector(&mut self, ports: &[u16]) -> Result<()> {
        let mut vector = [0.0; 4];
        for component in &mut vector {
            *component = values::float(&mut self.input)?;
        }
        ports.iter().zip(pack_vector(vector)).for_each(|(&port, word)| self.write(port, word));
        Ok(())
    }

    fn draw_some(&mut self, trigger: u16) -> Result<()> {
        let vertices = self.input.int_in_range(0..=40)?;
        self.draw(trigger, vertices);
        Ok(())
    }

    fn draw(&mut self, trigger: u16, vertices: u32) {
        self.write(register::numvertices::ID, vertices);
        self.write(register::start_draw_func0::ID, 0);
        self.write(trigger, 1);
        self.write(register::start_draw_func0::ID, 1);
        self.write(register::vtx_func::ID, 1);
    }

    fn draw_immediate(&mut self) -> Result<()> {
        self.write(register::start_draw_func0::ID, 0);
        self.write(register::fixedattrib_index::ID, IMMEDIATE_MODE);
        for _ in 0..self.input.int_in_range(1..=12)? {
            self.send_vector(register::fixedattrib_data::IDS)?;
        }
        self.write(register::start_draw_func0::ID, 1);
        Ok(())
    }

    fn write_memory(&mut self) -> Result<()> {
        let address = values::address(&mut self.input)? + 4 * self.input.int_in_range(0..=59)?;
        let bytes = values::float(&mut self.input)?.to_le_bytes();
        self.after_list(Command::Load { address, bytes: bytes.into() });
        Ok(())
    }

    /// Sets every field of the unit's registers, and starts it.
    fn dma(&mut self, prefixes: &[&str], control: u16) -> Result<()> {
        let is_of_unit = |register: &&Register| prefixes.iter().any(|prefix| register.name.starts_with(prefix));
        for register in external::all().filter(is_of_unit).filter(|register| register.role == Role::State) {
            let fields = register.fields.iter().map(|&field| values::field(&mut self.input, field));
            let value = fields.sum::<Result<u32>>()?;
            self.after_list(Command::WriteRegister { address: external_address(register.ids[0]), value });
        }
        let value = u32::from(self.input.arbitrary::<u16>()?) | 1;
        self.after_list(Command::WriteRegister { address: external_address(control), value });
        Ok(())
    }
}
