//! Reads a fragment's insides, by asking for each one in the way that a program could: with other registers.

use magpie_pica::map::VRAM;
use magpie_pica::register::*;

use super::variant::{Bench, Words, choice};
use super::{Fragment, FragmentTest, StoredPixel};
use crate::base::registers::Registers;
use crate::engine::DrawView;
use crate::render::geometry::primitive::Rectangle;
use crate::render::target::{DepthFormat, Target};

const STAGES: usize = texenv_source::IDS.len();
const TEXTURES: [(Field, &str); 4] = [
    (texunit_config::ENABLE0, "texture0"),
    (texunit_config::ENABLE1, "texture1"),
    (texunit_config::ENABLE2, "texture2"),
    (texunit_config::ENABLE3, "texture3"),
];
/// Each test after the scissor's, in order, with its switch.
const TESTS: [(FragmentTest, Field); 4] = [
    (FragmentTest::EarlyDepth, earlydepth_test1::ENABLE),
    (FragmentTest::Alpha, fragop_alpha_test::ENABLE),
    (FragmentTest::Stencil, stencil_test::ENABLE),
    (FragmentTest::Depth, depth_color_mask::DEPTH_TEST),
];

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
        let mut variant = self.bench.variant(|registers| show_plainly(registers, "invert"));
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
        let (depths, rejections, vertex_colors) = (self.depths(), self.rejections(), self.input("primary"));
        let texels = TEXTURES.map(|(switch, source)| registers.flag(switch).then(|| self.input(source)));
        let lighting = is_lit.then(|| ["fragment_primary", "fragment_secondary"].map(|source| self.input(source)));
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
            show_plainly(registers, "copy");
            edit(registers);
        });
        pixels.iter().map(|pixel| pixel.color.to_be_bytes()).collect()
    }

    fn input(&mut self, source: &str) -> Vec<[u8; 4]> {
        self.colors(|registers| end_with(registers, STAGES - 1, source))
    }

    fn stage(&mut self, stage: usize) -> Vec<[u8; 4]> {
        self.colors(|registers| end_with(registers, stage + 1, "previous"))
    }

    fn depths(&mut self) -> Vec<u32> {
        let format = self.bench.view.target.depth.map(|buffer| buffer.format);
        let pixels = self.redraw(|registers| {
            show_plainly(registers, "copy");
            registers.choose(depthbuffer_format::FORMAT, if format == Some(DepthFormat::D16) { "d16" } else { "d24" });
            registers.set(depthbuffer_loc::ADDRESS, VRAM.start / 8);
            registers.set(depthbuffer_write::ALLOW, u32::MAX);
            registers.set(depth_color_mask::DEPTH_WRITE, 1);
        });
        pixels.iter().map(|pixel| pixel.depth & DepthFormat::D24.greatest()).collect()
    }

    /// Runs each test alone. A fragment that passes it inverts the colour.
    fn rejections(&mut self) -> Vec<Option<FragmentTest>> {
        let real = &self.bench.view.processor.registers;
        let mode = real.get(color_operation::MODE);
        let skips_late_tests = ["gas", "shadow"].iter().any(|name| choice(color_operation::MODE, name) == mode);
        let mut rejections = vec![self.is_scissored().then_some(FragmentTest::Scissor); self.hits.len()];
        for (test, switch) in TESTS {
            if !real.flag(switch) || (skips_late_tests && test != FragmentTest::EarlyDepth) {
                continue;
            }
            let pixels = self.redraw(|registers| {
                show_plainly(registers, "invert");
                registers.set(switch, 1);
            });
            for ((rejection, hit), pixel) in rejections.iter_mut().zip(&self.hits).zip(pixels) {
                *rejection = rejection.or((pixel.color == hit.before.color).then_some(test));
            }
        }
        rejections
    }
}

/// Lets every fragment through, to write its whole colour with a logic `operation`.
fn show_plainly(registers: &mut Registers, operation: &str) {
    use depth_color_mask::{ALPHA, BLUE, GREEN, RED};
    TESTS.into_iter().for_each(|(_, switch)| registers.set(switch, 0));
    [RED, GREEN, BLUE, ALPHA].into_iter().for_each(|channel| registers.set(channel, 1));
    registers.use_exact_color_buffer();
    registers.choose(color_operation::MODE, "color");
    registers.set(color_operation::BLEND, 0);
    registers.choose(logic_op::OPERATION, operation);
}

/// Makes the stages from `first` on pass `source` through, with no fog after them.
fn end_with(registers: &mut Registers, first: usize, source: &str) {
    registers.choose(texenv_update_buffer::FOG_MODE, "off");
    for stage in first..STAGES {
        for ids in [texenv_operand::IDS, texenv_combiner::IDS, texenv_scale::IDS] {
            registers.0[usize::from(ids[stage])] = 0;
        }
        for field in [texenv_source::RGB0, texenv_source::ALPHA0] {
            registers.set_at(stage, field, choice(field, source));
        }
    }
}

fn stored_pixel(target: &Target, words: Words) -> StoredPixel {
    let format = target.depth.map(|buffer| buffer.format);
    StoredPixel {
        color: words.color.to_be_bytes(),
        depth: format.map(|format| words.depth & format.greatest()),
        stencil: (format == Some(DepthFormat::D24S8)).then_some(words.depth.to_be_bytes()[0]),
    }
}
