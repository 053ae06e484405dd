//! Shader instructions (documented: 3dbrew, GPU/Shader Instruction Set).

use crate::interface::Bank;

/// The words of code that a shader unit addresses.
pub const CODE_WORDS: usize = 4096;
/// The words of code that a vertex unit holds. Only the geometry shader's unit has more (documented: libctru).
pub const VERTEX_UNIT_WORDS: usize = 512;
/// The operand descriptors that an instruction can name.
pub const DESCRIPTORS: usize = 128;
/// The float uniforms of a shader unit.
pub const FLOAT_UNIFORMS: usize = 96;

/// What an instruction does. The forms with inverted operands share the opcode of their plain form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants are the documented mnemonics")]
#[rustfmt::skip]
pub enum Opcode {
    Add, Dp3, Dp4, Dph, Dst, Ex2, Lg2, Litp, Mul, Sge, Slt, Flr, Max, Min, Rcp, Rsq, Mova, Mov, Cmp, Mad,
    Break, Nop, End, Breakc, Call, Callc, Callu, Ifu, Ifc, Loop, Emit, Setemit, Jmpc, Jmpu,
    /// An encoding that no document defines.
    Undefined,
}

impl Opcode {
    /// How many registers the instruction reads.
    #[inline]
    pub const fn source_count(self) -> usize {
        use Opcode::*;
        match self {
            Mad => 3,
            Add | Dp3 | Dp4 | Dph | Dst | Mul | Sge | Slt | Max | Min | Cmp => 2,
            Ex2 | Lg2 | Litp | Flr | Rcp | Rsq | Mova | Mov => 1,
            _ => 0,
        }
    }
}

/// The register that offsets a read of the uniforms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Relative {
    /// No offset.
    #[default]
    None,
    /// `a0.x`
    AddressX,
    /// `a0.y`
    AddressY,
    /// `aL`
    LoopCounter,
}

/// A register that an instruction reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// 0 to 15 are the inputs, 16 to 31 the temporaries, and 32 to 127 the float uniforms.
    pub register: u8,
    /// The offset, which only the widest source of an instruction can have.
    pub relative: Relative,
}

/// What CMP asks of one component of its two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are the relations")]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Always,
}

/// Which of `cmp.x` and `cmp.y` must have the value that a flow instruction wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the enum's own comment covers its choices")]
pub enum Condition {
    Either,
    Both,
    X,
    Y,
}

/// One word of shader code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction(pub u32);

impl Instruction {
    #[inline]
    const fn bits(self, shift: u32, width: u32) -> u32 {
        self.0 >> shift & ((1 << width) - 1)
    }

    /// What the instruction does.
    #[inline]
    pub const fn opcode(self) -> Opcode {
        use Opcode::*;
        #[rustfmt::skip]
        const BELOW_MAD: [Opcode; 48] = [
            Add, Dp3, Dp4, Dph, Dst, Ex2, Lg2, Litp,
            Mul, Sge, Slt, Flr, Max, Min, Rcp, Rsq,
            Undefined, Undefined, Mova, Mov, Undefined, Undefined, Undefined, Undefined,
            Dph, Dst, Sge, Slt, Undefined, Undefined, Undefined, Undefined,
            Break, Nop, End, Breakc, Call, Callc, Callu, Ifu,
            Ifc, Loop, Emit, Setemit, Jmpc, Jmpu, Cmp, Cmp,
        ];
        let number = self.bits(26, 6) as usize;
        if number < BELOW_MAD.len() { BELOW_MAD[number] } else { Mad }
    }

    /// Whether this is DPHI, DSTI, SGEI, SLTI or MADI, whose last source is the wide one.
    pub const fn is_inverted(self) -> bool {
        matches!(self.bits(26, 6), 0x18..=0x1B | 0x30..=0x37)
    }

    const fn is_mad(self) -> bool {
        self.0 >> 30 == 3
    }

    /// The index of the instruction's [`Descriptor`].
    pub const fn descriptor(self) -> usize {
        self.bits(0, if self.is_mad() { 5 } else { 7 }) as usize
    }

    /// The register written: 0 to 15 are the outputs, and 16 to 31 the temporaries.
    pub const fn destination(self) -> u8 {
        self.bits(if self.is_mad() { 24 } else { 21 }, 5) as u8
    }

    /// The registers read, of which the first [`Opcode::source_count`] matter.
    pub const fn sources(self) -> [Source; 3] {
        match (self.is_mad(), self.is_inverted()) {
            (false, false) => [self.wide(12, 19), self.narrow(7), self.narrow(7)],
            (false, true) => [self.narrow(14), self.wide(7, 19), self.narrow(14)],
            (true, false) => [self.narrow(17), self.wide(10, 22), self.narrow(5)],
            (true, true) => [self.narrow(17), self.narrow(12), self.wide(5, 22)],
        }
    }

    /// Whether it reads two different input registers, which gives a wrong result (documented: picasso's manual).
    pub fn reads_two_inputs(self) -> bool {
        let registers = self.sources().into_iter().take(self.opcode().source_count()).map(|source| source.register);
        let mut inputs = registers.filter(|&register| register < Bank::Input.size());
        inputs.next().is_some_and(|first| inputs.any(|other| other != first))
    }

    const fn narrow(self, shift: u32) -> Source {
        Source { register: self.bits(shift, 5) as u8, relative: Relative::None }
    }

    const fn wide(self, shift: u32, relative_shift: u32) -> Source {
        const OFFSETS: [Relative; 4] = [Relative::None, Relative::AddressX, Relative::AddressY, Relative::LoopCounter];
        Source { register: self.bits(shift, 7) as u8, relative: OFFSETS[self.bits(relative_shift, 2) as usize] }
    }

    /// CMP's tests of x and y.
    #[inline]
    pub const fn comparisons(self) -> [Relation; 2] {
        use Relation::*;
        const RELATIONS: [Relation; 8] = [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Always, Always];
        [RELATIONS[self.bits(24, 3) as usize], RELATIONS[self.bits(21, 3) as usize]]
    }

    /// Where a flow instruction leads, in words.
    #[inline]
    pub const fn target(self) -> u16 {
        self.bits(10, 12) as u16
    }

    /// The length of a called routine or an else branch. Its lowest bit inverts JMPU.
    #[inline]
    pub const fn count(self) -> u16 {
        self.bits(0, 8) as u16
    }

    /// The boolean or integer uniform that a flow instruction reads.
    #[inline]
    pub const fn uniform(self) -> u8 {
        self.bits(22, 4) as u8
    }

    /// How a condition joins its two tests.
    #[inline]
    pub const fn condition(self) -> Condition {
        [Condition::Either, Condition::Both, Condition::X, Condition::Y][self.bits(22, 2) as usize]
    }

    /// The values that a condition wants of `cmp.x` and `cmp.y`.
    #[inline]
    pub const fn references(self) -> [bool; 2] {
        [self.bits(25, 1) != 0, self.bits(24, 1) != 0]
    }

    /// SETEMIT's vertex slot.
    pub const fn emit_slot(self) -> u8 {
        self.bits(24, 2) as u8
    }

    /// Whether SETEMIT makes the next EMIT complete a triangle.
    pub const fn emits_primitive(self) -> bool {
        self.bits(23, 1) != 0
    }

    /// Whether SETEMIT reverses that triangle.
    pub const fn inverts_winding(self) -> bool {
        self.bits(22, 1) != 0
    }
}

/// The write mask, negations and swizzles of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor(pub u32);

impl Descriptor {
    /// Whether `component` (0 is x) is written.
    pub const fn writes(self, component: usize) -> bool {
        self.0 >> (3 - component % 4) & 1 != 0
    }

    /// Whether `source` (0 to 2) is negated.
    pub const fn negates(self, source: usize) -> bool {
        self.0 >> (4 + 9 * (source % 3)) & 1 != 0
    }

    /// The component of its register that `source` (0 to 2) gives for each of x, y, z and w.
    pub const fn swizzle(self, source: usize) -> [u8; 4] {
        let selector = (self.0 >> (5 + 9 * (source % 3))) as u8;
        [selector >> 6, selector >> 4 & 3, selector >> 2 & 3, selector & 3]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_a_relative_dot_product() {
        let dp4 = Instruction(2 << 26 | 3 << 21 | 1 << 19 | 0x24 << 12 | 0x11 << 7 | 5);
        assert_eq!((dp4.opcode(), dp4.destination(), dp4.descriptor()), (Opcode::Dp4, 3, 5));
        assert_eq!(dp4.sources()[0], Source { register: 0x24, relative: Relative::AddressX });
        assert_eq!(dp4.sources()[1].register, 0x11);
    }

    #[test]
    fn the_wide_source_of_madi_is_its_last() {
        let madi = Instruction(6 << 29 | 0x12 << 24 | 3 << 22 | 1 << 17 | 2 << 12 | 0x7F << 5 | 9);
        assert_eq!((madi.opcode(), madi.destination(), madi.descriptor()), (Opcode::Mad, 0x12, 9));
        assert_eq!(madi.sources().map(|source| source.register), [1, 2, 0x7F]);
        assert_eq!(madi.sources()[2].relative, Relative::LoopCounter);
    }

    #[test]
    fn x_is_the_top_of_masks_and_swizzles() {
        let descriptor = Descriptor(0b1000 | 0x1B << 5 | 1 << 13 | 0xE4 << 14);
        assert!(descriptor.writes(0) && !descriptor.writes(3) && descriptor.negates(1));
        assert_eq!([descriptor.swizzle(0), descriptor.swizzle(1)], [[0, 1, 2, 3], [3, 2, 1, 0]]);
    }
}
