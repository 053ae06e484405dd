//! What differs, as text and as JSON.

use std::fmt;

use magpie_emu::Finding;
use magpie_snapshot::Difference;
use serde::Serialize;

use super::draw::{Draw, InputChange, RegisterChange};
use crate::difference::DifferenceFields;

/// The text lists this many pictures, and counts the rest.
const LISTED_PICTURES: usize = 10;

#[derive(Default, Serialize)]
pub struct Verdict {
    pub same: bool,
    /// For dumps, how many frames of each were run.
    pub frames: Option<[u64; 2]>,
    pub first_draw: Option<DrawChange>,
    /// The first draw after which the colour buffers differ.
    pub first_visible_draw: Option<DrawChange>,
    /// If pictures differ and no draw of the chosen frames does: the first of an earlier frame that does.
    pub earlier_draw: Option<DrawChange>,
    pub pictures: Vec<PictureChange>,
    pub hang: Option<LoneHang>,
    /// Whether there are earlier frames that could not be compared, as a pipe cannot be read again.
    #[serde(skip)]
    pub has_unseen_frames: bool,
    #[serde(skip)]
    pub has_drawn_difference: bool,
}

#[derive(Serialize)]
pub struct DrawChange {
    a: Option<DrawPlace>,
    b: Option<DrawPlace>,
    registers: Vec<RegisterChange>,
    inputs: Vec<InputChange>,
    color_buffer: Option<PictureChange>,
}

#[derive(PartialEq, Serialize)]
struct DrawPlace {
    draw: u64,
    frame: u64,
    list: Option<u32>,
    word: Option<u32>,
    #[serde(skip)]
    text: String,
}

#[derive(Serialize)]
pub struct PictureChange {
    frame: Option<u64>,
    screen: Option<&'static str>,
    message: String,
    difference: Option<DifferenceFields>,
}

/// A mistake at which one of the two would hang a console while the other goes on. Magpie draws on after it, so the
/// pictures need not show it.
#[derive(Serialize)]
pub struct LoneHang {
    side: &'static str,
    code: &'static str,
    message: String,
}

impl LoneHang {
    pub fn between(a: Option<&Finding>, b: Option<&Finding>) -> Option<Self> {
        let (side, finding) = a.map(|finding| ("a", finding)).xor(b.map(|finding| ("b", finding)))?;
        Some(Self { side, code: finding.code.name(), message: finding.to_string() })
    }
}

impl PictureChange {
    pub fn new(shown: Option<(u64, &'static str)>, message: String, difference: Option<Difference>) -> Self {
        let (frame, screen) = shown.unzip();
        Self { frame, screen, message, difference: difference.map(DifferenceFields::from) }
    }
}

impl DrawPlace {
    fn of(&Draw { number, mut place, .. }: &Draw) -> Self {
        place.draw = None;
        let text = format!("draw {number} ({place})");
        Self { draw: number, frame: place.frame, list: place.list, word: place.word, text }
    }
}

impl DrawChange {
    /// Only where the draws are. One side may have none.
    pub fn new(draws: [Option<&Draw>; 2]) -> Self {
        let [a, b] = draws.map(|draw| draw.map(DrawPlace::of));
        Self { a, b, registers: Vec::new(), inputs: Vec::new(), color_buffer: None }
    }

    pub fn between(a: &Draw, b: &Draw, pixels: Option<Difference>) -> Self {
        Self {
            registers: a.register_changes(b),
            inputs: a.input_changes(b),
            color_buffer: pixels.map(|difference| PictureChange::new(None, difference.to_string(), pixels)),
            ..Self::new([Some(a), Some(b)])
        }
    }

    pub fn is_empty(&self) -> bool {
        self.registers.is_empty() && self.inputs.is_empty() && self.color_buffer.is_none()
    }
}

impl fmt::Display for DrawChange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.a, &self.b) {
            (Some(a), Some(b)) if a == b => writeln!(out, "{}", a.text),
            (Some(a), Some(b)) => writeln!(out, "{} of A, {} of B", a.text, b.text),
            (Some(a), None) => writeln!(out, "{} of A, where B's frame has ended", a.text),
            (None, Some(b)) => writeln!(out, "{} of B, where A's frame has ended", b.text),
            (None, None) => Ok(()),
        }?;
        for RegisterChange { name, a, b, fields, .. } in &self.registers {
            writeln!(out, "  {name}: {a:#010x} → {b:#010x}")?;
            fields.iter().try_for_each(|field| writeln!(out, "    {}: {} → {}", field.name, field.a, field.b))?;
        }
        self.inputs.iter().try_for_each(|InputChange { name, message }| writeln!(out, "  {name}: {message}"))?;
        let Some(PictureChange { message, .. }) = &self.color_buffer else { return Ok(()) };
        writeln!(out, "  colour buffer: {message}")?;
        if self.registers.is_empty() && self.inputs.is_empty() {
            writeln!(out, "  Its state is the same: look at fills, transfers, lookup tables and mipmaps before it.")?;
        }
        Ok(())
    }
}

impl Verdict {
    pub fn conclude(&mut self) {
        let is_same_length = self.frames.is_none_or(|[a, b]| a == b);
        self.same = is_same_length && self.first_draw.is_none() && self.pictures.is_empty() && self.hang.is_none();
    }

    fn explain_equal_draws(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.earlier_draw {
            _ if self.pictures.is_empty() => writeln!(out, "No draw differs."),
            Some(draw) => write!(out, "The draws of these frames are the same, but an earlier one differs: {draw}"),
            None if self.has_unseen_frames => {
                writeln!(out, "The draws of these frames are the same. Leave out --frames to compare earlier ones.")
            }
            None => {
                writeln!(out, "The draws are the same: look at fills, transfers, loads and the screens' registers.")
            }
        }
    }

    fn describe_draws(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = &self.first_draw else { return self.explain_equal_draws(out) };
        write!(out, "First draw that differs: {first}")?;
        let later = self.first_visible_draw.as_ref().filter(|_| first.color_buffer.is_none());
        later.map_or(Ok(()), |draw| write!(out, "First draw whose pixels differ: {draw}"))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some([a, b]) = self.frames else {
            return out.write_str(self.pictures.first().map_or("The pictures are the same.", |it| &it.message));
        };
        if a != b {
            writeln!(out, "The number of frames differs: {a} → {b}. Those that both have are compared.")?;
        }
        if let Some(LoneHang { side, message, .. }) = &self.hang {
            writeln!(out, "{} would hang a console where the other goes on: {message}", side.to_uppercase())?;
        }
        self.describe_draws(out)?;
        for PictureChange { frame, screen, message, .. } in self.pictures.iter().take(LISTED_PICTURES) {
            writeln!(out, "Frame {}, {}: {message}", frame.unwrap_or_default(), screen.unwrap_or_default())?;
        }
        match self.pictures.len() {
            0 => out.write_str("No picture differs."),
            1 => out.write_str("1 picture differs."),
            count => write!(out, "{count} pictures differ."),
        }
    }
}
