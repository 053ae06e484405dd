//! The page of a failed snapshot test.

use std::fmt;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};

/// One self-contained page of failed cases, with expected, actual and difference pictures. It displays as HTML, in
/// which every text that it was given stays text.
#[derive(Debug)]
pub struct FailurePage(Page);

/// A type apart, so that the template engine is no part of the API.
#[derive(Debug, Template)]
#[template(path = "failures.html")]
struct Page {
    suite: String,
    totals: String,
    cases: Vec<(String, Vec<Failure>)>,
}

impl FailurePage {
    /// A page with the name of the suite and a line of totals at its top.
    pub fn new(suite: &str, totals: &str) -> Self {
        Self(Page { suite: suite.into(), totals: totals.into(), cases: Vec::new() })
    }

    /// Adds a case, with what went wrong in it.
    #[must_use]
    pub fn case(mut self, name: &str, failures: Vec<Failure>) -> Self {
        self.0.cases.push((name.into(), failures));
        self
    }
}

impl fmt::Display for FailurePage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// One thing that went wrong in a case.
#[derive(Debug)]
pub struct Failure {
    message: String,
    /// PNGs, in base64.
    actual: Option<String>,
    expected_and_difference: Option<(String, String)>,
    bounds: Option<[u32; 4]>,
    command: Option<String>,
}

impl Failure {
    /// A failure that has only its message.
    pub fn new(message: &str) -> Self {
        Self { message: message.into(), actual: None, expected_and_difference: None, bounds: None, command: None }
    }

    /// Shows the PNG of what was rendered.
    pub fn show_actual(&mut self, actual: &[u8]) {
        self.actual = Some(BASE64_STANDARD.encode(actual));
    }

    /// Shows the PNGs of the snapshot and of the difference, on either side of that.
    pub fn show_expected(&mut self, expected: &[u8], difference: &[u8]) {
        self.expected_and_difference = Some((BASE64_STANDARD.encode(expected), BASE64_STANDARD.encode(difference)));
    }

    /// Outlines the changed pixels in the difference: their first column and row, and their width and height.
    pub fn outline(&mut self, bounds: [u32; 4]) {
        self.bounds = Some(bounds);
    }

    /// Offers a command that leads to the cause.
    pub fn suggest(&mut self, command: &str) {
        self.command = Some(command.into());
    }
}
