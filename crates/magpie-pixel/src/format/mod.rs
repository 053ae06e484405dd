//! Every format that a conversion reads and writes.

mod gl;
mod layout;
mod ogre;

use core::fmt;
use core::str::FromStr;

pub(crate) use layout::{Channel, Layout, Number};

use crate::{Error, TextureFormat};

/// The code of the first of the chip's formats.
const FIRST_TILED: u32 = 0x100;

/// How an image is stored: one of OGRE's formats, a pair of an OpenGL format and type, or one of the chip's tiled
/// formats.
///
/// ```
/// use magpie_pixel::{PixelFormat, TextureFormat};
///
/// assert_eq!("PF_R5G6B5".parse(), Ok(PixelFormat::R5G6B5));
/// assert_eq!("GL_RGB:GL_FLOAT".parse(), PixelFormat::gl(0x1907, 0x1406));
/// assert_eq!("PICA_ETC1".parse(), Ok(PixelFormat::from(TextureFormat::Etc1)));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PixelFormat(u32);

/// What a format's name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Linear(Layout),
    Bitmap,
    Dxt(texpresso::Format),
    Tiled(TextureFormat),
}

impl PixelFormat {
    /// `GL_COLOR_INDEX:GL_BITMAP`: one bit for each pixel.
    pub const BITMAP: Self = Self(0x1900_1A00);

    /// The pair of two of OpenGL's enumerants.
    ///
    /// # Errors
    /// `GL_INVALID_ENUM` for an unknown one, or a bitmap of colours. `GL_INVALID_OPERATION` for a packed type with
    /// another number of channels than the format.
    pub fn gl(format: u32, data_type: u32) -> Result<Self, Error> {
        let (format_entry, type_entry) = gl::pair(format, data_type)?;
        gl::encoding(format_entry, type_entry).map(|_| Self(format << 16 | data_type))
    }

    /// Every format.
    pub fn all() -> impl Iterator<Item = Self> {
        let pairs = gl::FORMATS.iter().flat_map(|format| {
            gl::TYPES.iter().filter_map(|data_type| Self::gl(format.code.into(), data_type.code.into()).ok())
        });
        ogre::FORMATS.iter().map(|entry| entry.0).chain(TextureFormat::ALL.map(Self::from)).chain(pairs)
    }

    /// A number for files, which never changes: 1 to 38 for OGRE's formats, 0x100 plus the chip's code for a tiled
    /// one, and for a pair, OpenGL's format in the high half and its type in the low half.
    pub const fn code(self) -> u32 {
        self.0
    }

    /// The format whose [code](Self::code) this is.
    pub fn from_code(code: u32) -> Option<Self> {
        Self(code).lookup().map(|_| Self(code))
    }

    pub(crate) fn encoding(self) -> Encoding {
        self.lookup().expect("every constructor checks the code").0
    }

    /// The encoding and the one or two parts of the name.
    fn lookup(self) -> Option<(Encoding, &'static str, Option<&'static str>)> {
        if let Some(&(_, name, encoding)) = ogre::FORMATS.iter().find(|entry| entry.0 == self) {
            return Some((encoding, name, None));
        }
        if let Some(format) = TextureFormat::from_code(self.0.wrapping_sub(FIRST_TILED)) {
            return Some((Encoding::Tiled(format), format.name(), None));
        }
        let (format, data_type) = gl::pair(self.0 >> 16, self.0 & 0xFFFF).ok()?;
        Some((gl::encoding(format, data_type).ok()?, format.name, Some(data_type.name)))
    }
}

impl From<TextureFormat> for PixelFormat {
    fn from(format: TextureFormat) -> Self {
        Self(FIRST_TILED + format.code())
    }
}

impl FromStr for PixelFormat {
    type Err = Error;

    /// Reads `PF_A8R8G8B8`, `PICA_RGBA8` or `GL_RGB:GL_UNSIGNED_BYTE`, in either case.
    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = |name: &str, kind: &str| Error::InvalidEnum.because(format_args!("`{name}` is no {kind}"));
        if let Some((format_name, type_name)) = text.split_once(':') {
            let format = gl::FORMATS.iter().find(|entry| entry.name.eq_ignore_ascii_case(format_name));
            let format = format.ok_or_else(|| unknown(format_name, "OpenGL format, such as GL_RGB"))?;
            let data_type = gl::TYPES.iter().find(|entry| entry.name.eq_ignore_ascii_case(type_name));
            let data_type = data_type.ok_or_else(|| unknown(type_name, "OpenGL type, such as GL_UNSIGNED_BYTE"))?;
            return Self::gl(format.code.into(), data_type.code.into());
        }
        let tiled = TextureFormat::ALL.map(|format| (format.into(), format.name()));
        let mut named = ogre::FORMATS.iter().map(|&(format, name, _)| (format, name)).chain(tiled);
        let found = named.find(|(_, name)| name.eq_ignore_ascii_case(text)).map(|(format, _)| format);
        found.ok_or_else(|| unknown(text, "pixel format, such as PF_BYTE_RGB, PICA_ETC1 or GL_RGB:GL_UNSIGNED_BYTE"))
    }
}

impl fmt::Display for PixelFormat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lookup().ok_or(fmt::Error)? {
            (_, name, None) => out.write_str(name),
            (_, format, Some(data_type)) => write!(out, "{format}:{data_type}"),
        }
    }
}

impl fmt::Debug for PixelFormat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn names_and_codes_lead_back_to_the_format() {
        for format in PixelFormat::all() {
            assert_eq!(format.to_string().to_lowercase().parse(), Ok(format));
            assert_eq!(PixelFormat::from_code(format.code()), Some(format));
        }
        assert_eq!(PixelFormat::all().filter(|format| format.to_string().starts_with("PF_")).count(), 38);
        assert_eq!(PixelFormat::BITMAP.to_string(), "GL_COLOR_INDEX:GL_BITMAP");
        assert_eq!([0, 39, 0x10E, u32::MAX].map(PixelFormat::from_code), [None; 4]);
    }

    #[test]
    fn a_senseless_pair_has_opengl_s_error() {
        assert_eq!("GL_RGB:GL_BITMAP".parse::<PixelFormat>(), Err(Error::InvalidEnum));
        assert_eq!("GL_RGB:GL_DOUBLE".parse::<PixelFormat>(), Err(Error::InvalidEnum));
        assert_eq!("GL_RGBA:GL_UNSIGNED_SHORT_5_6_5".parse::<PixelFormat>(), Err(Error::InvalidOperation));
    }
}
