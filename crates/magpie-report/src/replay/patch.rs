//! Some pixels of a picture, in few bytes that compress well.
//!
//! Pixels count column by column. A patch is a row of runs: how many pixels to skip and how many follow, in 32 bits
//! each, and then those pixels. Each channel is stored as its difference from the pixel before.

const HEADER_BYTES: usize = 8;

pub struct Patch {
    height: u32,
    bytes: Vec<u8>,
    /// Where in `bytes` the pixels of the open run begin.
    run: usize,
    /// The pixel that would continue that run.
    next: u32,
    previous: [u8; 4],
    pub pixels: u32,
}

impl Patch {
    pub fn new(height: u32) -> Self {
        Self { height, bytes: Vec::new(), run: 0, next: 0, previous: [0; 4], pixels: 0 }
    }

    /// Pixels must come in order.
    #[inline]
    pub fn set(&mut self, [x, y]: [u32; 2], color: [u8; 4]) {
        let index = x * self.height + y;
        if index != self.next || self.pixels == 0 {
            self.close_run();
            self.bytes.extend_from_slice([index - self.next, 0].map(u32::to_le_bytes).as_flattened());
            self.run = self.bytes.len();
        }
        let previous = std::mem::replace(&mut self.previous, color);
        let difference = |channel: usize| color[channel].wrapping_sub(previous[channel]);
        self.bytes.extend_from_slice(&[difference(0), difference(1), difference(2), difference(3)]);
        (self.next, self.pixels) = (index + 1, self.pixels + 1);
    }

    fn close_run(&mut self) {
        if self.run >= HEADER_BYTES {
            let count = (self.bytes.len() - self.run) as u32 / 4;
            self.bytes[self.run - 4..self.run].copy_from_slice(&count.to_le_bytes());
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.close_run();
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_go_on_into_the_next_column() {
        let mut patch = Patch::new(3);
        [([0, 2], 9), ([1, 0], 7), ([1, 2], 7)].into_iter().for_each(|(at, grey)| patch.set(at, [grey; 4]));
        let words = [[2, 0, 0, 0], [2, 0, 0, 0], [9; 4], [254; 4], [1, 0, 0, 0], [1, 0, 0, 0], [0; 4]];
        assert_eq!(patch.finish(), words.as_flattened());
    }
}
