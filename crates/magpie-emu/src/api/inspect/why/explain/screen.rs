//! Draws whose pixels are written, and reach no screen.

use crate::api::inspect::why::log::{Drawn, Event, Log, Showing};
use crate::api::inspect::why::outlook::{EventId, Outlook};
use crate::api::inspect::{Cause, Loss, PixelWriter};
use crate::base::finding::Place;
use crate::base::memory::overlap;

/// `outlook` is the best among the draw's pixels, and `screens` are those at the end of its frame.
pub fn unseen(log: &Log, id: EventId, drawn: &Drawn, outlook: Outlook, screens: &[Showing]) -> Loss {
    let buffer = drawn.image.map_or(0..0, |image| image.range());
    let (frame, address) = (drawn.verdict.place.frame, buffer.start);
    let when = |place: &Place| if place.frame == frame { String::new() } else { format!(" in frame {}", place.frame) };
    let event = match outlook {
        Outlook::Stranded(event) | Outlook::Replaced(event) => log.events.get(event as usize),
        _ => None,
    };
    let (cause, message, remedy) = match (outlook, event) {
        (Outlook::Replaced(_), Some(Event::Draw(later))) => (
            Cause::Overwritten,
            format!(
                "later draws cover all of it, and the last to do so is draw {}{}",
                later.verdict.draw,
                when(&later.verdict.place)
            ),
            "It may simply be hidden. If not, draw backgrounds first, or switch on the depth test and depth writes.",
        ),
        (Outlook::Replaced(_), Some(Event::Write(place, write))) => (
            Cause::Overwritten,
            format!(
                "a {} to {:#010x}{} replaces its pixels before they reach a screen",
                write.writer.name(),
                write.written.start,
                when(place)
            ),
            match write.writer {
                PixelWriter::Fill => "Clear the buffer before the draws, and not between them and the transfer.",
                PixelWriter::Load => {
                    "Do not write that memory from the CPU, as a text console on the same screen does."
                }
                _ => "Give that job another destination, or run it before the draw.",
            },
        ),
        (_, Some(Event::Draw(later))) => (
            Cause::NotShown,
            format!("its buffer at {address:#010x} is a texture of draw {}, which does not show", later.verdict.draw),
            "Mend that draw first.",
        ),
        (_, Some(Event::Write(place, write))) => (
            Cause::NotShown,
            format!(
                "a {}{} moves its pixels to {:#010x}, which reaches no screen: {}",
                write.writer.name(),
                when(place),
                write.written.start,
                screens_text(screens)
            ),
            "Transfer to the framebuffer that the screen shows next, and swap the buffers. A right eye's picture is \
             shown only in stereo (gfxSet3D).",
        ),
        _ => {
            let earlier = log.events[..id as usize].iter().rev().take_while(|it| !matches!(it, Event::FrameEnd(_)));
            let later = log.events[id as usize..].iter().take_while(|it| !matches!(it, Event::FrameEnd(_)));
            let reads_buffer = |event: &Event| matches!(event, Event::Write(_, write) if overlap(&write.read, &buffer));
            let (reason, remedy) = if later.clone().any(reads_buffer) {
                ("the transfer of that buffer leaves them out", "Give the transfer the size of the whole buffer.")
            } else if earlier.clone().any(reads_buffer) {
                ("the transfer of that buffer comes before the draw", "Start the transfer when the list has finished.")
            } else {
                (
                    "nothing transfers or samples that buffer",
                    "Transfer the buffer to a screen's framebuffer after the list (C3D_RenderTargetSetOutput, or \
                     GX_DisplayTransfer).",
                )
            };
            let message =
                format!("its pixels stay in the buffer at {address:#010x}: {reason}, and {}", screens_text(screens));
            (Cause::NotShown, message, remedy)
        }
    };
    Loss { cause, message, remedy, registers: Vec::new() }
}

fn screens_text(screens: &[Showing]) -> String {
    let text = |showing: &Showing| match showing {
        Showing::Framebuffer(screen, it) => format!("the {} screen shows {:#010x}", screen.name(), it.address),
        Showing::LastTarget(image) => {
            format!("with no screen in use, only the last buffer, {:#010x}, is shown", image.0.address)
        }
    };
    screens.iter().map(text).reduce(|all, next| format!("{all}, {next}")).unwrap_or("no screen is in use".into())
}
