//! Memory in a saved state: a section for each page that is not all zeros, numbered by its address.

use super::StateError;
use super::container::{Reader, Writer};
use crate::base::memory::Memory;

const PAGE_BYTES: usize = 4096;

pub fn save(memory: &Memory, out: &mut Writer) {
    used_pages(memory).for_each(|(address, page)| out.bytes(b"PAGE", address, page));
}

/// Changes nothing unless every page fits.
pub fn restore(saved: &Reader<'_>, memory: &mut Memory) -> Result<(), StateError> {
    if let Some((address, _)) = saved.all(b"PAGE").find(|(address, page)| !memory.contains(*address, page.len() as u64))
    {
        return Err(StateError::DoesNotFit(address));
    }
    let used: Vec<_> = used_pages(memory).map(|(address, page)| (address, page.len())).collect();
    for (address, length) in used {
        memory.get_mut(address, length).unwrap_or_default().fill(0);
    }
    for (address, page) in saved.all(b"PAGE") {
        memory.get_mut(address, page.len()).unwrap_or_default().copy_from_slice(page);
    }
    Ok(())
}

fn used_pages(memory: &Memory) -> impl Iterator<Item = (u32, &[u8])> {
    let pages = memory.touched().flat_map(|range| {
        let bytes = memory.from(range.start);
        range.step_by(PAGE_BYTES).zip(bytes.chunks(PAGE_BYTES))
    });
    pages.filter(|(_, page)| **page != [0; PAGE_BYTES][..page.len()])
}
