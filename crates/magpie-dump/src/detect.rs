//! Tells a dump's form from its content.

use std::io;

use encoding_rs::Encoding;

use crate::error::Fault;
use crate::form::Form;
use crate::source::decode_text;
use crate::{bare, citrace, foreign, native, script};

/// Text with a few stray bytes is still text, so that its reader can name their line. A binary file has more than one
/// unprintable character in this many.
const CHARACTERS_FOR_EACH_STRAY_ONE: usize = 8;

/// The form of a file that begins with `head`, unless it is known to be something else.
pub(crate) fn detect(head: &[u8]) -> Result<Form, Fault> {
    if head.starts_with(citrace::MAGIC) {
        return Ok(Form::CiTrace);
    }
    if head.starts_with(&native::MAGIC[..4]) {
        return Ok(Form::Native);
    }
    // A list's first word may be anything, even another format's signature.
    if Encoding::for_bom(head).is_none() && bare::is_binary_list(head) {
        return Ok(Form::Binary);
    }
    foreign::refuse(head)?;
    let text = io::read_to_string(decode_text(head)).unwrap_or_default();
    Ok(if is_text(&text) { detect_text(&text.replace('\0', " ")) } else { Form::Binary })
}

fn is_text(head: &str) -> bool {
    if !head.contains(bare::is_never_in_text) {
        return true;
    }
    // A buffer that is saved whole ends in zeros.
    let head = head.trim_end_matches('\0');
    let is_unprintable =
        |letter: &char| *letter == char::REPLACEMENT_CHARACTER || (letter.is_control() && !letter.is_whitespace());
    let unprintable = head.chars().filter(is_unprintable).count();
    unprintable * CHARACTERS_FOR_EACH_STRAY_ONE < head.chars().count()
}

fn detect_text(head: &str) -> Form {
    let statements = || head.split(['\n', '\r']).filter_map(script::Resemblance::of_line);
    let first = statements().next();
    let has_statement = || statements().any(|line| line == script::Resemblance::Statement);
    match bare::detect(head) {
        // A title may begin with a statement's word, as in "Load of frame 3".
        Some(Form::Hex) if bare::is_plain_hex(head) => Form::Hex,
        Some(Form::CopyAll) => Form::CopyAll,
        // The code around an array may have one too.
        Some(Form::Array) if first != Some(script::Resemblance::Statement) => Form::Array,
        _ if has_statement() || first == Some(script::Resemblance::Slip) => Form::Script,
        _ => Form::Hex,
    }
}
