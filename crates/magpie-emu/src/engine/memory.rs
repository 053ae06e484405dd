//! The work that changes memory without drawing: loads, and the DMA unit's jobs.

use magpie_cmdlist::{ConvertPixels, Error, PixelStore};
use magpie_pica::map::EXTERNAL_REGISTERS;

use super::{Bus, Engine};
use crate::base::finding::report_outside;
use crate::base::memory::span;
use crate::base::registers::ExternalRegisters;
use crate::base::threads::Crew;
use crate::dma::{self, Job};

/// A job that writes less than the smallest screen is done sooner than another thread joins in.
const LEAST_SHARED_BYTES: usize = 128 << 10;

impl Engine {
    /// The CPU copies `bytes` to `address`.
    pub fn load(&mut self, bus: &mut Bus<'_, '_>, address: u32, bytes: &[u8]) {
        let range = span(address, bytes.len() as u64);
        // Recorders load a texture again for each draw, and caches should outlive that.
        if bus.memory.get(address, bytes.len()) == Some(bytes) {
            return self.watchers.memory_is_written(range);
        }
        match bus.memory.get_mut(address, bytes.len()) {
            Some(target) => {
                target.copy_from_slice(bytes);
                self.watchers.memory_changes(range);
            }
            None => report_outside(bus.findings, None, format_args!("a load of {} bytes", bytes.len()), address),
        }
    }

    /// The CPU writes to `address`. If that is an external register, it may start a job, which runs to its end.
    pub fn write_external(
        &mut self,
        bus: &mut Bus<'_, '_>,
        external: &mut ExternalRegisters,
        address: u32,
        value: u32,
    ) {
        if !EXTERNAL_REGISTERS.contains(&address) {
            return;
        }
        let id = (address - EXTERNAL_REGISTERS.start) as u16 / 4;
        external.0[usize::from(id)] = value;
        if let Some(job) = Job::started_by(id, external, bus.findings) {
            self.watchers.job_begins(bus, &job, external);
            if self.admits(bus, &job) {
                let is_large = job.shape().footprint().written.len() >= LEAST_SHARED_BYTES;
                job.run(self.pass.level, if is_large { self.pass.awake_crew() } else { Crew::Alone }, bus.memory);
            }
        }
    }

    pub fn convert_pixels(
        &mut self,
        bus: &mut Bus<'_, '_>,
        command: &ConvertPixels,
        store: &PixelStore,
    ) -> Result<(), Error> {
        let [read, written] = dma::convert_pixels(command, store, bus.memory)?;
        self.watchers.pixels_are_converted(bus, &read, written);
        Ok(())
    }
}
