//! The directives that describe a shader and make no code (documented: picasso's manual).

mod values;

use alloc::{collections::BTreeMap, vec::Vec};

use values::{boolean, named_vector, sized_name};

use super::operand::{self, Aliases, IDENTITY, Operand, number};
use super::space::Space;
use super::{Fault, Parsed, statements};
use crate::interface::{Bank, Constant, GeometryMode, Interface, Output, Property, Uniform};

const DIRECTIVES: [&str; 14] = [
    ".fvec", ".ivec", ".bool", ".constf", ".consti", ".constfa", ".setf", ".seti", ".setb", ".in", ".out", ".entry",
    ".nodvle", ".gsh",
];
/// The output registers that can reach the rasterizer.
const MAPPED_OUTPUTS: u8 = 7;
const NO_ROOM: &str = "no uniform register is left for this";

/// A line's directive, if it is a declaration, and the rest of the line.
fn declaration(line: &str) -> Option<(&'static str, &str)> {
    let (name, rest) =
        line.split_at(line.find(|letter: char| letter.is_whitespace() || letter == '(').unwrap_or(line.len()));
    DIRECTIVES.into_iter().find(|known| known.eq_ignore_ascii_case(name)).map(|known| (known, rest.trim_start()))
}

/// Whether a text declares anything, and so is a source for [`link`](super::link) and not code alone.
pub fn has_declarations(text: &str) -> bool {
    statements(text).any(|line| declaration(line).is_some())
}

/// The uniforms of vertex shaders, which have the same registers in every file.
#[derive(Default)]
pub struct SharedUniforms<'a> {
    space: Space,
    /// By name: the bank, the first register and the number of registers.
    placed: BTreeMap<&'a str, (Bank, u8, u8)>,
}

impl SharedUniforms<'_> {
    pub fn begin_file(&mut self) {
        self.space.forget_constants();
    }
}

/// A `.constfa` that has not met its `.end`.
struct OpenArray<'a> {
    line: &'a str,
    name: &'a str,
    size: Option<u8>,
    elements: Vec<Constant>,
}

/// What one source file has declared.
#[derive(Default)]
pub struct Declarations<'a> {
    /// The start of the text, for a fault that has no better place.
    start: &'a str,
    interface: Interface,
    entry: Option<&'a str>,
    /// It only holds procedures for other files.
    is_library: bool,
    /// A geometry shader has its own uniforms, unless it is of the old kind that names no mode.
    own_space: Option<Space>,
    array: Option<OpenArray<'a>>,
}

impl<'a> Declarations<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { start: &text[..0], ..Self::default() }
    }

    /// The line of an array that is still open.
    pub fn open_array(&self) -> Option<&'a str> {
        self.array.as_ref().map(|array| array.line)
    }

    pub fn imply_geometry(&mut self) {
        self.interface.geometry.get_or_insert(GeometryMode::Point);
    }

    /// Takes the line, if it is a declaration.
    pub fn line(
        &mut self,
        line: &'a str,
        aliases: &mut Aliases<'a>,
        shared: &mut SharedUniforms<'a>,
    ) -> Parsed<'a, bool> {
        if let Some(array) = self.array.take_if(|_| line.eq_ignore_ascii_case(".end")) {
            return self.close_array(array, aliases, shared).map(|()| true);
        }
        let Some((directive, rest)) = declaration(line) else { return Ok(false) };
        let words: Vec<_> = rest.split_whitespace().collect();
        let bank = match directive {
            ".ivec" | ".consti" | ".seti" => Bank::Integer,
            ".bool" | ".setb" => Bank::Boolean,
            _ => Bank::Float,
        };
        match (directive, words.as_slice()) {
            (".fvec" | ".ivec" | ".bool", _) => {
                rest.split_terminator(',').try_for_each(|text| self.uniform(text.trim(), bank, aliases, shared))?;
            }
            (".constf" | ".consti", _) => {
                let (name, value) = named_vector(rest, bank)?;
                self.constants(name, bank, &[value], aliases, shared)?;
            }
            (".constfa", _) => self.array_line(line, rest)?,
            (".setf" | ".seti", _) => {
                let (register, value) = named_vector(rest, bank)?;
                self.interface.constants.push((Operand::parse(register, aliases)?.number_in(bank)?, value));
            }
            (".setb", &[register, value]) => {
                let register = Operand::parse(register, aliases)?.number_in(bank)?;
                self.interface.constants.push((register, Constant::Boolean(boolean(value)?)));
            }
            (".in", &[name]) => self.input(name, None, aliases)?,
            (".in", &[name, register]) => self.input(name, Some(register), aliases)?,
            (".out", &[name, property]) => self.output(name, property, None, aliases)?,
            (".out", &[name, property, register]) => self.output(name, property, Some(register), aliases)?,
            (".entry", &[name]) => self.entry = Some(name),
            (".nodvle", []) => self.is_library = true,
            (".gsh", []) => self.imply_geometry(),
            (".gsh", &[mode, first_free, ref arguments @ ..]) => {
                self.geometry(line, mode, first_free, arguments, aliases)?
            }
            _ => return Err(Fault(line, "this directive takes another number of arguments")),
        }
        Ok(true)
    }

    fn uniform(
        &mut self,
        text: &'a str,
        bank: Bank,
        aliases: &mut Aliases<'a>,
        shared: &mut SharedUniforms<'a>,
    ) -> Parsed<'a, ()> {
        let (name, size) = sized_name(text)?;
        let count = size.unwrap_or(1);
        let first = match (&mut self.own_space, shared.placed.get(name)) {
            (Some(space), _) => space.take_uniform(bank, count).ok_or(Fault(text, NO_ROOM))?,
            (None, Some(&(earlier_bank, first, earlier_count))) if (earlier_bank, earlier_count) == (bank, count) => {
                first
            }
            (None, Some(_)) => return Err(Fault(text, "this uniform was declared before with another type or size")),
            (None, None) => {
                let first = shared.space.take_uniform(bank, count).ok_or(Fault(text, NO_ROOM))?;
                shared.placed.insert(name, (bank, first, count));
                first
            }
        };
        aliases.define(name, Operand::register(name, bank, first))?;
        // A name that begins with an underscore is private.
        if !name.starts_with('_') {
            self.interface.uniforms.push(Uniform::declared(name, bank, first, count));
        }
        Ok(())
    }

    fn constants(
        &mut self,
        name: &'a str,
        bank: Bank,
        values: &[Constant],
        aliases: &mut Aliases<'a>,
        shared: &mut SharedUniforms<'a>,
    ) -> Parsed<'a, ()> {
        let space = self.own_space.as_mut().unwrap_or(&mut shared.space);
        let first = u8::try_from(values.len()).ok().and_then(|count| space.take_constants(bank, count));
        let first = first.ok_or(Fault(name, NO_ROOM))?;
        self.interface.constants.extend((first..).zip(values.iter().copied()));
        aliases.define(name, Operand::register(name, bank, first))
    }

    /// The first `.constfa` names an array, and the later ones are its elements.
    fn array_line(&mut self, line: &'a str, rest: &'a str) -> Parsed<'a, ()> {
        let Some(array) = &mut self.array else {
            let (name, size) = sized_name(rest)?;
            self.array = Some(OpenArray { line, name, size, elements: Vec::new() });
            return Ok(());
        };
        if array.size.is_some_and(|size| array.elements.len() == size.into()) {
            return Err(Fault(line, "the array is already full"));
        }
        array.elements.push(named_vector(rest, Bank::Float)?.1);
        Ok(())
    }

    fn close_array(
        &mut self,
        mut array: OpenArray<'a>,
        aliases: &mut Aliases<'a>,
        shared: &mut SharedUniforms<'a>,
    ) -> Parsed<'a, ()> {
        if let Some(size) = array.size {
            array.elements.resize(size.into(), Constant::Float([0; 4]));
        }
        if array.elements.is_empty() {
            return Err(Fault(array.line, "this array has neither elements nor a size"));
        }
        self.constants(array.name, Bank::Float, &array.elements, aliases, shared)
    }

    fn input(&mut self, name: &'a str, register: Option<&'a str>, aliases: &mut Aliases<'a>) -> Parsed<'a, ()> {
        let uniforms = &mut self.interface.uniforms;
        let is_free = |&number: &u8| !uniforms.iter().any(|it| (it.bank, it.first) == (Bank::Input, number));
        let number = match register {
            Some(register) => Operand::parse(register, aliases)?.number_in(Bank::Input)?,
            None => (0..Bank::Input.size()).find(is_free).ok_or(Fault(name, "no input register is left for this"))?,
        };
        uniforms.push(Uniform::declared(name, Bank::Input, number, 1));
        aliases.define(name, Operand::register(name, Bank::Input, number))
    }

    /// A mask follows the register if one is given, and otherwise the property.
    fn output(
        &mut self,
        name: &'a str,
        text: &'a str,
        register: Option<&'a str>,
        aliases: &mut Aliases<'a>,
    ) -> Parsed<'a, ()> {
        let outputs = &mut self.interface.outputs;
        let (property, mask) = text.split_once('.').filter(|_| register.is_none()).unzip();
        let property = Property::named(property.unwrap_or(text)).ok_or(Fault(
            text,
            "expected position, normalquat, color, texcoord0, texcoord0w, texcoord1, texcoord2, view or dummy",
        ))?;
        let (number, components) = match register {
            Some(register) => {
                let operand = Operand::parse(register, aliases)?;
                (operand.number_in(Bank::Output)?, operand.components())
            }
            None => {
                let free = (0..Bank::Output.size()).find(|&number| outputs.iter().all(|it| it.register != number));
                let swizzle =
                    mask.map_or(Some(IDENTITY), operand::swizzle).ok_or(Fault(text, "expected up to four of xyzw"))?;
                (free.ok_or(Fault(name, "no output register is left for this"))?, operand::components(swizzle))
            }
        };
        let collides =
            |other: &Output| other.register == number && (0..4).any(|at| other.components[at] && components[at]);
        if outputs.iter().any(collides) {
            return Err(Fault(register.unwrap_or(name), "an earlier output has these components"));
        }
        if number >= MAPPED_OUTPUTS && (property != Property::Dummy || self.interface.geometry.is_some()) {
            return Err(Fault(register.unwrap_or(name), "only a vertex shader's dummy outputs can lie past o6"));
        }
        outputs.push(Output { property, register: number, components });
        self.interface.merges_outputs |= property == Property::Dummy && self.own_space.is_some();
        if name == "-" { Ok(()) } else { aliases.define(name, Operand::register(name, Bank::Output, number)) }
    }

    fn geometry(
        &mut self,
        line: &'a str,
        mode: &'a str,
        first_free: &'a str,
        arguments: &[&'a str],
        aliases: &Aliases<'a>,
    ) -> Parsed<'a, ()> {
        if self.interface != Interface::default() {
            return Err(Fault(line, ".gsh comes once, before any uniform, constant or output"));
        }
        let float_register = |text| Operand::parse(text, aliases)?.number_in(Bank::Float);
        let byte = |text| number(text, u8::MAX.into()).map(|count| count as u8);
        let first_free = float_register(first_free)?;
        self.own_space = Some(Space::for_geometry(first_free));
        self.interface.geometry = Some(match (mode.to_ascii_lowercase().as_str(), arguments) {
            ("point", []) => GeometryMode::Point,
            ("variable" | "subdivision", &[count]) => GeometryMode::Variable { full_vertices: byte(count)? },
            ("fixed" | "particle", &[first, _]) if float_register(first)? >= first_free => {
                return Err(Fault(first, "the vertices must lie below the first free uniform"));
            }
            ("fixed" | "particle", &[first, count]) => {
                GeometryMode::Fixed { vertices: byte(count)?, first_uniform: float_register(first)? }
            }
            _ => return Err(Fault(line, "expected `point FREE`, `variable FREE COUNT` or `fixed FREE FIRST COUNT`")),
        });
        Ok(())
    }

    /// The file's shader, if it has one. `find` gives the address of a procedure.
    pub fn finish(mut self, find: impl Fn(&str) -> Option<u32>) -> Parsed<'a, Option<Interface>> {
        if self.is_library {
            return Ok(None);
        }
        self.interface.entry = match self.entry {
            Some(name) => find(name).ok_or(Fault(name, "this procedure is not defined"))?,
            None => find("main").ok_or(Fault(self.start, "the shader has no `.proc main`, and no `.entry`"))?,
        };
        self.interface.uniforms.sort_by_key(|uniform| (uniform.bank, uniform.first));
        Ok(Some(self.interface))
    }
}
