//! Reads a fragment's insides, by asking for each one in the way that a program could: with other registers.

use magpie_pica::map::VRAM;
use magpie_pica::register::choices::{DepthFormat, LogicOperation, Source};
use magpie_pica::register::*;
use magpie_pixel::ColorFormat;

use super::bench::{Bench, Words};
use super::{Fragment, FragmentTest, StoredPixel};
use crate::api::inspect::variant::{STAGES, TEXTURE_SWITCHES};
use crate::base::registers::Registers;
use crate::engine::DrawView;
use crate::render::geometry::primitive::Rectangle;
use crate::render::target::Target;

const TEXTURE_SOURCES: [Source; 4] = [Source::Texture0, Source::Texture1, Source::Texture2, Source::Texture3];

/// The last `most` fragments that a draw is about to put at `position` of its target, and how many precede them.
pub fn fragments(view: &DrawView<'_>, position: [u32; 2], most: usize) -> (Vec<Fragment>, usize) {
    let mut probe = Probe { bench: Bench::new(view, position), hits: Vec::new() };
    probe.find_hits();
    if probe.hits.is_empty() {
        return (Vec::new(), 0);
    }
    probe.draw_hits();
    let left_out = probe.hits.len().saturating_sub(most);
    probe.hits.drain(..left_out);
    (probe.describe_hits(), left_out)
}

/// A triangle that covers the pixel.
#[derive(Clone, Copy, Default)]
struct Hit {
    /// Its place in a variant's mesh.
    index: usize,
    number: u64,
    before: Words,
    after: Words,
}

struct Probe<'a> {
    bench: Bench<'a>,
    hits: Vec<Hit>,
}

impl Probe<'_> {
    fn find_hits(&mut self) {
        let mut variant = self.bench.variant(|registers| show_exactly(registers, &[], LogicOperation::Invert));
        for index in 0..variant.numbers.len() {
            if self.bench.draw(&mut variant, index, Words::default()).color != 0 {
                self.hits.push(Hit { index, number: variant.numbers[index], ..Hit::default() });
            }
        }
    }

    /// Draws the hits in order, as the registers really are.
    fn draw_hits(&mut self) {
        let (mut variant, mut pixel, is_scissored) =
            (self.bench.variant(|_| {}), self.bench.stored(), self.is_scissored());
        for hit in &mut self.hits {
            hit.before = pixel;
            hit.after = if is_scissored { pixel } else { self.bench.draw(&mut variant, hit.index, pixel) };
            pixel = hit.after;
        }
    }

    /// A hit lies within the viewport, so only the scissor box can put it out of bounds.
    fn is_scissored(&self) -> bool {
        let (viewport, [x, y]) =
            (&self.bench.view.draw.plan.primitive.viewport, self.bench.position.map(u32::cast_signed));
        let contains = |it: Rectangle| (it.left..it.right).contains(&x) && (it.top..it.bottom).contains(&y);
        !contains(viewport.bounds) || viewport.hole.is_some_and(contains)
    }

    fn describe_hits(&mut self) -> Vec<Fragment> {
        let view = self.bench.view;
        let registers = &view.processor.registers;
        let is_lit = registers.flag(lighting_enable0::ENABLE) && !registers.flag(lighting_enable1::DISABLE);
        let (depths, rejections, vertex_colors) = (self.depths(), self.rejections(), self.input(Source::Primary));
        let texels: [_; 4] = std::array::from_fn(|unit| {
            registers.flag(TEXTURE_SWITCHES[unit]).then(|| self.input(TEXTURE_SOURCES[unit]))
        });
        let lighting =
            is_lit.then(|| [Source::FragmentPrimary, Source::FragmentSecondary].map(|source| self.input(source)));
        let stages: [_; STAGES] = std::array::from_fn(|stage| self.stage(stage));
        let fog = view.draw.plan.fragment.fog.is_some().then(|| self.colors(|_| {}));
        let fragment = |(nth, hit): (usize, &Hit)| Fragment {
            draw: view.number(),
            place: view.place(),
            triangle: hit.number,
            depth: depths[nth],
            vertex_color: vertex_colors[nth],
            texels: texels.each_ref().map(|unit| unit.as_ref().map(|colors| colors[nth])),
            lighting: lighting.as_ref().map(|terms| terms.each_ref().map(|colors| colors[nth])),
            stages: stages.each_ref().map(|colors| colors[nth]),
            fog: fog.as_ref().map(|colors| colors[nth]),
            rejected_by: rejections[nth],
            before: stored_pixel(&view.target, hit.before),
            after: stored_pixel(&view.target, hit.after),
        };
        self.hits.iter().enumerate().map(fragment).collect()
    }

    /// What each hit makes of the pixel that it found, with the registers changed by `edit`.
    fn redraw(&mut self, edit: impl FnOnce(&mut Registers)) -> Vec<Words> {
        let mut variant = self.bench.variant(edit);
        self.hits.iter().map(|hit| self.bench.draw(&mut variant, hit.index, hit.before)).collect()
    }

    fn colors(&mut self, edit: impl FnOnce(&mut Registers)) -> Vec<[u8; 4]> {
        let pixels = self.redraw(|registers| {
            show_exactly(registers, &[], LogicOperation::Copy);
            edit(registers);
        });
        pixels.iter().map(|pixel| pixel.color.to_be_bytes()).collect()
    }

    fn input(&mut self, source: Source) -> Vec<[u8; 4]> {
        self.colors(|registers| registers.end_with(STAGES - 1, source))
    }

    fn stage(&mut self, stage: usize) -> Vec<[u8; 4]> {
        self.colors(|registers| registers.end_with(stage + 1, Source::Previous))
    }

    fn depths(&mut self) -> Vec<u32> {
        let format = self.bench.view.target.depth.map(|buffer| buffer.format);
        let pixels = self.redraw(|registers| {
            show_exactly(registers, &[], LogicOperation::Copy);
            if format.is_none() {
                registers.choose(depthbuffer_format::FORMAT, choices::DepthFormat::D24);
            }
            registers.set(depthbuffer_loc::ADDRESS, VRAM.start / 8);
            registers.write_depths();
        });
        pixels.iter().map(|pixel| pixel.depth & DepthFormat::D24.greatest_depth()).collect()
    }

    /// Runs each test alone. A fragment that passes it inverts the colour.
    fn rejections(&mut self) -> Vec<Option<FragmentTest>> {
        let real = &self.bench.view.processor.registers;
        let mut rejections = vec![self.is_scissored().then_some(FragmentTest::Scissor); self.hits.len()];
        for &test in FragmentTest::ALL.iter().filter(|&&test| test != FragmentTest::Scissor && real.applies(test)) {
            let pixels = self.redraw(|registers| show_exactly(registers, &[test], LogicOperation::Invert));
            for ((rejection, hit), pixel) in rejections.iter_mut().zip(&self.hits).zip(pixels) {
                *rejection = rejection.or((pixel.color == hit.before.color).then_some(test));
            }
        }
        rejections
    }
}

/// Lets through every fragment that meets none of `tests`, into a colour buffer that keeps every bit.
fn show_exactly(registers: &mut Registers, tests: &[FragmentTest], operation: LogicOperation) {
    registers.show_plainly(tests, operation);
    registers.set(colorbuffer_format::FORMAT, ColorFormat::Rgba8.code());
    // No variant touches memory, so any valid address serves.
    registers.set(colorbuffer_loc::ADDRESS, VRAM.start / 8);
}

fn stored_pixel(target: &Target, words: Words) -> StoredPixel {
    let format = target.depth.map(|buffer| buffer.format);
    StoredPixel {
        color: words.color.to_be_bytes(),
        depth: format.map(|format| words.depth & format.greatest_depth()),
        stencil: (format == Some(DepthFormat::D24S8)).then_some(words.depth.to_be_bytes()[0]),
    }
}
