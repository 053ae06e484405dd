//! An animated PNG with the top screen above the bottom one, as on a console.
//!
//! The file's header needs the number of frames and the size of the largest pictures, which are known only at the end.
//! Until then the pictures wait as PNGs in a temporary file.

use std::io::{Cursor, Read, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use magpie_emu::{Picture, Screen};
use magpie_snapshot::decode_png;
use tempfile::SpooledTempFile;

use super::queue::{Frame, Shown};
use crate::output;

const FRAMES_A_SECOND: u16 = 60;
/// Past this size, the pictures wait on the disk.
const MOST_BYTES_IN_MEMORY: usize = 16 << 20;
const CHANNELS: usize = 3;

pub struct Animation {
    path: PathBuf,
    /// The PNGs of the changes, one after another.
    waiting: SpooledTempFile,
    panels: [Panel; 2],
    frames: Vec<[Change; 2]>,
}

/// The part of the canvas that belongs to a screen.
struct Panel {
    screen: Screen,
    /// The width and the height of its largest pictures.
    size: [usize; 2],
    /// Nothing, while the screen is off.
    shown: Option<Arc<Shown>>,
}

/// What happens to a screen in a frame.
#[derive(Clone, Copy)]
enum Change {
    Nothing,
    TurnsOff,
    Shows { png_bytes: usize },
}

impl Animation {
    pub fn new(path: &Path) -> Result<Self> {
        output::check(path)?;
        let folder = path.parent().unwrap_or(Path::new("."));
        output::create_directory(folder)?;
        Ok(Self {
            path: path.to_owned(),
            waiting: tempfile::spooled_tempfile_in(MOST_BYTES_IN_MEMORY, folder),
            panels: [Screen::Top, Screen::Bottom].map(|screen| Panel { screen, size: [0, 0], shown: None }),
            frames: Vec::new(),
        })
    }

    pub fn add(&mut self, frame: &Frame) -> Result<()> {
        let mut changes = [Change::Nothing; 2];
        for (panel, change) in self.panels.iter_mut().zip(&mut changes) {
            let now = frame.shown_on(panel.screen);
            *change = match (&panel.shown, now) {
                (None, None) => Change::Nothing,
                (Some(before), Some(now)) if Arc::ptr_eq(before, now) => Change::Nothing,
                (Some(_), None) => Change::TurnsOff,
                (_, Some(now)) => {
                    let (png, [width, height]) = (now.png()?, panel.size);
                    self.waiting.write_all(png).with_context(|| format!("cannot write {}", self.path.display()))?;
                    panel.size = [width.max(now.picture.width() as usize), height.max(now.picture.height() as usize)];
                    Change::Shows { png_bytes: png.len() }
                }
            };
            panel.shown = now.cloned();
        }
        self.frames.push(changes);
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let [[top_width, top_height], [bottom_width, bottom_height]] = self.panels.each_ref().map(|panel| panel.size);
        let (width, height) = (top_width.max(bottom_width), top_height + bottom_height);
        ensure!(height > 0, "nothing is drawn and no screen is in use, so there is no animation to write");
        self.waiting.rewind()?;
        output::write_atomically(&self.path, |file| {
            let mut encoder = png::Encoder::new(file, width as u32, height as u32);
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::Fast);
            encoder.set_animated(self.frames.len().try_into()?, 0)?;
            encoder.set_frame_delay(1, FRAMES_A_SECOND)?;
            let mut writer = encoder.write_header()?;
            let mut canvas = Canvas { width, pixels: vec![[0; CHANNELS]; width * height], changed: None };
            // The first frame is also the still picture, which must be whole.
            canvas.mark(0..width, 0..height);
            for changes in &self.frames {
                for (change, rows) in changes.iter().zip([0..top_height, top_height..height]) {
                    match *change {
                        Change::Nothing => {}
                        Change::TurnsOff => canvas.paint(rows, None),
                        Change::Shows { png_bytes } => {
                            let mut png = vec![0; png_bytes];
                            self.waiting.read_exact(&mut png)?;
                            canvas.paint(rows, Some(&decode_png(Cursor::new(png))?));
                        }
                    }
                }
                canvas.write_changed(&mut writer)?;
            }
            Ok(writer.finish()?)
        })
    }
}

struct Canvas {
    width: usize,
    pixels: Vec<[u8; CHANNELS]>,
    /// The columns and the rows around all that has changed since the last frame.
    changed: Option<[Range<usize>; 2]>,
}

impl Canvas {
    /// Fills `rows` with `picture`, centred on black.
    fn paint(&mut self, rows: Range<usize>, picture: Option<&Picture>) {
        let mut lines = picture.into_iter().flat_map(|picture| picture.pixels().chunks(picture.width() as usize));
        let mut new = vec![[0; CHANNELS]; self.width];
        for y in rows {
            let line = lines.next().unwrap_or_default();
            new.fill([0; CHANNELS]);
            for (pixel, &[color @ .., _]) in new[(self.width - line.len()) / 2..].iter_mut().zip(line) {
                *pixel = color;
            }
            let old = &mut self.pixels[y * self.width..][..self.width];
            let differs = |&x: &usize| old[x] != new[x];
            if let Some((first, last)) = (0..self.width).find(differs).zip((0..self.width).rfind(differs)) {
                old.copy_from_slice(&new);
                self.mark(first..last + 1, y..y + 1);
            }
        }
    }

    fn mark(&mut self, columns: Range<usize>, rows: Range<usize>) {
        let around = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        self.changed = Some(match self.changed.take() {
            Some([old_columns, old_rows]) => [around(old_columns, columns), around(old_rows, rows)],
            None => [columns, rows],
        });
    }

    /// Writes a frame of only what has changed. No frame may be empty, so one without a change repeats a pixel.
    fn write_changed(&mut self, writer: &mut png::Writer<impl Write>) -> Result<(), png::EncodingError> {
        let [columns, rows] = self.changed.take().unwrap_or([0..1, 0..1]);
        writer.reset_frame_position()?;
        writer.set_frame_dimension(columns.len() as u32, rows.len() as u32)?;
        writer.set_frame_position(columns.start as u32, rows.start as u32)?;
        let lines: Vec<&[u8]> = rows.map(|y| self.pixels[y * self.width..][columns.clone()].as_flattened()).collect();
        writer.write_image_data(&lines.concat())
    }
}
