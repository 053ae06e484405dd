//! Checks of arguments. Each refusal names the argument, gives its value, and states the rule.

use alloc::{format, string::String};
use core::fmt::Display;
use core::ops::RangeInclusive;

use magpie_pica::map::{FCRAM, VRAM, is_memory};

use crate::Error;

/// Returns `GL_INVALID_VALUE` from the calling function unless the condition holds. The rest is a format string with
/// its arguments.
macro_rules! require {
    ($is_valid:expr, $($reason:tt)+) => {
        $crate::Error::InvalidValue.unless($is_valid, format_args!($($reason)+))?
    };
}
pub(crate) use require;

/// Refuses a value outside `range`, or NaN.
pub(crate) fn within<T: PartialOrd + Display>(
    what: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    require!(range.contains(&value), "{what} is {value}, and must be from {} to {}", range.start(), range.end());
    Ok(())
}

pub(crate) fn aligned(what: impl Display, address: u32, alignment: u32) -> Result<(), Error> {
    require!(
        address.is_multiple_of(alignment),
        "{what} is at {address:#010x}, and must be aligned to {alignment} bytes"
    );
    Ok(())
}

/// Refuses `size` bytes at `address` with `GL_INVALID_VALUE`, unless they lie wholly in VRAM or wholly in FCRAM.
/// The error calls them `what`.
pub fn in_memory(what: impl Display, address: u32, size: u64) -> Result<(), Error> {
    if is_memory(address, size) {
        Ok(())
    } else {
        Err(Error::InvalidValue.because(outside_memory(what, address, size)))
    }
}

pub(crate) fn outside_memory(what: impl Display, address: u32, size: u64) -> String {
    format!(
        "{what} has {size} bytes at {address:#010x}, and must lie in VRAM ({VRAM:#010x?}) or FCRAM ({FCRAM:#010x?})"
    )
}

pub(crate) fn in_vram(what: impl Display, address: u32, size: u64) -> Result<(), Error> {
    require!(
        VRAM.contains(&address) && is_memory(address, size),
        "{what} has {size} bytes at {address:#010x}, and must lie in VRAM ({VRAM:#010x?})"
    );
    Ok(())
}

/// A NaN that reaches a position hangs a console.
pub(crate) fn no_nan(what: impl Display, vector: [f32; 4]) -> Result<(), Error> {
    require!(!vector.iter().any(|component| component.is_nan()), "{what} is {vector:?}, and must hold no NaN");
    Ok(())
}
