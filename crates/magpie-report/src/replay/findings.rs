//! The findings, and the draws that raise each.

use magpie_emu::{DrawView, Finding, Subject};
use serde_json::{Value, json};

/// How often each finding had happened after the last command or draw.
#[derive(Default)]
pub struct Tally(Vec<u64>);

impl Tally {
    pub fn update(&mut self, findings: &[Finding]) {
        self.0.clear();
        self.0.extend(findings.iter().map(|finding| finding.count));
    }

    /// The places among the findings of those that a draw which has just been rendered has raised.
    pub fn raised_by(&mut self, draw: &DrawView<'_>) -> Vec<usize> {
        let findings = draw.findings();
        let has_grown = |number: usize| findings[number].count > self.0.get(number).copied().unwrap_or(0);
        let raised = (0..findings.len()).filter(|&it| findings[it].place.draw.is_some() && has_grown(it)).collect();
        self.update(findings);
        raised
    }
}

pub fn describe(Finding { code, place, subject, message, count, .. }: &Finding) -> Value {
    let instruction = match subject {
        Some(Subject::VertexInstruction(word)) => Some(format!("vertex-{word}")),
        Some(Subject::GeometryInstruction(word)) => Some(format!("geometry-{word}")),
        _ => None,
    };
    json!({
        "code": code.name(),
        "severity": code.severity().name(),
        "message": message,
        "place": place.to_string(),
        "subject": subject.map(|subject| subject.to_string()),
        "instruction": instruction,
        "frame": place.frame,
        "draw": place.draw,
        "count": count,
        "effect": code.effect(),
        "remedy": code.remedy(),
    })
}
