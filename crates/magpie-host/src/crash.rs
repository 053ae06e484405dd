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
    save: fn(),
    /// What each of [`SIGNALS`] did before, such as calling a sanitiser.
    earlier: [libc::sigaction; SIGNALS.len()],
}

static HANDLING: OnceLock<Handling> = OnceLock::new();

/// Has `save` called at a crash, unless the program installs handlers of its own.
pub fn watch(save: fn()) {
    let stack = vec![0u8; STACK_BYTES].leak();
    let stack = libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: STACK_BYTES };
    // SAFETY: the stack is never freed, zeros are a valid `sigaction`, and `on_crash` takes what `SA_SIGINFO` passes.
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
