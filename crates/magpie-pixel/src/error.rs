//! Why a format, a setting or a conversion was refused.

/// Why a format, a setting or a conversion was refused, in OpenGL's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `GL_INVALID_ENUM`
    #[error("GL_INVALID_ENUM: no such parameter or format")]
    InvalidEnum,
    /// `GL_INVALID_VALUE`
    #[error("GL_INVALID_VALUE: a value is out of range")]
    InvalidValue,
    /// `GL_INVALID_OPERATION`
    #[error("GL_INVALID_OPERATION: these formats do not go together")]
    InvalidOperation,
}
