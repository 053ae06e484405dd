//! The forms of instruction that are tried, as their bits from the highest to the lowest.
//!
//! | Letter | Stands for |
//! |---|---|
//! | `.` | A random bit |
//! | `c` | A condition |
//! | `r` | Any register but the program counter |
//! | `u`, `e` | A register, or an even one, that no other such field of the case names |
//! | `b` | Such a register that points into the data, and is the same throughout the case |
//! | `a` | The same, aligned to 8 bytes. QEMU does not check the alignment of a `strex` that fails |
//! | `o`, `t` | Such a register with a small offset, or with the target of a jump |
//! | `s` | A 1, in an instruction for which the stack pointer must point into the data |
//!
//! A semicolon joins the instructions of one case. The encodings that ARM calls unpredictable are left out.

pub struct Group {
    pub name: &'static str,
    pub floats: Floats,
    pub forms: &'static [&'static str],
}

/// What the VFP's registers hold.
#[derive(Clone, Copy)]
pub enum Floats {
    Integers,
    Singles,
    Doubles,
    SingleVectors,
    DoubleVectors,
}

const fn group(name: &'static str, forms: &'static [&'static str]) -> Group {
    Group { name, floats: Floats::Integers, forms }
}

const SINGLE_ARITHMETIC: &[&str] = &[
    "cccc 1110 0... .... .... 1010 ...0 ....",
    "cccc 1110 0.1. .... .... 1010 ...0 ....",
    "cccc 1110 1.00 .... .... 1010 .0.0 ....",
    "cccc 1110 1.11 000. .... 1010 .1.0 ....",
];

#[rustfmt::skip]
pub const GROUPS: &[Group] = &[
    group("data processing with a constant", &[
        "cccc 001 0... . .... rrrr .... ........",
        "cccc 001 0... . rrrr rrrr 0000 ........",
        "cccc 001 10.. 1 .... 0000 .... ........",
        "cccc 001 10.. 1 rrrr 0000 0000 ........",
        "cccc 001 11.0 . .... rrrr .... ........",
        "cccc 001 11.1 . 0000 rrrr .... ........",
    ]),
    group("data processing with a shifted register", &[
        "cccc 000 0... . .... rrrr ..... ..0 ....",
        "cccc 000 0... . rrrr rrrr 00000 ..0 rrrr",
        "cccc 000 10.. 1 .... 0000 ..... ..0 ....",
        "cccc 000 10.. 1 rrrr 0000 00000 ..0 rrrr",
        "cccc 000 11.0 . .... rrrr ..... ..0 ....",
        "cccc 000 11.1 . 0000 rrrr ..... ..0 ....",
        "cccc 000 11.1 . 0000 rrrr 00000 ..0 rrrr",
    ]),
    group("data processing with a shift by a register", &[
        "cccc 000 0... . rrrr rrrr rrrr 0..1 rrrr",
        "cccc 000 10.. 1 rrrr 0000 rrrr 0..1 rrrr",
        "cccc 000 11.0 . rrrr rrrr rrrr 0..1 rrrr",
        "cccc 000 11.1 . 0000 rrrr rrrr 0..1 rrrr",
    ]),
    group("multiplications of words", &[
        "cccc 0000 000. rrrr 0000 rrrr 1001 rrrr",
        "cccc 0000 001. rrrr rrrr rrrr 1001 rrrr",
        "cccc 0000 0100 uuuu uuuu rrrr 1001 rrrr",
        "cccc 0000 1... uuuu uuuu rrrr 1001 rrrr",
        "cccc 0111 0101 rrrr .... rrrr 00.1 rrrr",
        "cccc 0111 0101 rrrr rrrr rrrr 11.1 rrrr",
    ]),
    group("multiplications of halves", &[
        "cccc 0001 0000 rrrr rrrr rrrr 1..0 rrrr",
        "cccc 0001 0010 rrrr rrrr rrrr 1.00 rrrr",
        "cccc 0001 0010 rrrr 0000 rrrr 1.10 rrrr",
        "cccc 0001 0100 uuuu uuuu rrrr 1..0 rrrr",
        "cccc 0001 0110 rrrr 0000 rrrr 1..0 rrrr",
        "cccc 0111 0000 rrrr .... rrrr 0..1 rrrr",
        "cccc 0111 0100 uuuu uuuu rrrr 0..1 rrrr",
    ]),
    group("saturation", &[
        "cccc 0001 0..0 rrrr rrrr 0000 0101 rrrr",
        "cccc 0110 1.1. .... rrrr .... ..01 rrrr",
        "cccc 0110 1.10 .... rrrr 1111 0011 rrrr",
    ]),
    group("parallel arithmetic", &["cccc 0110 0... rrrr rrrr 1111 ...1 rrrr"]),
    group("packing, extension and reversal", &[
        "cccc 0110 1000 rrrr rrrr .... ..01 rrrr",
        "cccc 0110 1... .... rrrr ..00 0111 rrrr",
        "cccc 0110 1... 1111 rrrr 0000 0111 rrrr",
        "cccc 0110 1000 rrrr rrrr 1111 1011 rrrr",
        "cccc 0110 1011 1111 rrrr 1111 .011 rrrr",
        "cccc 0110 1111 1111 rrrr 1111 1011 rrrr",
        "cccc 0111 1000 rrrr .... rrrr 0001 rrrr",
        "cccc 0001 0110 1111 rrrr 1111 0001 rrrr",
    ]),
    group("words and bytes", &[
        "cccc 010. .... bbbb uuuu 00.. .... ....",
        "cccc 0101 ..0. bbbb rrrr .... .... ....",
        "cccc 0101 ..0. 1111 rrrr 00.. .... ....",
        "cccc 011. .... bbbb uuuu 000. ...0 oooo",
        "cccc 0111 1.0. bbbb uuuu 000. .000 oooo",
        "cccc 010. .0.0 bbbb 1111 0000 .... ..00",
    ]),
    group("halves and pairs", &[
        "cccc 0001 .1.. bbbb uuuu .... 1011 ....",
        "cccc 0000 .10. bbbb uuuu .... 1011 ....",
        "cccc 0001 .0.. bbbb uuuu 0000 1011 oooo",
        "cccc 0001 .1.1 bbbb uuuu .... 11.1 ....",
        "cccc 0000 .001 bbbb uuuu 0000 11.1 oooo",
        "cccc 0001 .1.0 bbbb eeee .... 11.1 ..00",
        "cccc 0000 .100 bbbb eeee .... 11.1 ..00",
        "cccc 0001 .0.0 bbbb eeee 0000 11.1 oooo",
        "cccc 0001 .100 1111 eeee .... 1101 ..00",
    ]),
    group("many registers", &["cccc 100. .0.. bbbb .... .... .... ....", "cccc 100. .0.. bbbb 0... 0000 0000 ...1"]),
    group("exclusive accesses and swaps", &[
        "cccc 0001 0.00 bbbb uuuu 0000 1001 uuuu",
        "cccc 0001 1..1 bbbb eeee 1111 1001 1111",
        "cccc 0001 1..0 aaaa uuuu 1111 1001 eeee",
        "cccc 0001 1001 aaaa uuuu 1111 1001 1111; cccc 0001 1000 aaaa uuuu 1111 1001 uuuu",
        "cccc 0001 1011 aaaa eeee 1111 1001 1111; cccc 0001 1010 aaaa uuuu 1111 1001 eeee",
        "cccc 0001 1101 aaaa uuuu 1111 1001 1111; cccc 0001 1100 aaaa uuuu 1111 1001 uuuu",
        "cccc 0001 1111 aaaa uuuu 1111 1001 1111; cccc 0001 1110 aaaa uuuu 1111 1001 uuuu",
        "cccc 0001 1001 aaaa uuuu 1111 1001 1111; 1111 0101 0111 1111 1111 0000 0001 1111; \
         cccc 0001 1000 aaaa uuuu 1111 1001 uuuu",
    ]),
    group("branches", &[
        "cccc 101. 0... .... .... .... .... ....",
        "cccc 101. 1111 1111 1111 11.. .... ....",
        "1111 101. 1111 1111 1111 11.. .... ....",
        "cccc 0001 0010 1111 1111 1111 00.1 tttt",
        "cccc 0001 0010 1111 1111 1111 0010 tttt",
        "cccc 0001 1010 0000 1111 0000 0000 tttt",
        "cccc 0000 1000 1111 1111 0001 0000 oooo",
        "cccc 010. .001 bbbb 1111 0000 .... ..00",
    ]),
    group("status and system registers", &[
        "cccc 0001 0000 1111 rrrr 0000 0000 0000",
        "cccc 0001 0010 .... 1111 0000 0000 rrrr; 1110 0101 1001 bbbb uuuu 0000 0000 0000",
        "cccc 0011 0010 1... 1111 .... .... ....",
        "cccc 0011 0010 0000 1111 0000 0000 000.",
        "1111 0001 0000 0001 0000 00.0 0000 0000; 1110 0101 100. bbbb uuuu 0000 0000 0000",
        "1111 0001 0000 1.00 0000 0000 1.00 0000",
        "1111 0101 .101 .... 1111 .... .... ....",
        "cccc 1110 000. 1101 rrrr 1111 01.1 0000; cccc 1110 0001 1101 rrrr 1111 01.1 0000",
        "cccc 1110 0000 0111 rrrr 1111 10.1 1010",
        "cccc 1110 0000 0111 rrrr 1111 1001 0101",
        "1110 0001 0010 .... .... .... 0111 ....",
    ]),
    group("what user mode and ARMv6K lack", &[
        "cccc 0011 0.00 .... rrrr .... .... ....",
        "cccc 0000 0110 rrrr rrrr rrrr 1001 rrrr",
        "cccc 0111 1.1. .... rrrr .... .101 rrrr",
        "cccc 0111 00.1 rrrr 1111 rrrr 0001 rrrr",
        "cccc 0110 1111 1111 rrrr 1111 0011 rrrr",
        "1111 0101 0111 1111 1111 0000 010. 1111",
        "cccc 0001 0100 1111 rrrr 0000 0000 0000",
        "cccc 0010 0101 1110 1111 0000 0000 0100",
        "cccc 100. .1.. bbbb .... .... .... ...1",
        "cccc 1110 000. 0001 rrrr 1111 0001 0000",
        "cccc 1110 1111 1000 rrrr 1010 0001 0000",
        "cccc 1110 1.11 .... .... 101. 0000 ....",
        "cccc 1110 1.10 .... .... 101. ...0 ....",
        "cccc 1110 0111 .... .... 1011 ...0 ....",
    ]),
    group("Thumb arithmetic", &[
        "000. .... .... ....", "001. .... .... ....", "0100 00.. .... ....", "0100 00.. .... ....",
        "0100 010. 0 .... ...", "0100 0110 0 .... ...", "0100 01.0 1 .... 0..", "1010 .... .... ....",
        "1011 00.0 .... ....", "0100 0110 1100 0000; 1010 0... .... ....",
        // The fourth encoding among the reversals is ARMv8's `hlt`, by which QEMU lets a program reach the host.
        "1011 1010 0... ....", "1011 1010 11.. ....",
    ]),
    group("Thumb loads and stores", &[
        "0101 ... ooo bbb uuu", "011.. ..... bbb ...", "1000. ..... bbb ...", "s001 .... .... ....",
        "0100 1... .... ....", "0100 0110 1100 0000; 0100 1... .... ....", "s011 .10. .... ....",
        "1100. bbb .... ....", "1011 0110 0101 .000; 0110. ..... bbb ...",
    ]),
    group("Thumb branches", &[
        "1101 .... 1... ....", "1101 .... 000. ....", "1110 0... .... ....", "0100 0111 . tttt 000",
        "0100 0110 1 tttt 111", "0100 0111 0 1111 000", "1111 0111 1111 1111; 111.1 ... .... ...0",
        "1111 0000 .... ....; 111.1 ... .... ...0", "0100 0110 1100 0000; 1111 0111 1111 1111; 111.1 ... .... ...0",
        "1111 0111 1111 1111; 11111 ... .... ....", "1011 1110 .... ....",
    ]),
    Group { name: "single arithmetic", floats: Floats::Singles, forms: SINGLE_ARITHMETIC },
    Group { name: "double arithmetic", floats: Floats::Doubles, forms: &[
        "cccc 1110 00.. .... .... 1011 0.00 ....",
        "cccc 1110 001. .... .... 1011 0.00 ....",
        "cccc 1110 1000 .... .... 1011 0000 ....",
        "cccc 1110 1011 000. .... 1011 .100 ....",
    ] },
    Group { name: "single comparisons and conversions", floats: Floats::Singles, forms: &[
        "cccc 1110 1.11 0100 .... 1010 .1.0 ....; cccc 1110 1111 0001 1111 1010 0001 0000",
        "cccc 1110 1.11 0101 .... 1010 .100 0000",
        "cccc 1110 1011 0111 .... 1010 11.0 ....",
        "cccc 1110 1.11 110. .... 1010 .1.0 ....",
    ] },
    Group { name: "double comparisons and conversions", floats: Floats::Doubles, forms: &[
        "cccc 1110 1011 0100 .... 1011 .100 ....; cccc 1110 1111 0001 1111 1010 0001 0000",
        "cccc 1110 1011 0101 .... 1011 .100 0000",
        "cccc 1110 1.11 0111 .... 1011 1100 ....",
        "cccc 1110 1.11 110. .... 1011 .100 ....",
    ] },
    group("conversions from integers, and moves", &[
        "cccc 1110 1.11 1000 .... 101. .1.0 ....",
        "cccc 1110 000. .... rrrr 1010 .001 0000",
        "cccc 1110 00.. .... rrrr 1011 0001 0000",
        "cccc 1100 010. uuuu uuuu 101. 0001 ....",
        "cccc 1100 010. uuuu uuuu 1010 0011 0...",
        "cccc 1110 1111 000. rrrr 1010 0001 0000",
        // The first instruction clears two bits of FPSCR that the VFP11 lacks and QEMU keeps.
        "1110 0011 1100 0000 0000 0011 0000 0011; cccc 1110 1110 0001 0000 1010 0001 0000",
    ]),
    group("loads and stores of floats", &[
        "cccc 1101 ..0. bbbb .... 101. .... ....",
        "cccc 1101 .001 1111 .... 101. .... ....",
        "cccc 1100 1... bbbb .... 101. 0000 ....",
        "cccc 1101 0.1. bbbb .... 101. 0000 ....",
    ]),
    Group { name: "vectors of singles", floats: Floats::SingleVectors, forms: SINGLE_ARITHMETIC },
    // QEMU 7.2 advances the wrong register when an instruction with one operand has a vector of doubles as its source.
    Group { name: "vectors of doubles", floats: Floats::DoubleVectors, forms: &[
        "cccc 1110 00.. .... .... 1011 0.00 ....",
        "cccc 1110 1000 .... .... 1011 0000 ....",
    ] },
];
