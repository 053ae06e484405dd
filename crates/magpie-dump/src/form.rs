//! The forms that dumps come in, and how their content tells them apart.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::citrace;

/// A form that a dump comes in. Any of them may be gzipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// Citra's recording, `.ctf`.
    CiTrace,
    /// Magpie's own dump, `.mgd`.
    Native,
    /// Magpie's text form, `.mgs`.
    Script,
    /// One list, as little-endian words.
    Binary,
    /// One list, as hexadecimal words or the output of `xxd` or GDB.
    Hex,
    /// One list, as a C or Rust array.
    Array,
    /// The register writes that Copy All gives in Citra's and Azahar's Pica Command List.
    CopyAll,
}

impl Form {
    /// Every form.
    pub const ALL: &[Self] =
        &[Self::CiTrace, Self::Native, Self::Script, Self::Binary, Self::Hex, Self::Array, Self::CopyAll];

    /// A short name: `ctf`, `mgd`, `mgs`, `binary`, `hex`, `array` or `copy-all`.
    pub fn name(self) -> &'static str {
        match self {
            Self::CiTrace => "ctf",
            Self::Native => "mgd",
            Self::Script => "mgs",
            Self::Binary => "binary",
            Self::Hex => "hex",
            Self::Array => "array",
            Self::CopyAll => "copy-all",
        }
    }

    /// The form of a file that begins with `head`.
    pub(crate) fn detect(head: &[u8]) -> Self {
        if head.starts_with(citrace::MAGIC) {
            return Self::CiTrace;
        }
        let text = io::read_to_string(decode_text(head)).unwrap_or_default();
        if text.chars().any(|character| character < '\x08') { Self::Binary } else { Self::Script }
    }
}

/// The text in `reader` as valid UTF-8, without a byte-order mark.
pub(crate) fn decode_text(reader: impl Read + Send) -> impl Read + Send {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true).build(reader)
}
