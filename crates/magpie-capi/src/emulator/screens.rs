//! Pictures of the screens.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use magpie_emu::{Picture, Screen};

use super::{magpie_emulator, with_emulator};
use crate::pointers::{self, required};
use crate::status::*;

/// The top screen; in stereo, the left eye.
pub const MAGPIE_SCREEN_TOP: u32 = 0;
/// The right eye, which only stereo has.
pub const MAGPIE_SCREEN_TOP_RIGHT: u32 = 1;
/// The bottom screen.
pub const MAGPIE_SCREEN_BOTTOM: u32 = 2;
/// Room for any screen: 800 by 240 pixels.
pub const MAGPIE_MAX_SCREEN_BYTES: u32 = 768_000;

fn decode(screen: u32) -> Outcome<Screen> {
    known(
        [Screen::Top, Screen::TopRight, Screen::Bottom].get(screen as usize).copied(),
        "screen",
        screen,
        "one of MAGPIE_SCREEN_*",
    )
}

/// # Safety
/// `rgba` is null, or has room for `capacity` bytes.
unsafe fn give(
    picture: Option<&Picture>,
    (rgba, capacity): (*mut c_void, usize),
    [width, height]: [Option<pointers::Out<'_, u32>>; 2],
) -> Outcome {
    let (width, height) = (required(width, "width")?, required(height, "height")?);
    let picture = picture.ok_or_else(|| Failure::new(MAGPIE_NONE, "the screen is not in use"))?;
    width.write(picture.width());
    height.write(picture.height());
    // SAFETY: the caller's promise is the same.
    unsafe { pointers::copy_out(picture.pixels().as_flattened(), rgba.cast(), capacity, "rgba") }
}

/// Copies what a MAGPIE_SCREEN_* shows now: upright, in rows from the top, with red, green, blue and alpha bytes.
/// `width` and `height` are set even if `capacity` is too small. A screen that is not in use gives MAGPIE_NONE.
/// A colour buffer never stands in for a screen, so present it first, as magpie_present does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_screen(
    emulator: Option<&mut magpie_emulator>,
    screen: u32,
    rgba: *mut c_void,
    capacity: usize,
    width: Option<&mut MaybeUninit<u32>>,
    height: Option<&mut MaybeUninit<u32>>,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        let screen = decode(screen)?;
        let picture = emulator.call(move |emulator| emulator.screen(screen));
        // SAFETY: the header's contract.
        unsafe { give(picture.as_ref(), (rgba, capacity), [width, height]) }
    })
}

/// The same, as of the last MAGPIE_EVENT_FRAME that was taken. It does not wait for the emulator's thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_event_screen(
    emulator: Option<&mut magpie_emulator>,
    screen: u32,
    rgba: *mut c_void,
    capacity: usize,
    width: Option<&mut MaybeUninit<u32>>,
    height: Option<&mut MaybeUninit<u32>>,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        let screen = decode(screen)?;
        let picture = emulator.events.screens.iter().find(|(shown, _)| *shown == screen).map(|(_, picture)| picture);
        // SAFETY: the header's contract.
        unsafe { give(picture, (rgba, capacity), [width, height]) }
    })
}
