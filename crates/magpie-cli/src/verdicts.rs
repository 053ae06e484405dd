//! The verdicts on draws, for a terminal and as JSON.

use std::collections::BTreeMap;
use std::fmt::Write;

use magpie_dump::FieldValue;
use magpie_emu::{Cause, DrawCounts, Loss, RegisterValue, Severity, Subject, Verdict};
use magpie_pica::register;
use serde_json::{Map, Value, json};

use crate::findings::style;
use crate::output::counted;

/// Of the other draws that are lost to one cause, so many are named.
const MOST_NAMED: usize = 12;

/// A verdict in the form of a finding. `origin` is the file, perhaps with a line.
pub fn describe(verdict: &Verdict, origin: &str) -> String {
    let (draw, counts) = (verdict.draw, counts_text(&verdict.counts));
    let Some(Loss { cause, message, remedy, registers, .. }) = &verdict.loss else {
        return format!("draw {draw} shows: {counts}");
    };
    let (style, mut place) = (style(Severity::Warning), verdict.place);
    place.draw = None;
    let mut text = format!("{style}draw {draw} does not show [{cause}]{style:#}: {message}\n  --> {origin}, {place}");
    let notes = [("counts", counts)].into_iter().chain(registers.iter().map(|it| ("see", register_text(it))));
    for (label, note) in notes.chain([("help", (*remedy).into())]) {
        let _ = write!(text, "\n   = {label}: {note}");
    }
    text
}

/// For each cause, the first draw that is lost to it, and the numbers of the others.
pub fn describe_by_cause<'a>(
    verdicts: impl Iterator<Item = &'a Verdict>,
    origin_of: impl Fn(&Verdict) -> String,
) -> Vec<String> {
    let mut groups: BTreeMap<Cause, Vec<&Verdict>> = BTreeMap::new();
    for (cause, verdict) in verdicts.filter_map(|verdict| Some((verdict.cause()?, verdict))) {
        groups.entry(cause).or_default().push(verdict);
    }
    let describe_group = |group: Vec<&Verdict>| {
        let (first, others) = group.split_first()?;
        let mut text = describe(first, &origin_of(first));
        if !others.is_empty() {
            let named: Vec<_> = others.iter().take(MOST_NAMED).map(|other| other.draw.to_string()).collect();
            let (count, rest) =
                (counted(others.len() as u64, "more draw"), if others.len() > MOST_NAMED { ", …" } else { "" });
            let _ = write!(text, "\n   = same cause: {count} ({}{rest})", named.join(", "));
        }
        Some(text)
    };
    groups.into_values().filter_map(describe_group).collect()
}

/// Such as `36 vertices, 12 triangles (6 culled), 900 fragments, 900 pixels written, 850 visible`.
fn counts_text(counts: &DrawCounts) -> String {
    let bracketed =
        |parts: Vec<String>| if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) };
    let dropped = counts.dropped.iter().map(|(cause, count)| format!("{count} {cause}"));
    let rejected = counts.rejected.iter().map(|(test, count)| format!("{count} rejected by the {} test", test.name()));
    format!(
        "{} {}, {}{}, {}{}, {} written, {} visible",
        counts.vertices,
        if counts.vertices == 1 { "vertex" } else { "vertices" },
        counted(counts.triangles, "triangle"),
        bracketed(dropped.collect()),
        counted(counts.fragments, "fragment"),
        bracketed(rejected.collect()),
        counted(counts.written, "pixel"),
        counts.visible,
    )
}

fn fields_of(&RegisterValue { id, value, .. }: &RegisterValue) -> impl Iterator<Item = (String, String)> {
    let fields = register::by_id(id).into_iter().flat_map(|instance| instance.register.fields);
    fields.map(move |field| (field.name.to_ascii_lowercase(), FieldValue::of(field, value).to_string()))
}

/// As a script would write it.
fn register_text(register: &RegisterValue) -> String {
    let name = Subject::Register(register.id).to_string();
    fields_of(register).fold(name, |text, (field, value)| format!("{text} {field}={value}"))
}

pub fn to_json(Verdict { draw, place, counts, loss, .. }: &Verdict) -> Value {
    let register = |register: &RegisterValue| {
        let fields: Map<_, _> = fields_of(register).map(|(name, value)| (name, value.into())).collect();
        json!({ "name": Subject::Register(register.id).to_string(), "id": register.id, "value": register.value, "fields": fields })
    };
    json!({
        "draw": draw,
        "frame": place.frame,
        "list": place.list,
        "word": place.word,
        "cause": loss.as_ref().map(|loss| loss.cause.name()),
        "message": loss.as_ref().map(|loss| &loss.message),
        "remedy": loss.as_ref().map(|loss| loss.remedy),
        "registers": loss.iter().flat_map(|loss| &loss.registers).map(register).collect::<Value>(),
        "vertices": counts.vertices,
        "triangles": counts.triangles,
        "dropped": counts.dropped.iter().map(|&(cause, count)| (cause.name(), count)).collect::<Value>(),
        "fragments": counts.fragments,
        "rejected": counts.rejected.iter().map(|&(test, count)| (test.name(), count)).collect::<Value>(),
        "written": counts.written,
        "visible": counts.visible,
    })
}
