//! Seeded random instructions of every group, against `qemu-arm -cpu arm11mpcore`.
//!
//! The comparison itself needs QEMU and a cross-compiler, so it is ignored unless `.ci/arm` asks for it. It also checks
//! `qemu.txt`, a digest of QEMU's outcomes for the first cases of each group, against which every `cargo test` checks
//! the interpreter.

mod case;
mod groups;
mod outcome;
mod qemu;
mod random;

use std::fmt::Write;

use case::Case;
use groups::{GROUPS, Group};
use outcome::{Outcome, digest};
pub use random::Random;

const DIGESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cpu/differential/qemu.txt");
const DIGESTED_CASES: usize = 2000;

/// The cases of a group, each with its outcome in the interpreter.
fn cases(group: &'static Group) -> impl Iterator<Item = (Case, Outcome)> {
    let mut random = Random::new(group.name);
    let cases =
        std::iter::repeat_with(move || Case::new(group, &mut random)).filter(|case| !case.is_linux_breakpoint());
    cases.filter_map(|case| Outcome::interpreted(&case).map(|outcome| (case, outcome)))
}

fn digest_line(text: &mut String, group: &Group, outcomes: impl Iterator<Item = Outcome>) {
    let words = outcomes.take(DIGESTED_CASES).flat_map(|outcome| outcome.words());
    writeln!(text, "{:08x} {}", digest(words), group.name).unwrap();
}

fn assert_is_recorded(digests: &str) {
    let recorded = std::fs::read_to_string(DIGESTS).unwrap();
    assert_eq!(digests.lines().collect::<Vec<_>>(), recorded.lines().collect::<Vec<_>>(), "run .ci/arm to see why");
}

#[test]
fn outcomes_are_those_recorded_from_qemu() {
    let mut digests = String::new();
    for group in GROUPS {
        digest_line(&mut digests, group, cases(group).map(|(_, outcome)| outcome));
    }
    assert_is_recorded(&digests);
}

/// `MAGPIE_ARM_CASES` sets the number of cases in a group, and `MAGPIE_ARM_RECORD` rewrites the digests.
#[test]
#[ignore = "needs qemu-arm and arm-none-eabi-gcc"]
fn outcomes_are_those_of_qemu() {
    let count = std::env::var("MAGPIE_ARM_CASES").map_or(DIGESTED_CASES, |count| count.parse().unwrap());
    let driver = qemu::build_driver();
    let (mut digests, mut differing) = (String::new(), 0);
    for group in GROUPS {
        let (cases, ours): (Vec<Case>, Vec<Outcome>) = cases(group).take(count).unzip();
        let theirs = qemu::run(&driver, &cases);
        let differences: Vec<usize> = (0..count).filter(|&index| ours[index] != theirs[index]).collect();
        let completed = cases.iter().zip(&theirs).filter(|(case, outcome)| outcome.has_completed(case)).count();
        println!(
            "{}: {count} cases, of which {completed} run to their end and {} differ",
            group.name,
            differences.len()
        );
        for &index in differences.iter().take(3) {
            println!("{}{}", cases[index], ours[index].differences(&theirs[index], &cases[index]));
        }
        differing += differences.len();
        digest_line(&mut digests, group, theirs.into_iter());
    }
    assert_eq!(differing, 0);
    if std::env::var_os("MAGPIE_ARM_RECORD").is_some() {
        std::fs::write(DIGESTS, &digests).unwrap();
    }
    assert_is_recorded(&digests);
}
