//! All that happens to drawn pixels, in order.

use std::ops::Range;

use rangemap::RangeSet;

use super::verdict::{PixelRun, Verdict};
use crate::api::emulator::Emulator;
use crate::api::inspect::writes::{Placed, Write};
use crate::base::finding::Place;
use crate::base::memory::span;
use crate::base::picture::Screen;
use crate::screen::Framebuffer;

/// A draw, and what it did to its own target.
pub struct Drawn {
    /// As far as is known before its pixels are followed.
    pub verdict: Verdict,
    pub image: Option<Placed>,
    pub textures: Vec<Range<u32>>,
    pub coverage: Vec<PixelRun>,
}

/// What a screen shows at the end of a frame.
#[derive(Clone, Copy)]
pub enum Showing {
    Framebuffer(Screen, Framebuffer),
    /// With no screen in use, the top one shows the last colour buffer, as in [`Emulator::top_screen`].
    LastTarget(Placed),
}

impl Showing {
    pub fn now(emulator: &Emulator) -> Vec<Self> {
        let in_use = |&screen| Some(Self::Framebuffer(screen, Framebuffer::selected(&emulator.external, screen)?));
        let screens: Vec<_> = Screen::ALL.iter().filter_map(in_use).collect();
        if screens.is_empty() {
            return Placed::color_of(&emulator.engine.pass.target).map(Self::LastTarget).into_iter().collect();
        }
        screens
    }

    pub fn ranges(&self) -> Vec<Range<u32>> {
        match self {
            Self::Framebuffer(_, framebuffer) => {
                let rows = (0..framebuffer.rows).map(|row| framebuffer.row_extent(row));
                rows.map(|(address, size)| span(address, size as u64)).collect()
            }
            Self::LastTarget(image) => vec![image.range()],
        }
    }
}

pub enum Event {
    Draw(Box<Drawn>),
    Write(Place, Write),
    FrameEnd(Vec<Showing>),
}

#[derive(Default)]
pub struct Log {
    pub events: Vec<Event>,
    /// The memory that a drawn pixel may have got to. Nothing outside it needs to be followed.
    pub reached: RangeSet<u32>,
}

impl Log {
    pub fn add_draw(&mut self, drawn: Drawn) {
        self.reached.extend(drawn.image.map(|image| image.range()).filter(|range| !range.is_empty()));
        self.events.push(Event::Draw(Box::new(drawn)));
    }

    pub fn add_write(&mut self, place: Place, write: Write) {
        if self.carries_pixels(&write) {
            self.reached.insert(write.written.clone());
        }
        // A transfer that comes too early explains a draw that is never shown, so it is kept in any case.
        if self.reached.overlaps(&write.written) || write.untiles() {
            self.events.push(Event::Write(place, write));
        }
    }

    pub fn end_frame(&mut self, emulator: &Emulator) {
        // Nothing that happens before the first observed draw's frame can matter.
        if self.reached.is_empty() && self.last_draw().is_none() {
            return self.events.clear();
        }
        self.events.push(Event::FrameEnd(Showing::now(emulator)));
    }

    pub fn carries_pixels(&self, write: &Write) -> bool {
        !write.read.is_empty() && self.reached.overlaps(&write.read)
    }

    pub fn last_draw(&self) -> Option<&Drawn> {
        self.events.iter().rev().find_map(|event| if let Event::Draw(drawn) = event { Some(&**drawn) } else { None })
    }
}
