//! Two functions of libctru, found by their shape, since a 3DSX has no symbols.
//!
//! No supervisor call carries the exit status, and the text console only draws. So the system looks on as the program
//! enters these functions. The shapes are those of public programs from 2015 to 2026.

use super::Image;
use crate::memory::words_in;

/// `ldr sp, [r2]`.
const RESTORE_STACK: u32 = 0xE592_D000;
/// `bx lr`.
const RETURN: u32 = 0xE12F_FF1E;

#[derive(Clone, Copy, Debug, Default)]
pub struct Landmarks {
    /// `__ctru_exit`, which gets the status in `r0`.
    pub exit: Option<u32>,
    /// `con_write`, which gets text in `r2` and its length in `r3`.
    pub console_write: Option<u32>,
}

impl Landmarks {
    pub fn find(image: &Image) -> Self {
        Self { exit: find_exit(image), console_write: find_console_write(image) }
    }
}

/// The function is one or two calls, and then `ldr r2, =saved_stack`, `ldr sp, [r2]` and a jump. Early versions make no
/// call, and then it comes straight after the return from `initSystem`.
fn find_exit(image: &Image) -> Option<u32> {
    let is_call = |word: &&u32| **word >> 24 == 0xEB;
    let is_jump = |word: u32| word >> 24 == 0xEA;
    let loads_r2 = |word: u32| word & 0xFF7F_F000 == 0xE51F_2000;
    image.code().find_map(|segment| {
        let words: Vec<u32> = words_in(&segment.bytes).collect();
        words.array_windows().enumerate().find_map(|(index, &[load, restore, jump])| {
            if restore != RESTORE_STACK || !loads_r2(load) || !is_jump(jump) {
                return None;
            }
            let calls = words[..index].iter().rev().take(2).take_while(is_call).count();
            (calls > 0 || words[..index].ends_with(&[RETURN])).then(|| segment.address + 4 * (index - calls) as u32)
        })
    })
}

/// newlib's table for the device has its name, `con`, three words of zeros, and then the function that writes.
fn find_console_write(image: &Image) -> Option<u32> {
    let bytes_at = |address: u32| {
        let mut segments = image.segments.iter();
        segments.find_map(|segment| segment.bytes.get(address.checked_sub(segment.address)? as usize..)?.first_chunk())
    };
    image.segments.iter().find_map(|segment| {
        let words: Vec<u32> = words_in(&segment.bytes).collect();
        words.array_windows().find_map(|table| match *table {
            [name, 0, 0, 0, write] if image.is_code(write) && bytes_at(name) == Some(b"con\0") => Some(write & !1),
            _ => None,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::super::Segment;
    use super::*;
    use crate::memory::Permissions;

    #[test]
    fn the_exit_is_found_in_each_of_its_forms_and_nowhere_else() {
        let (call, other) = (0xEB00_0010, 0xE1A0_0000);
        let exit_after = |before: [u32; 3]| {
            let words = [before, [0xE59F_2004, RESTORE_STACK, 0xEA00_0020]];
            let bytes = words.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect();
            let code = Segment { address: 0, bytes, size: 24, permissions: Permissions::EXECUTE };
            find_exit(&Image { entry: 0, segments: vec![code] })
        };
        let forms = [[RETURN, call, call], [other, RETURN, call], [other, other, RETURN], [other; 3]];
        assert_eq!(forms.map(exit_after), [Some(4), Some(8), Some(12), None]);
    }
}
