//! What is known of each kind of mistake.

use std::fmt;
use std::str::FromStr;

use super::Code;

/// How bad a finding is. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing, though it may well be harmless.
    Note,
    /// Likely to spoil a picture.
    Warning,
    /// A hang, a result that is certainly wrong, or work that Magpie has left out.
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

/// How well a rule is known. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Certainty {
    /// Someone ran a console with and without this one mistake.
    Isolated,
    /// Someone reports what a console did.
    Tested,
    /// A reference says so, and gives no test.
    Documented,
    /// The notes of a port or a driver say so, and give no test.
    Reported,
    /// The sources disagree.
    Disputed,
    /// No source says so. It follows from other rules, or from Magpie's own limits.
    Inferred,
}

impl Certainty {
    /// One word, such as `tested`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Isolated => "isolated",
            Self::Tested => "tested",
            Self::Documented => "documented",
            Self::Reported => "reported",
            Self::Disputed => "disputed",
            Self::Inferred => "inferred",
        }
    }

    /// What that word means, as a clause.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Isolated => "someone ran a console with and without this one mistake",
            Self::Tested => "someone reports what a console did",
            Self::Documented => "a reference says so, and gives no test",
            Self::Reported => "the notes of a port or a driver say so, and give no test",
            Self::Disputed => "the sources disagree",
            Self::Inferred => "it follows from other rules, or from Magpie's own limits",
        }
    }
}

impl fmt::Display for Certainty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// What a kind of mistake does to a console.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Harm {
    Hang,
    WrongResult,
    /// A console would be very slow, and Magpie leaves work out.
    PastLimit,
    Risk,
    /// One report speaks of harm, and many programs may do it unharmed.
    Remark,
}

/// A row of the table of codes.
pub(super) struct Entry {
    pub name: &'static str,
    pub harm: Harm,
    pub certainty: Certainty,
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
        match self.entry().harm {
            Harm::Hang | Harm::WrongResult | Harm::PastLimit => Severity::Error,
            Harm::Risk => Severity::Warning,
            Harm::Remark => Severity::Note,
        }
    }

    /// How well its rule is known.
    pub fn certainty(self) -> Certainty {
        self.entry().certainty
    }

    /// Whether it is known to hang a console, at once or in time. Every such code is an error.
    pub fn hangs(self) -> bool {
        self.entry().harm == Harm::Hang
    }

    /// Whether Magpie has left work out at one of its limits, so that the frame's pictures are incomplete. Every such
    /// code is an error.
    pub fn drops_work(self) -> bool {
        self.entry().harm == Harm::PastLimit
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
    fn no_disputed_rule_is_an_error() {
        let mut disputed = Code::ALL.iter().filter(|code| code.certainty() == Certainty::Disputed);
        assert!(disputed.all(|code| code.severity() < Severity::Error));
    }

    #[test]
    fn every_name_leads_back_to_its_code() {
        assert!(Code::ALL.iter().all(|code| code.name().parse() == Ok(*code)));
        assert_eq!("Missing_Finalize".parse(), Ok(Code::MissingFinalize));
        assert!("finalize".parse::<Code>().is_err());
    }
}
