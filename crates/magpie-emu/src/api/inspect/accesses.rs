//! Which memory a command uses, so that a recording can hold what it needs.

use magpie_cmdlist::Command;
use magpie_pica::dma::{Footprint, Shape};
use magpie_pica::map::{EXTERNAL_REGISTERS, is_memory};

use crate::api::emulator::Emulator;
use crate::base::finding::Findings;
use crate::base::memory::{Access, span};
use crate::base::picture::Screen;
use crate::dma::Job;
use crate::screen::Framebuffer;

/// A write that leaves memory does not happen.
fn replaces(address: u32, size: u64) -> Access {
    Access::Replaces(span(address, if is_memory(address, size) { size } else { 0 }))
}

impl Emulator {
    /// The memory that `command` would use if it ran now, in order. The end of a frame reads the screens.
    ///
    /// Command lists are left out, and so is what their draws use.
    pub fn accesses(&self, command: &Command) -> Vec<Access> {
        match command {
            Command::Load { address, bytes } => vec![replaces(*address, bytes.len() as u64)],
            Command::Fill(fill) => job_accesses(fill.shape()),
            Command::Transfer(transfer) => job_accesses(transfer.shape()),
            Command::BlockCopy(copy) => job_accesses(copy.shape()),
            Command::WriteRegister { address, value } => {
                self.job_started_by(*address, *value).map_or(Vec::new(), |job| job_accesses(job.shape()))
            }
            Command::ConvertPixels(convert) => convert.validate(self.pixel_store()).map_or(Vec::new(), |plan| {
                let sides = [(convert.source, plan.source_size()), (convert.target, plan.target_size())];
                sides.map(|(address, size)| Access::Reads(span(address, size as u64))).into()
            }),
            Command::EndFrame => Screen::ALL.iter().filter_map(|&screen| self.screen_access(screen)).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn job_started_by(&self, address: u32, value: u32) -> Option<Job> {
        let id = EXTERNAL_REGISTERS.contains(&address).then(|| (address - EXTERNAL_REGISTERS.start) as u16 / 4)?;
        let mut registers = self.external.clone();
        registers.0[usize::from(id)] = value;
        Job::started_by(id, &mut registers, &mut Findings::default())
    }

    fn screen_access(&self, screen: Screen) -> Option<Access> {
        let framebuffer = Framebuffer::selected(&self.external, screen)?;
        let rows = (0..framebuffer.rows).map(|row| framebuffer.row_extent(row));
        let rows = rows.filter(|&(address, size)| is_memory(address, size as u64));
        let rows = rows.map(|(address, size)| span(address, size as u64));
        rows.reduce(|all, row| all.start.min(row.start)..all.end.max(row.end)).map(Access::Reads)
    }
}

fn job_accesses(shape: Shape) -> Vec<Access> {
    let Footprint { read, written, replaces_all } = shape.footprint();
    let reads = (!read.is_empty()).then_some(Access::Reads(read));
    reads.into_iter().chain(replaces_all.then_some(Access::Replaces(written))).collect()
}
