//! Each way to crash, and what the report says.

use std::time::Duration;

use magpie_system::{Access, Cause, Console, Crash, Program, Settings, Stop};

use crate::{MOST_FRAMES, program, start, top_pixel};

const STALL_LIMIT: Duration = Duration::from_millis(50);

fn crash_of(program: &Program, failure: &str) -> Crash {
    let mut console = Console::new(program, Settings::default().arguments([failure]).stall_limit(STALL_LIMIT)).unwrap();
    match console.run_to_stop(MOST_FRAMES) {
        Some(Stop::Crash(crash)) => *crash,
        other => panic!("{failure} ended with {other:?}"),
    }
}

fn crash(failure: &str) -> Crash {
    crash_of(&program("crash.3dsx").with_companion(program("crash.elf")), failure)
}

#[track_caller]
fn assert_mentions(crash: &Crash, parts: &[&str]) {
    let report = crash.to_string();
    for part in parts {
        assert!(report.contains(part), "{part:?} is not in:\n{report}");
    }
}

#[test]
fn a_fault_has_its_address_its_kind_and_its_function() {
    let cases = [
        ("null", 0x10, Access::Write, "write_to_null"),
        ("unmapped", 0x0BAD_F00C, Access::Read, "read_unmapped"),
        ("code", 0x10_0000, Access::Write, "write_to_code"),
    ];
    for (failure, address, access, function) in cases {
        let crash = crash(failure);
        assert_eq!(crash.cause, Cause::Fault(magpie_system::Fault { address, access, misaligned: false }));
        assert_mentions(&crash, &[&format!("{address:#010x}"), function, "main+"]);
    }
}

#[test]
fn misalignment_running_data_and_a_full_stack_are_faults() {
    let cases = [("misaligned", Access::Read, true), ("data", Access::Execute, false), ("stack", Access::Write, false)];
    for (failure, access, misaligned) in cases {
        let Cause::Fault(fault) = crash(failure).cause else { panic!("{failure} is no fault") };
        assert_eq!((fault.access, fault.misaligned), (access, misaligned), "{failure}");
    }
}

#[test]
fn the_report_has_the_instruction_and_the_registers() {
    let crash = crash("unmapped");
    let pc = format!("pc {:#010x}", crash.address.unwrap());
    assert_mentions(&crash, &["ldr r3, [r3", "r3 0x0badf00c", &pc, "cpsr", "fpscr"]);
}

#[test]
fn functions_are_named_only_by_the_programs_own_elf() {
    let with_another = program("crash.3dsx").with_companion(program("scene.elf"));
    let unnamed = crash_of(&program("crash.3dsx"), "null");
    assert!(!unnamed.to_string().contains("write_to_null"));
    assert_eq!(crash_of(&with_another, "null"), unnamed);
    assert_mentions(&crash_of(&program("crash.elf"), "null"), &["write_to_null"]);
}

#[test]
fn traps_breaks_and_endless_loops_are_told_apart() {
    let cases = [
        ("trap", Cause::Undefined, "udf"),
        ("bkpt", Cause::Breakpoint, "hit_breakpoint"),
        ("break", Cause::Break(0), "panic"),
        ("spin", Cause::Stall(STALL_LIMIT), "spin+"),
    ];
    for (failure, cause, part) in cases {
        let crash = crash(failure);
        assert_eq!(crash.cause, cause);
        assert_mentions(&crash, &[part]);
    }
}

#[test]
fn a_deadlock_says_what_each_thread_waits_for() {
    let mut console = start("crash.elf", Settings::default().arguments(["deadlock"]));
    let Some(Stop::Crash(crash)) = console.run_to_stop(MOST_FRAMES) else { panic!("it has not crashed") };
    assert_eq!(crash.cause, Cause::Deadlock);
    assert_eq!(crash.to_string().matches("waits for a mutex").count(), 2, "{crash}");
}

#[test]
fn the_frames_before_a_crash_are_kept_and_it_stays_crashed() {
    let mut console = start("crash.3dsx", Settings::default());
    for color in [[0, 0x80, 0], [0x80, 0, 0]] {
        console.run_frame().unwrap();
        assert_eq!(top_pixel(&console, 0, 0), color);
    }
    let stop = console.run_frame().unwrap_err();
    assert!(matches!(&stop, Stop::Crash(crash) if crash.frame == 2), "{stop}");
    assert_eq!(console.run_frame(), Err(stop));
}
