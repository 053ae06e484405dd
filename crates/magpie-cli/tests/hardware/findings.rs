//! Cases with one mistake that is known to harm a console, each beside a twin in which it is mended.

use std::path::Path;

use serde::Deserialize;

use crate::{Case, json, judge};

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, PartialOrd)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Deserialize)]
struct Mistake {
    severity: Severity,
}

#[derive(Deserialize)]
struct Checked {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    code: String,
    severity: Severity,
}

fn findings(dump: &Path) -> Vec<Finding> {
    json::<Checked>("check", dump).findings
}

fn faults(case: &Case<Mistake>) -> Vec<String> {
    let mended = findings(&case.folder.join(format!("{}.mended.ctf.gz", case.name)));
    let false_alarms = mended.iter().filter(|finding| finding.severity == Severity::Error);
    let mut faults: Vec<_> = false_alarms.map(|finding| format!("the mended twin gets {}", finding.code)).collect();

    let severity = case.expected.severity;
    let is_new = |finding: &Finding| mended.iter().all(|other| other.code != finding.code);
    if !findings(&case.dump()).iter().any(|finding| finding.severity >= severity && is_new(finding)) {
        faults.push(format!("it gets no {severity:?} that its mended twin lacks"));
    }
    faults
}

#[test]
fn documented_mistakes_are_found() {
    judge("hazards", faults);
}

#[test]
fn reported_mistakes_are_found() {
    judge("reported_hazards", faults);
}
