//! The statements that draw through the builder: targets, textures, strips and screens.

use std::io::BufRead;

use magpie_cmdlist::state::{Comparison, DepthFormat, Filter, Target, Texture, Wrap};
use magpie_cmdlist::strip::{FacetFlags, Strip, StripState, VertexFlags, VertexFormat};
use magpie_cmdlist::{
    Capacity, ColorFormat, Command, CommandList, Error, Framebuffer, Panel, PixelFormat, TextureFormat,
};
use magpie_pica::map::FCRAM;

use super::{color, style};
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
    /// The bytes of list that the strips of this frame have become.
    strip_bytes: usize,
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
            "clear" => color::rgba_bytes(words).map(|color| self.request(|list| list.clear_color(color)))?,
            "clear_depth" => {
                words.refuse_decimal_comma()?;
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

    pub fn end_frame(&mut self) {
        self.strip_bytes = 0;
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
        let vertex_columns: Vec<_> = format.columns(self.style.illumination_words).collect();
        while let Some(line) = lines.next_in(brace)? {
            let mut words = line.words();
            let (numbers, columns) = match words.accept("facet_normal") {
                Some(_) if format.facet.contains(FacetFlags::FACET_NORMAL) => (&mut normals, &[None; 3][..]),
                Some(word) => return Err(word.error("the format has no `facet_normal` flag")),
                None => (&mut coordinates, &vertex_columns[..]),
            };
            for &flag in columns {
                let word = words.next().ok_or_else(|| words.error(format!("expected {} numbers", columns.len())))?;
                numbers.push(strip_number(word, flag)?);
            }
            words.finish()?;
            if numbers.len() > limits::STRIP_NUMBERS {
                return Err(brace.error(format!("a strip has at most {} numbers", limits::STRIP_NUMBERS)));
            }
        }
        let strip = Strip::new(&coordinates).facet_normals(&normals);
        let statement = keyword.through(brace);
        let list = statement.blame(self.list())?;
        let before = list.used_bytes();
        statement.blame(list.triangular_strip_with_data(&strip, format))?;
        self.strip_bytes += list.used_bytes().saturating_sub(before);
        if self.strip_bytes > limits::FRAME_STRIP_BYTES {
            let limit = limits::FRAME_STRIP_BYTES >> 20;
            return Err(
                statement.error(format!("the strips of this frame are past the limit of {limit} MiB of commands"))
            );
        }
        Ok(())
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

/// One number of a strip's row. `flag` says what it means.
fn strip_number(word: Word<'_>, flag: Option<VertexFlags>) -> Parsed<f32> {
    match flag {
        Some(VertexFlags::VERTEX_COLOR | VertexFlags::VERTEX_BLEND) => color::share(word),
        Some(VertexFlags::VERTEX_INTENSITY) => color::brightness(word),
        // The builder takes a word of factors as the bits of a float, so `0.0` is the same as `0`.
        Some(VertexFlags::ILLUMINATION) if word.text.parse() != Ok(0.0) => word.unsigned().map(f32::from_bits),
        _ => word.float(),
    }
}

fn framebuffer(words: &mut Words<'_>) -> Parsed<Framebuffer> {
    let panel = words.expect("`top` or `bottom`")?.variant(&[Panel::Top, Panel::Bottom])?;
    let Some(address) = words.next() else { return Ok(Framebuffer::new(panel, FRAMEBUFFERS[panel as usize])) };
    let format = words.expect("a format")?.variant(&ColorFormat::ALL)?;
    let right_eye = words.option("right")?.map(|word| word.unsigned()).transpose()?;
    Ok(Framebuffer::new(panel, address.unsigned()?).format(format).right_eye(right_eye))
}
