//! Tells a dump's form from its content.

use std::io;

use crate::form::Form;
use crate::script::is_statement;
use crate::source::decode_text;
use crate::{bare, citrace, native};

/// The form of a file that begins with `head`.
pub(crate) fn detect(head: &[u8]) -> Form {
    if head.starts_with(citrace::MAGIC) {
        return Form::CiTrace;
    }
    if head.starts_with(&native::MAGIC[..4]) {
        return Form::Native;
    }
    let text = io::read_to_string(decode_text(head)).unwrap_or_default();
    if text.chars().any(|character| character < '\x08') { Form::Binary } else { detect_text(&text) }
}

fn detect_text(head: &str) -> Form {
    let lines = head.split(['\n', '\r']).filter_map(|line| line.split('#').next()?.split_whitespace().next());
    let mut are_statements = lines.map(|word| is_statement(word.trim_end_matches('{')));
    match bare::detect(head) {
        // A title may begin with a statement's word, as in "List at 0x20000000".
        Some(Form::CopyAll) => Form::CopyAll,
        Some(Form::Hex) if bare::is_plain_hex(head) => Form::Hex,
        Some(_) if are_statements.next() == Some(true) => Form::Script,
        Some(form) => form,
        None if are_statements.any(|is_statement| is_statement) => Form::Script,
        None => Form::Hex,
    }
}
