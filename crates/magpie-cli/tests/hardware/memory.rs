//! Cases that give the bytes that a console left in memory.

use std::fs;

use serde::Deserialize;

use crate::{Case, judge, run};

#[derive(Deserialize)]
struct Memory {
    expect: Vec<Range>,
}

#[derive(Deserialize)]
struct Range {
    address: String,
    note: String,
    #[serde(flatten)]
    content: Content,
}

/// A range's bytes or their checksum, in hexadecimal.
#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Bytes { bytes: String },
    Checksum { crc32: String, length: usize },
}

impl Range {
    fn length(&self) -> usize {
        match &self.content {
            Content::Bytes { bytes } => bytes.len() / 2,
            Content::Checksum { length, .. } => *length,
        }
    }

    fn fault(&self, saved: &[u8]) -> Option<String> {
        let (seen, expected) = match &self.content {
            Content::Bytes { bytes } => (hex::encode(saved), bytes),
            Content::Checksum { crc32, .. } => (format!("{:08x}", crc32fast::hash(saved)), crc32),
        };
        (seen != *expected).then(|| format!("{} is {seen}, not {expected}", self.note))
    }
}

fn faults(case: &Case<Memory>) -> Vec<String> {
    let ranges = || case.expected.expect.iter().enumerate();
    let saves: Vec<String> =
        ranges().map(|(index, range)| format!("--save={}:{}={index}.bin", range.address, range.length())).collect();
    let folder = run(&case.dump(), &saves.iter().map(String::as_str).collect::<Vec<_>>());
    let saved = |index: usize| fs::read(folder.path().join(format!("{index}.bin"))).unwrap();
    ranges().filter_map(|(index, range)| range.fault(&saved(index))).collect()
}

#[test]
fn fills_transfers_and_copies_leave_a_consoles_bytes() {
    judge("transfers", faults);
}

#[test]
fn draws_leave_a_consoles_bytes() {
    judge("console", faults);
}
