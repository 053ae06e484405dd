//! Draws whose pixels are written, and reach no screen.

use std::ops::Range;

use crate::api::inspect::why::log::{Drawn, Event, Log, Showing};
use crate::api::inspect::why::outlook::{EventId, Outlook};
use crate::api::inspect::writes::Write;
use crate::api::inspect::{Cause, Loss, PixelWriter};
use crate::base::memory::overlap;

/// What is known of the frame that a draw is in.
pub struct FrameFacts<'a> {
    /// What is shown at its end.
    screens: &'a [Showing],
    /// The memory that each of its transfers and copies reads, in order.
    reads: Vec<(EventId, Range<u32>)>,
}

impl<'a> FrameFacts<'a> {
    /// Those of the frame that ends, with `screens`, at the event `end`.
    pub fn until(log: &Log, end: usize, screens: &'a [Showing]) -> Self {
        let start = log.events[..end].iter().rposition(|event| matches!(event, Event::FrameEnd(_))).unwrap_or(0);
        let read = |id: usize| match &log.events[id] {
            Event::Write(_, write) if !write.read.is_empty() => Some((id as EventId, write.read.clone())),
            _ => None,
        };
        Self { screens, reads: (start..end).filter_map(read).collect() }
    }

    fn last_read_of(&self, buffer: &Range<u32>) -> Option<EventId> {
        self.reads.iter().rfind(|(_, read)| overlap(read, buffer)).map(|&(id, _)| id)
    }

    fn screens_text(&self) -> String {
        let text = |showing: &Showing| match showing {
            Showing::Framebuffer(screen, it) => format!("the {} screen shows {:#010x}", screen.name(), it.address),
            Showing::LastTarget(image) => {
                format!("with no screen in use, only the last buffer, {:#010x}, is shown", image.0.address)
            }
        };
        let all = self.screens.iter().map(text).reduce(|all, next| format!("{all}, {next}"));
        all.unwrap_or("no screen is in use".into())
    }
}

/// Explains the draw that is the event `id`. `outlook` is the best among its pixels.
pub fn unseen(log: &Log, id: EventId, drawn: &Drawn, outlook: Outlook, facts: &FrameFacts<'_>) -> Loss {
    let buffer = drawn.image.map_or(0..0, |image| image.range());
    let (frame, address, screens) = (drawn.verdict.place.frame, buffer.start, facts.screens_text());
    let when = |other: u64| if other == frame { String::new() } else { format!(" in frame {other}") };
    let stays = |reason: &str, remedy| {
        loss(
            Cause::NotShown,
            format!("its pixels stay in the buffer at {address:#010x}: {reason}, and {screens}"),
            remedy,
        )
    };
    let too_early =
        || stays("the transfer of that buffer comes before the draw", "Start the transfer when the list has finished.");
    let is_read_too_early = facts.last_read_of(&buffer).map(|read| read < id);
    let event = match outlook {
        Outlook::Stranded(event) | Outlook::Replaced(event) => log.events.get(event as usize),
        _ => None,
    };
    match (outlook, event) {
        // The next frame's clear replaces the pixels, but the mistake is that they were still there.
        (Outlook::Replaced(_), Some(Event::Write(place, _)))
            if place.frame > frame && is_read_too_early == Some(true) =>
        {
            too_early()
        }
        (Outlook::Replaced(_), Some(Event::Write(place, write))) => replaced_by(write, &when(place.frame)),
        (Outlook::Replaced(_), Some(Event::Draw(later))) => loss(
            Cause::Overwritten,
            format!(
                "later draws cover all of it, and the last to do so is draw {}{}",
                later.verdict.draw,
                when(later.verdict.place.frame)
            ),
            "It may simply be hidden. If not, draw backgrounds first, or switch on the depth test and depth writes.",
        ),
        (_, Some(Event::Draw(later))) => loss(
            Cause::NotShown,
            format!("its buffer at {address:#010x} is a texture of draw {}, which does not show", later.verdict.draw),
            "Mend that draw first.",
        ),
        (_, Some(Event::Write(place, write))) => loss(
            Cause::NotShown,
            format!(
                "a {}{} moves its pixels to {:#010x}, which reaches no screen: {screens}",
                write.writer.name(),
                when(place.frame),
                write.written.start,
            ),
            "Transfer to the framebuffer that the screen shows next, and swap the buffers. A right eye's picture is \
             shown only in stereo (gfxSet3D).",
        ),
        _ => match is_read_too_early {
            Some(true) => too_early(),
            Some(false) => {
                stays("the transfer of that buffer leaves them out", "Give the transfer the size of the whole buffer.")
            }
            None => stays(
                "nothing transfers or samples that buffer",
                "Transfer the buffer to a screen's framebuffer after the list (C3D_RenderTargetSetOutput, or \
                 GX_DisplayTransfer).",
            ),
        },
    }
}

fn replaced_by(write: &Write, when: &str) -> Loss {
    let (name, address) = (write.writer.name(), write.written.start);
    let remedy = match write.writer {
        PixelWriter::Fill => "Clear the buffer before the draws, and not between them and the transfer.",
        PixelWriter::Load => "Do not write that memory from the CPU, as a text console on the same screen does.",
        _ => "Give that job another destination, or run it before the draw.",
    };
    let message = format!("a {name} to {address:#010x}{when} replaces its pixels before they reach a screen");
    loss(Cause::Overwritten, message, remedy)
}

fn loss(cause: Cause, message: String, remedy: &'static str) -> Loss {
    Loss { cause, message, remedy, registers: Vec::new() }
}
