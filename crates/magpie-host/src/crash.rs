//! Saves the dump and prints the findings when the program crashes, and then lets the crash take its course.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

const SIGNALS: [c_int; 5] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGABRT];
/// The handler needs a stack of its own, since the crash may be an overflow of the program's.
const STACK_BYTES: usize = 2 << 20;
/// Saving allocates memory, which may never return if the program has damaged the heap. An alarm then ends it.
const PATIENCE_SECONDS: u32 = 30;

struct Handling {
    save: extern "C" fn(),
    /// What each of [`SIGNALS`] did before, such as calling a sanitiser.
    earlier: [libc::sigaction; SIGNALS.len()],
}

static HANDLING: OnceLock<Handling> = OnceLock::new();
/// It is not on the heap, where a leak checker would report it: only the kernel would hold its address.
static mut STACK: [u8; STACK_BYTES] = [0; STACK_BYTES];

/// Has `save` called at a crash, unless the program installs handlers of its own.
pub fn watch(save: extern "C" fn()) {
    watch_signals(save);
    watch_sanitiser(save);
}

/// A sanitiser ends the process after its report with neither a signal nor exit handlers, but it takes a callback.
fn watch_sanitiser(save: extern "C" fn()) {
    type SetCallback = unsafe extern "C" fn(extern "C" fn());
    // SAFETY: the sanitisers' `common_interface_defs.h` declares the function so. Without a sanitiser it is null.
    unsafe {
        let address = libc::dlsym(libc::RTLD_DEFAULT, c"__sanitizer_set_death_callback".as_ptr());
        if let Some(set_callback) = mem::transmute::<*mut c_void, Option<SetCallback>>(address) {
            set_callback(save);
        }
    }
}

fn watch_signals(save: extern "C" fn()) {
    let stack = libc::stack_t { ss_sp: (&raw mut STACK).cast(), ss_flags: 0, ss_size: STACK_BYTES };
    // SAFETY: nothing else uses the stack, zeros are a valid `sigaction`, and `on_crash` takes what `SA_SIGINFO` passes.
    let earlier = unsafe {
        libc::sigaltstack(&stack, ptr::null_mut());
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_crash as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        SIGNALS.map(|signal| {
            let mut earlier = mem::zeroed();
            libc::sigaction(signal, &action, &mut earlier);
            earlier
        })
    };
    HANDLING.get_or_init(|| Handling { save, earlier });
}

extern "C" fn on_crash(signal: c_int, details: &libc::siginfo_t, _context: *mut c_void) {
    let Some(Handling { save, earlier }) = HANDLING.get() else { return };
    // SAFETY: each action is one that the kernel gave for that signal, and the other calls take only numbers.
    unsafe {
        for (&signal, action) in SIGNALS.iter().zip(earlier) {
            libc::sigaction(signal, action, ptr::null_mut());
        }
        libc::alarm(PATIENCE_SECONDS);
        save();
        libc::alarm(0);
        // A faulting instruction runs again on return, so a debugger or a core file shows the true place. A signal
        // that was sent, as by `abort`, has to be sent again.
        if details.si_code <= 0 {
            libc::raise(signal);
        }
    }
}
