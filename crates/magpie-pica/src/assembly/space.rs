//! Sharing out the uniform registers. Uniforms are taken from the bottom of a bank, and constants from its top.

use crate::interface::Bank;

#[derive(Clone, Copy)]
struct Room {
    /// The first register that no uniform has.
    bottom: u8,
    /// The last register that a constant of the current file has.
    top: u8,
    /// The lowest that `top` has been in any file. Uniforms are shared between files, so they stay below it.
    lowest_top: u8,
    end: u8,
}

/// The free registers of each bank.
#[derive(Clone, Copy)]
pub struct Space([Room; Bank::ALL.len()]);

impl Default for Space {
    fn default() -> Self {
        Self(Bank::ALL.map(|bank| Room { bottom: 0, top: bank.size(), lowest_top: bank.size(), end: bank.size() }))
    }
}

impl Space {
    /// A geometry shader's own space. Its vertices may lie below `first_float`, and the chip sets its `b15`.
    pub fn for_geometry(first_float: u8) -> Self {
        let mut space = Self::default();
        space.0[Bank::Float as usize].bottom = first_float;
        space.0[Bank::Boolean as usize].lowest_top -= 1;
        space
    }

    /// Each file has its own constants, in the same registers.
    pub fn forget_constants(&mut self) {
        self.0.iter_mut().for_each(|room| room.top = room.end);
    }

    /// The first of `count` registers for a uniform, if there is room.
    pub fn take_uniform(&mut self, bank: Bank, count: u8) -> Option<u8> {
        let room = &mut self.0[bank as usize];
        let end = room.bottom.checked_add(count).filter(|&end| end <= room.lowest_top)?;
        Some(core::mem::replace(&mut room.bottom, end))
    }

    /// The same for constants.
    pub fn take_constants(&mut self, bank: Bank, count: u8) -> Option<u8> {
        let room = &mut self.0[bank as usize];
        room.top = room.top.checked_sub(count).filter(|&first| first >= room.bottom)?;
        room.lowest_top = room.lowest_top.min(room.top);
        Some(room.top)
    }
}
