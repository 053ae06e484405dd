//! How many of a draw's fragments each test rejects, and what the rest do to their pixels.

use magpie_pica::tiling::{TILE, tiled_index};

use super::repaint::{Canvas, Repainter, Subject, Survivors};
use super::verdict::{PixelFate, PixelRun};
use crate::api::inspect::FragmentTest;
use crate::api::inspect::changes::for_each_in_rows;
use crate::engine::DrawView;
use crate::render::band::BAND_ROWS;
use crate::render::color::RGB;
use crate::render::target::Target;

/// A test that a draw's fragments meet.
pub struct Hurdle {
    pub test: FragmentTest,
    /// The fragments that get this far.
    pub arrivals: Survivors,
}

/// How a draw's new colours depend on the old.
enum Opacity {
    /// It writes no colours.
    Invisible,
    Opaque,
    /// It depends on the pixel. This is the result over the opposite colours.
    Mixed(Canvas),
}

pub struct Fragments {
    pub count: u64,
    /// In order. There is none if every fragment passes.
    pub hurdles: Vec<Hurdle>,
    pub passed: Survivors,
    before: Vec<u32>,
    pub after: Canvas,
    opacity: Opacity,
}

impl Fragments {
    /// Follows a draw that has just been rendered.
    pub fn follow(view: &DrawView<'_>, subject: &Subject, repainter: &mut Repainter) -> Self {
        let tests = tests_of(view);
        let mut passed = repainter.survivors(view, subject, &[]);
        let (count, mut hurdles) = (passed.count, Vec::new());
        if count > 0 && !tests.is_empty() {
            let all = std::mem::replace(&mut passed, repainter.survivors(view, subject, &tests));
            if passed.count < count {
                let later = (1..tests.len()).map(|earlier| repainter.survivors(view, subject, &tests[..earlier]));
                let arrivals = std::iter::once(all).chain(later);
                hurdles.extend(tests.iter().zip(arrivals).map(|(&test, arrivals)| Hurdle { test, arrivals }));
            }
        }
        let output = &view.draw.plan.output;
        let opacity = if passed.count == 0 || !output.writes_color() {
            Opacity::Invisible
        } else if output.is_opaque() {
            Opacity::Opaque
        } else {
            Opacity::Mixed(repainter.over_opposite_colors(view, subject))
        };
        let after = Canvas::read(view, subject.before.bands.clone());
        Self { count, hurdles, passed, before: subject.before.colors().to_vec(), after, opacity }
    }

    /// Each test that rejects any, with how many.
    pub fn rejected(&self) -> Vec<(FragmentTest, u64)> {
        let (mut rejected, mut later) = (Vec::new(), self.passed.count);
        for Hurdle { test, arrivals } in self.hurdles.iter().rev() {
            // A later test can change what a draw's own triangles leave in the stencil and early depth buffers. The
            // count with every test on is the true one, so the others give way.
            if arrivals.count > later {
                rejected.insert(0, (*test, arrivals.count - later));
                later = arrivals.count;
            }
        }
        rejected
    }

    /// The places in the canvases of the pixels at which a fragment passes.
    pub fn passed_pixels(&self) -> impl Iterator<Item = usize> + Clone {
        marked(&self.passed)
    }

    /// Whether the draw has a part in the red, green or blue of a pixel at which a fragment passes.
    pub fn colors(&self, at: usize) -> bool {
        self.replaces(at) || (self.before[at] ^ self.after.colors()[at]) & RGB != 0
    }

    fn replaces(&self, at: usize) -> bool {
        match &self.opacity {
            Opacity::Invisible => false,
            Opacity::Opaque => true,
            Opacity::Mixed(other) => (other.colors()[at] ^ self.after.colors()[at]) & RGB == 0,
        }
    }

    fn fate(&self, at: usize) -> Option<PixelFate> {
        if self.passed.marks.colors()[at] == 0 {
            let last = self.hurdles.iter().rfind(|hurdle| hurdle.arrivals.marks.colors()[at] != 0)?;
            Some(PixelFate::Rejected(last.test))
        } else if self.replaces(at) {
            Some(PixelFate::Replaced)
        } else if self.before[at] == self.after.colors()[at] {
            Some(PixelFate::Unchanged)
        } else {
            Some(PixelFate::Blended)
        }
    }

    pub fn coverage(&self, target: &Target) -> Vec<PixelRun> {
        let covered = self.hurdles.first().map_or(&self.passed, |first| &first.arrivals).marks.colors();
        let [first_row, end_row] = [self.after.bands.start, self.after.bands.end].map(|it| (it * BAND_ROWS) as u32);
        let mut runs: Vec<PixelRun> = Vec::new();
        for top in (first_row..end_row).step_by(TILE as usize) {
            let tile = |left| {
                let start = tiled_index(left, top - first_row, target.stored_size()[0] as u32);
                let is_touched = covered[start..][..(TILE * TILE) as usize].iter().any(|&mark| mark != 0);
                is_touched.then(|| (left, std::array::from_fn(|within| self.fate(start + within))))
            };
            let tiles: Vec<_> = (0..target.width).step_by(TILE as usize).filter_map(tile).collect();
            for_each_in_rows(target, top, &tiles, |pixel, fate| match (fate, runs.last_mut()) {
                (Some(fate), Some(last)) if last.pixels.end == pixel && last.fate == fate => last.pixels.end += 1,
                (Some(fate), _) => runs.push(PixelRun { pixels: pixel..pixel + 1, fate }),
                (None, _) => {}
            });
        }
        runs
    }
}

/// The tests that a draw's fragments meet, in order.
pub fn tests_of(view: &DrawView<'_>) -> Vec<FragmentTest> {
    FragmentTest::ALL.iter().copied().filter(|&test| view.processor.registers.applies(test)).collect()
}

/// The places in the canvases at which there are any of `survivors`.
pub fn marked(survivors: &Survivors) -> impl Iterator<Item = usize> + Clone {
    survivors.marks.colors().iter().enumerate().filter(|(_, mark)| **mark != 0).map(|(at, _)| at)
}
