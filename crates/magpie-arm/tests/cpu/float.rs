//! The VFP, with results worked out from ARM's manual. The short vectors here are those on which QEMU departs from it.

use crate::Machine;

const VMUL_S0_S1_S2: u32 = 0xEE20_0A81;
const VDIV_S0_S1_S2: u32 = 0xEE80_0A81;

/// Gives `s0` and the exception flags.
fn compute(instruction: u32, fpscr: u32, s: [u32; 3]) -> (u32, u32) {
    let mut machine = Machine::new(&[instruction]);
    machine.registers.set_fpscr(fpscr);
    machine.registers.s[..3].copy_from_slice(&s);
    machine.run(1);
    (machine.registers.s[0], machine.registers.fpscr() & 0xFF)
}

#[test]
fn a_third_follows_the_rounding_mode() {
    let third = |mode: u32| compute(VDIV_S0_S1_S2, mode << 22, [0.0, -1.0, 3.0].map(f32::to_bits));
    let (away, toward) = ((0xBEAA_AAAB, 0x10), (0xBEAA_AAAA, 0x10));
    assert_eq!([0, 1, 2, 3].map(third), [away, toward, away, toward]);
}

#[test]
fn a_multiply_accumulate_rounds_twice() {
    // (1 + 2⁻¹²)² is 1 + 2⁻¹¹ + 2⁻²⁴, and a fused operation would leave its last term.
    let factor = 1.0 + 1.0 / 4096.0;
    assert_eq!(compute(0xEE00_0A81, 0, [-1.0 - 1.0 / 2048.0, factor, factor].map(f32::to_bits)), (0, 0x10));
}

#[test]
fn subnormals_are_kept_unless_they_are_flushed() {
    let halved_least_normal = [0.0, f32::MIN_POSITIVE, 0.5].map(f32::to_bits);
    assert_eq!(compute(VMUL_S0_S1_S2, 0, halved_least_normal), (0x0040_0000, 0));
    assert_eq!(compute(VMUL_S0_S1_S2, 1 << 24, halved_least_normal), (0, 0x08));
    assert_eq!(compute(VMUL_S0_S1_S2, 1 << 24, [0, 0x0040_0000, 4_f32.to_bits()]), (0, 0x80));
}

#[test]
fn nans_are_arms_on_every_host() {
    assert_eq!(compute(VDIV_S0_S1_S2, 0, [0; 3]), (0x7FC0_0000, 0x01));
    let quiet_then_signalling = [0, 0x7FC0_0001, 0xFF80_0002];
    assert_eq!(compute(VMUL_S0_S1_S2, 0, quiet_then_signalling), (0xFFC0_0002, 0x01));
    assert_eq!(compute(VMUL_S0_S1_S2, 1 << 25, quiet_then_signalling), (0x7FC0_0000, 0x01));
}

#[test]
fn a_vector_of_singles_with_a_stride_of_two_wraps_in_its_bank() {
    let mut machine = Machine::new(&[0xEE28_7A01]); // vmul.f32 s14, s16, s2
    machine.registers.set_fpscr(0x0032_0000);
    machine.registers.s = std::array::from_fn(|index| (index as f32).to_bits());
    machine.run(1);
    let bank: Vec<f32> = machine.registers.s[8..16].iter().copied().map(f32::from_bits).collect();
    assert_eq!(bank, [36.0, 9.0, 40.0, 11.0, 12.0, 13.0, 32.0, 15.0]);
}

#[test]
fn a_vector_of_doubles_is_copied_element_by_element() {
    let mut machine = Machine::new(&[0xEEB0_4B4B]); // vmov.f64 d4, d11
    machine.registers.set_fpscr(0x0002_0000);
    machine.registers.s = std::array::from_fn(|index| index as u32);
    machine.run(1);
    assert_eq!(machine.registers.s[8..16], [22, 23, 16, 17, 18, 19, 14, 15]);
}
