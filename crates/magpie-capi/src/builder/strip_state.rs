//! How strips look.

use magpie_cmdlist::Error;
use magpie_cmdlist::state::LogicOperation;
use magpie_cmdlist::strip::{Deformation, InteriorStyle, LineType, StripLight, StripState};

use super::strips::vertex_format;
use super::{magpie_context, with_bound};
use crate::pointers::{self, Growing};
use crate::status::*;

/// All of each triangle is drawn.
pub const MAGPIE_INTERIOR_SOLID: u32 = 0;
/// None of it is.
pub const MAGPIE_INTERIOR_HOLLOW: u32 = 1;
/// All of it is, with texture unit 0 laid over x and y.
pub const MAGPIE_INTERIOR_PATTERN: u32 = 2;
/// Parallel lines are.
pub const MAGPIE_INTERIOR_HATCH: u32 = 3;
/// Two sets of lines at right angles are.
pub const MAGPIE_INTERIOR_CROSS_HATCH: u32 = 4;
/// Its edges are.
pub const MAGPIE_INTERIOR_OUTLINE: u32 = 5;
/// Its vertices are.
pub const MAGPIE_INTERIOR_POINT: u32 = 6;

/// Draws each triangle's perimeter too.
pub const MAGPIE_STRIP_EDGED: u32 = 1;
/// Drops the triangles that are seen from behind.
pub const MAGPIE_STRIP_CULL_BACK_FACES: u32 = 2;
/// Uses `transform`. Without it, x and y are pixels from the top left of the screen, and z runs from -1024 to 1024.
pub const MAGPIE_STRIP_TRANSFORM: u32 = 4;
/// Deforms by the imaginary part of the product, and not the real one.
pub const MAGPIE_STRIP_DEFORM_IMAGINARY: u32 = 8;
const STRIP_FLAGS: u32 = 15;

/// A light that reaches every surface alike.
pub const MAGPIE_LIGHT_AMBIENT: u32 = 0;
/// One that shines from far away.
pub const MAGPIE_LIGHT_DIRECTIONAL: u32 = 1;
/// One that shines from a point.
pub const MAGPIE_LIGHT_POSITIONAL: u32 = 2;

/// A light for strips. It lies in an array, so it does not grow.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct magpie_light {
    /// A MAGPIE_LIGHT_*.
    pub kind: u32,
    /// Its red, green and blue.
    pub color: [f32; 3],
    /// The way to it, or its position.
    pub place: [f32; 3],
}

impl magpie_light {
    fn decode(&self) -> Outcome<StripLight> {
        let Self { kind, color, place } = *self;
        match kind {
            MAGPIE_LIGHT_AMBIENT => Ok(StripLight::Ambient { color }),
            MAGPIE_LIGHT_DIRECTIONAL => Ok(StripLight::Directional { color, towards: place }),
            MAGPIE_LIGHT_POSITIONAL => Ok(StripLight::Positional { color, position: place }),
            _ => known(None, "kind", kind, "one of MAGPIE_LIGHT_*"),
        }
    }
}

/// The attributes that strips are drawn with. Begin with magpie_default_strip_state. Colours run from 0 to 1.
#[derive(Default)]
#[repr(C)]
pub struct magpie_strip_state {
    /// This struct's sizeof.
    pub size: u32,
    /// MAGPIE_STRIP_* bits.
    pub flags: u32,
    /// For magpie_triangular_strip: how many numbers follow each x, y and z.
    pub extra_coordinates: u32,
    /// For the same: MAGPIE_VERTEX_* bits.
    pub vertex_flags: u32,
    /// For the same: MAGPIE_FACET_* bits.
    pub facet_flags: u32,
    /// The rows of a matrix to clip space.
    pub transform: [[f32; 4]; 4],
    /// The colour of vertices that have none.
    pub fill_color: [f32; 3],
    /// A MAGPIE_INTERIOR_*.
    pub interior_style: u32,
    /// The x and y at which a pattern's u and v are 1.
    pub pattern_size: [f32; 2],
    /// The direction of a hatch's lines.
    pub hatch_direction: [f32; 2],
    /// The distance between them.
    pub hatch_spacing: f32,
    /// The perimeter's colour.
    pub perimeter_color: [f32; 3],
    /// 0 for solid, 1 dash, 2 dot, 3 dash-dot, 4 dash-dot-dot, 5 long dash, 6 centre dash or 7 centre dash-dash.
    pub perimeter_type: u32,
    /// The length after which its marks repeat.
    pub perimeter_repeat_length: f32,
    /// The width of lines and points, in pixels.
    pub line_width: f32,
    /// How new pixels join old ones: OpenGL's logic operations in their order, from 0 to 15. 3 copies.
    pub drawing_mode: u32,
    /// Bits 0 to 3 let red, green, blue and alpha be written.
    pub write_enable: u32,
    /// How many words of illumination factors a vertex has, up to 2.
    pub illumination_words: u32,
    /// The real and imaginary parts of the factor that displacements are multiplied by.
    pub deformation: [f32; 2],
    /// How many lights shine. With none, colours are drawn as they are.
    pub light_count: u32,
    /// The lights.
    pub lights: [magpie_light; 16],
}

// SAFETY: it is `repr(C)`, begins with its size, and has only numbers.
unsafe impl Growing for magpie_strip_state {}

/// The value of the struct's `field`, unless it is over `most`.
fn at_most(field: &str, value: u32, most: u32) -> Result<u32, Error> {
    Error::InvalidValue.unless(value <= most, format_args!("`{field}` is {value}, and must be from 0 to {most}"))?;
    Ok(value)
}

fn entry<Choice: Copy>(all: &[Choice], field: &str, index: u32) -> Outcome<Choice> {
    known(all.get(index as usize).copied(), field, index, format_args!("from 0 to {}", all.len() - 1))
}

impl magpie_strip_state {
    fn initial() -> Self {
        let state = StripState::default();
        Self {
            fill_color: state.fill_color,
            perimeter_color: state.perimeter_color,
            perimeter_repeat_length: state.perimeter_repeat_length,
            line_width: state.line_width,
            drawing_mode: LogicOperation::ALL.iter().take_while(|&&mode| mode != state.drawing_mode).count() as u32,
            write_enable: 0xF,
            illumination_words: state.illumination_words.into(),
            deformation: state.deformation.factor,
            ..Self::default()
        }
    }

    fn interior_style(&self) -> Outcome<InteriorStyle> {
        let hatch =
            |crossed| InteriorStyle::Hatch { direction: self.hatch_direction, spacing: self.hatch_spacing, crossed };
        match self.interior_style {
            MAGPIE_INTERIOR_SOLID => Ok(InteriorStyle::Solid),
            MAGPIE_INTERIOR_HOLLOW => Ok(InteriorStyle::Hollow),
            MAGPIE_INTERIOR_PATTERN => Ok(InteriorStyle::Pattern { size: self.pattern_size }),
            MAGPIE_INTERIOR_HATCH => Ok(hatch(false)),
            MAGPIE_INTERIOR_CROSS_HATCH => Ok(hatch(true)),
            MAGPIE_INTERIOR_OUTLINE => Ok(InteriorStyle::Outline),
            MAGPIE_INTERIOR_POINT => Ok(InteriorStyle::Point),
            unknown => known(None, "interior_style", unknown, "one of MAGPIE_INTERIOR_*"),
        }
    }

    fn decode(&self) -> Outcome<StripState> {
        known((self.flags & !STRIP_FLAGS == 0).then_some(()), "flags", self.flags, "made of MAGPIE_STRIP_*")?;
        let has = |flag| self.flags & flag != 0;
        let channels = at_most("write_enable", self.write_enable, 0xF)?;
        let lights = &self.lights[..at_most("light_count", self.light_count, self.lights.len() as u32)? as usize];
        Ok(StripState::default()
            .vertex_format(vertex_format(self.extra_coordinates, self.vertex_flags, self.facet_flags)?)
            .transform(has(MAGPIE_STRIP_TRANSFORM).then_some(self.transform))
            .fill_color(self.fill_color)
            .interior_style(self.interior_style()?)
            .edged(has(MAGPIE_STRIP_EDGED))
            .perimeter_color(self.perimeter_color)
            .perimeter_type(entry(LineType::ALL, "perimeter_type", self.perimeter_type)?)
            .perimeter_repeat_length(self.perimeter_repeat_length)
            .line_width(self.line_width)
            .drawing_mode(entry(LogicOperation::ALL, "drawing_mode", self.drawing_mode)?)
            .write_enable(std::array::from_fn(|channel| channels >> channel & 1 != 0))
            .cull_back_faces(has(MAGPIE_STRIP_CULL_BACK_FACES))
            .lights(lights.iter().map(magpie_light::decode).collect::<Outcome<_>>()?)
            .illumination_words(at_most("illumination_words", self.illumination_words, 2)? as u8)
            .deformation(Deformation::default().factor(self.deformation).imaginary(has(MAGPIE_STRIP_DEFORM_IMAGINARY))))
    }
}

/// Fills `state` with the attributes of a new list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_default_strip_state(state: *mut magpie_strip_state) -> magpie_status {
    // SAFETY: the header's contract.
    guard(|| unsafe { pointers::fill(state, "state", || Ok(magpie_strip_state::initial())) })
}

/// Replaces the attributes of the bound list's strips. This takes no room in the list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_set_strip_state(
    context: Option<&mut magpie_context>,
    state: *const magpie_strip_state,
) -> magpie_status {
    // SAFETY: the header's contract.
    with_bound(context, |list| Ok(list.set_strip_state(unsafe { pointers::read(state, "state") }?.decode()?)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_state_is_that_of_a_new_list() {
        assert_eq!(magpie_strip_state::initial().decode().unwrap(), StripState::default());
    }
}
