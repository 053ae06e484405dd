//! What applies to one case.

use magpie_emu::BufferKind;
use magpie_snapshot::{Region, Tolerance};

use super::table::{FrameList, Ignored, Limits, Table, Texts};
use crate::policy::Policy;
use crate::program;

#[derive(Default)]
pub struct Settings {
    pub skip: bool,
    pub frames: Option<FrameList>,
    pub buffers: Vec<BufferKind>,
    pub budget_ms: Option<f64>,
    pub policy: Policy,
    /// They apply if the case is a program.
    pub program: program::Options,
    /// Its keys, as they are written.
    keys: Option<String>,
    tolerance: Limits,
    ignore: Vec<Ignored>,
}

impl Settings {
    /// The tolerance for the screen or buffer called `view`.
    pub fn tolerance(&self, view: &str) -> Tolerance {
        let limits = Tolerance::default().channel(self.tolerance.channel).pixels(self.tolerance.pixels);
        let ignored =
            self.ignore.iter().filter(|ignored| ignored.screen.as_ref().is_none_or(|only| only.0.name() == view));
        ignored.fold(limits, |tolerance, &Ignored { x, y, width, height, .. }| {
            tolerance.ignore(Region { x, y, width, height })
        })
    }

    /// The flags that give a program the same settings in another subcommand.
    pub fn program_flags(&self) -> Vec<String> {
        let program::Options { keys: _, sd, text, slider, args, font, stall_limit, stands_for: _ } = &self.program;
        let values = [
            ("--keys", self.keys.clone()),
            ("--sd", sd.as_ref().map(|path| path.display().to_string())),
            ("--slider", slider.map(|depth| depth.to_string())),
            ("--args", args.clone()),
            ("--font", font.as_ref().map(|path| path.display().to_string())),
            ("--stall-limit", stall_limit.map(|limit| limit.as_secs_f64().to_string())),
        ];
        let values = values.into_iter().chain(text.iter().map(|text| ("--text", Some(text.clone()))));
        values.filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect()
    }

    /// Takes each key that `table` has.
    pub fn overridden_by(self, table: &Table) -> Self {
        Self {
            skip: table.skip.unwrap_or(self.skip),
            frames: table.frames.clone().or(self.frames),
            buffers: table.buffers.as_ref().map_or(self.buffers, |all| all.iter().map(|buffer| buffer.0).collect()),
            budget_ms: table.budget_ms.map(|budget| budget.0).or(self.budget_ms),
            policy: Policy {
                allow: table.allow.clone().unwrap_or(self.policy.allow),
                deny: table.deny.clone().unwrap_or(self.policy.deny),
            },
            program: program::Options {
                keys: table.keys.as_ref().map(|keys| keys.script.clone()).or(self.program.keys),
                sd: table.sd.clone().or(self.program.sd),
                text: table.text.as_ref().map_or(self.program.text, Texts::to_vec),
                slider: table.slider.map(|depth| depth.0).or(self.program.slider),
                args: table.args.clone().or(self.program.args),
                font: table.font.clone().or(self.program.font),
                stall_limit: table.stall_limit.map(|limit| limit.0).or(self.program.stall_limit),
                stands_for: self.program.stands_for,
            },
            keys: table.keys.as_ref().map(|keys| keys.text.clone()).or(self.keys),
            tolerance: table.tolerance.unwrap_or(self.tolerance),
            ignore: table.ignore.clone().unwrap_or(self.ignore),
        }
    }
}
