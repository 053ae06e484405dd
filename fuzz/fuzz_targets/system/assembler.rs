//! Writes straight-line ARM code, and packs it as a 3DSX file.

const CODE: u32 = 0x10_0000;
const CODE_BYTES: u32 = 0x4000;
const CONSTANTS: u32 = CODE + CODE_BYTES;
const CONSTANTS_BYTES: u32 = 0x1000;
/// Zeros that the program may write.
pub const DATA: u32 = CONSTANTS + CONSTANTS_BYTES;
const DATA_BYTES: u32 = 0x8000;

/// The registers that are free after a call's arguments, which are in `r0` to `r5`.
const VALUE: u32 = 6;
const POINTER: u32 = 7;
/// Where a request lies in its thread's storage.
const MESSAGE_AT: u32 = 0x80;

/// Where the program gets a word from.
#[derive(Clone, Copy)]
pub enum Word {
    Constant(u32),
    /// The word at an address.
    At(u32),
    /// A word of the last reply, whose header is word 0.
    OfReply(u32),
    /// What the last call left in `r1`.
    Output,
}

#[derive(Default)]
pub struct Assembler {
    code: Vec<u32>,
    constants: Vec<u8>,
}

impl Assembler {
    pub fn instruction(&mut self, word: u32) {
        self.code.push(word);
    }

    /// Whether there is room for any one step of the generator's.
    pub fn has_room(&self) -> bool {
        4 * self.code.len() < (CODE_BYTES - 0x1000) as usize && self.constants.len() < (CONSTANTS_BYTES / 2) as usize
    }

    /// Adds read-only bytes, and gives their address.
    pub fn constant(&mut self, bytes: &[u8]) -> u32 {
        let address = CONSTANTS + self.constants.len() as u32;
        self.constants.extend(bytes);
        address
    }

    pub fn store(&mut self, address: u32, words: &[Word]) {
        for (address, &word) in (address..).step_by(4).zip(words) {
            self.set(VALUE, word);
            self.set(POINTER, Word::Constant(address));
            self.store_value(0);
        }
    }

    /// Writes to the thread's own storage, counting in words from the header of its request.
    pub fn store_in_message(&mut self, first: u32, words: &[Word]) {
        for (index, &word) in (first..).zip(words) {
            self.set(VALUE, word);
            self.point_at_storage();
            self.store_value(MESSAGE_AT + 4 * index);
        }
    }

    pub fn call(&mut self, number: u32, arguments: &[Word]) {
        (0..).zip(arguments).for_each(|(register, &word)| self.set(register, word));
        self.instruction(0xEF00_0000 | number); // svc number
    }

    /// Makes a thread that runs the rest of the program too.
    pub fn fork(&mut self, priority: u32, core: u32) {
        const CREATE_THREAD: u32 = 0x08;
        self.set(0, Word::Constant(priority));
        self.set(4, Word::Constant(core));
        self.instruction(0xE1A0_100F); // mov r1, pc, which is the address after the call
        self.call(CREATE_THREAD, &[]);
    }

    pub fn into_3dsx(self) -> Vec<u8> {
        let (header_bytes, counts_bytes) = (32, 8);
        let header = [u32::from_le_bytes(*b"3DSX"), counts_bytes << 16 | header_bytes, 0, 0];
        let sizes = [CODE_BYTES, CONSTANTS_BYTES, DATA_BYTES, DATA_BYTES];
        let relocation_counts = [0; 6];
        let mut file: Vec<u8> =
            [&header[..], &sizes, &relocation_counts].concat().into_iter().flat_map(u32::to_le_bytes).collect();
        let code: Vec<u8> = self.code.into_iter().flat_map(u32::to_le_bytes).collect();
        for (mut segment, size) in [(code, CODE_BYTES), (self.constants, CONSTANTS_BYTES)] {
            segment.resize(size as usize, 0);
            file.extend(segment);
        }
        file
    }

    fn set(&mut self, register: u32, word: Word) {
        let load = |offset: u32| 0xE590_0000 | POINTER << 16 | register << 12 | offset; // ldr register, [POINTER, offset]
        match word {
            // ldr register, [pc], and a branch over the value that it loads.
            Word::Constant(value) => self.code.extend([0xE59F_0000 | register << 12, 0xEA00_0000, value]),
            Word::At(address) => {
                self.set(POINTER, Word::Constant(address));
                self.instruction(load(0));
            }
            Word::OfReply(index) => {
                self.point_at_storage();
                self.instruction(load(MESSAGE_AT + 4 * index));
            }
            Word::Output => self.instruction(0xE1A0_0001 | register << 12), // mov register, r1
        }
    }

    fn point_at_storage(&mut self) {
        self.instruction(0xEE1D_0F70 | POINTER << 12); // mrc p15, 0, POINTER, c13, c0, 3
    }

    fn store_value(&mut self, offset: u32) {
        self.instruction(0xE580_0000 | POINTER << 16 | VALUE << 12 | offset); // str VALUE, [POINTER, offset]
    }
}
