//! The process's one console: made when the library is loaded, and finished at exit.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::{process, ptr};

use anyhow::{Error, Result, anyhow};

use crate::console::{Console, Stop};
use crate::output::tell;
use crate::settings::Settings;
use crate::{addresses, crash};

/// The exit status when the program has met an error, as for the command line.
const MET_ERRORS: i32 = 1;
/// The exit status when the layer cannot go on.
const FAILURE: i32 = 2;

static CONSOLE: Mutex<Option<Console>> = Mutex::new(None);

thread_local! {
    /// Whether this is the thread that loaded the library, which is the only one that may call it.
    static IS_PROGRAM_THREAD: Cell<bool> = const { Cell::new(false) };
    /// Whether this thread holds the console, and so runs the layer's code and not the program's.
    static IS_IN_LAYER: Cell<bool> = const { Cell::new(false) };
}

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
    IS_PROGRAM_THREAD.set(true);
    crash::watch(finish_after_crash);
    // SAFETY: `finish_at_exit` takes no arguments and does not unwind.
    unsafe { libc::atexit(finish_at_exit) };
}

extern "C" fn finish_at_exit() {
    match guarded(|slot| slot.as_mut().map_or(Ok(0), Console::finish)) {
        Ok(0) => {}
        Ok(errors) => {
            tell(format_args!("the program has met {errors} error{}", if errors == 1 { "" } else { "s" }));
            exit_now(MET_ERRORS)
        }
        Err(error) => fail(&error),
    }
}

extern "C" fn finish_after_crash() {
    // If the layer itself was at work, its state cannot be trusted.
    if !IS_IN_LAYER.get()
        && let Err(error) = guarded(|slot| slot.as_mut().map_or(Ok(0), Console::finish))
    {
        tell(format_args!("{error:#}"));
    }
}

/// Gives `action` the console, which must not call the program meanwhile. An error ends the process.
pub fn with_console<T>(action: impl FnOnce(&mut Console) -> Result<T>) -> T {
    if !IS_PROGRAM_THREAD.get() {
        fail(&Stop::SecondThread.into());
    }
    let outcome = guarded(|slot| action(slot.as_mut().ok_or_else(|| anyhow!("the host layer has not started"))?));
    outcome.unwrap_or_else(|error| match error.downcast_ref() {
        Some(Stop::OutOfFrames) => process::exit(0),
        _ => fail(&error),
    })
}

/// Whether the caller is the program's thread, outside the layer.
pub fn is_program() -> bool {
    IS_PROGRAM_THREAD.get() && !IS_IN_LAYER.get()
}

fn guarded<T>(action: impl FnOnce(&mut Option<Console>) -> Result<T>) -> Result<T> {
    IS_IN_LAYER.set(true);
    let outcome =
        catch_unwind(AssertUnwindSafe(|| action(&mut CONSOLE.lock().unwrap_or_else(PoisonError::into_inner))));
    IS_IN_LAYER.set(false);
    outcome.unwrap_or_else(|_| Err(anyhow!("this is a bug in Magpie")))
}

/// Ends the process with `error`. A dump that we failed to write is dropped.
fn fail(error: &Error) -> ! {
    // The console stays locked to the end, so that no other thread finds it gone.
    let _: Result<()> = guarded(|slot| {
        let kept = slot.as_mut().filter(|_| error.is::<Stop>()).map_or(Ok(0), Console::finish);
        kept.as_ref().err().into_iter().chain([error]).for_each(|error| tell(format_args!("{error:#}")));
        exit_now(FAILURE)
    });
    exit_now(FAILURE)
}

/// Ends the process without its exit handlers, as this may be one.
fn exit_now(status: i32) -> ! {
    // SAFETY: a null stream means every stream, and `_exit` asks nothing of its caller.
    unsafe {
        libc::fflush(ptr::null_mut());
        libc::_exit(status)
    }
}
