//! Addresses, locks and time: `os.h`, `synchronization.h` and `svc.h`.

use std::ffi::c_void;
use std::sync::atomic::{AtomicI32, Ordering};
use std::{ptr, thread};

use magpie_emu::timing::{CYCLES_PER_SECOND, microseconds};

use crate::addresses::physical;
use crate::console::Stop;
use crate::delivery::{self, HELD_LOCKS};
use crate::process::with_console;

/// A `LightLock` is held while it is negative, as in libctru.
const FREE: i32 = 1;
const HELD: i32 = -1;
/// The clock starts in the year 2020. This is in milliseconds since 1900.
const START_TIME: u64 = 3_786_825_600_000;

#[unsafe(no_mangle)]
extern "C" fn osConvertVirtToPhys(address: *const c_void) -> u32 {
    physical(address.addr()).unwrap_or_default()
}

#[unsafe(no_mangle)]
extern "C" fn LightLock_Init(lock: Option<&AtomicI32>) {
    lock.inspect(|lock| lock.store(FREE, Ordering::Release));
}

#[unsafe(no_mangle)]
extern "C" fn LightLock_Lock(lock: Option<&AtomicI32>) {
    let Some(lock) = lock else { return };
    // The event of a command that bypassed the GX queue must not retire the queue's next one.
    delivery::deliver_unless_locked();
    let address = ptr::from_ref(lock).addr();
    while lock.swap(HELD, Ordering::Acquire) < 0 {
        if HELD_LOCKS.try_with(|locks| locks.borrow().contains(&address)) == Ok(true) {
            with_console(|_| Err(Stop::Deadlock.into()))
        }
        thread::yield_now();
    }
    let _ = HELD_LOCKS.try_with(|locks| locks.borrow_mut().push(address));
}

#[unsafe(no_mangle)]
extern "C" fn LightLock_Unlock(lock: Option<&AtomicI32>) {
    let Some(lock) = lock else { return };
    let _ = HELD_LOCKS.try_with(|locks| locks.borrow_mut().retain(|&held| held != ptr::from_ref(lock).addr()));
    lock.store(FREE, Ordering::Release);
    delivery::deliver_unless_locked();
}

#[unsafe(no_mangle)]
extern "C" fn svcGetSystemTick() -> u64 {
    with_console(|console| Ok(console.read_clock()))
}

/// The milliseconds of a `TickCounter`, whose first member is its ticks.
#[unsafe(no_mangle)]
extern "C" fn osTickCounterRead(ticks: Option<&u64>) -> f64 {
    ticks.map_or(0.0, |&ticks| microseconds(ticks) / 1000.0)
}

#[unsafe(no_mangle)]
extern "C" fn osGetTime() -> u64 {
    START_TIME + svcGetSystemTick().saturating_mul(1000) / CYCLES_PER_SECOND
}

#[unsafe(no_mangle)]
extern "C" fn osSetSpeedupEnable(_is_enabled: bool) {}

#[unsafe(no_mangle)]
extern "C" fn svcSleepThread(nanoseconds: i64) {
    delivery::deliver_unless_locked();
    with_console(|console| console.sleep(nanoseconds.try_into().unwrap_or_default()));
    delivery::deliver_unless_locked();
}

#[unsafe(no_mangle)]
extern "C" fn svcBreak(reason: u8) {
    with_console(|_| Err(Stop::Break(reason).into()))
}
