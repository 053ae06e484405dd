//! Which findings fail a check or a test. The flags and `magpie.toml` take the same words.

use std::str::FromStr;

use magpie_emu::{Code, Severity};
use serde::Deserialize;

use crate::findings::parse_code;

// Errors fail unless they are allowed, and other findings only if they are denied.
#[derive(clap::Args, Clone, Default)]
pub struct Policy {
    /// Leave out the findings of this code, or all `errors` or `warnings`; repeatable
    #[arg(short = 'A', long, value_name = "CODE", value_delimiter = ',')]
    pub allow: Vec<Findings>,
    /// Fail on this code, or on all `warnings`, as on errors; repeatable
    #[arg(short = 'D', long, value_name = "CODE", value_delimiter = ',')]
    pub deny: Vec<Findings>,
}

impl Policy {
    /// The severity that the user has given a code, or nothing if it is allowed.
    ///
    /// A code's name counts before its severity, and after that `allow` counts before `deny`.
    pub fn severity(&self, code: Code) -> Option<Severity> {
        let (name, own) = (Findings::Named(code), code.severity());
        let is_denied_by_name = self.deny.contains(&name);
        if self.allow.contains(&name) || (self.allow.contains(&Findings::Of(own)) && !is_denied_by_name) {
            return None;
        }
        let is_denied_by_severity = self.deny.iter().any(|word| matches!(*word, Findings::Of(least) if least <= own));
        Some(if is_denied_by_name || is_denied_by_severity { Severity::Error } else { own })
    }

    /// Adds the words of `other`.
    pub fn extend(&mut self, other: &Self) {
        self.allow.extend(&other.allow);
        self.deny.extend(&other.deny);
    }
}

/// One word of `allow` or `deny`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Findings {
    Of(Severity),
    Named(Code),
}

impl FromStr for Findings {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim().to_ascii_lowercase();
        let singular = word.strip_suffix('s').unwrap_or(&word);
        let mut severities = [Severity::Error, Severity::Warning, Severity::Note].into_iter();
        match severities.find(|severity| severity.name() == singular) {
            Some(severity) => Ok(Self::Of(severity)),
            None => {
                parse_code(text).map(Self::Named).map_err(|cause| cause + ", and `errors` and `warnings` are groups")
            }
        }
    }
}

impl TryFrom<String> for Findings {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
