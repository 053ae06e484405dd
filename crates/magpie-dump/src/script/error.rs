//! Faults that show their line, with a caret.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::error::{Fault, Place};

/// How much of a line is shown on each side of where a fault begins.
const CONTEXT_BYTES: usize = 100;

pub type Parsed<T> = Result<T, Fault>;

/// A fault in the bytes `span` of the line `text`.
pub fn fault(number: usize, text: &str, span: Range<usize>, message: &str) -> Fault {
    let start = text.floor_char_boundary(span.start.saturating_sub(CONTEXT_BYTES));
    let end = text.ceil_char_boundary(span.start + CONTEXT_BYTES);
    let caret = AnnotationKind::Primary.span(span.start - start..span.end.min(end) - start);
    let snippet = Snippet::source(&text[start..end]).line_start(number).annotation(caret);
    let excerpt = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
    Fault::at(Place::Line(number as u64), format!("{message}\n{excerpt}"))
}

/// Where `part`, which is a slice of `text`, begins in it.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
