//! Whether words are a whole command list. A bare list has no signature, so this is what keeps other files out.

use magpie_pica::list::{Header, commands};
use magpie_pica::register;

/// A list may have mistakes, but not in more than one of so many commands.
const COMMANDS_FOR_EACH_ODD_ONE: usize = 4;
/// A file that begins with so many sound commands is a list, whatever follows.
const TELLING_COMMANDS: usize = 4;
const OUT_OF_STEP: &str = "the words stop being GPU commands here: is one missing, or one too many?";

/// Whether `words` look like a list, which may be cut short.
fn is_list(words: &[u32]) -> bool {
    Survey::of(words).is_list()
}

/// The same, with the mistakes that [`doubt`] knows by name.
pub fn resembles_list(words: &[u32]) -> bool {
    let survey = Survey::of(words);
    survey.is_list() || survey.begins_as_list() || is_reversed_list(words) || is_shifted_list(words)
}

fn is_reversed_list(words: &[u32]) -> bool {
    is_list(&words.iter().map(|word| word.swap_bytes()).collect::<Vec<_>>())
}

fn is_shifted_list(words: &[u32]) -> bool {
    words.len() > 2 && is_list(&words[1..])
}

/// Whether a program might mean `header`: it writes some bytes of a register that exists.
pub fn is_sound(header: Header) -> bool {
    header.0 & Header::RESERVED_BITS == 0 && header.mask() != 0 && usize::from(header.register()) < register::COUNT
}

/// The word at which `words` stop looking like a whole list, and why.
pub fn doubt(words: &[u32]) -> Option<(usize, String)> {
    let survey = Survey::of(words);
    if survey.is_list() {
        let start = survey.cut_command?;
        // A value that is taken for a header often announces more words than there are.
        return Some(match survey.first_odd {
            Some(odd) if odd == start + 1 => (odd, OUT_OF_STEP.into()),
            _ => (start, "the list is cut short inside a command".into()),
        });
    }
    let cause = if is_reversed_list(words) {
        "the bytes of each word seem reversed: binary words are little-endian, and 8 hex digits are one word's value, \
         as from `xxd -e`"
    } else if is_shifted_list(words) {
        "the list seems to begin at its second word: is the first a length or a title, or is one missing?"
    } else if survey.begins_as_list() {
        OUT_OF_STEP
    } else {
        "this is no dump that Magpie knows: it has no signature, and its words are not GPU commands"
    };
    Some((survey.first_odd.unwrap_or_default(), cause.into()))
}

/// The commands up to the end of the list, or its jump. What follows that in a buffer is stale, and may be anything.
#[derive(Default)]
struct Survey {
    sound: usize,
    odd: usize,
    sound_before_odd: usize,
    first_odd: Option<usize>,
    cut_command: Option<usize>,
}

impl Survey {
    fn of(words: &[u32]) -> Self {
        let mut survey = Self::default();
        let mut end = 0;
        for command in commands(words) {
            if is_sound(command.header) {
                survey.sound += 1;
                survey.sound_before_odd += usize::from(survey.odd == 0);
            } else if command.header.0 != 0 {
                survey.odd += 1;
                survey.first_odd.get_or_insert(command.start + 1);
            }
            if command.is_cut_short() {
                return Self { cut_command: Some(command.start), ..survey };
            }
            if command.exit().is_some() {
                return survey;
            }
            end = command.end();
        }
        Self { cut_command: (end < words.len()).then_some(end), ..survey }
    }

    fn begins_as_list(&self) -> bool {
        self.sound_before_odd >= TELLING_COMMANDS
    }

    fn is_list(&self) -> bool {
        self.sound > 0 && self.odd * COMMANDS_FOR_EACH_ODD_ONE <= self.sound + self.odd
    }
}
