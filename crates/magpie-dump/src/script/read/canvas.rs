//! The statements that draw through the builder: targets, textures, strips and screens.

use std::io::BufRead;

use magpie_cmdlist::state::{Comparison, DepthFormat, Filter, Target, Texture, Wrap};
use magpie_cmdlist::strip::{FacetFlags, Strip, StripState, VertexFormat};
use magpie_cmdlist::{
    Capacity, ColorFormat, Command, CommandList, Error, Framebuffer, Panel, PixelFormat, TextureFormat,
};
use magpie_pica::map::FCRAM;

use super::style;
use crate::limits::LIST_BYTES;
use crate::script::error::Parsed;
use crate::script::limits;
use crate::script::lines::{Lines, Word, Words};

/// A run of 3D commands, and the one request that ends it.
const CAPACITY: Capacity = Capacity::new(LIST_BYTES as u32, 2);
/// A list that has grown to this is run, so that the next strip has most of a list to itself.
const FULL_BYTES: usize = LIST_BYTES / 16;
/// Where `present` puts the top and the bottom screen's image unless told: the last MiB of memory.
const FRAMEBUFFERS: [u32; 2] = [FCRAM.end - 0x10_0000, FCRAM.end - 0x8_0000];

pub const STATEMENTS: [&str; 9] = [
    "target",
    "texture",
    "depth_test",
    "clear",
    "clear_depth",
    "show",
    "present",
    "triangular_strip",
    "triangular_strip_with_data",
];

/// The state that drawing statements have set. Each list begins by sending it, whatever other lists have done.
#[derive(Default)]
pub struct Canvas {
    list: Option<CommandList>,
    target: Option<Target>,
    texture: Option<Texture>,
    depth_test: Option<Comparison>,
    depth_write: bool,
    style: StripState,
    wants_flush: bool,
}

impl Canvas {
    /// Takes the statement, if it is one for drawing.
    pub fn statement(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        keyword: Word<'_>,
        words: &mut Words<'_>,
    ) -> Parsed<bool> {
        let arguments = words.rest();
        let outcome = match keyword.lowercase().as_str() {
            "target" => self.set_target(target(words)?),
            "texture" => self.set_texture(texture(words)?),
            "depth_test" => self.depth_test(words)?,
            "clear" => color(words).map(|color| self.request(|list| list.clear_color(color)))?,
            "clear_depth" => {
                let [depth] = words.floats(["DEPTH"])?;
                let stencil = words.next().map_or(Ok(0), |word| word.up_to(u8::MAX.into()))? as u8;
                self.request(|list| list.clear_depth(depth, stencil))
            }
            "show" => framebuffer(words).map(|framebuffer| self.request(|list| list.show(&framebuffer)))?,
            "present" => framebuffer(words).map(|framebuffer| self.request(|list| list.present(&framebuffer)))?,
            "triangular_strip" => return self.strip(lines, keyword, words, self.style.vertex_format).map(|()| true),
            "triangular_strip_with_data" => {
                let format = style::vertex_format(words)?;
                return self.strip(lines, keyword, words, format).map(|()| true);
            }
            _ => {
                let Some((_, set)) = style::STATEMENTS.iter().find(|(name, _)| keyword.is(name)) else {
                    return Ok(false);
                };
                set(&mut self.style, words)?;
                let style = self.style.clone();
                self.list().and_then(|list| list.set_strip_state(style))
            }
        };
        arguments.blame(outcome).map(|()| true)
    }

    /// Whether the list should end before the next drawing statement.
    pub fn wants_flush(&self) -> bool {
        self.wants_flush || self.list.as_ref().is_some_and(|list| list.used_bytes() > FULL_BYTES)
    }

    /// Ends the list, and gives its commands.
    pub fn flush(&mut self) -> Vec<Command> {
        self.wants_flush = false;
        self.list.take().iter().flatten().map(|command| command.into_owned()).collect()
    }

    fn list(&mut self) -> Result<&mut CommandList, Error> {
        let list = match self.list.take() {
            Some(list) => list,
            None => {
                let mut list = CommandList::new(CAPACITY);
                self.target.iter().try_for_each(|target| list.set_target(target))?;
                self.texture.iter().try_for_each(|texture| list.set_texture(0, Some(texture)))?;
                if self.depth_test.is_some() || self.depth_write {
                    list.set_depth_test(self.depth_test, self.depth_write)?;
                }
                list.set_strip_state(self.style.clone()).map(|()| list)?
            }
        };
        Ok(self.list.insert(list))
    }

    fn request(&mut self, queue: impl FnOnce(&mut CommandList) -> Result<(), Error>) -> Result<(), Error> {
        self.wants_flush = true;
        queue(self.list()?)
    }

    fn set_target(&mut self, target: Target) -> Result<(), Error> {
        self.list()?.set_target(&target).map(|()| self.target = Some(target))
    }

    fn set_texture(&mut self, texture: Option<Texture>) -> Result<(), Error> {
        self.list()?.set_texture(0, texture.as_ref()).map(|()| self.texture = texture)
    }

    fn depth_test(&mut self, words: &mut Words<'_>) -> Parsed<Result<(), Error>> {
        let test = match words.accept("off") {
            Some(_) => None,
            None => Some(words.expect("a comparison, or `off`")?.variant(Comparison::ALL)?),
        };
        let write = words.option("write")?.map_or(Ok(test.is_some()), |word| word.switch())?;
        (self.depth_test, self.depth_write) = (test, write);
        Ok(self.list().and_then(|list| list.set_depth_test(test, write)))
    }

    fn strip(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        keyword: Word<'_>,
        words: &mut Words<'_>,
        format: VertexFormat,
    ) -> Parsed<()> {
        let brace = words.expect_brace()?;
        let (mut coordinates, mut normals) = (Vec::new(), Vec::new());
        while let Some(line) = lines.next_in(brace)? {
            let mut words = line.words();
            let (numbers, count) = match words.accept("facet_normal") {
                Some(_) if format.facet.contains(FacetFlags::FACET_NORMAL) => (&mut normals, 3),
                Some(word) => return Err(word.error("the format has no `facet_normal` flag")),
                None => (&mut coordinates, 3 + format.extra_coordinates),
            };
            for _ in 0..count {
                numbers.push(words.next().ok_or_else(|| words.error(format!("expected {count} numbers")))?.float()?);
            }
            words.finish()?;
            if numbers.len() > limits::STRIP_NUMBERS {
                return Err(brace.error(format!("a strip has at most {} numbers", limits::STRIP_NUMBERS)));
            }
        }
        let strip = Strip::new(&coordinates).facet_normals(&normals);
        keyword.through(brace).blame(self.list().and_then(|list| list.triangular_strip_with_data(&strip, format)))
    }
}

fn target(words: &mut Words<'_>) -> Parsed<Target> {
    let [address, format, width, height] = words.arguments(["ADDRESS", "FORMAT", "WIDTH", "HEIGHT"])?;
    let target = Target::new(address.unsigned()?, width.unsigned()?, height.unsigned()?);
    let depth = match words.next() {
        Some(address) => Some((address.unsigned()?, words.expect("a depth format")?.variant(DepthFormat::ALL)?)),
        None => None,
    };
    Ok(target.format(format.variant(&ColorFormat::ALL)?).depth(depth))
}

fn texture(words: &mut Words<'_>) -> Parsed<Option<Texture>> {
    if words.accept("off").is_some() {
        return Ok(None);
    }
    let [address, format, width, height] = words.arguments(["ADDRESS", "FORMAT", "WIDTH", "HEIGHT"])?;
    // The name that `convert_pixels` takes for the same format is taken too.
    let named = TextureFormat::ALL.into_iter().find(|known| format.text.parse() == Ok(PixelFormat::from(*known)));
    let format = named.map_or_else(|| format.variant(&TextureFormat::ALL), Ok)?;
    let mut texture = Texture::new(address.unsigned()?, width.unsigned()?, height.unsigned()?, format);
    while let Some(option) = words.next() {
        match option.lowercase().as_str() {
            "filter" => [texture.magnify, texture.minify] = [words.value()?.variant(Filter::ALL)?; 2],
            "wrap" => texture.wrap = [words.value()?.variant(Wrap::ALL)?; 2],
            _ => return Err(option.expected_one_of(["filter", "wrap"])),
        }
    }
    Ok(Some(texture))
}

/// Red, green, blue and perhaps alpha, from 0 to 1.
fn color(words: &mut Words<'_>) -> Parsed<[u8; 4]> {
    let channel = |word: Word<'_>| match word.float()? {
        share @ 0.0..=1.0 => Ok((share * 255.0).round() as u8),
        _ => Err(word.error(format!("{}: expected a number from 0 to 1", Error::InvalidValue.name()))),
    };
    let [red, green, blue] = words.arguments(["RED", "GREEN", "BLUE"])?;
    Ok([channel(red)?, channel(green)?, channel(blue)?, words.next().map_or(Ok(u8::MAX), channel)?])
}

fn framebuffer(words: &mut Words<'_>) -> Parsed<Framebuffer> {
    let panel = words.expect("`top` or `bottom`")?.variant(&[Panel::Top, Panel::Bottom])?;
    let Some(address) = words.next() else { return Ok(Framebuffer::new(panel, FRAMEBUFFERS[panel as usize])) };
    let format = words.expect("a format")?.variant(&ColorFormat::ALL)?;
    let right_eye = words.option("right")?.map(|word| word.unsigned()).transpose()?;
    Ok(Framebuffer::new(panel, address.unsigned()?).format(format).right_eye(right_eye))
}
