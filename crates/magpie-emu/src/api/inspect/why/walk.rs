//! Reads the log backwards from the screens, to find which pixels of each draw are ever seen.

use std::ops::Range;

use super::explain::{self, FrameFacts};
use super::log::{Drawn, Event, Log, Showing};
use super::outlook::{EventId, Outlook, Outlooks};
use super::verdict::{PixelFate, Verdict};
use crate::api::inspect::writes::Write;

/// The verdict on each draw of the log, in order.
pub fn verdicts(log: &Log) -> Vec<Verdict> {
    let mut walk = Walk { log, outlooks: Outlooks::new() };
    let (mut verdicts, mut facts) = (Vec::new(), FrameFacts::until(log, log.events.len(), &[]));
    if !matches!(log.events.last(), Some(Event::FrameEnd(_))) {
        walk.show_unfinished_frame();
    }
    for (id, event) in log.events.iter().enumerate().rev() {
        match event {
            Event::FrameEnd(showing) => {
                showing.iter().flat_map(Showing::ranges).for_each(|range| walk.raise(range, Outlook::Shown));
                facts = FrameFacts::until(log, id, showing);
            }
            Event::Write(_, write) => walk.undo_write(id as EventId, write),
            Event::Draw(drawn) => verdicts.push(walk.undo_draw(id as EventId, drawn, &facts)),
        }
    }
    verdicts.reverse();
    verdicts
}

struct Walk<'a> {
    log: &'a Log,
    outlooks: Outlooks,
}

impl Walk<'_> {
    fn show_unfinished_frame(&mut self) {
        for event in self.log.events.iter().rev().take_while(|event| !matches!(event, Event::FrameEnd(_))) {
            if let Event::Draw(drawn) = event {
                self.raise(drawn.image.map_or(0..0, |image| image.range()), Outlook::Shown);
            }
        }
    }

    /// Raises the part of `range` that any drawn pixel gets to.
    fn raise(&mut self, range: Range<u32>, outlook: Outlook) {
        if range.is_empty() {
            return;
        }
        for reached in self.log.reached.overlapping(&range) {
            self.outlooks.raise(range.start.max(reached.start)..range.end.min(reached.end), outlook);
        }
    }

    /// The bytes that a write reads take on the outlook of those that it makes of them.
    fn undo_write(&mut self, id: EventId, write: &Write) {
        let passed_on = |outlook: Outlook| if outlook == Outlook::Unread { Outlook::Stranded(id) } else { outlook };
        // Its two sides may overlap, so all that is passed on is gathered before anything changes.
        let mut sources: Vec<(Range<u32>, Outlook)> = Vec::new();
        let mut gather = |source: Range<u32>, outlook: Outlook| match sources.last_mut() {
            Some((last, known)) if last.end == source.start && *known == outlook => last.end = source.end,
            _ => sources.push((source, outlook)),
        };
        if self.log.carries_pixels(write) && write.moves_pixels() {
            write.for_each_move(|part| {
                if part.source.len() != part.target.len() {
                    return gather(part.source, passed_on(self.outlooks.best(part.target)));
                }
                for (source, target) in part.source.zip(part.target) {
                    gather(source..source + 1, passed_on(self.outlooks.at(target)));
                }
            });
        } else if self.log.carries_pixels(write) {
            gather(write.read.clone(), passed_on(self.outlooks.best(write.written.clone())));
        }
        if write.moves_pixels() {
            write.for_each_move(|part| self.outlooks.replace(part.target, id));
        } else {
            self.outlooks.replace(write.written.clone(), id);
        }
        for (source, outlook) in sources {
            self.outlooks.raise(source, outlook);
        }
    }

    fn undo_draw(&mut self, id: EventId, drawn: &Drawn, facts: &FrameFacts<'_>) -> Verdict {
        let mut verdict = drawn.verdict.clone();
        let (mut best, mut is_sampled) = (Outlook::Unread, false);
        for (image, run) in drawn.image.iter().flat_map(|image| drawn.coverage.iter().map(move |run| (image, run))) {
            for pixel in run.pixels.clone().filter(|_| run.is_written()) {
                let bytes = image.bytes_of([pixel % image.0.width, pixel / image.0.width]);
                let outlook = self.outlooks.best(bytes.clone());
                (best, is_sampled) = (best.max(outlook), is_sampled || outlook == Outlook::Sampled);
                verdict.counts.visible += u64::from(outlook.is_visible());
                if run.fate == PixelFate::Replaced {
                    self.outlooks.replace(bytes, id);
                }
            }
        }
        if is_sampled {
            // Black, or alpha alone, can be just what a texture is meant to hold.
            verdict.loss = None;
        } else if verdict.loss.is_some() {
            verdict.counts.visible = 0;
        } else if !best.is_visible() {
            verdict.loss = Some(explain::unseen(self.log, id, drawn, best, facts));
        }
        let of_textures = if verdict.loss.is_none() { Outlook::Sampled } else { Outlook::Stranded(id) };
        drawn.textures.iter().for_each(|texture| self.raise(texture.clone(), of_textures));
        verdict
    }
}
