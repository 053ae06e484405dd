//! Saves and restores the machine. Between commands no draw is queued, so nothing that is decoded needs saving.

mod container;
mod memory;
mod pass;
mod processor;

use magpie_cmdlist::{PixelSetting, PixelStore, StoreParameter};

use self::container::{Reader, Writer};
use crate::api::emulator::Emulator;
use crate::base::registers::Bank;
use crate::watch::timing::Clock;

/// Why a saved state is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// The bytes do not begin as a saved state does.
    #[error("this is not a state that Magpie saved")]
    Foreign,
    /// The state has a version that this Magpie does not know.
    #[error("the state is of version {0}, and this Magpie reads versions 1 to {latest}", latest = container::VERSION)]
    Version(u32),
    /// The checksum is wrong, or a value is impossible.
    #[error("the state is damaged or cut short")]
    Damaged,
    /// The state has bytes at this address, and the memory that is lent ends before them.
    #[error("the state has bytes at {0:#010x}, past the end of this emulator's memory")]
    DoesNotFit(u32),
}

impl Emulator {
    /// Memory and everything else that later commands can tell. Memory that holds zeros takes no room.
    ///
    /// Findings, costs, options and a recording are the host's, and are not part of it.
    pub fn save_state(&self) -> Vec<u8> {
        let mut out = Writer::new();
        let place = self.findings.place;
        out.counters(b"CNTR", 0, [place.frame, place.command, self.engine.draws]);
        out.counters(b"CLCK", 0, self.engine.watchers.clock.numbers());
        out.words(b"XREG", 0, self.external.0);
        for &parameter in StoreParameter::ALL {
            out.words(b"STOR", parameter.code() as usize, [self.pixel_store.get(parameter) as u32]);
        }
        processor::save(&self.engine.processor, &mut out);
        pass::save(&self.engine.pass, &mut out);
        memory::save(&self.memory, &mut out);
        out.finish()
    }

    /// Goes back to a state that this or an earlier version of Magpie saved, on any machine. Lent memory stays lent,
    /// and is overwritten.
    ///
    /// # Errors
    /// A state that is foreign, damaged, too new or too large for lent memory, which changes nothing.
    pub fn restore_state(&mut self, state: &[u8]) -> Result<(), StateError> {
        let saved = Reader::new(state)?;
        let (processor, pass, store) = (processor::read(&saved)?, pass::read(&saved)?, read_pixel_store(&saved)?);
        // This is the last step that can fail.
        memory::restore(&saved, &mut self.memory)?;
        let replaced = std::mem::replace(&mut self.engine.processor, processor);
        self.pixel_store = store;
        pass.restore(&mut self.engine.pass);
        self.external = Bank(saved.section(b"XREG", 0).words());
        let mut clock = saved.section(b"CLCK", 0);
        self.engine.watchers.state_is_restored(Clock::from_numbers(|| clock.counter()));
        let mut counters = saved.section(b"CNTR", 0);
        for counter in [&mut self.findings.place.frame, &mut self.findings.place.command, &mut self.engine.draws] {
            *counter = counters.counter().min(MAX_COUNTER);
        }
        self.record_state(&replaced);
        Ok(())
    }
}

/// No run counts this far, and from here none can overflow.
const MAX_COUNTER: u64 = 1 << 62;

fn read_pixel_store(saved: &Reader<'_>) -> Result<PixelStore, StateError> {
    let mut store = PixelStore::default();
    for &parameter in StoreParameter::ALL {
        let value = saved.section(b"STOR", parameter.code() as usize).word() as i32;
        store.set(PixelSetting { parameter, value }).map_err(|_| StateError::Damaged)?;
    }
    Ok(store)
}
