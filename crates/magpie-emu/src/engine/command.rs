//! Sends each kind of command to the unit that carries it out.

use magpie_cmdlist::{Command, Error, PixelStore, RegisterWrite};
use magpie_pica::map::{EXTERNAL_REGISTERS, INTERNAL_REGISTERS};

use super::{Bus, Engine};
use crate::base::registers::ExternalRegisters;
use crate::processor::{Changes, List};

impl Engine {
    /// Runs `command` to its end, unless its arguments are refused.
    pub fn execute(
        &mut self,
        bus: &mut Bus<'_, '_>,
        external: &mut ExternalRegisters,
        pixel_store: &mut PixelStore,
        command: &Command,
    ) -> Result<(), Error> {
        match command {
            &Command::RunList { address, size } => self.submit(bus, List::InMemory { address, size }),
            Command::RunWords(words) => self.submit(bus, List::Given(words)),
            Command::WriteRegister { address, value } if INTERNAL_REGISTERS.contains(address) => {
                self.write_register(bus, (address - INTERNAL_REGISTERS.start) as u16 / 4, *value);
            }
            Command::WriteRegister { address, value } => self.write_external(bus, external, *address, *value),
            Command::PresetRegisters { address, values } => self.preset_registers(external, *address, values),
            Command::Load { address, bytes } => self.load(bus, *address, bytes),
            Command::Fill(fill) => {
                fill.validate()?;
                self.start_job(bus, external, fill.register_writes());
            }
            Command::Transfer(transfer) => {
                transfer.validate_arguments()?;
                self.start_job(bus, external, transfer.register_writes());
            }
            Command::BlockCopy(copy) => {
                copy.validate_arguments()?;
                self.start_job(bus, external, copy.register_writes());
            }
            Command::PixelStore(setting) => pixel_store.set(*setting)?,
            Command::ConvertPixels(conversion) => self.convert_pixels(bus, conversion, pixel_store)?,
            Command::EndFrame => {
                self.watchers.frame_ends(bus, external);
                bus.findings.place.frame += 1;
            }
            _ => return Err(Error::InvalidEnum),
        }
        Ok(())
    }

    /// A typed job goes through the registers, as a program's does.
    fn start_job(
        &mut self,
        bus: &mut Bus<'_, '_>,
        external: &mut ExternalRegisters,
        writes: impl Iterator<Item = RegisterWrite>,
    ) {
        for (address, value) in writes {
            self.write_external(bus, external, address, value);
        }
    }

    /// Stores values from the address `first` on, and starts nothing.
    fn preset_registers(&mut self, external: &mut ExternalRegisters, first: u32, values: &[u32]) {
        for (address, &value) in (first..INTERNAL_REGISTERS.end).step_by(4).zip(values) {
            if EXTERNAL_REGISTERS.contains(&address) {
                external.0[(address - EXTERNAL_REGISTERS.start) as usize / 4] = value;
            } else if INTERNAL_REGISTERS.contains(&address) {
                self.processor.registers.0[(address - INTERNAL_REGISTERS.start) as usize / 4] = value;
                self.processor.changes = Changes::all();
                self.watchers.registers_are_preset();
            }
        }
    }
}
