//! What the emulator shows.

use crate::base::finding::{Finding, Findings};

/// One of the pictures that a frame can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Screen {
    /// The top screen; in stereo, the left eye.
    Top,
    /// The right eye, which only stereo has.
    TopRight,
    /// The bottom screen.
    Bottom,
}

impl Screen {
    /// Every screen.
    pub const ALL: &[Self] = &[Self::Top, Self::TopRight, Self::Bottom];

    /// The name that files use: `top`, `top_right` or `bottom`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Top => "top",
            Self::TopRight => "top_right",
            Self::Bottom => "bottom",
        }
    }
}

/// An image in rows from the top, with red, green, blue and alpha bytes for each pixel.
///
/// Two are equal if they have the same size and pixels.
#[derive(Clone, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 4]>,
    errors: Vec<Finding>,
}

impl Picture {
    /// A picture of `pixels`, unless their number is not `width` × `height`.
    pub fn new(width: u32, height: u32, pixels: Vec<[u8; 4]>) -> Option<Self> {
        let is_whole = pixels.len() as u64 == u64::from(width) * u64::from(height);
        is_whole.then_some(Self { width, height, pixels, errors: Vec::new() })
    }

    pub(crate) fn with_errors_of(self, findings: &Findings) -> Self {
        Self { errors: findings.errors(), ..self }
    }

    /// The errors among the [findings](crate::Emulator::findings) of the emulator that gave this picture, even if they
    /// have been taken. With any of them a console would hang or show something else, so a snapshot test fails.
    pub fn errors(&self) -> &[Finding] {
        &self.errors
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Every pixel.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// The pixel in column `x` of row `y`, if there is one.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        (x < self.width && y < self.height).then(|| self.pixels[y as usize * self.width as usize + x as usize])
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        // Flat bytes are compared many at a time.
        (self.width, self.height, self.pixels.as_flattened())
            == (other.width, other.height, other.pixels.as_flattened())
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Picture({}×{})", self.width, self.height)
    }
}
