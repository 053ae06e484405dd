//! What will become of each byte of memory, seen from some point in the log.

use std::ops::Range;

use magpie_pica::map::FCRAM;

const PAGE_BYTES: u32 = 1 << 12;

/// An event, by its place in the log.
pub type EventId = u32;

/// What will become of the value that a byte has now. Of several futures, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outlook {
    /// Nothing reads it.
    Unread,
    /// This event reads it, and what that makes of it reaches no screen.
    Stranded(EventId),
    /// It is on the way to a screen, but this event replaces it first.
    Replaced(EventId),
    /// It lies in a texture of a draw that shows.
    Sampled,
    Shown,
}

impl Outlook {
    pub fn is_visible(self) -> bool {
        matches!(self, Self::Sampled | Self::Shown)
    }
}

/// The outlook of every byte, in pages that exist only where one is not [`Outlook::Unread`].
pub struct Outlooks(Vec<Option<Box<[Outlook]>>>);

impl Outlooks {
    pub fn new() -> Self {
        Self(vec![None; (FCRAM.end / PAGE_BYTES) as usize])
    }

    /// Each page that `range` lies in, with its part of that page.
    fn pages(range: Range<u32>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let (start, end) = (range.start, range.end.min(FCRAM.end));
        (start / PAGE_BYTES..end.div_ceil(PAGE_BYTES)).filter(move |_| start < end).map(move |page| {
            let first = page * PAGE_BYTES;
            (page as usize, (start.max(first) - first) as usize..(end - first).min(PAGE_BYTES) as usize)
        })
    }

    pub fn at(&self, address: u32) -> Outlook {
        let page = self.0.get((address / PAGE_BYTES) as usize).and_then(Option::as_ref);
        page.map_or(Outlook::Unread, |page| page[(address % PAGE_BYTES) as usize])
    }

    pub fn best(&self, range: Range<u32>) -> Outlook {
        range.map(|address| self.at(address)).max().unwrap_or(Outlook::Unread)
    }

    /// Gives some bytes one more future.
    pub fn raise(&mut self, range: Range<u32>, outlook: Outlook) {
        for (page, part) in Self::pages(range) {
            let page = self.0[page].get_or_insert_with(|| vec![Outlook::Unread; PAGE_BYTES as usize].into());
            page[part].iter_mut().for_each(|byte| *byte = outlook.max(*byte));
        }
    }

    pub fn replace(&mut self, range: Range<u32>, event: EventId) {
        for (page, part) in Self::pages(range) {
            for byte in self.0[page].iter_mut().flat_map(|page| &mut page[part.clone()]) {
                if !matches!(byte, Outlook::Unread | Outlook::Stranded(_)) {
                    *byte = Outlook::Replaced(event);
                }
            }
        }
    }
}
