//! OpenGL's pairs of a format and a type.

use super::Number::{self, Float, Signed, Unsigned};
use super::{Encoding, Layout};
use crate::Error;

/// Which channels a pixel has.
pub struct Format {
    pub code: u16,
    pub name: &'static str,
    letters: &'static str,
}

/// How they are stored.
pub struct Type {
    pub code: u16,
    pub name: &'static str,
    storage: Storage,
}

enum Storage {
    Bit,
    /// One element of this many bytes for each channel.
    Each(Number, u8),
    /// One integer with fields of these widths from the lowest bit, which holds the last channel.
    Packed(&'static [u8]),
    /// The same, but the lowest bit holds the first channel.
    Reversed(&'static [u8]),
}

const INDEX: &str = "I";

const fn format(code: u16, name: &'static str, letters: &'static str) -> Format {
    Format { code, name, letters }
}

const fn stored_as(code: u16, name: &'static str, storage: Storage) -> Type {
    Type { code, name, storage }
}

pub const FORMATS: &[Format] = &[
    format(0x1900, "GL_COLOR_INDEX", INDEX),
    format(0x1901, "GL_STENCIL_INDEX", INDEX),
    format(0x1902, "GL_DEPTH_COMPONENT", "L"),
    format(0x1903, "GL_RED", "R"),
    format(0x1904, "GL_GREEN", "G"),
    format(0x1905, "GL_BLUE", "B"),
    format(0x1906, "GL_ALPHA", "A"),
    format(0x1907, "GL_RGB", "RGB"),
    format(0x1908, "GL_RGBA", "RGBA"),
    format(0x1909, "GL_LUMINANCE", "L"),
    format(0x190A, "GL_LUMINANCE_ALPHA", "LA"),
    format(0x8000, "GL_ABGR_EXT", "ABGR"),
    format(0x80E0, "GL_BGR", "BGR"),
    format(0x80E1, "GL_BGRA", "BGRA"),
    format(0x8227, "GL_RG", "RG"),
];

pub const TYPES: &[Type] = &[
    stored_as(0x1400, "GL_BYTE", Storage::Each(Signed, 1)),
    stored_as(0x1401, "GL_UNSIGNED_BYTE", Storage::Each(Unsigned, 1)),
    stored_as(0x1402, "GL_SHORT", Storage::Each(Signed, 2)),
    stored_as(0x1403, "GL_UNSIGNED_SHORT", Storage::Each(Unsigned, 2)),
    stored_as(0x1404, "GL_INT", Storage::Each(Signed, 4)),
    stored_as(0x1405, "GL_UNSIGNED_INT", Storage::Each(Unsigned, 4)),
    stored_as(0x1406, "GL_FLOAT", Storage::Each(Float, 4)),
    stored_as(0x140B, "GL_HALF_FLOAT", Storage::Each(Float, 2)),
    stored_as(0x1A00, "GL_BITMAP", Storage::Bit),
    stored_as(0x8032, "GL_UNSIGNED_BYTE_3_3_2", Storage::Packed(&[2, 3, 3])),
    stored_as(0x8033, "GL_UNSIGNED_SHORT_4_4_4_4", Storage::Packed(&[4, 4, 4, 4])),
    stored_as(0x8034, "GL_UNSIGNED_SHORT_5_5_5_1", Storage::Packed(&[1, 5, 5, 5])),
    stored_as(0x8035, "GL_UNSIGNED_INT_8_8_8_8", Storage::Packed(&[8, 8, 8, 8])),
    stored_as(0x8036, "GL_UNSIGNED_INT_10_10_10_2", Storage::Packed(&[2, 10, 10, 10])),
    stored_as(0x8362, "GL_UNSIGNED_BYTE_2_3_3_REV", Storage::Reversed(&[3, 3, 2])),
    stored_as(0x8363, "GL_UNSIGNED_SHORT_5_6_5", Storage::Packed(&[5, 6, 5])),
    stored_as(0x8364, "GL_UNSIGNED_SHORT_5_6_5_REV", Storage::Reversed(&[5, 6, 5])),
    stored_as(0x8365, "GL_UNSIGNED_SHORT_4_4_4_4_REV", Storage::Reversed(&[4, 4, 4, 4])),
    stored_as(0x8366, "GL_UNSIGNED_SHORT_1_5_5_5_REV", Storage::Reversed(&[5, 5, 5, 1])),
    stored_as(0x8367, "GL_UNSIGNED_INT_8_8_8_8_REV", Storage::Reversed(&[8, 8, 8, 8])),
    stored_as(0x8368, "GL_UNSIGNED_INT_2_10_10_10_REV", Storage::Reversed(&[10, 10, 10, 2])),
];

/// The entries for two of OpenGL's enumerants.
pub fn pair(format: u32, data_type: u32) -> Result<(&'static Format, &'static Type), Error> {
    let unknown = |kind: &str, code: u32| Error::InvalidEnum.because(format_args!("{code:#06x} is no OpenGL {kind}"));
    let format_entry = FORMATS.iter().find(|entry| u32::from(entry.code) == format);
    let type_entry = TYPES.iter().find(|entry| u32::from(entry.code) == data_type);
    Ok((
        format_entry.ok_or_else(|| unknown("pixel format", format))?,
        type_entry.ok_or_else(|| unknown("pixel type", data_type))?,
    ))
}

/// What a pair means, with `glDrawPixels`' errors for one that means nothing.
pub fn encoding(format: &Format, data_type: &Type) -> Result<Encoding, Error> {
    let letters = format.letters;
    match data_type.storage {
        Storage::Bit if letters == INDEX => Ok(Encoding::Bitmap),
        Storage::Bit => {
            Err(Error::InvalidEnum.because(format_args!("GL_BITMAP needs indices, and not {}", format.name)))
        }
        Storage::Each(number, bytes) => Ok(Encoding::Linear(Layout::array(letters, number, bytes))),
        Storage::Packed(widths) | Storage::Reversed(widths) if widths.len() != letters.len() => {
            let (packed, channels) = (widths.len(), letters.len());
            let reason = format_args!("{} packs {packed} channels, and {} has {channels}", data_type.name, format.name);
            Err(Error::InvalidOperation.because(reason))
        }
        Storage::Packed(widths) => Ok(Encoding::Linear(Layout::from_lowest(letters.bytes().rev(), widths))),
        Storage::Reversed(widths) => Ok(Encoding::Linear(Layout::from_lowest(letters.bytes(), widths))),
    }
}
