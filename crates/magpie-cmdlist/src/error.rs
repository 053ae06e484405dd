//! Why a call was refused.

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[repr(u32)]
pub enum Error {
    /// `GL_INVALID_ENUM`
    #[error("GL_INVALID_ENUM: no such parameter or format")]
    InvalidEnum = 0x0500,
    /// `GL_INVALID_VALUE`
    #[error("GL_INVALID_VALUE: a value is out of range")]
    InvalidValue = 0x0501,
}
