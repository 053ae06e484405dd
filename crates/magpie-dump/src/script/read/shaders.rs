//! The `shader` and `uniform` statements of a list.

use std::io::BufRead;

use magpie_cmdlist::shader::{Bank, Shader, Uniform, Unit};
use magpie_cmdlist::{Capacity, CommandList, Error};
use magpie_pica::assembly::{self, Program};

use crate::script::error::Parsed;
use crate::script::limits;
use crate::script::lines::{Line, Lines, Word, Words};
use crate::script::suggest::suggestion;

/// The shaders that a script has last given as picasso sources, whose uniforms it may then set by name.
pub struct Shaders {
    vertex: Option<Shader>,
    geometry: Option<Shader>,
    /// The list of the last statement. It remembers the booleans, which share one register.
    written: CommandList,
}

impl Default for Shaders {
    fn default() -> Self {
        Self { vertex: None, geometry: None, written: CommandList::bare(Capacity::default()) }
    }
}

impl Shaders {
    /// Code alone is only uploaded. A source with declarations is also bound, with its outputs and its constants.
    pub fn shader(&mut self, lines: &mut Lines<impl BufRead>, words: &mut Words<'_>) -> Parsed<Vec<u32>> {
        let name = words.expect("`vertex` or `geometry`")?;
        let unit = name.variant(&Unit::ALL)?;
        let vertices = if unit == Unit::Geometry { words.option("vertices")? } else { None };
        let vertices = vertices.map_or(Ok(1), |count| count.up_to(u8::MAX.into()))? as u8;
        let (program, is_source) = program(lines, words.expect_brace()?)?;
        if unit == Unit::Vertex {
            self.vertex = None;
        }
        self.geometry = None;
        if !is_source {
            let mut list = Vec::new();
            unit.push_program(&mut list, program.origin, &program.code, &program.descriptors);
            return Ok(list);
        }
        let shader = name.blame(Shader::from_program(&program, 0))?;
        let mut list = self.next_list();
        match (unit, &self.vertex) {
            (Unit::Vertex, _) => name.blame(list.set_shader(&shader)).map(|()| self.vertex = Some(shader))?,
            (Unit::Geometry, Some(vertex)) => {
                name.blame(list.set_shaders(vertex, &shader, vertices)).map(|()| self.geometry = Some(shader))?;
            }
            (Unit::Geometry, None) => {
                return Err(name.error("a geometry shader's source must follow a vertex shader's"));
            }
        }
        Ok(self.words_of(list))
    }

    /// Sets a uniform in each shader that has one of this name.
    pub fn uniform(&mut self, lines: &mut Lines<impl BufRead>, words: &mut Words<'_>) -> Parsed<Vec<u32>> {
        let name = words.expect("the name of a uniform")?;
        let owners = self.owners(name)?;
        let mut values = Values::default();
        let bank = owners[0].1.bank;
        match words.brace()? {
            None => values.read(words, bank)?,
            Some(brace) => {
                while let Some(line) = lines.next_in(brace)? {
                    values.read(&mut line.words(), bank)?;
                }
            }
        }
        let mut list = self.next_list();
        for (shader, uniform) in owners {
            name.blame(values.set(&mut list, shader, &uniform.name, bank))?;
        }
        Ok(self.words_of(list))
    }

    /// Letter case matters only between names that differ in nothing else.
    fn owners(&self, name: Word<'_>) -> Parsed<Vec<(&Shader, &Uniform)>> {
        let shaders = self.vertex.iter().chain(&self.geometry);
        let all = shaders.flat_map(|shader| shader.uniforms().iter().map(move |uniform| (shader, uniform)));
        let all = all.filter(|(_, uniform)| uniform.bank != Bank::Input);
        let mut owners: Vec<_> = all.clone().filter(|(_, uniform)| name.is(&uniform.name)).collect();
        if owners.iter().any(|(_, uniform)| uniform.name != owners[0].1.name) {
            owners.retain(|(_, uniform)| uniform.name == name.text);
        }
        if owners.is_empty() {
            let suggestion = suggestion(name.text, all.map(|(_, uniform)| &uniform.name));
            return Err(name.error(format!("no shader's source has declared a uniform {}{suggestion}", name.quoted())));
        }
        Ok(owners)
    }

    fn next_list(&self) -> CommandList {
        CommandList::after(&self.written, Capacity::default())
    }

    fn words_of(&mut self, list: CommandList) -> Vec<u32> {
        self.written = list;
        self.written.open_run().to_vec()
    }
}

/// The elements of a uniform. Only those of its own kind are used.
#[derive(Default)]
struct Values {
    floats: Vec<[f32; 4]>,
    integers: Vec<[u8; 4]>,
    booleans: Vec<bool>,
}

impl Values {
    fn read(&mut self, words: &mut Words<'_>, bank: Bank) -> Parsed<()> {
        const COMPONENTS: [&str; 4] = ["X", "Y", "Z", "W"];
        while let Some(first) = words.peek() {
            if self.floats.len() + self.integers.len() + self.booleans.len() == bank.size().into() {
                return Err(first.error(format!("a uniform of this kind has at most {} elements", bank.size())));
            }
            match bank {
                Bank::Boolean => self.booleans.push(words.expect("`on` or `off`")?.switch()?),
                Bank::Integer => {
                    let [x, y, z, w] = words.arguments(COMPONENTS)?.map(|word| word.integer(-128..=255));
                    self.integers.push([x?, y?, z?, w?].map(|number| number as u8));
                }
                _ => self.floats.push(words.floats(COMPONENTS)?),
            }
        }
        Ok(())
    }

    fn set(&self, list: &mut CommandList, shader: &Shader, name: &str, bank: Bank) -> Result<(), Error> {
        match bank {
            Bank::Boolean => list.set_uniform(shader, name, &self.booleans[..]),
            Bank::Integer => list.set_uniform(shader, name, &self.integers[..]),
            _ => list.set_uniform(shader, name, &self.floats[..]),
        }
    }
}

/// The program in a block, and whether its text is a whole source.
fn program(lines: &mut Lines<impl BufRead>, brace: Word<'_>) -> Parsed<(Program, bool)> {
    let mut text = String::new();
    let mut starts: Vec<(usize, Line)> = Vec::new();
    while let Some(line) = lines.next_in(brace)? {
        let start = text.len();
        text.extend([&line.text, "\n"]);
        starts.push((start, line));
        if text.len() > limits::SHADER_TEXT_BYTES {
            return Err(brace.error(format!("a shader has at most {} MiB of text", limits::SHADER_TEXT_BYTES >> 20)));
        }
    }
    let is_source = assembly::has_declarations(&text);
    let program = if is_source { assembly::link(&[&text]) } else { assembly::assemble(&text) };
    program.map(|program| (program, is_source)).map_err(|error| match starts.get(error.line - 1) {
        Some((start, line)) => line.plain_error(error.span.start - start..error.span.end - start, error.message),
        None => brace.error(error.message),
    })
}
