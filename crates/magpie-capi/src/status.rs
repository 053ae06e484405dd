//! How a call ends: a code for the program, and a message for its author.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// MAGPIE_OK, or why a call did nothing. Later versions may add codes.
pub type magpie_status = u32;

/// The call has done its work.
pub const MAGPIE_OK: magpie_status = 0;
/// There is nothing to give: no more findings, interrupts, events or frames, or the screen is not in use.
pub const MAGPIE_NONE: magpie_status = 1;
/// A pointer is null.
pub const MAGPIE_ERROR_NULL: magpie_status = 2;
/// A buffer, or the `size` of a struct, is too small.
pub const MAGPIE_ERROR_SHORT_BUFFER: magpie_status = 3;
/// A file cannot be read or written, or is damaged.
pub const MAGPIE_ERROR_FILE: magpie_status = 4;
/// A saved state is refused.
pub const MAGPIE_ERROR_STATE: magpie_status = 5;
/// A fault in Magpie itself, or the system has no thread to give. Free the handle that was in use.
pub const MAGPIE_ERROR_INTERNAL: magpie_status = 6;
/// There is no such parameter, format or choice.
pub const MAGPIE_GL_INVALID_ENUM: magpie_status = 0x0500;
/// A value is out of range, or reaches outside the GPU's memory.
pub const MAGPIE_GL_INVALID_VALUE: magpie_status = 0x0501;
/// Formats, settings or calls do not go together.
pub const MAGPIE_GL_INVALID_OPERATION: magpie_status = 0x0502;
/// The bound list's buffer has no room left.
pub const MAGPIE_GL_OUT_OF_MEMORY: magpie_status = 0x0505;
/// No list is bound, or its request queue is full.
pub const MAGPIE_GL_ERROR_8074_DMP: magpie_status = 0x8074;
/// An address is not aligned to 16 bytes.
pub const MAGPIE_GL_ERROR_8075_DMP: magpie_status = 0x8075;
/// A block copy's total size is negative or no multiple of 16.
pub const MAGPIE_GL_ERROR_8076_DMP: magpie_status = 0x8076;
/// A block copy's unit or interval is not valid.
pub const MAGPIE_GL_ERROR_8077_DMP: magpie_status = 0x8077;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why this thread's last call that did not return MAGPIE_OK did not. The text lasts until the next such call.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[derive(Debug)]
pub(crate) struct Failure {
    pub status: magpie_status,
    pub message: String,
}

pub(crate) type Outcome<Value = ()> = Result<Value, Failure>;

impl Failure {
    pub fn new(status: magpie_status, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }
}

impl From<magpie_cmdlist::Error> for Failure {
    fn from(error: magpie_cmdlist::Error) -> Self {
        Self::new(error.code(), error)
    }
}

impl From<magpie_dump::Error> for Failure {
    fn from(error: magpie_dump::Error) -> Self {
        Self::new(MAGPIE_ERROR_FILE, error)
    }
}

/// Does the work of an exported function. A panic stops here.
pub(crate) fn guard(work: impl FnOnce() -> Outcome) -> magpie_status {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure::new(MAGPIE_ERROR_INTERNAL, format!("a fault in Magpie: {}", cause.unwrap_or("unknown"))))
    });
    let Err(Failure { status, message }) = outcome else { return MAGPIE_OK };
    // A thread that is ending may have lost its message already.
    _ = MESSAGE.try_with(|kept| kept.replace(c_string(message)));
    status
}

pub(crate) fn c_string(text: impl Display) -> CString {
    CString::new(text.to_string().replace('\0', " ")).unwrap_or_default()
}

/// `found`, which is what the `code` in `argument` means. If it means nothing, the error says what it `must_be`.
pub(crate) fn known<Choice>(
    found: Option<Choice>,
    argument: &str,
    code: u32,
    must_be: impl Display,
) -> Outcome<Choice> {
    let reason = || format!("`{argument}` is {code} ({code:#x}), and must be {must_be}");
    Ok(found.ok_or_else(|| magpie_cmdlist::Error::InvalidEnum.because(reason()))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("a\0{}", std::hint::black_box('b'))), MAGPIE_ERROR_INTERNAL);
        MESSAGE.with_borrow(|message| assert_eq!(message.as_c_str(), c"a fault in Magpie: a b"));
    }
}
