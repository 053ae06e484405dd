//! Whole numbers in as few bytes as each needs: seven bits to a byte, lowest first. `assets/shared/blobs.js` reads them.

#[derive(Default)]
pub struct Numbers(pub Vec<u8>);

impl Numbers {
    pub fn unsigned(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    pub fn signed(&mut self, number: i32) {
        self.unsigned(fold_sign(number));
    }
}

/// Makes 0, −1, 1, −2 into 0, 1, 2, 3, so that a small number has few bits whatever its sign.
pub fn fold_sign(number: i32) -> u32 {
    (number << 1 ^ number >> 31).cast_unsigned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_numbers_take_one_byte() {
        let mut numbers = Numbers::default();
        numbers.unsigned(127);
        numbers.unsigned(300);
        numbers.signed(-2);
        assert_eq!(numbers.0, [127, 0xAC, 2, 3]);
    }
}
