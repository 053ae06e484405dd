//! The name that a mistyped word was most likely meant to be.

/// No name is this long, and the cost of a comparison grows with the length.
const LONGEST_WORD: usize = 64;
/// A name is near if there is at most one slip for this many letters of it.
const LETTERS_FOR_EACH_SLIP: usize = 3;

/// The first of `names` that is nearest to `word`, if any is near. Letter case does not count.
pub fn nearest<Name: AsRef<str>>(word: &str, names: impl IntoIterator<Item = Name>) -> Option<Name> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = word.to_ascii_lowercase();
    let slips = names.into_iter().map(|name| (strsim::osa_distance(&word, &name.as_ref().to_ascii_lowercase()), name));
    let near = slips.filter(|(slips, name)| slips * LETTERS_FOR_EACH_SLIP <= name.as_ref().len());
    near.min_by_key(|&(slips, _)| slips).map(|(_, name)| name)
}

/// The end of a message that suggests the nearest of `names`, or nothing.
pub fn suggestion<Name: AsRef<str>>(word: &str, names: impl IntoIterator<Item = Name>) -> String {
    nearest(word, names).map(|name| format!("; did you mean `{}`?", name.as_ref())).unwrap_or_default()
}
