//! Instructions as text, for reports.

use unarm::Options;

use crate::decode::fetch;
use crate::{InstructionSet, Memory};

/// The instruction at `address` in assembly language, such as `ldr r2, [r0, #0x268]`, or `None` if it cannot be fetched.
pub fn disassemble(memory: &mut impl Memory, address: u32, set: InstructionSet) -> Option<String> {
    let options = Options::default();
    let address = address & !(set.size() - 1);
    let bits = fetch(memory, address, set)?;
    let instruction = match set {
        InstructionSet::Arm => unarm::parse_arm(bits, address, &options),
        InstructionSet::Thumb => {
            // The two halves of a `bl` are shown as one instruction.
            let following = fetch(memory, address.wrapping_add(2), set).unwrap_or(0);
            unarm::parse_thumb(following << 16 | bits, address, &options).0
        }
    };
    Some(instruction.display(&options).to_string())
}
