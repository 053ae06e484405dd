//! Habits from other languages and locales. Each shifts or spoils a line's words, so the fault may show far from it.

use super::commas;
use crate::error::quoted;

/// What may be behind a fault in `line`, whose `statement` is the part before any comment.
pub fn for_line(statement: &str, line: &str) -> Option<String> {
    if let Some(span) = commas::decimal(statement) {
        return Some(format!("if {} is one number, write it with a point", quoted(&statement[span])));
    }
    let hint = if statement.contains("//") || statement.contains("/*") {
        "a comment begins with `#`"
    } else if statement.contains(';') {
        "a statement needs no `;`: spaces separate its words, and a comment begins with `#`"
    } else if statement.contains('(') {
        "a statement's arguments have no brackets"
    } else if statement.split_once('{').is_some_and(|(_, rest)| !rest.trim().is_empty()) {
        "a block's rows begin on the line after its `{`"
    } else if is_web_color(&line[statement.len()..]) {
        "`#` begins a comment, and a colour is three numbers from 0 to 1"
    } else {
        return None;
    };
    Some(hint.into())
}

fn is_web_color(comment: &str) -> bool {
    let digits = comment.trim_start_matches('#').trim_end();
    matches!(digits.len(), 3 | 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}
