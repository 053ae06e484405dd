//! Multiplications. Each is a product, a sum of 64 bits, and a choice of what to keep.

use crate::Registers;
use crate::flags::Flags;
use crate::instruction::{Combine, Half, Multiply, MultiplyResult, Product, Sign};

#[inline(always)]
fn signed(value: u32) -> i64 {
    value.cast_signed().into()
}

#[inline(always)]
fn half(value: u32, half: Half) -> i64 {
    match half {
        Half::Bottom => (value as i16).into(),
        Half::Top => signed(value) >> 16,
    }
}

#[inline(always)]
fn product(product: Product, n: u32, m: u32) -> i64 {
    match product {
        Product::Words(Sign::Unsigned) => (u64::from(n) * u64::from(m)).cast_signed(),
        Product::Words(Sign::Signed) => signed(n) * signed(m),
        Product::NegatedWords => -(signed(n) * signed(m)),
        Product::Halves(of_n, of_m) => half(n, of_n) * half(m, of_m),
        Product::WordByHalf(of_m) => (signed(n) * half(m, of_m)) >> 16,
        Product::Dual { combine, crossed } => {
            let m = if crossed { m.rotate_right(16) } else { m };
            let [bottom, top] = [Half::Bottom, Half::Top].map(|which| half(n, which) * half(m, which));
            match combine {
                Combine::Add => bottom + top,
                Combine::Subtract => bottom - top,
            }
        }
    }
}

#[inline(always)]
pub(crate) fn execute(multiply: Multiply, registers: &mut Registers) {
    let Multiply { rd, ra, rn, rm, .. } = multiply;
    let (high, low) = (registers[rd], registers[ra]);
    let addend = match multiply.result {
        MultiplyResult::LongPlusWords => i64::from(high) + i64::from(low),
        _ if !multiply.accumulates => 0,
        MultiplyResult::Low | MultiplyResult::LowChecked => signed(low),
        MultiplyResult::High { .. } => signed(low) << 32,
        MultiplyResult::Long => signed(high) << 32 | i64::from(low),
    };
    let sum = product(multiply.product, registers[rn], registers[rm]).wrapping_add(addend);

    let mut is_low_word_zero = true;
    registers[rd] = match multiply.result {
        MultiplyResult::Low => sum as u32,
        MultiplyResult::LowChecked => {
            registers.saturated |= i32::try_from(sum).is_err();
            sum as u32
        }
        MultiplyResult::High { rounded } => (sum.wrapping_add(i64::from(rounded) << 31) >> 32) as u32,
        MultiplyResult::Long | MultiplyResult::LongPlusWords => {
            registers[ra] = sum as u32;
            is_low_word_zero = sum as u32 == 0;
            (sum >> 32) as u32
        }
    };
    if multiply.sets_flags {
        let (top, old) = (registers[rd].cast_signed(), registers.flags);
        registers.flags = Flags::new(top < 0, top == 0 && is_low_word_zero, old.carry(), old.overflow());
    }
}
