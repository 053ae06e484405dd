//! Commas that may be part of a number, as in `0,5` and `1,024`. Everywhere else a comma parts two words.

use std::ops::Range;

use crate::script::error::offset_in;

/// The bytes of the first `0,5` in `text`, unless the text also has commas that can only part numbers, as in `0.5,1`.
pub fn decimal(text: &str) -> Option<Range<usize>> {
    let is_decimal = |group: &str| {
        let mantissa = group.trim_start_matches(['-', '+']).split(['e', 'E']).next().unwrap_or_default();
        mantissa.split_once(',').is_some_and(|(whole, fraction)| are_digits(whole) && are_digits(fraction))
    };
    let first = groups(text).next()?;
    groups(text).all(|group| is_decimal(&text[group])).then_some(first)
}

/// The bytes of the first `1,024` in `text`. Without the 0, as in `1,200`, it is taken for two numbers.
pub fn thousands(text: &str) -> Option<Range<usize>> {
    groups(text).find(|group| {
        let Some((first, rest)) = text[group.clone()].trim_start_matches('-').split_once(',') else { return false };
        let leads = are_digits(first) && first.len() <= 3 && !first.starts_with('0');
        leads && rest.split(',').all(|part| part.len() == 3 && are_digits(part)) && text[group.clone()].contains(",0")
    })
}

/// The runs of text that have a comma within them, and no space or `=`.
fn groups(text: &str) -> impl Iterator<Item = Range<usize>> {
    let runs = text.split(|letter: char| letter.is_whitespace() || letter == '=').map(|run| run.trim_matches(','));
    runs.filter(|run| run.contains(',')).map(|run| {
        let start = offset_in(text, run);
        start..start + run.len()
    })
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
