//! The GPU service: `gspgpu.h`.

use std::ffi::{c_uint, c_void};
use std::slice;

use anyhow::{Context, Result, anyhow, ensure};
use magpie_emu::{Command, Emulator};
use magpie_pica::map::LCD_REGISTERS;
use magpie_system::gx::{self, Presentation, REGISTER_BASE, Request};

use super::{SUCCESS, Status, status};
use crate::delivery;
use crate::events::{self, Callback};
use crate::process::with_console;

#[unsafe(no_mangle)]
extern "C" fn gspInit() -> Status {
    status(with_console(|console| console.run(Ok(vec![gx::initialization()]))))
}

#[unsafe(no_mangle)]
extern "C" fn gspExit() {}

#[unsafe(no_mangle)]
extern "C" fn gspHasGpuRight() -> bool {
    true
}

#[unsafe(no_mangle)]
extern "C" fn gspSubmitGxCommand(words: Option<&[u32; 8]>) -> Status {
    status(with_console(|console| match words {
        Some(&words) => console.submit(Request(words)),
        None => console.run(Err(anyhow!("gspSubmitGxCommand: the command is null"))),
    }))
}

/// Says whether an earlier image was still waiting, which none ever is.
#[unsafe(no_mangle)]
extern "C" fn gspPresentBuffer(
    screen: c_uint,
    swap: c_uint,
    left: *const c_void,
    right: *const c_void,
    stride: u32,
    mode: u32,
) -> bool {
    let (is_bottom, is_second, right) = (screen == 1, swap & 1 == 1, right.addr().try_into().unwrap_or_default());
    with_console(|console| match (screen, left.addr().try_into()) {
        (0 | 1, Ok(left)) => console.present(&Presentation { is_bottom, is_second, left, right, stride, mode }),
        (0 | 1, _) => {
            console.run(Err(anyhow!("gspPresentBuffer: {left:?} is neither in the linear heap nor in VRAM"))).map(drop)
        }
        _ => console.run(Err(anyhow!("gspPresentBuffer: there is no screen {screen}"))).map(drop),
    });
    false
}

#[unsafe(no_mangle)]
extern "C" fn gspIsPresentPending(_screen: c_uint) -> bool {
    false
}

#[unsafe(no_mangle)]
extern "C" fn gspSetEventCallback(
    id: u8,
    function: Option<unsafe extern "C" fn(*mut c_void)>,
    data: *mut c_void,
    runs_once: bool,
) {
    if let Some(event) = events::with_id(id) {
        let callback = function.map(|function| Callback { function, data, runs_once });
        delivery::with_events(|events| events.callbacks[event as usize] = callback);
    }
}

#[unsafe(no_mangle)]
extern "C" fn gspWaitForEvent(id: u8, wants_next: bool) {
    if let Some(event) = events::with_id(id) {
        delivery::wait_for(event, wants_next);
    }
}

#[unsafe(no_mangle)]
extern "C" fn gspWaitForAnyEvent() -> c_uint {
    delivery::wait_for_any() as c_uint
}

#[unsafe(no_mangle)]
extern "C" fn GSPGPU_FlushDataCache(_address: *const c_void, _size: u32) -> Status {
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn GSPGPU_InvalidateDataCache(_address: *const c_void, _size: u32) -> Status {
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn GSPGPU_SetLcdForceBlack(is_black: u8) -> Status {
    with_console(|console| {
        console.is_lit = is_black == 0;
        Ok(SUCCESS)
    })
}

/// # Safety
/// `values` is null, or has `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn GSPGPU_WriteHWRegs(offset: u32, values: *const u32, size: u8) -> Status {
    status(with_console(|console| {
        let commands = registers(&console.emulator, offset, values, size).map(|registers| {
            // SAFETY: `registers` has refused null, and the caller promises the length.
            let values = unsafe { slice::from_raw_parts(values, registers.len()) };
            registers
                .iter()
                .zip(values)
                .map(|(&(address, _), &value)| Command::WriteRegister { address, value })
                .collect()
        });
        console.run(commands.context("GSPGPU_WriteHWRegs"))
    }))
}

/// # Safety
/// `values` is null, or has room for `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn GSPGPU_ReadHWRegs(offset: u32, values: *mut u32, size: u8) -> Status {
    status(with_console(|console| {
        let outcome = registers(&console.emulator, offset, values, size).map(|registers| {
            for (index, (_, value)) in registers.into_iter().enumerate() {
                // SAFETY: `registers` has refused null, and the caller promises the room.
                unsafe { values.add(index).write(value) };
            }
        });
        Ok(outcome.context("GSPGPU_ReadHWRegs").map_err(|refusal| console.refuse(&refusal)).is_ok())
    }))
}

/// The address and the value of each register that a call names. Those of the LCDs read as zero.
fn registers(emulator: &Emulator, offset: u32, values: *const u32, size: u8) -> Result<Vec<(u32, u32)>> {
    ensure!(!values.is_null() && values.is_aligned(), "the values are null or misaligned");
    ensure!(offset.is_multiple_of(4) && size.is_multiple_of(4), "the offset and the size must be multiples of 4");
    let register = |offset: u32| {
        let address = REGISTER_BASE.wrapping_add(offset);
        let value = emulator.read_register(address).or(LCD_REGISTERS.contains(&address).then_some(0));
        Ok((address, value.with_context(|| format!("there is no register at offset {offset:#x}"))?))
    };
    (0..u32::from(size)).step_by(4).map(|step| register(offset.wrapping_add(step))).collect()
}
