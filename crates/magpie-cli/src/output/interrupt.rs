//! Holds back Ctrl-C while files are put in their places.
//!
//! Only then does a temporary file have a name. At any other time the signal ends the process at once, as usual.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static SIGNALS: LazyLock<Mutex<Signals>> = LazyLock::new(|| Mutex::new(Signals::catch()));

struct Signals {
    end_the_process: Arc<AtomicBool>,
    /// The number of the signal that has come, or 0.
    received: Arc<AtomicUsize>,
}

impl Signals {
    fn catch() -> Self {
        let signals = Self { end_the_process: Arc::new(true.into()), received: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            // If the system refuses, the signal keeps its usual effect.
            let _ = flag::register_usize(signal, Arc::clone(&signals.received), signal as usize)
                .and_then(|_| flag::register_conditional_default(signal, Arc::clone(&signals.end_the_process)));
        }
        signals
    }

    fn obey_any_received(&self) {
        if let signal @ 1.. = self.received.load(SeqCst) {
            let _ = low_level::emulate_default_handler(signal as c_int);
        }
    }
}

/// Runs `work` to its end before a signal takes effect. Threads take turns, so `work` must not call this again.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let signals = SIGNALS.lock().unwrap_or_else(PoisonError::into_inner);
    signals.end_the_process.store(false, SeqCst);
    // A handler on another thread may be about to end the process.
    signals.obey_any_received();
    let outcome = work();
    signals.end_the_process.store(true, SeqCst);
    signals.obey_any_received();
    outcome
}
