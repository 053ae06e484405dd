//! What a shader declares beside its code: where it begins, its uniforms, its constants and its outputs.
//!
//! A picasso source says this in directives, and a `.shbin` in a DVLE (documented: 3dbrew, SHBIN; picasso's manual).

use alloc::{string::String, vec::Vec};
use core::fmt;

use crate::float::F24;
use crate::shader::FLOAT_UNIFORMS;

/// A kind of register in a shader unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bank {
    /// `v0` to `v15`.
    Input,
    /// `r0` to `r15`.
    Temporary,
    /// `o0` to `o15`.
    Output,
    /// `c0` to `c95`.
    Float,
    /// `i0` to `i3`.
    Integer,
    /// `b0` to `b15`.
    Boolean,
}

impl Bank {
    /// Every bank.
    pub const ALL: [Self; 6] = [Self::Input, Self::Temporary, Self::Output, Self::Float, Self::Integer, Self::Boolean];

    /// The letter that its registers' names begin with.
    pub const fn letter(self) -> &'static str {
        match self {
            Self::Input => "v",
            Self::Temporary => "r",
            Self::Output => "o",
            Self::Float => "c",
            Self::Integer => "i",
            Self::Boolean => "b",
        }
    }

    /// How many registers it has.
    pub const fn size(self) -> u8 {
        match self {
            Self::Float => FLOAT_UNIFORMS as u8,
            Self::Integer => 4,
            Self::Input | Self::Temporary | Self::Output | Self::Boolean => 16,
        }
    }
}

/// How vertices reach a geometry shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GeometryMode {
    /// In its input registers.
    Point,
    /// In its uniforms, from an index array in which each primitive begins with its size.
    Variable {
        /// How many vertices keep all their outputs. The rest keep their position.
        full_vertices: u8,
    },
    /// In its uniforms, the same number each time.
    Fixed {
        /// That number.
        vertices: u8,
        /// The uniform that takes the first output of the first vertex.
        first_uniform: u8,
    },
}

/// Registers that have a name: a uniform, an array of them, or an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uniform {
    /// The name.
    pub name: String,
    /// The kind of its registers.
    pub bank: Bank,
    /// The number of the first.
    pub first: u8,
    /// How many there are.
    pub count: u8,
}

impl Uniform {
    /// In a source, `$` stands for the `.` that a name cannot have there.
    pub(crate) fn declared(name: &str, bank: Bank, first: u8, count: u8) -> Self {
        Self { name: name.replace('$', "."), bank, first, count }
    }
}

/// The value that a shader gives one of its own uniform registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    /// For a `b` register.
    Boolean(bool),
    /// For an `i` register.
    Integer([u8; 4]),
    /// For a `c` register: the float24 bits of x, y, z and w.
    Float([u32; 4]),
}

/// What an output means. The value is its code in a `.shbin`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// The position in clip space.
    Position = 0,
    /// The rotation to the surface, for lighting.
    NormalQuaternion = 1,
    /// The vertex colour.
    Color = 2,
    /// The u and v of texture unit 0.
    Texcoord0 = 3,
    /// Its third coordinate.
    Texcoord0W = 4,
    /// The u and v of unit 1.
    Texcoord1 = 5,
    /// The u and v of unit 2.
    Texcoord2 = 6,
    /// The direction to the eye, for lighting.
    View = 8,
    /// Nothing to the rasterizer. It is for a geometry shader, or comes through one.
    Dummy = 9,
}

/// Each property with its long and its short name in a source.
const PROPERTIES: [(Property, [&str; 2]); 9] = [
    (Property::Position, ["position", "pos"]),
    (Property::NormalQuaternion, ["normalquat", "nquat"]),
    (Property::Color, ["color", "clr"]),
    (Property::Texcoord0, ["texcoord0", "tcoord0"]),
    (Property::Texcoord0W, ["texcoord0w", "tcoord0w"]),
    (Property::Texcoord1, ["texcoord1", "tcoord1"]),
    (Property::Texcoord2, ["texcoord2", "tcoord2"]),
    (Property::View, ["view", "view"]),
    (Property::Dummy, ["dummy", "dummy"]),
];

impl Property {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let found = PROPERTIES.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name)));
        found.map(|&(property, _)| property)
    }

    /// An unknown code means nothing to the rasterizer either.
    pub(crate) fn from_code(code: u8) -> Self {
        PROPERTIES.iter().map(|&(property, _)| property).find(|&known| known as u8 == code).unwrap_or(Self::Dummy)
    }

    /// Its name in a source.
    pub fn name(self) -> &'static str {
        PROPERTIES.iter().find(|&&(property, _)| property == self).map_or("", |(_, [long, _])| long)
    }
}

/// A part of an output register, and what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// The meaning.
    pub property: Property,
    /// The register's number.
    pub register: u8,
    /// Which of x, y, z and w hold the property's components, in their order.
    pub components: [bool; 4],
}

/// One shader's declarations. They display as picasso's directives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interface {
    /// The address of its first instruction.
    pub entry: u32,
    /// How it takes its vertices, if it is a geometry shader.
    pub geometry: Option<GeometryMode>,
    /// Whether a geometry shader passes on the vertex shader's outputs as well as its own.
    pub merges_outputs: bool,
    /// Its named inputs and uniforms, in the order of their registers.
    pub uniforms: Vec<Uniform>,
    /// Its constants, each with the number of its register.
    pub constants: Vec<(u8, Constant)>,
    /// Its outputs.
    pub outputs: Vec<Output>,
}

impl fmt::Display for Interface {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A file does not keep where a geometry shader's free uniforms began, so the first that is in use stands in.
        let named = self.uniforms.iter().filter(|uniform| uniform.bank == Bank::Float).map(|uniform| uniform.first);
        let free = named.min().unwrap_or(Bank::Float.size() - 1);
        match self.geometry {
            None => {}
            Some(GeometryMode::Point) => writeln!(out, ".gsh point c{free}")?,
            Some(GeometryMode::Variable { full_vertices }) => writeln!(out, ".gsh variable c{free} {full_vertices}")?,
            Some(GeometryMode::Fixed { vertices, first_uniform }) => {
                writeln!(out, ".gsh fixed c{free} c{first_uniform} {vertices}")?;
            }
        }
        self.uniforms.iter().try_for_each(|uniform| writeln!(out, "{uniform}"))?;
        for &(number, constant) in &self.constants {
            match constant {
                Constant::Boolean(value) => writeln!(out, ".setb b{number} {value}")?,
                Constant::Integer([x, y, z, w]) => writeln!(out, ".seti i{number}({x}, {y}, {z}, {w})")?,
                Constant::Float(bits) => {
                    let [x, y, z, w] = bits.map(|bits| F24.decode(bits));
                    writeln!(out, ".setf c{number}({x:?}, {y:?}, {z:?}, {w:?})")?;
                }
            }
        }
        for Output { property, register, components } in &self.outputs {
            let mask: String =
                "xyzw".chars().zip(components).filter(|(_, is_used)| **is_used).map(|(name, _)| name).collect();
            writeln!(out, ".out - {} o{register}.{mask}", property.name())?;
        }
        writeln!(out, ".entry proc_{}", self.entry)
    }
}

impl fmt::Display for Uniform {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bank, first, count, .. } = *self;
        let (name, letter) = (self.name.replace('.', "$"), bank.letter());
        let name = name.escape_debug();
        let directive = match bank {
            Bank::Input | Bank::Temporary | Bank::Output => return write!(out, ".in {name} {letter}{first}"),
            Bank::Float => ".fvec",
            Bank::Integer => ".ivec",
            Bank::Boolean => ".bool",
        };
        match count {
            1 => write!(out, "{directive} {name} ; {letter}{first}"),
            _ => write!(out, "{directive} {name}[{count}] ; {letter}{first} to {letter}{}", first + (count - 1)),
        }
    }
}
