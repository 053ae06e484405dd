//! What a program finds when it starts.

use std::time::Duration;

use crate::card::Card;
use crate::font::Font;
use crate::keys::KeyScript;
use crate::limits;

/// What a program finds when it starts, and what the player does.
#[derive(Clone, Debug)]
pub struct Settings {
    pub(crate) keys: KeyScript,
    pub(crate) card: Card,
    pub(crate) path: Option<String>,
    pub(crate) arguments: Vec<String>,
    pub(crate) texts: Vec<String>,
    pub(crate) slider: f32,
    pub(crate) font: Font,
    pub(crate) stall_limit: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            keys: KeyScript::default(),
            card: Card::default(),
            path: None,
            arguments: Vec::new(),
            texts: Vec::new(),
            slider: 0.0,
            font: Font::default(),
            stall_limit: limits::STALL,
        }
    }
}

impl Settings {
    /// Presses keys at the frames that the script names.
    #[must_use]
    pub fn keys(self, keys: KeyScript) -> Self {
        Self { keys, ..self }
    }

    /// The SD card. The default is an empty one.
    #[must_use]
    pub fn card(self, card: Card) -> Self {
        Self { card, ..self }
    }

    /// Where the program is put on the card, such as `/3ds/game/game.3dsx`. Its folder is the working directory.
    ///
    /// The default is the root, under the program's own file name.
    #[must_use]
    pub fn path(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// The arguments of `main`, after the program's own path.
    #[must_use]
    pub fn arguments(self, arguments: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { arguments: arguments.into_iter().map(Into::into).collect(), ..self }
    }

    /// What is typed into the software keyboard: one text for each time that it opens.
    #[must_use]
    pub fn texts(self, texts: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { texts: texts.into_iter().map(Into::into).collect(), ..self }
    }

    /// The 3D slider, from 0 (off, the default) to 1. Other values are brought into that range.
    #[must_use]
    pub fn slider(self, slider: f32) -> Self {
        Self { slider: if slider > 0.0 { slider.min(1.0) } else { 0.0 }, ..self }
    }

    /// The system font.
    #[must_use]
    pub fn font(self, font: Font) -> Self {
        Self { font, ..self }
    }

    /// The emulated time that one frame may take. The default is [`limits::STALL`].
    #[must_use]
    pub fn stall_limit(self, stall_limit: Duration) -> Self {
        Self { stall_limit, ..self }
    }
}
