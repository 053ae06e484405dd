//! A page's data: numbered pieces, each deflated and in base64, with equal ones stored once.

use std::collections::HashMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use magpie_emu::Picture;
use serde::Serialize;

use crate::patch::{Content, Plane};

pub const MAX_BYTES: usize = 384 << 20;
/// Higher levels take several times as long, for a page that is a few hundredths smaller.
const LEVEL: u32 = 3;

/// A blob that is being written.
pub struct Draft {
    encoder: ZlibEncoder<Vec<u8>>,
    pub length: usize,
}

/// Where some bytes begin and end in a blob.
pub type Slice = [usize; 2];

impl Default for Draft {
    fn default() -> Self {
        Self { encoder: ZlibEncoder::new(Vec::new(), Compression::new(LEVEL)), length: 0 }
    }
}

impl Draft {
    pub fn append(&mut self, bytes: &[u8]) -> Slice {
        self.encoder.write_all(bytes).expect("a vector takes any bytes");
        self.length += bytes.len();
        [self.length - bytes.len(), self.length]
    }

    fn finish(self) -> String {
        BASE64_STANDARD.encode(self.encoder.finish().expect("a vector takes any bytes"))
    }
}

#[derive(Debug, Default)]
pub struct Blobs {
    numbers: HashMap<String, usize>,
    size: usize,
}

/// A blob as a page holds it.
#[derive(Debug)]
pub struct Blob<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// A picture in a blob.
#[derive(Clone, Copy, Serialize)]
pub struct StoredPicture {
    width: u32,
    height: u32,
    content: Content,
    pub blob: usize,
}

/// A picture that is compressed, and has no number yet.
#[derive(Debug)]
pub struct Encoded {
    width: u32,
    height: u32,
    content: Content,
    text: String,
}

impl Encoded {
    pub fn of_plane(plane: Plane<'_>) -> Self {
        let height = (plane.words.len() as u32).checked_div(plane.width).unwrap_or(0);
        let mut draft = Draft::default();
        draft.append(&plane.whole());
        Self { width: plane.width, height, content: plane.content, text: draft.finish() }
    }

    pub fn of_picture(picture: &Picture) -> Self {
        let words: Vec<_> = picture.pixels().iter().copied().map(u32::from_be_bytes).collect();
        Self::of_plane(Plane { content: Content::Color, width: picture.width(), words: &words })
    }
}

impl Blobs {
    /// Returns its number.
    pub fn add(&mut self, draft: Draft) -> usize {
        self.add_text(draft.finish())
    }

    fn add_text(&mut self, text: String) -> usize {
        let next = self.count();
        *self.numbers.entry(text).or_insert_with_key(|text| {
            self.size += text.len();
            next
        })
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) -> usize {
        let mut draft = Draft::default();
        draft.append(bytes);
        self.add(draft)
    }

    pub fn add_json(&mut self, value: &impl Serialize) -> usize {
        self.add_bytes(&serde_json::to_vec(value).expect("every key is text"))
    }

    pub fn add_encoded(&mut self, Encoded { width, height, content, text }: Encoded) -> StoredPicture {
        StoredPicture { width, height, content, blob: self.add_text(text) }
    }

    pub fn add_picture(&mut self, picture: &Picture) -> StoredPicture {
        self.add_encoded(Encoded::of_picture(picture))
    }

    pub fn count(&self) -> usize {
        self.numbers.len()
    }

    pub fn is_too_large(&self) -> bool {
        self.size > MAX_BYTES
    }

    /// In the order of their numbers.
    pub fn in_order(&self) -> Vec<Blob<'_>> {
        let mut blobs: Vec<_> = self.numbers.iter().map(|(text, &number)| Blob { number, text }).collect();
        blobs.sort_by_key(|blob| blob.number);
        blobs
    }
}
