//! Interrupts: those that wait, those that have come, and the program's callbacks.

use std::collections::VecDeque;
use std::ffi::c_void;
use std::mem::replace;

use magpie_system::gx::Interrupt;

/// Each interrupt with its name in libctru's `GSPGPU_Event`, in the order of their ids.
const INTERRUPTS: [(Interrupt, &str); 7] = [
    (Interrupt::Fill, "PSC0"),
    (Interrupt::SecondFill, "PSC1"),
    (Interrupt::TopBlank, "VBlank0"),
    (Interrupt::BottomBlank, "VBlank1"),
    (Interrupt::Transfer, "PPF"),
    (Interrupt::List, "P3D"),
    (Interrupt::Dma, "DMA"),
];

pub fn with_id(id: u8) -> Option<Interrupt> {
    INTERRUPTS.get(usize::from(id)).map(|&(interrupt, _)| interrupt)
}

pub fn name_of(interrupt: Interrupt) -> &'static str {
    INTERRUPTS[interrupt as usize].1
}

pub fn is_blank(interrupt: Interrupt) -> bool {
    matches!(interrupt, Interrupt::TopBlank | Interrupt::BottomBlank)
}

#[derive(Clone, Copy)]
pub struct Callback {
    pub function: unsafe extern "C" fn(*mut c_void),
    pub data: *mut c_void,
    pub runs_once: bool,
}

// SAFETY: `data` is only handed back to the program, whose callbacks run on another thread on a console too.
unsafe impl Send for Callback {}

#[derive(Default)]
pub struct Events {
    pub pending: VecDeque<Interrupt>,
    pub callbacks: [Option<Callback>; INTERRUPTS.len()],
    signalled: [bool; INTERRUPTS.len()],
    last: Option<Interrupt>,
    /// How many `LightLock`s the program holds.
    pub locks_held: usize,
    is_delivering: bool,
}

impl Events {
    pub fn begin_delivery(&mut self) -> Option<Interrupt> {
        let event = self.pending.pop_front_if(|_| !self.is_delivering)?;
        self.is_delivering = true;
        Some(event)
    }

    pub fn take_callback(&mut self, event: Interrupt) -> Option<Callback> {
        let slot = &mut self.callbacks[event as usize];
        slot.take_if(|callback| callback.runs_once).or(*slot)
    }

    pub fn end_delivery(&mut self, event: Interrupt) {
        (self.signalled[event as usize], self.last, self.is_delivering) = (true, Some(event), false);
    }

    /// The event that was delivered last.
    pub fn last(&self) -> Interrupt {
        self.last.unwrap_or(Interrupt::TopBlank)
    }

    /// Whether `event` has been delivered since this was last asked.
    pub fn take_signal(&mut self, event: Interrupt) -> bool {
        replace(&mut self.signalled[event as usize], false)
    }
}
