//! Draws the built-in system font from a TrueType file:
//!
//! ```sh
//! cargo run -p magpie-system --example draw_font -- Roboto-Medium.ttf crates/magpie-system/src/font/system.bcfnt
//! ```
//!
//! The cells and sheets have the sizes of the console's, since those decide how many draws a text takes.

use std::error::Error;
use std::ops::RangeInclusive;
use std::{env, fs};

use fontdue::{Font, FontSettings};

const TEXT_PIXELS: f32 = 24.0;
const CELL_WIDTH: usize = 24;
const CELL_HEIGHT: usize = 30;
const BASELINE: usize = 25;
const SHEET_WIDTH: usize = 128;
const SHEET_HEIGHT: usize = 32;
const SHEET_BYTES: usize = SHEET_WIDTH * SHEET_HEIGHT / 2;
const CELLS_PER_SHEET: usize = 5;
const ALPHA_4: u16 = 11;
/// The sheets are textures, so they are aligned. The header and the first two sections come before them.
const SHEETS_AT: usize = 0x80;

/// Latin, Greek, Cyrillic, punctuation, currencies and mathematics, as far as the typeface has them.
const LETTERS: [RangeInclusive<char>; 8] = [
    ' '..='~',
    '\u{A0}'..='\u{17F}',
    '\u{384}'..='\u{3CE}',
    '\u{400}'..='\u{45F}',
    '\u{2010}'..='\u{203C}',
    '\u{20AC}'..='\u{20AC}',
    '\u{2116}'..='\u{2122}',
    '\u{2202}'..='\u{2265}',
];

/// Says whether a point is inside a symbol. The origin is the symbol's centre, and y goes up.
type Shape = fn(f32, f32) -> bool;

const DISC: Shape = |x, y| x.hypot(y) < 10.5;
const SQUARE: Shape = |x, y| x.abs().max(y.abs()) < 9.5;
const CROSS: Shape = |x, y| x.abs().max(y.abs()) < 10.5 && x.abs().min(y.abs()) < 3.5;
const ARROW: Shape = |x, y| (x.abs() < 1.2 && (-9.5..2.0).contains(&y)) || (y >= 2.0 && x.abs() * 1.4 < 10.0 - y);
const TRIANGLE: Shape = |x, y| y > -8.0 && x.abs() * 1.8 < 9.0 - y;

/// Symbols that the typeface lacks, each with a letter to cut out of it. The console's buttons are from U+E000.
const SYMBOLS: [(char, Shape, char); 29] = [
    ('←', |x, y| ARROW(y, -x), ' '),
    ('↑', ARROW, ' '),
    ('→', |x, y| ARROW(y, x), ' '),
    ('↓', |x, y| ARROW(x, -y), ' '),
    ('■', SQUARE, ' '),
    ('□', |x, y| SQUARE(x, y) && !SQUARE(x * 1.25, y * 1.25), ' '),
    ('▲', TRIANGLE, ' '),
    ('▶', |x, y| TRIANGLE(y, x), ' '),
    ('▼', |x, y| TRIANGLE(x, -y), ' '),
    ('◀', |x, y| TRIANGLE(y, -x), ' '),
    ('◆', |x, y| x.abs() + y.abs() < 10.5, ' '),
    ('○', |x, y| DISC(x, y) && !DISC(x * 1.25, y * 1.25), ' '),
    ('●', DISC, ' '),
    ('\u{E000}', DISC, 'A'),
    ('\u{E001}', DISC, 'B'),
    ('\u{E002}', DISC, 'X'),
    ('\u{E003}', DISC, 'Y'),
    ('\u{E004}', SQUARE, 'L'),
    ('\u{E005}', SQUARE, 'R'),
    ('\u{E006}', CROSS, ' '),
    ('\u{E045}', DISC, '+'),
    ('\u{E046}', DISC, '−'),
    ('\u{E073}', SQUARE, 'H'),
    ('\u{E077}', DISC, 'o'),
    // The D-pad's four directions, each as a hole in that arm.
    ('\u{E079}', |x, y| CROSS(x, y) && x.hypot(y - 6.5) > 2.2, ' '),
    ('\u{E07A}', |x, y| CROSS(x, y) && x.hypot(y + 6.5) > 2.2, ' '),
    ('\u{E07B}', |x, y| CROSS(x, y) && y.hypot(x + 6.5) > 2.2, ' '),
    ('\u{E07C}', |x, y| CROSS(x, y) && y.hypot(x - 6.5) > 2.2, ' '),
    ('\u{E07D}', |x, y| CROSS(x, y) && x.hypot(y.abs() - 6.5) > 2.2, ' '),
];
const SYMBOL_CENTRE: [f32; 2] = [12.0, 16.0];
const CUT_OUT_PIXELS: f32 = 18.0;

struct Glyph {
    code: char,
    left: i8,
    width: u8,
    advance: u8,
    coverage: [[u8; CELL_WIDTH]; CELL_HEIGHT],
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, typeface, out] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: draw_font TYPEFACE.ttf OUT.bcfnt".into());
    };
    let typeface = Font::from_bytes(fs::read(typeface)?, FontSettings::default())?;
    let letters = LETTERS.into_iter().flatten().filter(|&code| typeface.has_glyph(code));
    let mut glyphs: Vec<Glyph> = letters.map(|code| letter(&typeface, code)).collect();
    glyphs.extend(SYMBOLS.map(|(code, shape, cut_out)| symbol(&typeface, code, shape, cut_out)));
    glyphs.sort_by_key(|glyph| glyph.code);
    Ok(fs::write(out, font_file(&glyphs))?)
}

fn letter(typeface: &Font, code: char) -> Glyph {
    let (metrics, pixels) = typeface.rasterize(code, TEXT_PIXELS);
    let width = metrics.width.min(CELL_WIDTH);
    let top = BASELINE as i32 - metrics.ymin - metrics.height as i32;
    let mut coverage = [[0; CELL_WIDTH]; CELL_HEIGHT];
    for (y, row) in (top..).zip(pixels.chunks(metrics.width.max(1))) {
        if let Some(target) = usize::try_from(y).ok().and_then(|y| coverage.get_mut(y)) {
            target[..width].copy_from_slice(&row[..width]);
        }
    }
    Glyph { code, left: metrics.xmin as i8, width: width as u8, advance: metrics.advance_width.round() as u8, coverage }
}

fn symbol(typeface: &Font, code: char, shape: Shape, cut_out: char) -> Glyph {
    let [centre_x, centre_y] = SYMBOL_CENTRE;
    // Each pixel has 4×4 samples.
    let share = |x: usize, y: usize| {
        let place = |pixel: usize, sample: u8| pixel as f32 + (f32::from(sample) + 0.5) / 4.0;
        let inside = (0..16).filter(|sample| shape(place(x, sample % 4) - centre_x, centre_y - place(y, sample / 4)));
        (inside.count() * 255 / 16) as u8
    };
    let mut coverage: [[u8; CELL_WIDTH]; CELL_HEIGHT] = std::array::from_fn(|y| std::array::from_fn(|x| share(x, y)));
    let (metrics, pixels) = typeface.rasterize(cut_out, CUT_OUT_PIXELS);
    let (left, top) = (centre_x as usize - metrics.width / 2, centre_y as usize - metrics.height.div_ceil(2));
    for (index, cut) in pixels.into_iter().enumerate() {
        let pixel = &mut coverage[top + index / metrics.width][left + index % metrics.width];
        *pixel = pixel.saturating_sub(cut);
    }
    Glyph { code, left: 0, width: CELL_WIDTH as u8, advance: CELL_WIDTH as u8, coverage }
}

/// A texture of four bits a texel, in tiles of 8×8. Each cell has a gap above it and to its left.
fn sheet(glyphs: &[Glyph]) -> [u8; SHEET_BYTES] {
    let mut bytes = [0; SHEET_BYTES];
    for (cell, glyph) in glyphs.iter().enumerate() {
        for (y, row) in (1..).zip(glyph.coverage) {
            for (x, coverage) in (1 + cell * (CELL_WIDTH + 1)..).zip(row) {
                let within_tile = (0..3).map(|bit| ((x >> bit & 1) | (y >> bit & 1) << 1) << (2 * bit)).sum::<usize>();
                let texel = (y / 8 * (SHEET_WIDTH / 8) + x / 8) * 64 + within_tile;
                bytes[texel / 2] |= (((u16::from(coverage) + 8) / 17) as u8) << (4 * (texel % 2));
            }
        }
    }
    bytes
}

fn halfwords(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect()
}

fn words(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect()
}

fn section(name: &str, parts: &[&[u8]]) -> Vec<u8> {
    let mut body = parts.concat();
    body.resize(body.len().next_multiple_of(4), 0);
    [name.as_bytes(), &words(&[8 + body.len()]), &body].concat()
}

fn font_file(glyphs: &[Glyph]) -> Vec<u8> {
    const SHEETS_SECTION_AT: usize = 0x34;
    let [width, height, baseline] = [CELL_WIDTH, CELL_HEIGHT, BASELINE].map(|size| size as u8);
    let pixels: Vec<u8> = glyphs.chunks(CELLS_PER_SHEET).flat_map(sheet).collect();
    let layout = [pixels.len() / SHEET_BYTES, ALPHA_4.into(), CELLS_PER_SHEET, 1, SHEET_WIDTH, SHEET_HEIGHT];
    let padding = [0; SHEETS_AT - SHEETS_SECTION_AT - 32];
    let sheets = section(
        "TGLP",
        &[
            &[width, height, baseline, width],
            &words(&[SHEET_BYTES]),
            &halfwords(&layout),
            &words(&[SHEETS_AT]),
            &padding,
            &pixels,
        ],
    );

    let sizes: Vec<u8> = glyphs.iter().flat_map(|glyph| [glyph.left as u8, glyph.width, glyph.advance]).collect();
    let widths = section("CWDH", &[&halfwords(&[0, glyphs.len() - 1]), &words(&[0]), &sizes]);
    let widths_at = SHEETS_SECTION_AT + sheets.len();

    // ASCII is mapped by an offset, and the rest by a list that libctru searches.
    let maps_at = widths_at + widths.len();
    let ascii_count = LETTERS[0].clone().count();
    let ascii = section("CMAP", &[&halfwords(&[0x20, 0x7E, 0, 0]), &words(&[maps_at + 24 + 8]), &halfwords(&[0])]);
    let pairs = glyphs.iter().enumerate().skip(ascii_count).flat_map(|(index, glyph)| [glyph.code as usize, index]);
    let list = [vec![glyphs.len() - ascii_count], pairs.collect()].concat();
    let others = section("CMAP", &[&halfwords(&[0, 0xFFFF, 2, 0]), &words(&[0]), &halfwords(&list)]);

    let question_mark = usize::from(b'?' - b' ');
    let links = words(&[SHEETS_SECTION_AT + 8, widths_at + 8, maps_at + 8]);
    let info = section(
        "FINF",
        &[&[1, height], &halfwords(&[question_mark]), &[0, width, width, 1], &links, &[height, width, baseline]],
    );
    let sections = [info, sheets, widths, ascii, others];
    let body = sections.concat();
    [b"CFNT", &halfwords(&[0xFEFF, 20])[..], &words(&[0x0300_0000, 20 + body.len(), sections.len()]), &body].concat()
}
