//! The main loop, the text console and RomFS: `apt.h`, `console.h` and `romfs.h`.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use std::sync::atomic::AtomicU64;

use anyhow::anyhow;

use super::{REFUSED, SUCCESS, Status};
use crate::console::Console;
use crate::delivery;
use crate::process::with_console;

/// Stands for libctru's own `PrintConsole`, whose members a program may set. It is larger than that.
static DEFAULT_TEXT_CONSOLE: [AtomicU64; 32] = [const { AtomicU64::new(0) }; 32];

#[unsafe(no_mangle)]
extern "C" fn aptMainLoop() -> bool {
    delivery::deliver();
    with_console(Console::main_loop)
}

/// Hooks never run, as nothing suspends the program.
#[unsafe(no_mangle)]
extern "C" fn aptHook(_cookie: *mut c_void, _callback: *const c_void, _data: *mut c_void) {}

#[unsafe(no_mangle)]
extern "C" fn aptUnhook(_cookie: *mut c_void) {}

/// Text stays on standard output.
#[unsafe(no_mangle)]
extern "C" fn consoleInit(_screen: u8, console: *mut c_void) -> *mut c_void {
    consoleSelect(console)
}

#[unsafe(no_mangle)]
extern "C" fn consoleSelect(console: *mut c_void) -> *mut c_void {
    if console.is_null() { DEFAULT_TEXT_CONSOLE.as_ptr().cast_mut().cast() } else { console }
}

#[unsafe(no_mangle)]
extern "C" fn consoleClear() {}

#[unsafe(no_mangle)]
extern "C" fn consoleDebugInit(_device: u8) {}

/// To a PC, `romfs:/file` is a relative path, so a folder called `romfs:` is all that mounting takes.
///
/// # Safety
/// `name` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn romfsMountSelf(name: *const c_char) -> Status {
    // SAFETY: the caller promises a string.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy());
    let refusal = match name {
        Some(name) if Path::new(&format!("{name}:")).is_dir() => return SUCCESS,
        Some(name) => {
            anyhow!("romfsMountSelf: no folder here is called `{name}:`; make one with `ln -s FOLDER {name}:`")
        }
        None => anyhow!("romfsMountSelf: the name is null"),
    };
    with_console(|console| {
        console.refuse(&refusal);
        Ok(REFUSED)
    })
}

#[unsafe(no_mangle)]
extern "C" fn romfsUnmount(_name: *const c_char) -> Status {
    SUCCESS
}
