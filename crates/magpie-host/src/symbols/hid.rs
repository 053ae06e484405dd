//! Buttons: `hid.h`.

use magpie_system::Keys;

use crate::process::with_console;

/// What was held at the last scan, and at the one before.
fn held() -> [Keys; 2] {
    with_console(|console| Ok(console.held))
}

#[unsafe(no_mangle)]
extern "C" fn hidScanInput() {
    with_console(|console| {
        console.scan_input();
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn hidKeysHeld() -> u32 {
    held()[0].bits()
}

#[unsafe(no_mangle)]
extern "C" fn hidKeysDown() -> u32 {
    let [now, before] = held();
    now.bits() & !before.bits()
}

#[unsafe(no_mangle)]
extern "C" fn hidKeysUp() -> u32 {
    let [now, before] = held();
    before.bits() & !now.bits()
}

#[unsafe(no_mangle)]
extern "C" fn hidTouchRead(position: Option<&mut [u16; 2]>) {
    if let Some(position) = position {
        *position = held()[0].touch().unwrap_or_default();
    }
}

#[unsafe(no_mangle)]
extern "C" fn hidCircleRead(position: Option<&mut [i16; 2]>) {
    if let Some(position) = position {
        *position = held()[0].circle_pad();
    }
}
