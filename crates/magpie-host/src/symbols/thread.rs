//! `thread.h`. The PC would schedule threads differently in every run, so a program that starts one is told at once.

use crate::console::Stop;
use crate::process::with_console;

fn refuse() {
    with_console(|_| Err(Stop::SecondThread.into()))
}

/// It never returns, so its arguments and its result do not matter. The same goes for the others.
#[unsafe(no_mangle)]
extern "C" fn threadCreate() {
    refuse();
}

#[unsafe(no_mangle)]
extern "C" fn threadJoin() {
    refuse();
}

#[unsafe(no_mangle)]
extern "C" fn threadDetach() {
    refuse();
}

#[unsafe(no_mangle)]
extern "C" fn threadFree() {
    refuse();
}
