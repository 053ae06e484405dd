//! Delivers interrupts. A console does so on a thread; here it happens when the program unlocks or waits.

use magpie_system::gx::Interrupt;

use crate::console::Console;
use crate::events::{Callback, Events, is_blank, name_of};
use crate::process::with_console;

// A program that uses no GX queue lacks this function, and stable Rust has no weak symbols.
std::arch::global_asm!(
    ".weak gxCmdQueueInterrupt",
    ".pushsection .data.rel.ro.magpie_queue_interrupt, \"aw\"",
    ".balign 8",
    ".globl magpie_queue_interrupt",
    ".hidden magpie_queue_interrupt",
    "magpie_queue_interrupt: .dc.a gxCmdQueueInterrupt",
    ".popsection",
);

// SAFETY: the assembly above defines it as that function's address, or as null.
unsafe extern "C" {
    safe static magpie_queue_interrupt: Option<extern "C" fn(u32)>;
}

pub fn with_events<T>(action: impl FnOnce(&mut Events) -> T) -> T {
    with_console(|console| Ok(action(&mut console.events)))
}

/// Runs the program's handlers for each pending event, never nested. Says whether there was an event.
pub fn deliver() -> bool {
    let mut has_delivered = false;
    while let Some(event) = with_events(Events::begin_delivery) {
        if let Some(interrupt) = magpie_queue_interrupt {
            interrupt(event as u32);
        }
        if let Some(Callback { function, data, .. }) = with_events(|events| events.take_callback(event)) {
            // SAFETY: the program registered this function to be called with this data.
            unsafe { function(data) };
        }
        with_events(|events| events.end_delivery(event));
        has_delivered = true;
    }
    has_delivered
}

/// The GX queue submits while it holds the lock that its handler takes, so events wait until no lock is held.
pub fn deliver_unless_locked() {
    if with_events(|events| events.locks_held == 0) {
        deliver();
    }
}

pub fn wait_for_any() -> Interrupt {
    if !deliver() {
        with_console(Console::vertical_blank);
        deliver();
    }
    with_events(|events| events.last())
}

pub fn wait_for(event: Interrupt, wants_next: bool) {
    let take = || with_events(|events| events.take_signal(event));
    deliver();
    // Work is done at once here, so its event may have come already where a console's would be the next.
    if wants_next && is_blank(event) {
        take();
    }
    while !take() {
        with_console(|console| {
            console.vertical_blank().map_err(|cause| cause.context(format!("waiting for {}", name_of(event))))
        });
        deliver();
    }
}
