//! The threaded front end.

use std::time::Duration;

use magpie_emu::{Event, FrontEnd, Picture, Receiver, Screen};

use super::clock::interrupt_number;
use super::{Machine, magpie_emulator, with_emulator};
use crate::pointers::{self, Growing};
use crate::status::*;

/// A unit has finished. `code` is a MAGPIE_INTERRUPT_*, and `number` is the cycle.
pub const MAGPIE_EVENT_INTERRUPT: u32 = 1;
/// There is a new finding for magpie_take_finding. `number` counts the commands before its own.
pub const MAGPIE_EVENT_FINDING: u32 = 2;
/// Frame `number` has ended, and magpie_event_screen has its pictures.
pub const MAGPIE_EVENT_FRAME: u32 = 3;
/// A command was refused. `code` is its magpie_status, and `number` counts the commands before it.
pub const MAGPIE_EVENT_REFUSED: u32 = 4;
/// The events that wait hold 128 MiB, so later ones are dropped until half of that is taken. Commands still run.
pub const MAGPIE_EVENT_OVERFLOW: u32 = 5;

/// Something that has happened on an emulator's thread.
#[repr(C)]
pub struct magpie_event {
    /// This struct's sizeof.
    pub size: u32,
    /// A MAGPIE_EVENT_*. Skip a kind that you do not know.
    pub kind: u32,
    /// See the kind.
    pub code: u64,
    /// See the kind.
    pub number: u64,
}

// SAFETY: it is `repr(C)`, begins with its size, and has only numbers.
unsafe impl Growing for magpie_event {}

#[derive(Default)]
pub(super) struct Events {
    receiver: Option<Receiver<Event>>,
    /// Those of the last frame that was taken.
    pub screens: Vec<(Screen, Picture)>,
}

impl Events {
    fn next(&mut self, timeout: Duration) -> Option<magpie_event> {
        let (kind, code, number) = match self.receiver.as_ref()?.recv_timeout(timeout).ok()? {
            Event::Interrupt(interrupt) => (MAGPIE_EVENT_INTERRUPT, interrupt_number(interrupt.unit), interrupt.cycle),
            Event::Finding(finding) => (MAGPIE_EVENT_FINDING, 0, finding.place.command),
            Event::Refused { command, error, .. } => (MAGPIE_EVENT_REFUSED, error.code(), command),
            Event::Frame { number, screens, .. } => {
                self.screens = screens;
                (MAGPIE_EVENT_FRAME, 0, number)
            }
            Event::Overflow => (MAGPIE_EVENT_OVERFLOW, 0, 0),
            _ => (0, 0, 0),
        };
        Some(magpie_event { size: 0, kind, code: code.into(), number })
    }
}

impl magpie_emulator {
    pub(super) fn stop_thread(&mut self) {
        if let Machine::OnThread(_) = self.machine
            && let Machine::OnThread(front_end) = std::mem::replace(&mut self.machine, Machine::Here(Box::default()))
        {
            self.machine = Machine::Here(Box::new(front_end.finish()));
        }
    }
}

/// Moves the emulator to a thread of its own. From then on, magpie_run_list, magpie_run_words, magpie_submit,
/// magpie_end_frame and magpie_dump_run_frame only queue their commands, and what comes of those arrives as events.
/// Any other call that needs the emulator first waits for the queue.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_start_thread(emulator: Option<&mut magpie_emulator>) -> magpie_status {
    with_emulator(emulator, |handle| {
        let Machine::Here(emulator) = &mut handle.machine else {
            return Err(Failure::new(MAGPIE_GL_INVALID_OPERATION, "the emulator has a thread already"));
        };
        let front_end = FrontEnd::spawn(*std::mem::take(emulator))
            .map_err(|error| Failure::new(MAGPIE_ERROR_INTERNAL, format!("cannot start a thread: {error}")))?;
        handle.events.receiver = Some(front_end.events().clone());
        handle.machine = Machine::OnThread(front_end);
        Ok(())
    })
}

/// Waits for the queued commands, and ends the thread if there is one. Its events stay until another is started.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_stop_thread(emulator: Option<&mut magpie_emulator>) -> magpie_status {
    with_emulator(emulator, |emulator| {
        emulator.stop_thread();
        Ok(())
    })
}

/// Takes the next event, or gives MAGPIE_NONE if none comes in time. Events wait, up to MAGPIE_EVENT_OVERFLOW.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_take_event(
    emulator: Option<&mut magpie_emulator>,
    timeout_milliseconds: u32,
    event: *mut magpie_event,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        let timeout = Duration::from_millis(timeout_milliseconds.into());
        let take = || emulator.events.next(timeout).ok_or_else(|| Failure::new(MAGPIE_NONE, "there is no event"));
        // SAFETY: the header's contract.
        unsafe { pointers::fill(event, "event", take) }
    })
}
