//! The process's one console: made when the library is loaded, and finished at exit.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::{process, ptr};

use anyhow::{Error, Result, anyhow};

use crate::addresses;
use crate::console::{Console, Stop};
use crate::output::tell;
use crate::settings::Settings;

/// The exit status when the layer cannot go on, as for the command line.
const FAILURE: i32 = 2;

static CONSOLE: Mutex<Option<Console>> = Mutex::new(None);

// Inline functions and the allocators use the addresses without calling us, so this runs before the program's own
// constructors. It lies beside `CONSOLE`, or a linker would leave it out of a static link.
// SAFETY: the section holds pointers to functions that take nothing that they need.
#[unsafe(link_section = ".init_array.00100")]
#[used]
static START: extern "C" fn() = start;

extern "C" fn start() {
    let started = guarded(|slot| {
        let settings = Settings::from_environment()?;
        let memory = addresses::map_all(settings.slider)?;
        *slot = Some(Console::new(settings, memory));
        Ok(())
    });
    started.unwrap_or_else(|error| fail(&error));
    // SAFETY: `finish` takes no arguments and does not unwind.
    unsafe { libc::atexit(finish) };
}

extern "C" fn finish() {
    if let Err(error) = guarded(|slot| slot.as_mut().map_or(Ok(()), Console::finish)) {
        fail(&error);
    }
}

/// Gives `action` the console, which must not call the program meanwhile. An error ends the process.
pub fn with_console<T>(action: impl FnOnce(&mut Console) -> Result<T>) -> T {
    let outcome = guarded(|slot| action(slot.as_mut().ok_or_else(|| anyhow!("the host layer has not started"))?));
    outcome.unwrap_or_else(|error| match error.downcast_ref() {
        Some(Stop::OutOfFrames) => process::exit(0),
        _ => fail(&error),
    })
}

fn guarded<T>(action: impl FnOnce(&mut Option<Console>) -> Result<T>) -> Result<T> {
    let mut slot = CONSOLE.lock().unwrap_or_else(PoisonError::into_inner);
    catch_unwind(AssertUnwindSafe(|| action(&mut slot))).unwrap_or_else(|_| Err(anyhow!("this is a bug in Magpie")))
}

/// Ends the process without its exit handlers, as this may be one. A dump that we failed to write is dropped.
fn fail(error: &Error) -> ! {
    let kept = guarded(|slot| slot.take().filter(|_| error.is::<Stop>()).as_mut().map_or(Ok(()), Console::finish));
    kept.as_ref().err().into_iter().chain([error]).for_each(|error| tell(format_args!("{error:#}")));
    // SAFETY: a null stream means every stream, and `_exit` asks nothing of its caller.
    unsafe {
        libc::fflush(ptr::null_mut());
        libc::_exit(FAILURE)
    }
}
