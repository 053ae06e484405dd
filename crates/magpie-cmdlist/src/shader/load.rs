//! Shaders from picasso's sources, and from its output.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

use magpie_pica::assembly::{self, Program};
use magpie_pica::interface::{Output, Property};
use magpie_pica::shbin;

use super::Shader;
use crate::Error;
use crate::state::Semantic;

impl Shader {
    /// Assembles a picasso source file, to the words that picasso gives.
    ///
    /// ```
    /// use magpie_cmdlist::shader::Shader;
    ///
    /// let shader = Shader::from_source(
    ///     ".fvec offset, tint
    ///      .out position position
    ///      .out color color
    ///      .proc main
    ///          add position, offset, v0
    ///          mov color, tint
    ///          end
    ///      .end",
    /// )?;
    /// assert_eq!(shader.uniform("tint"), Some(1));
    /// # Ok::<(), magpie_cmdlist::Error>(())
    /// ```
    ///
    /// # Errors
    /// `GL_INVALID_VALUE`, with the line and the cause, for text that is no shader.
    pub fn from_source(source: &str) -> Result<Self, Error> {
        let shader = Self::from_sources(&[source])?.pop();
        shader.ok_or_else(|| Error::InvalidValue.because("the source says `.nodvle`, so it holds no shader"))
    }

    /// Assembles and links several source files, as picasso does when it is given them together. The result has a
    /// shader for each file that does not say `.nodvle`.
    ///
    /// # Errors
    /// As [`Self::from_source`].
    pub fn from_sources(sources: &[&str]) -> Result<Vec<Self>, Error> {
        let program = assembly::link(sources).map_err(|assembly::Error { file, line, span, message, .. }| {
            let source = if sources.len() > 1 { format!("source {file}") } else { "the source".into() };
            let part = &sources[file][span];
            let excerpt = if part.is_empty() { String::new() } else { format!(", at `{part:.80}`") };
            Error::InvalidValue.because(format_args!("line {line} of {source}{excerpt}: {message}"))
        })?;
        (0..program.interfaces.len()).map(|index| Self::from_program(&program, index)).collect()
    }

    /// One of the shaders in a `.shbin`, counted from 0 in the order of picasso's input files.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` if the file is damaged, or has no such shader.
    pub fn from_shbin(bytes: &[u8], index: usize) -> Result<Self, Error> {
        Self::from_program(&shbin::read(bytes).map_err(|damage| Error::InvalidValue.because(damage))?, index)
    }

    /// One of the shaders that a linked program declares, counted from 0.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` if it has no such shader.
    pub fn from_program(program: &Program, index: usize) -> Result<Self, Error> {
        let count = program.interfaces.len();
        let interface = program.interfaces.get(index).ok_or_else(|| {
            Error::InvalidValue
                .because(format_args!("the shader's index is {index}, and must be below the count, {count}"))
        })?;
        Ok(Self {
            origin: program.origin,
            code: program.code.clone(),
            shares_code: count > 1,
            descriptors: program.descriptors.clone(),
            interface: interface.clone(),
            outputs: output_registers(&interface.outputs),
        })
    }
}

fn output_registers(outputs: &[Output]) -> BTreeMap<usize, [Semantic; 4]> {
    let mut registers = BTreeMap::new();
    for output in outputs {
        let register = registers.entry(output.register.into()).or_insert([Semantic::Unused; 4]);
        let components = (0..4).filter(|&component| output.components[component]);
        components.zip(meanings(output.property)).for_each(|(component, &meaning)| register[component] = meaning);
    }
    registers
}

fn meanings(property: Property) -> &'static [Semantic] {
    match property {
        Property::Position => &Semantic::POSITION,
        Property::NormalQuaternion => &Semantic::QUATERNION,
        Property::Color => &Semantic::COLOR,
        Property::Texcoord0 => &Semantic::TEXCOORD0[..2],
        Property::Texcoord0W => &[Semantic::Texcoord0W],
        Property::Texcoord1 => &Semantic::TEXCOORD1[..2],
        Property::Texcoord2 => &Semantic::TEXCOORD2[..2],
        Property::View => &Semantic::VIEW[..3],
        Property::Dummy => &[],
    }
}
