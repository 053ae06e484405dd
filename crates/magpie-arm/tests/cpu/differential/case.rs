//! A few instructions, with the state that they start in. `driver.c` has the same addresses and the same data.

use std::fmt;

use magpie_arm::{FlatMemory, InstructionSet, PAGE_SIZE, PC, Registers, disassemble};

use super::Random;
use super::groups::{Floats, Group};

/// A page that cannot be written. The data follows it, within reach of loads relative to the program counter.
pub const CODE: u32 = 0x0010_0000;
pub const DATA: u32 = CODE + PAGE_SIZE;
/// Where the instructions lie.
pub const ENTRY: u32 = DATA - 0x40;
/// The rest of the code, which is undefined as ARM and as Thumb, so that a case ends wherever it jumps to.
const TRAP: u32 = 0xE7FF_DEFE;
const CODE_WORDS: usize = 4;
const THREAD_POINTER: u32 = 0x1234_5678;

pub struct Case {
    pub registers: Registers,
    code: [u32; CODE_WORDS],
    /// The bytes in its instructions.
    pub length: u32,
    data_seed: u32,
}

impl Case {
    pub fn new(group: &Group, random: &mut Random) -> Self {
        let forms = random.pick(group.forms);
        let is_thumb = forms.split(';').next().unwrap().replace(' ', "").len() == 16;
        let mut registers = Registers::starting_at(ENTRY | u32::from(is_thumb));
        registers.thread_pointer = THREAD_POINTER;
        registers.r[..PC].fill_with(|| random.number());
        let big_endian = u32::from(random.one_in(8)) << 9;
        registers.set_cpsr(random.word() & 0xF80F_0000 | big_endian);
        set_floats(&mut registers, group.floats, random);

        let mut filler = Filler { random, registers: &mut registers, taken_pairs: 0, base: None };
        let size = if is_thumb { 2 } else { 4 };
        let mut bytes = [TRAP.to_le_bytes(); CODE_WORDS];
        let mut length = 0;
        for form in forms.split(';') {
            bytes.as_flattened_mut()[length..][..size].copy_from_slice(&filler.fill(form).to_le_bytes()[..size]);
            length += size;
        }
        Self { registers, code: bytes.map(u32::from_le_bytes), length: length as u32, data_seed: random.word() }
    }

    /// Whether it is Thumb's `udf #1`. QEMU follows Linux, which takes that undefined instruction for a breakpoint.
    pub fn is_linux_breakpoint(&self) -> bool {
        self.registers.instruction_set == InstructionSet::Thumb && self.code[0] as u16 == 0xDE01
    }

    /// The page of code and the page of data. Half of the data's words are addresses in the code, to be jumped to.
    pub fn memory(&self) -> FlatMemory {
        let mut words = vec![TRAP; PAGE_SIZE as usize / 4];
        words[(ENTRY - CODE) as usize / 4..][..CODE_WORDS].copy_from_slice(&self.code);
        let mut state = self.data_seed;
        words.extend((0..PAGE_SIZE / 4).map(|_| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            if state >> 31 == 0 { CODE + (state >> 8 & 0x7FD) } else { state.rotate_left(16) }
        }));
        FlatMemory { base: CODE, bytes: words.into_iter().flat_map(u32::to_le_bytes).collect() }
    }

    /// The driver's `struct Case`.
    pub fn words(&self) -> Vec<u32> {
        [&register_words(&self.registers), &self.code[..], &[self.data_seed]].concat()
    }
}

/// The driver's `struct Registers`.
pub fn register_words(registers: &Registers) -> Vec<u32> {
    [&registers.r[..], &[registers.cpsr()], &registers.s, &[registers.fpscr()]].concat()
}

fn set_floats(registers: &mut Registers, floats: Floats, random: &mut Random) {
    for pair in registers.s.as_chunks_mut().0 {
        *pair = match floats {
            Floats::Singles | Floats::SingleVectors => [(); 2].map(|()| random.float(8, 23) as u32),
            Floats::Doubles | Floats::DoubleVectors => {
                let double = random.float(11, 52);
                [double as u32, (double >> 32) as u32]
            }
            Floats::Integers => [(); 2].map(|()| random.number()),
        };
    }
    let vector = match floats {
        // QEMU 7.2 takes a stride of two singles as four.
        Floats::SingleVectors => random.below(8) << 16,
        Floats::DoubleVectors => random.pick(&[0x01_0000, 0x02_0000, 0x03_0000, 0x31_0000]),
        _ => 0,
    };
    let exceptions = random.pick(&[0, 0, 0x10, 0x9F]);
    registers.set_fpscr(random.word() & 0xF3C0_0000 | vector | exceptions);
}

/// Turns a form into an instruction, and gives the registers that it names suitable values.
struct Filler<'a> {
    random: &'a mut Random,
    registers: &'a mut Registers,
    taken_pairs: u8,
    base: Option<u32>,
}

impl Filler<'_> {
    fn fill(&mut self, form: &str) -> u32 {
        let letters = form.replace(' ', "");
        let fields =
            letters.as_bytes().chunk_by(|a, b| a == b && a.is_ascii_alphabetic()).flat_map(|run| run.chunks(4));
        fields.fold(0, |bits, field| bits << field.len() | self.field(field[0], field.len()))
    }

    fn field(&mut self, letter: u8, width: usize) -> u32 {
        match letter {
            b'0' => 0,
            b'1' => 1,
            b'.' => self.random.below(2),
            b'c' if self.random.one_in(4) => self.random.below(14),
            b'c' => 0b1110,
            b'r' => self.random.below(15),
            b'u' => self.own_register(width),
            b'e' => self.own_register(width) & !1,
            b'b' => self.base(1, width),
            b'a' => self.base(8, width),
            b's' => {
                self.registers.r[13] = self.address();
                1
            }
            b'o' => {
                let offset = (self.random.below(64) * self.random.pick(&[1, 4, 4])).wrapping_sub(16);
                self.holding(offset, width)
            }
            b't' => {
                let target = CODE + (self.random.below(0x800) & !2);
                self.holding(target, width)
            }
            _ => panic!("{} means nothing in a form", letter as char),
        }
    }

    fn own_register(&mut self, width: usize) -> u32 {
        loop {
            let register = self.random.below(if width == 3 { 8 } else { 14 });
            let pair = 1 << (register / 2);
            if self.taken_pairs & pair == 0 {
                self.taken_pairs |= pair;
                return register;
            }
        }
    }

    fn holding(&mut self, value: u32, width: usize) -> u32 {
        let register = self.own_register(width);
        self.registers.r[register as usize] = value;
        register
    }

    fn base(&mut self, alignment: u32, width: usize) -> u32 {
        let address = self.address() & !(alignment - 1);
        let base = self.base.unwrap_or_else(|| self.holding(address, width));
        *self.base.insert(base)
    }

    fn address(&mut self) -> u32 {
        DATA + (self.random.below(PAGE_SIZE) & self.random.pick(&[!0, !3, !3, !7, !7, !7, !7, !7]))
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let set: InstructionSet = self.registers.instruction_set;
        for address in (ENTRY..ENTRY + self.length).step_by(set.size() as usize) {
            writeln!(f, "  {}", disassemble(&mut self.memory(), address, set).unwrap())?;
        }
        let registers = &self.registers;
        writeln!(f, "    code {:08x?}, cpsr {:08x}, fpscr {:08x}", self.code, registers.cpsr(), registers.fpscr())
    }
}
