//! What an emulator shows.

use crate::api::emulator::Emulator;
use crate::api::inspect::{BufferKind, buffer_picture};
use crate::base::picture::{Picture, Screen};
use crate::screen::Framebuffer;

impl Emulator {
    /// What a screen shows now, upright, if it is in use.
    pub fn screen(&self, screen: Screen) -> Option<Picture> {
        let picture = Framebuffer::selected(&self.external, screen)?.picture(&self.memory, self.engine.pass.level)?;
        Some(picture.with_errors_of(&self.findings))
    }

    /// The top screen or, if no screen is in use, the colour buffer of the last draw.
    pub fn top_screen(&self) -> Option<Picture> {
        self.screen(Screen::Top)
            .or_else(|| self.buffer(BufferKind::Color).filter(|_| self.screen(Screen::Bottom).is_none()))
    }

    /// The picture of each screen that is in use. The top one is that of [`top_screen`](Self::top_screen).
    pub fn pictures(&self) -> impl Iterator<Item = (Screen, Picture)> {
        let picture = |screen| if screen == Screen::Top { self.top_screen() } else { self.screen(screen) };
        let mut pictures = Vec::from_iter(Screen::ALL.iter().map(|&screen| (screen, None)));
        self.engine.pass.awake_crew().run(pictures.iter_mut(), |_, (screen, shown)| *shown = picture(*screen));
        pictures.into_iter().filter_map(|(screen, picture)| Some((screen, picture?)))
    }

    /// A render buffer of the last draw, turned as a screen would show it.
    pub fn buffer(&self, kind: BufferKind) -> Option<Picture> {
        Some(buffer_picture(&self.engine.pass.target, kind, &self.memory)?.with_errors_of(&self.findings))
    }
}
