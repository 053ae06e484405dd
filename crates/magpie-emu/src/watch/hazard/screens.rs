//! What the screens read when a frame ends.

use std::ops::Range;

use magpie_cmdlist::ColorFormat;
use magpie_pica::register::external::screen_format;

use super::Hazards;
use super::dma::format_name;
use crate::base::finding::{Code, Fields, Findings, Subject, report_outside};
use crate::base::memory::{Memory, overlap, span};
use crate::base::picture::Screen;
use crate::base::registers::ExternalRegisters;
use crate::screen::Framebuffer;

/// More than three screens need, with three framebuffers each.
const MAX_IMAGES: usize = 16;

/// The images that display transfers have written lately, and that nothing has changed since.
#[derive(Default)]
pub struct Transferred(Vec<(Range<u32>, ColorFormat)>);

impl Transferred {
    pub fn note(&mut self, image: Range<u32>, format: ColorFormat) {
        self.0.truncate(MAX_IMAGES - 1);
        self.0.insert(0, (image, format));
    }

    pub fn forget(&mut self, changed: &Range<u32>) {
        self.0.retain(|(image, _)| !overlap(image, changed));
    }
}

impl Hazards {
    pub fn end_frame(&mut self, registers: &ExternalRegisters, memory: &Memory, findings: &mut Findings) {
        for &screen in Screen::ALL {
            let Some(framebuffer) = Framebuffer::selected(registers, screen) else { continue };
            let (Framebuffer { address, format, .. }, name) = (framebuffer, screen.name());
            let instance = usize::from(screen == Screen::Bottom);
            Fields::external(registers, findings).instance(instance).check(screen_format::FORMAT);
            let rows = [0, framebuffer.rows - 1].map(|row| framebuffer.row_extent(row));
            let [first, last] = rows.map(|(address, size)| span(address, size as u64));
            let shown = first.start.min(last.start)..first.end.max(last.end);
            if !memory.contains(shown.start, shown.len() as u64) {
                let subject = Subject::ExternalRegister(framebuffer.register);
                report_outside(findings, Some(subject), format_args!("the {name} screen's framebuffer"), address);
                continue;
            }
            self.note_read(&shown, "shown", findings);
            let written = self.transferred.0.iter().find(|(image, _)| image.contains(&address));
            if let Some(&(_, written)) = written.filter(|(_, written)| *written != format) {
                let mistake = Code::ScreenFormatMismatch.at_external(screen_format::IDS[instance]);
                findings.report(mistake.with((format as u32) << 8 | written as u32), || {
                    let [read, written] = [format, written].map(format_name);
                    format!("the {name} screen reads {read} at {address:#010x}, where a transfer wrote {written}")
                });
            }
        }
    }
}
