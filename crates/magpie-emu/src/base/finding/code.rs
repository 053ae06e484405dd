//! What is known of each kind of mistake.

use std::fmt;
use std::str::FromStr;

use super::Code;

/// How bad a finding is. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing, and harmless.
    Note,
    /// Likely to spoil a picture.
    Warning,
    /// A hang, or a result that is certainly wrong.
    Error,
}

impl Severity {
    /// `note`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// What a kind of mistake does to a console.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Harm {
    Hang,
    WrongResult,
    Risk,
}

/// A row of the table of codes.
pub(super) struct Entry {
    pub name: &'static str,
    pub harm: Harm,
    pub rule: &'static str,
    pub effect: &'static str,
    pub remedy: &'static str,
    pub example: &'static str,
    pub source: &'static str,
}

impl Code {
    /// The stable name, such as `missing-finalize`.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// How bad it is.
    pub fn severity(self) -> Severity {
        if self.entry().harm == Harm::Risk { Severity::Warning } else { Severity::Error }
    }

    /// Whether it is known to hang a console, at once or in time. Every such code is an error.
    pub fn hangs(self) -> bool {
        self.entry().harm == Harm::Hang
    }

    /// When it is reported, in whole sentences.
    pub fn rule(self) -> &'static str {
        self.entry().rule
    }

    /// What a console does, as a clause.
    pub fn effect(self) -> &'static str {
        self.entry().effect
    }

    /// What to do about it, as a clause.
    pub fn remedy(self) -> &'static str {
        self.entry().remedy
    }

    /// The lines of a script that make the mistake.
    pub fn example(self) -> &'static str {
        self.entry().example
    }

    /// The documents or reports that the rule comes from.
    pub fn source(self) -> &'static str {
        self.entry().source
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// A name that no [`Code`] has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownCode(String);

impl fmt::Display for UnknownCode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "no finding is called `{}`", self.0)
    }
}

impl std::error::Error for UnknownCode {}

impl FromStr for Code {
    type Err = UnknownCode;

    /// Takes a name in either case, with hyphens or underscores.
    fn from_str(text: &str) -> Result<Self, UnknownCode> {
        let name = text.trim().replace('_', "-");
        let code = Self::ALL.iter().find(|code| code.name().eq_ignore_ascii_case(&name));
        code.copied().ok_or_else(|| UnknownCode(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_leads_back_to_its_code() {
        assert!(Code::ALL.iter().all(|code| code.name().parse() == Ok(*code)));
        assert_eq!("Missing_Finalize".parse(), Ok(Code::MissingFinalize));
        assert!("finalize".parse::<Code>().is_err());
    }
}
