//! Addresses and locks: `os.h`, `synchronization.h` and `svc.h`.

use std::ffi::c_void;
use std::sync::atomic::{AtomicI32, Ordering};

use anyhow::ensure;

use crate::addresses::physical;
use crate::console::Stop;
use crate::delivery;
use crate::process::with_console;

/// A `LightLock` is held while it is negative, as in libctru.
const FREE: i32 = 1;
const HELD: i32 = -1;

#[unsafe(no_mangle)]
extern "C" fn osConvertVirtToPhys(address: *const c_void) -> u32 {
    physical(address.addr()).unwrap_or_default()
}

#[unsafe(no_mangle)]
extern "C" fn LightLock_Init(lock: Option<&AtomicI32>) {
    lock.inspect(|lock| lock.store(FREE, Ordering::Relaxed));
}

#[unsafe(no_mangle)]
extern "C" fn LightLock_Lock(lock: Option<&AtomicI32>) {
    let Some(lock) = lock else { return };
    // The event of a command that bypassed the GX queue must not retire the queue's next one.
    delivery::deliver_unless_locked();
    with_console(|console| {
        // The program has one thread, so nothing could release the lock.
        ensure!(lock.swap(HELD, Ordering::Relaxed) >= 0, Stop::Deadlock);
        console.events.locks_held += 1;
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn LightLock_Unlock(lock: Option<&AtomicI32>) {
    let Some(lock) = lock else { return };
    if lock.swap(FREE, Ordering::Relaxed) < 0 {
        delivery::with_events(|events| events.locks_held = events.locks_held.saturating_sub(1));
    }
    delivery::deliver_unless_locked();
}

#[unsafe(no_mangle)]
extern "C" fn osSetSpeedupEnable(_is_enabled: bool) {}

#[unsafe(no_mangle)]
extern "C" fn svcBreak(reason: u8) {
    with_console(|_| Err(Stop::Break(reason).into()))
}
