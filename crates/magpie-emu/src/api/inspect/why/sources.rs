//! Follows a whole screen back to the targets that its pixels were drawn in.

use std::ops::Range;

use super::Why;
use super::log::{Event, Showing};
use crate::api::inspect::writes::{Placed, Write};
use crate::base::picture::Screen;

/// Consecutive draws of one frame to one target, whose pixels a screen shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScreenSource {
    /// Their numbers.
    pub draws: Range<u64>,
    /// For each pixel of the upright screen, row by row, the [pixel of the target](super::PixelRun::pixels) that it
    /// comes from, if any. Of the two or four that a downscale mixes, it is one.
    pub pixels: Vec<Option<u32>>,
}

impl Why {
    /// Where the picture that a screen showed at the last end of a frame was drawn, in the order of drawing.
    pub fn sources_of(&self, screen: Screen) -> Vec<ScreenSource> {
        let mut events = self.log.events.iter().rev().skip_while(|event| !matches!(event, Event::FrameEnd(_)));
        let Some(Event::FrameEnd(showing)) = events.next() else { return Vec::new() };
        let mut trail = Trail(showing.iter().find_map(|showing| addresses(showing, screen)).unwrap_or_default());
        let (mut sources, mut frames_back) = (Vec::<ScreenSource>::new(), 0);
        // The target of the draw just visited, and whether the screen shows any of it.
        let mut known: Option<(Placed, bool)> = None;
        for event in events {
            match event {
                Event::FrameEnd(_) if !sources.is_empty() || frames_back == Self::LATER_FRAMES => break,
                Event::FrameEnd(_) => (frames_back, known) = (frames_back + 1, None),
                Event::Write(_, write) if trail.undo(write) => known = None,
                Event::Write(..) => {}
                Event::Draw(drawn) => match (drawn.image, known, sources.last_mut()) {
                    (Some(image), Some((last, true)), Some(source)) if image.0 == last.0 => source.draws.start -= 1,
                    (Some(image), Some((last, false)), _) if image.0 == last.0 => {}
                    (Some(image), ..) => {
                        let (draw, pixels) = (drawn.verdict.draw, trail.pixels_in(&image));
                        known = Some((image, pixels.is_some()));
                        sources.extend(pixels.map(|pixels| ScreenSource { draws: draw..draw + 1, pixels }));
                    }
                    (None, ..) => known = None,
                },
            }
        }
        sources.reverse();
        sources
    }
}

/// The address of each pixel of the upright picture, if `showing` is that of `screen`.
fn addresses(showing: &Showing, screen: Screen) -> Option<Vec<Option<u32>>> {
    // The screens are mounted on their side: a row of memory is a column, from the bottom up.
    let upright = |columns: u32, rows: u32, address_of: &dyn Fn(u32, u32) -> u32| {
        (0..columns).rev().flat_map(|column| (0..rows).map(move |row| Some(address_of(column, row)))).collect()
    };
    match showing {
        Showing::Framebuffer(own, framebuffer) if *own == screen => {
            let pixel_bytes = framebuffer.format.bytes_per_pixel() as u32;
            let address_of = |column, row| framebuffer.row_extent(row as usize).0.wrapping_add(column * pixel_bytes);
            Some(upright(framebuffer.row_extent(0).1 as u32 / pixel_bytes, framebuffer.rows as u32, &address_of))
        }
        Showing::LastTarget(image) if screen == Screen::Top => {
            Some(upright(image.0.width, image.0.height, &|column, row| image.bytes_of([column, row]).start))
        }
        _ => None,
    }
}

/// Where each pixel of a screen was at some earlier time, as far as it can be followed.
struct Trail(Vec<Option<u32>>);

impl Trail {
    /// The part of `range` from the first pixel in it to the last.
    fn within(&self, range: &Range<u32>) -> Option<Range<u32>> {
        let mut inside = self.0.iter().flatten().filter(|address| range.contains(address));
        let first = *inside.next()?;
        Some(inside.fold(first..first + 1, |all, &address| all.start.min(address)..all.end.max(address + 1)))
    }

    /// Goes back to before a write, and says whether that concerns any pixel.
    fn undo(&mut self, write: &Write) -> bool {
        let Some(wanted) = self.within(&write.written) else { return false };
        // A fill or a load ends a pixel's trail. A transfer or a copy leaves alone what lies in its gaps.
        let mut earlier: Vec<_> = wanted.clone().map(|address| write.moves_pixels().then_some(address)).collect();
        write.for_each_move(|part| {
            for address in part.target.start.max(wanted.start)..part.target.end.min(wanted.end) {
                earlier[(address - wanted.start) as usize] = Some(part.source_of(address));
            }
        });
        for pixel in &mut self.0 {
            if let Some(address) = pixel.filter(|address| wanted.contains(address)) {
                *pixel = earlier[(address - wanted.start) as usize];
            }
        }
        true
    }

    fn pixels_in(&self, image: &Placed) -> Option<Vec<Option<u32>>> {
        let range = image.range();
        self.within(&range)?;
        let slot_of = |address: u32| (address.wrapping_sub(range.start) / image.0.pixel_bytes) as usize;
        let mut pixels = vec![None; slot_of(range.end)];
        for (pixel, position) in (0..).zip(image.positions()) {
            pixels[slot_of(image.bytes_of(position).start)] = Some(pixel);
        }
        Some(self.0.iter().map(|&address| *pixels.get(slot_of(address?))?).collect())
    }
}
