//! Why a call was refused.

/// Why a call was refused. A refused call changes nothing. The values and names are those of OpenGL and DMPGL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
#[repr(u32)]
pub enum Error {
    /// `GL_INVALID_ENUM`
    #[error("{}: no such parameter or format", self.name())]
    InvalidEnum = 0x0500,
    /// `GL_INVALID_VALUE`
    #[error("{}: a value is out of range, or reaches outside the GPU's memory", self.name())]
    InvalidValue = 0x0501,
    /// `GL_INVALID_OPERATION`
    #[error("{}: these formats or settings do not go together", self.name())]
    InvalidOperation = 0x0502,
    /// `GL_OUT_OF_MEMORY`
    #[error("{}: the buffer has no room left", self.name())]
    OutOfMemory = 0x0505,
    /// `GL_ERROR_8074_DMP`
    #[error("{}: no list is bound, or its request queue is full", self.name())]
    NoRoomForRequest = 0x8074,
    /// `GL_ERROR_8075_DMP`
    #[error("{}: an address is not aligned to 16 bytes", self.name())]
    Misaligned = 0x8075,
    /// `GL_ERROR_8076_DMP`
    #[error("{}: the total size is negative or no multiple of 16", self.name())]
    InvalidTotal = 0x8076,
    /// `GL_ERROR_8077_DMP`
    #[error("{}: units and intervals are multiples of 16 from 0 to 0xFFFF0, and an interval needs a unit", self.name())]
    InvalidUnit = 0x8077,
}

impl Error {
    /// What `glGetError` would return.
    pub const fn code(self) -> u32 {
        self as u32
    }

    /// The name of that value.
    pub const fn name(self) -> &'static str {
        match self {
            Self::InvalidEnum => "GL_INVALID_ENUM",
            Self::InvalidValue => "GL_INVALID_VALUE",
            Self::InvalidOperation => "GL_INVALID_OPERATION",
            Self::OutOfMemory => "GL_OUT_OF_MEMORY",
            Self::NoRoomForRequest => "GL_ERROR_8074_DMP",
            Self::Misaligned => "GL_ERROR_8075_DMP",
            Self::InvalidTotal => "GL_ERROR_8076_DMP",
            Self::InvalidUnit => "GL_ERROR_8077_DMP",
        }
    }

    /// This error, unless `is_valid`.
    pub(crate) const fn unless(self, is_valid: bool) -> Result<(), Self> {
        if is_valid { Ok(()) } else { Err(self) }
    }
}

impl From<magpie_pixel::Error> for Error {
    fn from(error: magpie_pixel::Error) -> Self {
        match error {
            magpie_pixel::Error::InvalidEnum => Self::InvalidEnum,
            magpie_pixel::Error::InvalidValue => Self::InvalidValue,
            _ => Self::InvalidOperation,
        }
    }
}
