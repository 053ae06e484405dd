//! The addresses that libctru hard-codes (documented: libctru, os.h).

use std::ops::Range;
use std::{io, ptr, slice};

use anyhow::{Result, bail};
use magpie_system::gx::{self, LINEAR_HEAP, VIDEO_MEMORY, Window};

pub const WINDOWS: [(&str, Window); 2] = [("the linear heap", LINEAR_HEAP), ("VRAM", VIDEO_MEMORY)];

const CONFIGURATION_PAGES: Range<usize> = 0x1FF8_0000..0x1FF8_2000;
/// The float that the inline `osGet3DSliderState` reads.
const SLIDER: usize = 0x1FF8_1080;

/// The GPU's address for the program's `address`, if the GPU reaches it.
pub fn physical(address: usize) -> Option<u32> {
    gx::physical(address.try_into().ok()?)
}

/// The memory of one window, which stays mapped until the process ends.
pub struct Mapping(&'static Window);

/// Maps every address, and returns the linear heap and VRAM.
pub fn map_all(slider: f32) -> Result<[Mapping; 2]> {
    for (name, window) in WINDOWS {
        map(name, window.start as usize, window.physical.len())?;
    }
    map("the configuration pages", CONFIGURATION_PAGES.start, CONFIGURATION_PAGES.len())?;
    // SAFETY: the address is aligned, and lies in the pages just mapped.
    unsafe { ptr::with_exposed_provenance_mut::<f32>(SLIDER).write(slider) };
    Ok([Mapping(&LINEAR_HEAP), Mapping(&VIDEO_MEMORY)])
}

fn map(name: &str, address: usize, length: usize) -> Result<()> {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_FIXED_NOREPLACE;
    let wanted = ptr::without_provenance_mut(address);
    // SAFETY: with these flags the call replaces nothing that is mapped.
    let given = unsafe { libc::mmap(wanted, length, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
    if given.expose_provenance() == address {
        return Ok(());
    }
    // An old kernel takes the address as a hint, and maps elsewhere.
    let cause =
        if given == libc::MAP_FAILED { io::Error::last_os_error() } else { io::ErrorKind::AlreadyExists.into() };
    let failure = format!("cannot map {name} at {address:#x}..{:#x}", address + length);
    match cause.kind() {
        io::ErrorKind::AlreadyExists => bail!("{failure}: the addresses are in use; link the program with -pie"),
        _ => bail!("{failure}: {cause}"),
    }
}

impl Mapping {
    fn start(&self) -> *mut u8 {
        ptr::with_exposed_provenance_mut(self.0.start as usize)
    }
}

impl AsRef<[u8]> for Mapping {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: the window is mapped. The emulator keeps no slice between calls, and the program waits during one.
        unsafe { slice::from_raw_parts(self.start(), self.0.physical.len()) }
    }
}

impl AsMut<[u8]> for Mapping {
    fn as_mut(&mut self) -> &mut [u8] {
        // SAFETY: as for `as_ref`, and a window has only one `Mapping`.
        unsafe { slice::from_raw_parts_mut(self.start(), self.0.physical.len()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pointer_is_not_cut_down_to_an_address_of_the_console_s() {
        assert_eq!([0x3000_0010, 0x7F00_3000_0010].map(physical), [Some(0x2000_0010), None]);
    }

    #[test]
    fn addresses_in_use_are_refused() {
        let refusal = map_all(0.0).err().expect("loading has mapped them already").to_string();
        assert!(refusal.starts_with("cannot map the linear heap at 0x30000000..0x40000000: the addresses are in use"));
    }
}
