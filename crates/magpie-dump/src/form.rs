//! The forms that dumps come in.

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
}
