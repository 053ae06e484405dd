//! Follows a pixel of a screen back through the writes that brought it there.

use magpie_cmdlist::Command;

use super::{PixelHistory, PixelOrigin};
use crate::api::emulator::Emulator;
use crate::api::inspect::writes::{Placed, Write};
use crate::base::finding::Place;
use crate::base::picture::Screen;
use crate::screen::Framebuffer;

/// Each move can make four pixels of one, and buffers can feed each other for ever.
const MAX_MOVES: usize = 4;

/// A log of the writes that replace pixels, which gives the outline of any pixel's [`PixelHistory`].
#[derive(Debug, Default)]
pub struct PixelSearch {
    writes: Vec<(Place, Write)>,
}

impl PixelSearch {
    /// Notes a command that `emulator` is about to run.
    pub fn note(&mut self, emulator: &Emulator, command: &Command) {
        self.writes.extend(Write::of(emulator, command).map(|write| (emulator.findings.place, write)));
    }

    /// The history, as yet without fragments, of what a screen shows now in column `x` of row `y`. With no screen in
    /// use, the top one shows the last colour buffer, as in [`Emulator::top_screen`].
    pub fn history(&self, emulator: &Emulator, screen: Screen, [x, y]: [u32; 2]) -> Option<PixelHistory> {
        let Some(framebuffer) = Framebuffer::selected(&emulator.external, screen) else {
            let shows_target = screen == Screen::Top && emulator.screen(Screen::Bottom).is_none();
            return self.history_in_target(emulator, [x, y]).filter(|_| shows_target);
        };
        let picture = emulator.screen(screen)?;
        let [column, row] = in_memory([x, y], [picture.width(), picture.height()])?;
        let offset = column * framebuffer.format.bytes_per_pixel() as u32;
        Some(self.history_of(emulator, framebuffer.row_extent(row as usize).0.wrapping_add(offset)))
    }

    /// The same for a pixel of the last draw's buffers, as [`Emulator::buffer`] shows them.
    pub fn history_in_target(&self, emulator: &Emulator, position: [u32; 2]) -> Option<PixelHistory> {
        let image = Placed::color_of(&emulator.engine.pass.target)?;
        Some(self.history_of(emulator, image.bytes_of(in_memory(position, emulator.render_target().size())?).start))
    }

    fn history_of(&self, emulator: &Emulator, address: u32) -> PixelHistory {
        trace(&self.writes, address, emulator.findings.place.command, MAX_MOVES)
    }
}

/// The column and row in memory of a pixel of an upright picture, if the picture has that pixel.
fn in_memory([x, y]: [u32; 2], [width, height]: [u32; 2]) -> Option<[u32; 2]> {
    // The screens are mounted on their side: a row of memory is a column, from the bottom up.
    (x < width && y < height).then(|| [height - 1 - y, x])
}

/// The history of `address` until the command `end`, which follows all of `writes`.
fn trace(writes: &[(Place, Write)], address: u32, end: u64, moves: usize) -> PixelHistory {
    let origin = writes.iter().enumerate().rev().find_map(|(index, (place, write))| {
        let followed = sources(write, address)?.into_iter().filter(|_| moves > 0);
        let sources = followed.map(|source| trace(&writes[..index], source, place.command, moves - 1)).collect();
        Some(PixelOrigin { writer: write.writer, place: *place, sources })
    });
    let start = origin.as_ref().map_or(0, |origin| origin.place.command);
    PixelHistory::new(address, origin, start..end)
}

/// If `write` wrote `address`, the addresses that it read for that.
fn sources(write: &Write, address: u32) -> Option<Vec<u32>> {
    if !write.written.contains(&address) {
        return None;
    }
    let mut sources = Vec::new();
    write.for_each_move(|part| sources.extend(part.target.contains(&address).then(|| part.source_of(address))));
    // A transfer or a copy leaves alone what lies in its gaps.
    (!write.moves_pixels() || !sources.is_empty()).then_some(sources)
}
