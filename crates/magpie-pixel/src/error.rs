//! Why a call was refused.

use alloc::borrow::Cow;
use alloc::string::ToString;
use core::fmt::{self, Display};
use core::hash::{Hash, Hasher};

/// Why a call was refused: one of the error codes of OpenGL and DMPGL, and a sentence that names the argument, its
/// value and the rule. A refused call changes nothing.
///
/// Errors with the same code are equal, so comparing with one of the constants asks for the kind of mistake:
///
/// ```
/// use magpie_pixel::{Error, PixelStore, Unpack};
///
/// let error = PixelStore::default().set(Unpack::Alignment(3)).unwrap_err();
/// assert_eq!(error, Error::InvalidValue);
/// assert_eq!(error.to_string(), "GL_INVALID_VALUE: GL_UNPACK_ALIGNMENT is 3, and must be 1, 2, 4 or 8");
/// ```
#[derive(Clone, thiserror::Error)]
#[error("{name}: {reason}")]
pub struct Error {
    code: u32,
    name: &'static str,
    reason: Cow<'static, str>,
}

#[allow(non_upper_case_globals, reason = "they are used as an enum's variants are")]
impl Error {
    /// `GL_INVALID_ENUM`: there is no such parameter, format or choice.
    pub const InvalidEnum: Self = Self::new(0x0500, "GL_INVALID_ENUM", "there is no such parameter or format");
    /// `GL_INVALID_VALUE`: a value is out of range, or reaches outside the GPU's memory.
    pub const InvalidValue: Self = Self::new(0x0501, "GL_INVALID_VALUE", "a value is out of range");
    /// `GL_INVALID_OPERATION`: formats, settings or calls do not go together.
    pub const InvalidOperation: Self = Self::new(0x0502, "GL_INVALID_OPERATION", "these settings do not go together");
    /// `GL_OUT_OF_MEMORY`: a list's buffer, or the memory of an allocator, has no room left.
    pub const OutOfMemory: Self = Self::new(0x0505, "GL_OUT_OF_MEMORY", "there is no room left");
    /// `GL_ERROR_8074_DMP`: no list is bound, or its request queue is full.
    pub const NoRoomForRequest: Self = Self::new(0x8074, "GL_ERROR_8074_DMP", "no list has room for a request");
    /// `GL_ERROR_8075_DMP`: a block copy's address is not aligned to 16 bytes.
    pub const Misaligned: Self = Self::new(0x8075, "GL_ERROR_8075_DMP", "an address is not aligned to 16 bytes");
    /// `GL_ERROR_8076_DMP`: a block copy's total is negative or no multiple of 16.
    pub const InvalidTotal: Self = Self::new(0x8076, "GL_ERROR_8076_DMP", "the total size is not valid");
    /// `GL_ERROR_8077_DMP`: one of a block copy's units or intervals is not valid.
    pub const InvalidUnit: Self = Self::new(0x8077, "GL_ERROR_8077_DMP", "a unit or an interval is not valid");
}

impl Error {
    const fn new(code: u32, name: &'static str, reason: &'static str) -> Self {
        Self { code, name, reason: Cow::Borrowed(reason) }
    }

    /// What `glGetError` would return.
    pub const fn code(&self) -> u32 {
        self.code
    }

    /// The name of that value, such as `GL_INVALID_VALUE`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What was wrong, without the name.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The same code with this reason.
    #[cold]
    #[must_use]
    pub fn because(self, reason: impl Display) -> Self {
        Self { reason: Cow::Owned(reason.to_string()), ..self }
    }

    /// Fails with this code and `reason`, unless the call `is_valid`.
    #[inline]
    pub fn unless(self, is_valid: bool, reason: fmt::Arguments<'_>) -> Result<(), Self> {
        if is_valid { Ok(()) } else { Err(self.because(reason)) }
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

impl Eq for Error {}

impl Hash for Error {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.code.hash(state);
    }
}

/// A test or a `main` that returns an error prints this form, so it is the message too.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, out)
    }
}
