//! What a host does as the console's CPU: it reads and writes memory and registers, and takes interrupts.

use magpie_cmdlist::{Command, Error, require_memory};
use magpie_pica::map::{EXTERNAL_REGISTERS, FCRAM, INTERNAL_REGISTERS, LCD_REGISTERS, VRAM};

use crate::api::emulator::Emulator;
use crate::base::finding::Finding;
use crate::base::memory::{LentMemory, span};
use crate::engine::Bus;
use crate::watch::timing::{Clock, Interrupt};

impl Emulator {
    /// Uses `memory` as VRAM from its first address, and returns what was in use.
    ///
    /// It may have any length: addresses past its end are outside memory, and bytes past the end of VRAM are unused.
    pub fn lend_vram(&mut self, memory: impl LentMemory + 'static) -> Box<dyn LentMemory> {
        self.memory.is_lent = true;
        self.memory.log_write(VRAM);
        self.engine.watchers.memory_is_written(VRAM);
        self.memory.vram.replace(Box::new(memory))
    }

    /// As [`lend_vram`](Self::lend_vram), for FCRAM.
    pub fn lend_fcram(&mut self, memory: impl LentMemory + 'static) -> Box<dyn LentMemory> {
        self.memory.is_lent = true;
        self.memory.log_write(FCRAM);
        self.memory.fcram.replace(Box::new(memory))
    }

    /// Says that the host has written lent memory behind the emulator's back, so that textures there are decoded anew.
    pub fn memory_changed(&mut self, address: u32, length: usize) {
        let range = span(address, length as u64);
        self.memory.log_write(range.clone());
        // A notice for a whole memory is a precaution, and says nothing of any one texture or buffer.
        if length < VRAM.len() {
            self.engine.watchers.memory_changes(range)
        } else {
            self.engine.watchers.memory_is_written(range)
        }
    }

    /// Copies `bytes` to `address`.
    ///
    /// # Errors
    /// [`Error::InvalidValue`] if they do not lie wholly in VRAM or wholly in FCRAM. Nothing is written then.
    pub fn write_memory(&mut self, address: u32, bytes: &[u8]) -> Result<(), Error> {
        if !self.memory.contains(address, bytes.len() as u64) {
            require_memory("the write", address, bytes.len() as u64)?;
            let reason =
                format_args!("the write of {} bytes at {address:#010x} passes the end of lent memory", bytes.len());
            return Err(Error::InvalidValue.because(reason));
        }
        let mut bus = Bus { memory: &mut self.memory, findings: &mut self.findings, observer: None };
        self.engine.load(&mut bus, address, bytes);
        Ok(())
    }

    /// The value of the external or internal register at `address`, if there is one.
    pub fn read_register(&self, address: u32) -> Option<u32> {
        let (values, first) = if INTERNAL_REGISTERS.contains(&address) {
            (&self.engine.processor.registers.0[..], INTERNAL_REGISTERS.start)
        } else {
            (&self.external.0[..], EXTERNAL_REGISTERS.start)
        };
        values.get(address.checked_sub(first)? as usize / 4).copied().filter(|_| address.is_multiple_of(4))
    }

    /// Writes an external, internal or LCD register, and runs whatever that starts.
    ///
    /// # Errors
    /// [`Error::InvalidValue`] if no register is at `address`.
    pub fn write_register(&mut self, address: u32, value: u32) -> Result<(), Error> {
        let banks = [EXTERNAL_REGISTERS, INTERNAL_REGISTERS, LCD_REGISTERS];
        if !address.is_multiple_of(4) || !banks.iter().any(|bank| bank.contains(&address)) {
            let reason =
                format_args!("the address is {address:#010x}, and must be a multiple of 4 in one of {banks:x?}");
            return Err(Error::InvalidValue.because(reason));
        }
        self.execute(&Command::WriteRegister { address, value })
    }

    /// Takes the earliest interrupt whose time has come. Each fill, transfer, copy and list raises one.
    ///
    /// Without [timing](crate::Options::timing) it comes at once. With timing it comes when the [clock](Self::clock_mut)
    /// has been advanced to the end of the job, and never once the unit has hung.
    pub fn take_interrupt(&mut self) -> Option<Interrupt> {
        self.engine.watchers.clock.take_interrupt()
    }

    /// The clock that every job is submitted to. Only the host makes time pass.
    pub fn clock(&self) -> &Clock {
        &self.engine.watchers.clock
    }

    /// The same, to advance it.
    pub fn clock_mut(&mut self) -> &mut Clock {
        &mut self.engine.watchers.clock
    }

    /// Takes the mistakes met so far. One that happens again is then found again.
    pub fn take_findings(&mut self) -> Vec<Finding> {
        self.findings.take()
    }
}
