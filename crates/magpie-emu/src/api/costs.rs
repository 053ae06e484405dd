//! The costs that an emulator gives its user.

use crate::api::emulator::Emulator;
use crate::watch::timing::{FrameCost, JobCost};

impl Emulator {
    /// With timing on, the cost of the frame that the last command was in. After `Command::EndFrame` it is complete.
    pub fn frame_cost(&self) -> Option<&FrameCost> {
        Some(&self.engine.watchers.meter()?.frame)
    }

    /// With timing on, the cost of the job that the last command started, if it started one.
    pub fn job_cost(&self) -> Option<&JobCost> {
        self.engine.watchers.meter()?.job.as_ref()
    }
}
