//! What an operating system relies on: budgets, stops, hooks, the monitor and the cache of code.

use magpie_arm::{Access, Fault, InstructionSet, LR, Memory, PC, Registers, Run, Stop, disassemble};

use crate::{CODE, DATA, END, Machine, SVC_0};

/// Adds the numbers from 10 down to 1 in `r0`, in 33 instructions.
const SUM: [u32; 6] = [
    0xE3A0_0000, // mov r0, #0
    0xE3A0_100A, // mov r1, #10
    0xE080_0001, // add r0, r0, r1
    0xE251_1001, // subs r1, r1, #1
    0x1AFF_FFFC, // bne to the add
    0xEF00_002A, // svc 42
];

#[test]
fn every_budget_is_kept_exactly_and_gives_the_same_result() {
    for budget in 1..33 {
        let mut machine = Machine::new(&SUM);
        for _ in 0..32 / budget {
            assert_eq!(machine.run(budget), Run { executed: budget, stop: Stop::Budget });
        }
        assert_eq!(machine.run(budget), Run { executed: 32 % budget + 1, stop: Stop::SupervisorCall(42) });
        assert_eq!((machine.registers.r[0], machine.registers.r[PC]), (55, CODE + 24));
    }
}

#[test]
fn the_least_and_the_greatest_budget_work() {
    let mut machine = Machine::new(&SUM);
    assert_eq!(machine.run(0), Run { executed: 0, stop: Stop::Budget });
    assert_eq!(machine.run(u64::MAX), Run { executed: 33, stop: Stop::SupervisorCall(42) });
}

#[test]
fn running_off_the_end_of_memory_faults_at_the_first_missing_word() {
    let fault = Fault { address: END, access: Access::Execute, misaligned: false };
    assert_eq!(Machine::new(&[]).run(10_000), Run { executed: u64::from(END - CODE) / 4, stop: Stop::Fault(fault) });
    assert_eq!(fault.to_string(), "jump to a bad address, 0x00004000");
}

#[test]
fn a_fault_leaves_the_registers_as_they_were() {
    let cases = [
        (0xE5B1_0004, END - 4, END, Access::Read, false), // ldr r0, [r1, #4]!
        (0xE481_0004, END - 2, END - 2, Access::Write, false), // str r0, [r1], #4
        (0xE1C1_00D0, END - 4, END, Access::Read, false), // ldrd r0, r1, [r1]
        (0xE891_0006, END - 4, END, Access::Read, false), // ldm r1, {r1, r2}
        (0xE8A1_000C, DATA + 2, DATA + 2, Access::Write, true), // stm r1!, {r2, r3}
        (0xED91_0A00, DATA + 1, DATA + 1, Access::Read, true), // vldr s0, [r1]
    ];
    for (instruction, base, address, access, misaligned) in cases {
        let mut machine = Machine::new(&[instruction]);
        machine.registers.r[..2].copy_from_slice(&[7, base]);
        let before = machine.registers.clone();
        assert_eq!(machine.run(1), Run { executed: 0, stop: Stop::Fault(Fault { address, access, misaligned }) });
        assert_eq!(machine.registers, before, "{instruction:08x}");
    }
}

#[test]
fn each_stop_has_its_number_and_its_place() {
    let cases = [
        (0xE121_2374, CODE, Stop::Breakpoint(0x1234), CODE),
        (0xE300_0001, CODE, Stop::Undefined, CODE), // movw r0, #1
        (0xEF12_3456, CODE, Stop::SupervisorCall(0x12_3456), CODE + 4),
        (0xBE07, CODE + 1, Stop::Breakpoint(7), CODE),
        (0xDF32, CODE + 1, Stop::SupervisorCall(0x32), CODE + 2),
    ];
    for (instruction, entry, stop, pc) in cases {
        let mut machine = Machine::new(&[instruction]);
        machine.registers.jump(entry);
        assert_eq!((machine.run(5).stop, machine.registers.r[PC]), (stop, pc));
    }
}

#[test]
fn a_hook_stops_before_its_instruction_each_time() {
    let mut machine = Machine::new(&SUM);
    machine.run(1);
    machine.cpu.add_hook(CODE + 16);
    let mut counters = Vec::new();
    while machine.run(100).stop == Stop::Hook {
        assert_eq!(machine.registers.r[PC], CODE + 16);
        counters.push(machine.registers.r[1]);
    }
    assert_eq!((counters, machine.registers.r[0]), ((0..10).rev().collect(), 55));
}

#[test]
fn a_hook_stops_each_thread_and_one_that_was_moved_away() {
    let mut machine = Machine::new(&SUM);
    machine.cpu.add_hook(CODE + 8);
    assert_eq!(machine.run(100).stop, Stop::Hook);
    let other = machine.cpu.run(&mut Registers::starting_at(CODE), &mut machine.memory, 100);
    assert_eq!(other, Run { executed: 2, stop: Stop::Hook });
    machine.registers.jump(CODE);
    assert_eq!(machine.run(100), Run { executed: 2, stop: Stop::Hook });
}

#[test]
fn a_switch_of_threads_makes_an_exclusive_store_fail() {
    for is_switched in [false, true] {
        let mut machine = Machine::new(&[0xE191_0F9F, 0xE181_2F93]); // ldrex r0, [r1]; strex r2, r3, [r1]
        machine.registers.r[1..4].copy_from_slice(&[DATA, 9, 77]);
        machine.run(1);
        if is_switched {
            machine.cpu.clear_exclusive();
        }
        machine.run(1);
        let expected = if is_switched { (1, Some(0)) } else { (0, Some(77)) };
        assert_eq!((machine.registers.r[2], machine.memory.read_u32(DATA)), expected);
    }
}

#[test]
fn changed_code_runs_once_it_is_invalidated() {
    let mut machine = Machine::new(&[SVC_0]);
    let mut change_and_run = |number: u32, address: u32, length: u32| {
        machine.memory.write_u32(CODE, SVC_0 + number);
        machine.cpu.invalidate(address, length);
        machine.registers.jump(CODE);
        machine.run(1).stop
    };
    assert_eq!(change_and_run(1, 0, 0), Stop::SupervisorCall(1));
    assert_eq!(change_and_run(2, 0, CODE), Stop::SupervisorCall(1));
    assert_eq!(change_and_run(3, CODE + 3, 1), Stop::SupervisorCall(3));
    assert_eq!(change_and_run(4, 2, u32::MAX), Stop::SupervisorCall(4));
}

#[test]
fn more_code_than_the_cache_holds_still_runs() {
    const PAGES: u32 = 2100;
    let mut machine = Machine::new(&[]);
    machine.memory.bytes.resize((PAGES as usize + 1) << 12, 0);
    for page in 0..PAGES {
        machine.memory.write_u32(CODE + (page << 12), 0xEA00_03FE); // b to the next page
    }
    machine.memory.write_u32(CODE + (PAGES << 12), 0xE12F_FF1E); // bx lr
    machine.memory.write_u32(CODE + 4, SVC_0);
    machine.registers.r[LR] = CODE + 4;
    assert_eq!(machine.run(10_000), Run { executed: u64::from(PAGES) + 2, stop: Stop::SupervisorCall(0) });
}

#[test]
fn instructions_are_shown_as_text() {
    let mut memory = Machine::new(&[0xE590_2268, 0xEE30_0A81, 0x6801]).memory;
    let mut text = |address, set| disassemble(&mut memory, address, set);
    assert_eq!(text(CODE, InstructionSet::Arm).unwrap(), "ldr r2, [r0, #0x268]");
    assert_eq!(text(CODE + 4, InstructionSet::Arm).unwrap(), "vadd.f32 s0, s1, s2");
    assert_eq!(text(CODE + 8, InstructionSet::Thumb).unwrap(), "ldr r1, [r0, #0x0]");
    assert_eq!(text(END, InstructionSet::Arm), None);
}

#[test]
fn arbitrary_words_at_the_ends_of_the_address_space_never_panic() {
    let mut random = crate::differential::Random::new("arbitrary");
    for base in [0, 0xFFFF_F000].repeat(40) {
        let mut machine = Machine::new(&[]);
        machine.memory.base = base;
        machine.memory.bytes.fill_with(|| random.word() as u8);
        for offset in 0..0x1000 {
            machine.registers.r.fill_with(|| random.number());
            machine.registers.set_fpscr(random.word());
            machine.registers.jump(base + offset);
            assert!(disassemble(&mut machine.memory, base + offset, machine.registers.instruction_set).is_some());
            assert!(machine.run(8).executed <= 8);
        }
    }
}
