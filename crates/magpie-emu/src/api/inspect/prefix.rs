//! Renders only the first draws.

use crate::api::emulator::Emulator;

impl Emulator {
    /// How many draws there have been, in all frames. Skipped ones do not count.
    pub fn draw_count(&self) -> u64 {
        self.engine.draws
    }

    /// Skips every draw after the one with this [number](crate::DrawView::number). All other work goes on, so the
    /// frame's transfers still bring the unfinished picture to a screen.
    pub fn skip_draws_after(&mut self, number: u64) {
        self.engine.last_draw = number;
    }
}
