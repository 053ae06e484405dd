//! The emulator's findings, for a terminal.

use std::fmt::Write;

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use anyhow::{Result, bail};
use magpie_emu::{Code, Finding, Severity};

use crate::output::{counted, tell};

/// Parses a code's name. The refusal says where the names are.
pub fn parse_code(name: &str) -> Result<Code, String> {
    name.parse().map_err(|unknown| format!("{unknown}; `magpie explain` lists the codes"))
}

/// The style of a severity, if standard output takes colours.
pub fn style(severity: Severity) -> Style {
    match severity {
        _ if AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never => Style::new(),
        Severity::Error => AnsiColor::Red.on_default().bold(),
        _ => AnsiColor::Yellow.on_default().bold(),
    }
}

/// A finding as a compiler would print it. `origin` is the file, perhaps with a line.
pub fn describe(finding: &Finding, severity: Severity, origin: &str) -> String {
    let (Finding { code, place, subject, message, count, .. }, style) = (finding, style(severity));
    let mut text = format!("{style}{severity}[{code}]{style:#}: {message}\n  --> {origin}, {place}");
    let notes = [
        subject.map(|subject| ("see", subject.to_string())),
        (*count > 1).then(|| ("repeats", format!("{count} times in all"))),
        Some(("on a console", code.effect().into())),
        Some(("certainty", format!("{} ({})", code.certainty(), code.certainty().meaning()))),
        Some(("help", code.remedy().into())),
    ];
    for (label, note) in notes.into_iter().flatten() {
        let _ = write!(text, "\n   = {label}: {note}");
    }
    text
}

/// `2 errors and 1 warning`, unless there is neither.
pub fn tally(severities: impl Iterator<Item = Severity> + Clone) -> Option<String> {
    let counts = [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(|wanted| {
        let count = severities.clone().filter(|&severity| severity == wanted).count();
        (count > 0).then(|| counted(count as u64, wanted.name()))
    });
    counts.reduce(|all, next| format!("{all} and {next}"))
}

/// Counts the findings of the dump called `file` in one line on standard error, if it has any.
pub fn print(file: &str, findings: &[Finding]) {
    if let Some(tally) = tally(findings.iter().map(|finding| finding.code.severity())) {
        tell(format_args!("Found {tally} in {file}; `magpie check` explains each"));
    }
}

/// Refuses a result for which the emulator has left out work. `file` is what it came from.
pub fn require_complete(file: &str, findings: &[Finding]) -> Result<()> {
    match findings.iter().find(|finding| finding.code.drops_work()) {
        Some(Finding { code, message, place, .. }) => bail!("{file}, {place}: {message}; see `magpie explain {code}`"),
        None => Ok(()),
    }
}
