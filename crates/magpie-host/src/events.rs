//! Interrupts: those that wait, those that have come, and the program's callbacks.

use std::collections::VecDeque;
use std::ffi::c_void;
use std::mem::replace;

/// libctru's `GSPGPU_Event`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Event {
    Fill,
    SecondFill,
    #[default]
    TopBlank,
    BottomBlank,
    Transfer,
    List,
    Dma,
}

impl Event {
    const ALL: [Self; 7] =
        [Self::Fill, Self::SecondFill, Self::TopBlank, Self::BottomBlank, Self::Transfer, Self::List, Self::Dma];

    pub fn from_id(id: u8) -> Option<Self> {
        Self::ALL.get(usize::from(id)).copied()
    }

    pub fn is_blank(self) -> bool {
        matches!(self, Self::TopBlank | Self::BottomBlank)
    }

    pub fn name(self) -> &'static str {
        ["PSC0", "PSC1", "VBlank0", "VBlank1", "PPF", "P3D", "DMA"][self as usize]
    }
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
    pub pending: VecDeque<Event>,
    pub callbacks: [Option<Callback>; Event::ALL.len()],
    signalled: [bool; Event::ALL.len()],
    last: Event,
    is_delivering: bool,
}

impl Events {
    pub fn begin_delivery(&mut self) -> Option<Event> {
        let event = self.pending.pop_front_if(|_| !self.is_delivering)?;
        self.is_delivering = true;
        Some(event)
    }

    pub fn take_callback(&mut self, event: Event) -> Option<Callback> {
        let slot = &mut self.callbacks[event as usize];
        slot.take_if(|callback| callback.runs_once).or(*slot)
    }

    pub fn end_delivery(&mut self, event: Event) {
        (self.signalled[event as usize], self.last, self.is_delivering) = (true, event, false);
    }

    /// The event that was delivered last.
    pub fn last(&self) -> Event {
        self.last
    }

    /// Whether `event` has been delivered since this was last asked.
    pub fn take_signal(&mut self, event: Event) -> bool {
        replace(&mut self.signalled[event as usize], false)
    }
}
