//! Whether words are a whole command list. A bare list has no signature, so this is what keeps other files out.

use magpie_pica::list::Header;
use magpie_pica::register::{self, finalize};

/// A list may have mistakes, but not in more than one of so many commands.
const COMMANDS_FOR_EACH_ODD_ONE: usize = 4;

/// The word at which `words` stop looking like a whole list, and why.
pub fn doubt(words: &[u32]) -> Option<(usize, String)> {
    let survey = Survey::of(words);
    if survey.is_list() {
        let cause = "the list is cut short inside a command";
        return survey.cut_command.map(|word| (word, cause.into()));
    }
    let swapped: Vec<u32> = words.iter().map(|word| word.swap_bytes()).collect();
    let cause = if Survey::of(&swapped).is_list() {
        "the bytes of each word seem reversed: binary words are little-endian, and 8 hex digits are one word's value, \
         as from `xxd -e`"
    } else if words.len() > 2 && Survey::of(&words[1..]).is_list() {
        "the list seems to begin at its second word: is the first a length or a title, or is one missing?"
    } else {
        "this is no dump that Magpie knows: it has no signature, and its words are not GPU commands"
    };
    Some((survey.first_odd.unwrap_or_default(), cause.into()))
}

/// The commands up to the end of the list. What follows that in a buffer is stale, and may be anything.
#[derive(Default)]
struct Survey {
    sound: usize,
    odd: usize,
    first_odd: Option<usize>,
    cut_command: Option<usize>,
}

impl Survey {
    fn of(words: &[u32]) -> Self {
        let mut survey = Self::default();
        let mut start = 0;
        while start < words.len() {
            let Some(&word) = words.get(start + 1) else { return Self { cut_command: Some(start), ..survey } };
            let header = Header(word);
            let rebuilt = Header::new(header.register(), header.mask(), header.extra() as u8, header.is_consecutive());
            if header == rebuilt && header.mask() != 0 && usize::from(header.register()) < register::COUNT {
                survey.sound += 1;
            } else if word != 0 {
                survey.odd += 1;
                survey.first_odd.get_or_insert(start + 1);
            }
            if start + 2 + header.extra() > words.len() {
                return Self { cut_command: Some(start), ..survey };
            }
            if header.register() == finalize::ID && header.mask() != 0 {
                break;
            }
            start += header.words();
        }
        survey
    }

    fn is_list(&self) -> bool {
        self.sound > 0 && self.odd * COMMANDS_FOR_EACH_ODD_ONE <= self.sound + self.odd
    }
}
