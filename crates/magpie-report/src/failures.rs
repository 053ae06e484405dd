//! The page of a failed snapshot test.

use std::fmt;

use askama::Template;
use magpie_emu::{BufferKind, Picture};
use serde_json::json;

use crate::blobs::{Blob, Blobs, Encoded};
use crate::patch::{Content, Plane};
use crate::script;

/// One self-contained page of failed cases, with expected, actual and difference pictures. It displays as HTML, in
/// which every text that it was given stays text.
#[derive(Debug)]
pub struct FailurePage {
    suite: String,
    totals: String,
    cases: Vec<Case>,
    blobs: Blobs,
}

#[derive(Debug)]
struct Case {
    name: String,
    entries: Vec<Entry>,
}

/// A failure whose pictures have gone into blobs.
#[derive(Debug)]
struct Entry {
    message: String,
    /// What the page's script needs to know of the pictures, as JSON.
    comparison: Option<String>,
    has_expected: bool,
    bounds: Option<[u32; 4]>,
    command: Option<PixelCommand>,
}

/// A type apart, so that the template engine is no part of the API.
#[derive(Template)]
#[template(path = "failures.html")]
struct Page<'a> {
    suite: &'a str,
    totals: &'a str,
    cases: &'a [Case],
    blobs: Vec<Blob<'a>>,
    script: String,
}

impl FailurePage {
    /// A page with the name of the suite and a line of totals at its top.
    pub fn new(suite: &str, totals: &str) -> Self {
        Self { suite: suite.into(), totals: totals.into(), cases: Vec::new(), blobs: Blobs::default() }
    }

    /// Adds a case, with what went wrong in it.
    #[must_use]
    pub fn case(mut self, name: &str, failures: Vec<Failure>) -> Self {
        let entries = failures.into_iter().map(|failure| failure.store(&mut self.blobs)).collect();
        self.cases.push(Case { name: name.into(), entries });
        self
    }
}

impl fmt::Display for FailurePage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { suite, totals, cases, blobs } = self;
        Page { suite, totals, cases, blobs: blobs.in_order(), script: script::of_failures() }.fmt(out)
    }
}

/// One thing that went wrong in a case.
#[derive(Debug)]
pub struct Failure {
    message: String,
    kind: BufferKind,
    bits: u32,
    actual: Option<Encoded>,
    expected_and_difference: Option<[Encoded; 2]>,
    bounds: Option<[u32; 4]>,
    command: Option<PixelCommand>,
}

/// A command about one pixel, whose position the page changes on a click.
#[derive(Debug)]
struct PixelCommand {
    start: String,
    position: [u32; 2],
    options: String,
}

impl Failure {
    /// A failure that has only its message.
    pub fn new(message: &str) -> Self {
        let (actual, expected_and_difference, bounds, command) = Default::default();
        let (kind, bits) = (BufferKind::Color, u32::BITS);
        Self { message: message.into(), kind, bits, actual, expected_and_difference, bounds, command }
    }

    /// Shows what was rendered: a screen's colours, or a buffer of `kind` with `bits` to a pixel.
    pub fn show_actual(&mut self, actual: &Picture, kind: BufferKind, bits: u32) {
        (self.kind, self.bits) = (kind, bits);
        self.actual = Some(self.encode(actual));
    }

    /// Shows the snapshot and the difference, on either side of [that](Self::show_actual).
    pub fn show_expected(&mut self, expected: &Picture, difference: &Picture) {
        self.expected_and_difference = Some([self.encode(expected), Encoded::of_picture(difference)]);
    }

    /// Outlines the changed pixels in the difference: their first column and row, and their width and height.
    pub fn outline(&mut self, bounds: [u32; 4]) {
        self.bounds = Some(bounds);
    }

    /// Offers a command that leads to the cause: its `start`, the column and row of a pixel, and its `options`.
    pub fn suggest(&mut self, start: &str, position: [u32; 2], options: &str) {
        self.command = Some(PixelCommand { start: start.into(), position, options: options.into() });
    }

    /// A picture of a depth or stencil buffer has each value in its top bits. This gives the values back.
    fn encode(&self, picture: &Picture) -> Encoded {
        let word: &dyn Fn(u32) -> u32 = match self.kind {
            BufferKind::Depth => &|pixel| pixel >> (u32::BITS - self.bits.clamp(1, 24)),
            BufferKind::Stencil => &|pixel| pixel & 0xFF00_0000,
            _ => return Encoded::of_picture(picture),
        };
        let words: Vec<_> = picture.pixels().iter().map(|&pixel| word(u32::from_be_bytes(pixel))).collect();
        Encoded::of_plane(Plane { content: Content::Depth, width: picture.width(), words: &words })
    }

    fn store(self, blobs: &mut Blobs) -> Entry {
        let Self { message, kind, bits, actual, expected_and_difference, bounds, command } = self;
        let others = expected_and_difference.map(|pictures| pictures.map(|picture| blobs.add_encoded(picture)));
        let comparison = actual.map(|actual| {
            let (actual, expected, difference) = (blobs.add_encoded(actual), others.map(|it| it[0]), others.map(|it| it[1]));
            json!({ "view": kind.name(), "bits": bits, "actual": actual, "expected": expected, "difference": difference })
        });
        Entry {
            message,
            comparison: comparison.map(|it| it.to_string()),
            has_expected: others.is_some(),
            bounds,
            command,
        }
    }
}
