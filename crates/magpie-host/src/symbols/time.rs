//! The one clock, as libctru's `os.h` and `svc.h` and the C library's `time.h` read it.
//!
//! On a console newlib's functions of time come down to libctru's, so here they take the place of the PC's. The
//! layer's own code and other threads reach them too, and get the PC's clock straight from the kernel.

use std::ffi::{c_int, c_uint, c_void};
use std::ptr;
use std::time::Duration;

use libc::{clock_t, clockid_t, time_t, timespec, timeval};
use magpie_emu::timing::{CYCLES_PER_SECOND, microseconds};

use crate::delivery;
use crate::process::{is_program, with_console};

/// The clock starts with the year 2020. This is the time since 1970.
const START: Duration = Duration::from_secs(1_577_836_800);
/// libctru counts from 1900.
const FROM_1900_TO_1970: Duration = Duration::from_secs(2_208_988_800);

fn duration_of(ticks: u64) -> Duration {
    let nanoseconds = ticks % CYCLES_PER_SECOND * 1_000_000_000 / CYCLES_PER_SECOND;
    Duration::new(ticks / CYCLES_PER_SECOND, nanoseconds as u32)
}

fn timespec_of(duration: Duration) -> timespec {
    timespec { tv_sec: duration.as_secs() as time_t, tv_nsec: duration.subsec_nanos().into() }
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
    (FROM_1900_TO_1970 + START + duration_of(svcGetSystemTick())).as_millis() as u64
}

#[unsafe(no_mangle)]
extern "C" fn svcSleepThread(nanoseconds: i64) {
    delivery::deliver_unless_locked();
    with_console(|console| console.sleep(nanoseconds.try_into().unwrap_or_default()));
    delivery::deliver_unless_locked();
}

#[unsafe(no_mangle)]
extern "C" fn clock_gettime(clock: clockid_t, now: Option<&mut timespec>) -> c_int {
    match now {
        Some(now) if is_program() => {
            let is_date = matches!(clock, libc::CLOCK_REALTIME | libc::CLOCK_REALTIME_COARSE);
            *now = timespec_of(duration_of(svcGetSystemTick()) + if is_date { START } else { Duration::ZERO });
            0
        }
        // SAFETY: the kernel writes one `timespec`, or refuses a null pointer.
        _ => unsafe {
            libc::syscall(libc::SYS_clock_gettime, clock, now.map_or(ptr::null_mut(), ptr::from_mut)) as c_int
        },
    }
}

fn read(clock: clockid_t) -> timespec {
    let mut now = timespec_of(Duration::ZERO);
    clock_gettime(clock, Some(&mut now));
    now
}

#[unsafe(no_mangle)]
extern "C" fn time(copy: Option<&mut time_t>) -> time_t {
    let seconds = read(libc::CLOCK_REALTIME).tv_sec;
    if let Some(copy) = copy {
        *copy = seconds;
    }
    seconds
}

#[unsafe(no_mangle)]
extern "C" fn gettimeofday(now: Option<&mut timeval>, _zone: *mut c_void) -> c_int {
    let timespec { tv_sec, tv_nsec } = read(libc::CLOCK_REALTIME);
    if let Some(now) = now {
        *now = timeval { tv_sec, tv_usec: tv_nsec / 1000 };
    }
    0
}

/// POSIX has this count microseconds.
#[unsafe(no_mangle)]
extern "C" fn clock() -> clock_t {
    let timespec { tv_sec, tv_nsec } = read(libc::CLOCK_PROCESS_CPUTIME_ID);
    tv_sec * 1_000_000 + tv_nsec / 1000
}

#[unsafe(no_mangle)]
extern "C" fn nanosleep(length: Option<&timespec>, rest: *mut timespec) -> c_int {
    match length {
        Some(length) if is_program() => {
            svcSleepThread(length.tv_sec.saturating_mul(1_000_000_000).saturating_add(length.tv_nsec));
            0
        }
        // SAFETY: the kernel checks both pointers, and writes `rest` only as the caller has asked.
        _ => unsafe { libc::syscall(libc::SYS_nanosleep, length.map_or(ptr::null(), ptr::from_ref), rest) as c_int },
    }
}

#[unsafe(no_mangle)]
extern "C" fn usleep(microseconds: c_uint) -> c_int {
    nanosleep(Some(&timespec_of(Duration::from_micros(microseconds.into()))), ptr::null_mut())
}

#[unsafe(no_mangle)]
extern "C" fn sleep(seconds: c_uint) -> c_uint {
    nanosleep(Some(&timespec_of(Duration::from_secs(seconds.into()))), ptr::null_mut());
    0
}
