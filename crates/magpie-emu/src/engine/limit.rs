//! Stops a frame at the limit on its work. The pass does the counting for draws.

use magpie_pica::screen::{ROW_PIXELS, WIDE_ROWS};

use super::{Bus, Engine};
use crate::base::finding::{Code, Place};
use crate::dma::Job;
use crate::render::pass::{Allowance, FRAME_STEPS, Work};

/// The top screen in wide mode, with four bytes a pixel.
const LARGEST_SCREEN_BYTES: usize = (WIDE_ROWS * ROW_PIXELS * 4) as usize;

impl Engine {
    pub fn renew_allowance(&mut self) {
        self.pass.allowance = Allowance::default();
    }

    /// Counts `work`, and says whether the frame may do it.
    pub(super) fn spend(&mut self, bus: &mut Bus<'_, '_>, work: &Work<'_>) -> bool {
        let was_exceeded = self.pass.allowance.is_exceeded();
        let fits = self.pass.allowance.spend(work.steps());
        if !fits && !was_exceeded {
            report_limit(bus, bus.findings.place);
        }
        fits
    }

    /// Counts a job of the DMA unit, and says whether it may run.
    pub(super) fn admits(&mut self, bus: &mut Bus<'_, '_>, job: &Job) -> bool {
        let bytes = job.shape().footprint().written.len();
        // A host need not end its frames, so a transfer that could present a picture counts as the end of one.
        if matches!(job, Job::Transfer(_)) && bytes <= LARGEST_SCREEN_BYTES {
            self.renew_allowance();
        }
        self.spend(bus, &Work::DmaBytes(bytes))
    }
}

pub(super) fn report_limit(bus: &mut Bus<'_, '_>, place: Place) {
    let message = || format!("this frame is past the limit of {FRAME_STEPS} steps of work, and the rest is left out");
    bus.findings.report_at(place, Code::FrameTooLarge, message);
}
