//! The statements that say how strips look.

use magpie_cmdlist::state::LogicOperation;
use magpie_cmdlist::strip::{FacetFlags, InteriorStyle, LineType, StripLight, StripState, VertexFlags, VertexFormat};

use super::color::{brightness, rgb, share};
use crate::script::error::Parsed;
use crate::script::lines::{Word, Words};

/// More extra coordinates than any application has.
const MOST_EXTRA_COORDINATES: u32 = 1024;
const POINT: [&str; 3] = ["X", "Y", "Z"];
const CHANNELS: [(&str, usize); 4] = [("red", 0), ("green", 1), ("blue", 2), ("alpha", 3)];

pub type Setter = fn(&mut StripState, &mut Words<'_>) -> Parsed<()>;

pub const STATEMENTS: [(&str, Setter); 15] = [
    ("vertex_format", |state, words| vertex_format(words).map(|format| state.vertex_format = format)),
    ("transform", transform),
    ("fill_color", |state, words| rgb(words, share).map(|color| state.fill_color = color)),
    ("interior_style", |state, words| interior_style(words).map(|style| state.interior_style = style)),
    ("edged", |state, words| words.expect("`on` or `off`")?.switch().map(|is_on| state.edged = is_on)),
    ("perimeter_color", |state, words| rgb(words, share).map(|color| state.perimeter_color = color)),
    ("perimeter_type", |state, words| {
        words.expect("a line type")?.variant(LineType::ALL).map(|marks| state.perimeter_type = marks)
    }),
    ("perimeter_repeat_length", |state, words| {
        words.floats(["LENGTH"]).map(|[length]| state.perimeter_repeat_length = length)
    }),
    ("line_width", |state, words| words.floats(["PIXELS"]).map(|[width]| state.line_width = width)),
    ("drawing_mode", |state, words| drawing_mode(words.expect("a mode")?).map(|mode| state.drawing_mode = mode)),
    ("write_enable", write_enable),
    ("cull_back_faces", |state, words| {
        words.expect("`on` or `off`")?.switch().map(|is_on| state.cull_back_faces = is_on)
    }),
    ("light", light),
    ("illumination_words", |state, words| {
        words.expect("a count")?.up_to(2).map(|count| state.illumination_words = count as u8)
    }),
    ("deformation_mode", deformation_mode),
];

/// A count of extra coordinates, and then flags, up to any `{`.
pub fn vertex_format(words: &mut Words<'_>) -> Parsed<VertexFormat> {
    let mut format = VertexFormat::default();
    format.extra_coordinates = words.expect("a count of extra coordinates")?.up_to(MOST_EXTRA_COORDINATES)? as usize;
    while let Some(word) = words.peek().filter(|word| !word.is("{")).and_then(|_| words.next()) {
        for name in word.text.to_ascii_uppercase().split('|').filter(|name| !name.is_empty()) {
            let (vertex, facet) = (VertexFlags::from_name(name), FacetFlags::from_name(name));
            if vertex.is_none() && facet.is_none() {
                let names = VertexFlags::all().iter_names().map(|(name, _)| name);
                return Err(word.expected_one_of(names.chain(FacetFlags::all().iter_names().map(|(name, _)| name))));
            }
            format.vertex |= vertex.unwrap_or_default();
            format.facet |= facet.unwrap_or_default();
        }
    }
    Ok(format)
}

fn transform(state: &mut StripState, words: &mut Words<'_>) -> Parsed<()> {
    let is_in_pixels = words.accept("pixels").is_some();
    let mut row = || words.floats(["X", "Y", "Z", "W, for each of four rows"]);
    state.transform = if is_in_pixels { None } else { Some([row()?, row()?, row()?, row()?]) };
    Ok(())
}

fn interior_style(words: &mut Words<'_>) -> Parsed<InteriorStyle> {
    let name = words.expect("a style")?;
    Ok(match name.lowercase().as_str() {
        "hollow" => InteriorStyle::Hollow,
        "solid" => InteriorStyle::Solid,
        "outline" => InteriorStyle::Outline,
        "point" => InteriorStyle::Point,
        "pattern" => InteriorStyle::Pattern { size: words.floats(["WIDTH", "HEIGHT"])? },
        "hatch" => {
            let [x, y, spacing] = words.floats(["X", "Y", "SPACING"])?;
            InteriorStyle::Hatch { direction: [x, y], spacing, crossed: words.accept("crossed").is_some() }
        }
        _ => return Err(name.expected_one_of(["hollow", "solid", "outline", "point", "pattern", "hatch"])),
    })
}

fn drawing_mode(word: Word<'_>) -> Parsed<LogicOperation> {
    let modes = LogicOperation::ALL;
    if word.is_number() { Ok(modes[word.up_to(modes.len() as u32 - 1)? as usize]) } else { word.variant(modes) }
}

fn write_enable(state: &mut StripState, words: &mut Words<'_>) -> Parsed<()> {
    state.write_enable = [words.accept("all").is_some(); 4];
    if state.write_enable[0] || words.accept("none").is_some() {
        return Ok(());
    }
    let first = words.expect("`all`, `none` or channels")?;
    [first]
        .into_iter()
        .chain(words)
        .try_for_each(|word| word.one_of(&CHANNELS).map(|index| state.write_enable[index] = true))
}

fn light(state: &mut StripState, words: &mut Words<'_>) -> Parsed<()> {
    let kind = words.expect("a kind of light, or `off`")?;
    let light = match kind.lowercase().as_str() {
        "off" => {
            state.lights.clear();
            return Ok(());
        }
        "ambient" => StripLight::Ambient { color: rgb(words, brightness)? },
        "directional" => StripLight::Directional { color: rgb(words, brightness)?, towards: words.floats(POINT)? },
        "positional" => StripLight::Positional { color: rgb(words, brightness)?, position: words.floats(POINT)? },
        _ => return Err(kind.expected_one_of(["ambient", "directional", "positional", "off"])),
    };
    state.lights.push(light);
    Ok(())
}

fn deformation_mode(state: &mut StripState, words: &mut Words<'_>) -> Parsed<()> {
    let part = words.expect("`real` or `imaginary`")?;
    state.deformation.imaginary = part.one_of(&[("real", false), ("imaginary", true)])?;
    words.floats(["REAL", "IMAGINARY"]).map(|factor| state.deformation.factor = factor)
}
