//! Numbers as a script spells them.

use magpie_pica::float::Format;

/// A decimal, `0x` or `0b` integer, with an optional sign and underscores.
pub fn integer(text: &str) -> Option<i64> {
    let (sign, unsigned) =
        text.strip_prefix('-').map_or((1, text.strip_prefix('+').unwrap_or(text)), |rest| (-1, rest));
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, unsigned),
    };
    let mut digits = digits.chars().filter(|&digit| digit != '_').peekable();
    digits.peek()?;
    let add =
        |sum: i64, digit: char| Some(sum.saturating_mul(radix.into()).saturating_add(digit.to_digit(radix)?.into()));
    Some(sign * digits.try_fold(0, add)?)
}

/// How a float lies in a word.
#[derive(Clone, Copy)]
pub enum Float {
    Single,
    Narrow(Format),
}

impl Float {
    pub fn decode(self, bits: u32) -> f32 {
        match self {
            Self::Single => f32::from_bits(bits),
            Self::Narrow(format) => format.decode(bits),
        }
    }

    /// The bits of a decimal. Hexadecimal gives the bits themselves, which is how a NaN keeps its payload.
    pub fn parse(self, text: &str) -> Option<u32> {
        if text.starts_with("0x") || text.starts_with("0X") {
            return integer(text)?.try_into().ok();
        }
        // A decimal that is too large is a mistake. Infinity is spelled `inf`.
        let is_spelled = !text.contains(|letter: char| letter.is_ascii_digit());
        let value = text.parse().ok().filter(|value: &f32| value.is_finite() || is_spelled)?;
        Some(match self {
            Self::Single => value.to_bits(),
            Self::Narrow(format) => format.encode(value),
        })
    }

    /// A short text that parses to exactly `bits`.
    pub fn text(self, bits: u32) -> String {
        let value = self.decode(bits);
        let is_exact = |text: &String| !value.is_nan() && self.parse(text) == Some(bits);
        // A narrow float stands for a range of decimals, of which the shortest is most likely what the program meant.
        let tries = if matches!(self, Self::Single) { 0 } else { 6 };
        let rounded = (0..tries).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
        rounded.chain([value]).map(decimal).find(is_exact).unwrap_or_else(|| format!("{bits:#x}"))
    }
}

/// The shortest text of `value`, with an exponent only if it is very large or very small.
pub fn decimal(value: f32) -> String {
    if value == 0.0 || (1e-5..1e9).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

#[cfg(test)]
mod tests {
    use magpie_pica::float::{F16, F24};

    use super::*;

    #[test]
    fn integers_have_three_bases() {
        assert_eq!(["-16", "0X1_f", "0b101", "+7"].map(integer), [-16, 31, 5, 7].map(Some));
        assert_eq!(["", "0x", "--1", "1.5", "0b2", "é"].map(integer), [None; 6]);
        assert_eq!(integer("99999999999999999999999"), Some(i64::MAX));
    }

    #[test]
    fn floats_are_short_and_exact() {
        assert_eq!(Float::Narrow(F24).text(F24.encode(0.1)), "0.1");
        assert_eq!(Float::Single.text(0x8000_0000), "-0");
        assert_eq!(Float::Single.text(0xFFC0_0001), "0xffc00001");
        let half = Float::Narrow(F16);
        assert!((0..1 << 16).step_by(7).all(|bits| half.parse(&half.text(bits)) == Some(bits)));
    }
}
