//! A console without its GPU.

use std::time::Duration;

use magpie_emu::Emulator;

use crate::card::Card;
use crate::kernel::duration_of;
use crate::keys::Keys;
use crate::loader::{LoadError, Program};
use crate::machine::Machine;
use crate::memory::{AddressSpace, Memory};
use crate::outbox::Event;
use crate::settings::Settings;
use crate::stop::Stop;

/// A running program with its kernel and services, as a source of commands for the caller's own [`Emulator`].
///
/// The commands are a complete dump: whatever the program writes where the GPU can read it comes as a load.
/// [`Console`](crate::Console) is simpler to use.
pub struct System {
    space: AddressSpace,
    machine: Machine,
    stop: Option<Stop>,
}

impl System {
    /// Loads a program, ready to run its first instruction.
    ///
    /// # Errors
    /// The program does not fit the card at its path, or its arguments are past their [limit](crate::limits).
    pub fn new(program: &Program, settings: Settings) -> Result<Self, LoadError> {
        let mut space = AddressSpace::default();
        let machine = Machine::start(program, settings, &mut space)?;
        Ok(Self { space, machine, stop: None })
    }

    /// Runs the program until it does something. `gpu` must have run every command so far, and nothing else, since the
    /// program reads what it has drawn.
    ///
    /// # Errors
    /// The program has stopped. A frame that was under way has been ended first.
    pub fn next_event(&mut self, gpu: &Emulator) -> Result<Event, Stop> {
        loop {
            if let Some(event) = self.machine.kernel.outbox.events.pop_front() {
                return Ok(event);
            }
            if let Some(stop) = &self.stop {
                return Err(stop.clone());
            }
            self.stop = self.machine.advance(&mut Memory::new(&mut self.space, gpu)).err();
            // The GPU must see what the program has written before it does anything else.
            let events = &mut self.machine.kernel.outbox.events;
            if events.iter().any(|event| matches!(event, Event::Command(_))) {
                self.space.return_pages(gpu).into_iter().rev().for_each(|load| events.push_front(Event::Command(load)));
            }
        }
    }

    /// Holds `keys` from the next frame on, in place of those held before. The key script adds to them.
    pub fn hold(&mut self, keys: Keys) {
        self.machine.services.hid.held = keys;
    }

    /// Why the program has stopped, if it has. The events of its last frame may be still to come.
    pub fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref()
    }

    /// The number of frames that have ended.
    pub fn frame(&self) -> u64 {
        self.machine.frames.count()
    }

    /// The time that has passed on the console.
    pub fn elapsed(&self) -> Duration {
        duration_of(self.machine.kernel.now)
    }

    /// The instructions that have run, without those of waiting loops that were skipped.
    pub fn instructions(&self) -> u64 {
        self.machine.instructions
    }

    /// The SD card, with what the program has written.
    pub fn card(&self) -> &Card {
        &self.machine.services.fs.card
    }

    /// What the program's author should know: the services, commands and files that it asked for in vain.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.machine.kernel.outbox.notes.iter().cloned();
        notes.chain(self.machine.services.fs.note_of_missing_files()).collect()
    }
}
