//! Memory, registers and saved states.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use super::{magpie_emulator, with_emulator};
use crate::pointers::{self, HostMemory, required};
use crate::status::*;

/// The first address of video memory.
pub const MAGPIE_VRAM: u32 = 0x1800_0000;
/// Its size.
pub const MAGPIE_VRAM_BYTES: u32 = 0x60_0000;
/// The first address of main memory.
pub const MAGPIE_FCRAM: u32 = 0x2000_0000;
/// Its size.
pub const MAGPIE_FCRAM_BYTES: u32 = 0x1000_0000;

impl magpie_emulator {
    fn require_memory(&mut self, address: u32, length: usize) -> Outcome {
        let outside = || format!("{length} bytes at {address:#010x} leave the GPU's memory");
        let exists = self.call(move |emulator| emulator.read_memory(address, length).is_some());
        exists.then_some(()).ok_or_else(|| Failure::new(MAGPIE_GL_INVALID_VALUE, outside()))
    }
}

/// Copies bytes from the GPU's memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_read_memory(
    emulator: Option<&mut magpie_emulator>,
    address: u32,
    bytes: *mut c_void,
    length: usize,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        emulator.require_memory(address, length)?;
        let copy = emulator.call(move |emulator| emulator.read_memory(address, length).unwrap_or_default().to_vec());
        // SAFETY: the header's contract.
        unsafe { pointers::copy_out(&copy, bytes.cast(), length, "bytes") }
    })
}

/// Copies bytes to the GPU's memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_write_memory(
    emulator: Option<&mut magpie_emulator>,
    address: u32,
    bytes: *const c_void,
    length: usize,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        emulator.require_memory(address, length)?;
        // SAFETY: the header's contract.
        let copy = unsafe { pointers::slice(bytes.cast::<u8>(), length, "bytes") }?.to_vec();
        Ok(emulator.call(move |emulator| emulator.write_memory(address, &copy))?)
    })
}

/// Uses the host's bytes as the memory that begins at `address`, which is MAGPIE_VRAM or MAGPIE_FCRAM.
///
/// They may be fewer than the console has. They must be initialised, be lent only once, and last until others are lent
/// in their place or the emulator is freed. The host may use them between calls, unless the emulator's thread has
/// commands queued.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_lend_memory(
    emulator: Option<&mut magpie_emulator>,
    address: u32,
    memory: *mut c_void,
    length: usize,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        // SAFETY: the contract above.
        let memory = unsafe { HostMemory::new(memory.cast(), length) }?;
        match address {
            MAGPIE_VRAM => emulator.call(|emulator| emulator.lend_vram(memory)),
            MAGPIE_FCRAM => emulator.call(|emulator| emulator.lend_fcram(memory)),
            _ => return Err(Failure::new(MAGPIE_GL_INVALID_VALUE, format!("no memory begins at {address:#010x}"))),
        };
        Ok(())
    })
}

/// Says that the host has written lent memory, so that textures there are decoded anew.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_memory_changed(
    emulator: Option<&mut magpie_emulator>,
    address: u32,
    length: usize,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        emulator.require_memory(address, length)?;
        emulator.call(move |emulator| emulator.memory_changed(address, length));
        Ok(())
    })
}

fn no_register(address: u32) -> Failure {
    Failure::new(MAGPIE_GL_INVALID_VALUE, format!("the GPU has no register at {address:#010x}"))
}

/// Reads an external register, from 0x10400000, or an internal one, from 0x10401000.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_read_register(
    emulator: Option<&mut magpie_emulator>,
    address: u32,
    value: Option<&mut MaybeUninit<u32>>,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        let out = required(value, "value")?;
        out.write(emulator.call(move |emulator| emulator.read_register(address)).ok_or_else(|| no_register(address))?);
        Ok(())
    })
}

/// Writes an external, internal or LCD register, and runs whatever that starts.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_write_register(
    emulator: Option<&mut magpie_emulator>,
    address: u32,
    value: u32,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        emulator.call(move |emulator| emulator.write_register(address, value)).map_err(|_| no_register(address))
    })
}

/// Saves the whole machine. `length` gets the bytes that this takes, even if `capacity` is too small, so a call with no
/// buffer measures the state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_save_state(
    emulator: Option<&mut magpie_emulator>,
    state: *mut c_void,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        let out = required(length, "length")?;
        let saved = emulator.call(|emulator| emulator.save_state());
        out.write(saved.len());
        // SAFETY: the header's contract.
        unsafe { pointers::copy_out(&saved, state.cast(), capacity, "state") }
    })
}

/// Goes back to a saved state. One that is foreign, damaged, too new or too large for lent memory changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_restore_state(
    emulator: Option<&mut magpie_emulator>,
    state: *const c_void,
    length: usize,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        // SAFETY: the header's contract.
        let copy = unsafe { pointers::slice(state.cast::<u8>(), length, "state") }?.to_vec();
        let outcome = emulator.call(move |emulator| emulator.restore_state(&copy));
        outcome.map_err(|error| Failure::new(MAGPIE_ERROR_STATE, error))
    })
}
