//! How strips look. Lengths and positions are in the strip's own coordinates, unless they say otherwise.

use alloc::vec::Vec;

use super::VertexFormat;
use super::vertex::{LARGEST, MAX_LIGHTS, require_usable};
use crate::Error;
use crate::check::{require, within};
use crate::settings::settings;
use crate::state::LogicOperation;
use crate::vector::length;

/// What is drawn inside each triangle. Every style but `Hollow` is coloured, lit, textured and blended alike.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum InteriorStyle {
    /// Nothing.
    Hollow,
    /// All of it.
    Solid,
    /// All of it, with texture unit 0 laid over x and y in place of any texture coordinates.
    Pattern {
        /// The width and height of one copy of the texture, which has a corner at x = y = 0. It is upright: its first
        /// row is at the least y without a transform, where y runs down, and at the greatest with one.
        size: [f32; 2],
    },
    /// Parallel lines, of which one passes through x = y = 0.
    Hatch {
        /// Their direction in x and y.
        direction: [f32; 2],
        /// The distance between them.
        spacing: f32,
        /// Adds lines at right angles to them.
        crossed: bool,
    },
    /// Its edges.
    Outline,
    /// Its vertices.
    Point,
}

/// The marks along a perimeter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineType {
    /// `################`
    Solid,
    /// `########........`
    Dash,
    /// `#...#...#...#...`
    Dot,
    /// `#########...#...`
    DashDot,
    /// `########..#..#..`
    DashDotDot,
    /// `#############...`
    LongDash,
    /// `#########..###..`
    CenterDash,
    /// `######..##..##..`
    CenterDashDash,
}

impl LineType {
    /// Every type.
    pub const ALL: &[Self] = &[
        Self::Solid,
        Self::Dash,
        Self::Dot,
        Self::DashDot,
        Self::DashDotDot,
        Self::LongDash,
        Self::CenterDash,
        Self::CenterDashDash,
    ];

    /// Where each mark begins and ends, in sixteenths of the repeat length.
    pub(super) fn marks(self) -> &'static [[u64; 2]] {
        match self {
            Self::Solid => &[[0, 16]],
            Self::Dash => &[[0, 8]],
            Self::Dot => &[[0, 1], [4, 5], [8, 9], [12, 13]],
            Self::DashDot => &[[0, 9], [12, 13]],
            Self::DashDotDot => &[[0, 8], [10, 11], [13, 14]],
            Self::LongDash => &[[0, 13]],
            Self::CenterDash => &[[0, 9], [11, 14]],
            Self::CenterDashDash => &[[0, 6], [8, 10], [12, 14]],
        }
    }
}

/// A light. Its red, green and blue multiply those of the surface, and the lights add up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum StripLight {
    /// Reaches every surface alike.
    Ambient {
        /// Its colour.
        color: [f32; 3],
    },
    /// Shines from far away.
    Directional {
        /// Its colour.
        color: [f32; 3],
        /// The way to the light.
        towards: [f32; 3],
    },
    /// Shines from a point, and does not fade.
    Positional {
        /// Its colour.
        color: [f32; 3],
        /// The point.
        position: [f32; 3],
    },
}

impl StripLight {
    /// Its place in homogeneous coordinates, then its colour and the least share of it that a surface gets.
    pub(super) fn uniforms(self) -> [[f32; 4]; 2] {
        match self {
            Self::Ambient { color: [r, g, b] } => [[0.0, 0.0, 1.0, 0.0], [r, g, b, 1.0]],
            Self::Directional { color: [r, g, b], towards: [x, y, z] } => [[x, y, z, 0.0], [r, g, b, 0.0]],
            Self::Positional { color: [r, g, b], position: [x, y, z] } => [[x, y, z, 1.0], [r, g, b, 0.0]],
        }
    }
}

settings! {
    /// How far vertices move: by one part of the product of a complex factor and their own displacement.
    #[derive(Copy)]
    Deformation {
        /// The factor's real and imaginary parts.
        factor: [f32; 2] = [1.0, 0.0],
        /// Takes the product's imaginary part, and not its real one.
        imaginary: bool = false,
    }
}

impl Deformation {
    pub(super) fn shift(&self, real: f32, imaginary: f32) -> f32 {
        let [a, b] = self.factor;
        if self.imaginary { a * imaginary + b * real } else { a * real - b * imaginary }
    }
}

settings! {
    /// The attributes that strips are drawn with. Colours are red, green and blue, from 0 to 1.
    StripState {
        /// The layout that [`triangular_strip`](crate::CommandList::triangular_strip) reads.
        vertex_format: VertexFormat = VertexFormat::default(),
        /// The rows of a matrix to clip space. Without one, x and y are pixels from the top left of the viewport as a
        /// screen shows it, and z runs into the screen from −1024 to 1024.
        transform: Option<[[f32; 4]; 4]> = None,
        /// The colour of vertices that have none.
        fill_color: [f32; 3] = [1.0; 3],
        /// What is drawn inside each triangle.
        interior_style: InteriorStyle = InteriorStyle::Solid,
        /// Draws each triangle's perimeter too.
        edged: bool = false,
        /// The perimeter's colour, which is not lit, textured or blended.
        perimeter_color: [f32; 3] = [1.0; 3],
        /// Its marks, which begin afresh at each edge's earlier vertex.
        perimeter_type: LineType = LineType::Solid,
        /// The length after which they repeat.
        perimeter_repeat_length: f32 = 16.0,
        /// The width of lines and points, in pixels.
        line_width: f32 = 1.0,
        /// How new pixels join old ones. Mode n is `LogicOperation::ALL[n]`.
        drawing_mode: LogicOperation = LogicOperation::Copy,
        /// Whether red, green, blue and alpha are written.
        write_enable: [bool; 4] = [true; 4],
        /// Drops the triangles that are seen from behind, with their edges.
        cull_back_faces: bool = false,
        /// Up to 16 lights. With none, colours are drawn as they are.
        lights: Vec<StripLight> = Vec::new(),
        /// How many words of illumination factors a vertex has, up to 2. Lights past them shine in full.
        illumination_words: u8 = 2,
        /// How vertices with a displacement move.
        deformation: Deformation = Deformation::default(),
    }
}

impl StripState {
    pub(super) fn validate(&self) -> Result<(), Error> {
        within("the number of illumination words", self.illumination_words, 0..=2)?;
        self.vertex_format.validate(self.illumination_words)?;
        within("the number of a strip's lights", self.lights.len(), 0..=MAX_LIGHTS)?;
        for (index, light) in self.lights.iter().enumerate() {
            require_usable(format_args!("light {index}"), light.uniforms().as_flattened())?;
        }
        require_usable("the transform", self.transform.unwrap_or_default().as_flattened())?;
        require_usable("the fill colour", &self.fill_color)?;
        require_usable("the perimeter's colour", &self.perimeter_color)?;
        require_usable("the deformation's factor", &self.deformation.factor)?;
        require_length("the perimeter's repeat length", self.perimeter_repeat_length)?;
        require_length("the line width", self.line_width)?;
        match self.interior_style {
            InteriorStyle::Pattern { size } => {
                size.into_iter().try_for_each(|side| require_length("a side of the pattern", side.abs()))
            }
            InteriorStyle::Hatch { direction, spacing, .. } => {
                require_length("the hatch's spacing", spacing)?;
                require_length("the length of the hatch's direction", length(direction))
            }
            _ => Ok(()),
        }
    }
}

/// Refuses a length that cannot be multiplied and divided by.
fn require_length(what: &str, length: f32) -> Result<(), Error> {
    require!(
        length > 0.0 && length.max(1.0 / length) <= LARGEST,
        "{what} is {length:?}, and must be from {:e} to {LARGEST:e}",
        1.0 / LARGEST
    );
    Ok(())
}
