//! The forms that dumps come in, and how their content tells them apart.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::script::is_statement;
use crate::{bare, citrace, native};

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

    /// The forms that a [`Writer`](crate::Writer) writes.
    pub const WRITABLE: &[Self] = &[Self::CiTrace, Self::Native, Self::Script, Self::Binary];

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
        if head.starts_with(&native::MAGIC[..4]) {
            return Self::Native;
        }
        let text = io::read_to_string(decode_text(head)).unwrap_or_default();
        if text.chars().any(|character| character < '\x08') { Self::Binary } else { Self::detect_text(&text) }
    }

    fn detect_text(head: &str) -> Self {
        let lines = head.split(['\n', '\r']).filter_map(|line| line.split('#').next()?.split_whitespace().next());
        let mut are_statements = lines.map(|word| is_statement(word.trim_end_matches('{')));
        match bare::detect(head) {
            // A title may begin with a statement's word, as in "List at 0x20000000".
            Some(Self::CopyAll) => Self::CopyAll,
            Some(Self::Hex) if bare::is_plain_hex(head) => Self::Hex,
            Some(_) if are_statements.next() == Some(true) => Self::Script,
            Some(form) => form,
            None if are_statements.any(|is_statement| is_statement) => Self::Script,
            None => Self::Hex,
        }
    }
}

/// The text in `reader` as valid UTF-8, without a byte-order mark.
pub(crate) fn decode_text(reader: impl Read + Send) -> impl Read + Send {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true).build(reader)
}
