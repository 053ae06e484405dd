//! Programs that crash, or exit with a status other than 0.
//!
//! To a subcommand, such a program's frames just end, so that it still writes what it has. The failure waits here until
//! the subcommand is done, and then makes the exit status 1.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use magpie_system::Stop;

static FAILURES: Mutex<Vec<Failure>> = Mutex::new(Vec::new());

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub program: String,
    pub stop: Stop,
}

impl Failure {
    /// A subcommand may run a program twice, so a repeat is dropped.
    pub fn defer(self) {
        let mut failures = FAILURES.lock().unwrap_or_else(PoisonError::into_inner);
        if !failures.contains(&self) {
            failures.push(self);
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.program, self.stop)
    }
}

impl std::error::Error for Failure {}

pub fn take_failures() -> Vec<Failure> {
    std::mem::take(&mut FAILURES.lock().unwrap_or_else(PoisonError::into_inner))
}
