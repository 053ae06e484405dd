//! The page's data: numbered pieces, each deflated and in base64, with equal ones stored once.

use std::collections::HashMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use magpie_emu::Picture;
use serde::Serialize;

use super::patch::Patch;

pub const MAX_BYTES: usize = 384 << 20;

/// A blob that is being written.
pub struct Draft {
    encoder: ZlibEncoder<Vec<u8>>,
    pub length: usize,
}

impl Default for Draft {
    fn default() -> Self {
        Self { encoder: ZlibEncoder::new(Vec::new(), Compression::fast()), length: 0 }
    }
}

impl Draft {
    pub fn append(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.encoder.write_all(bytes).expect("a vector takes any bytes");
            self.length += bytes.len();
        }
    }
}

#[derive(Default)]
pub struct Blobs {
    numbers: HashMap<String, usize>,
    size: usize,
}

/// A picture in a blob.
#[derive(Clone, Copy, Serialize)]
pub struct StoredPicture {
    width: u32,
    height: u32,
    blob: usize,
}

impl Blobs {
    /// Returns its number.
    pub fn add(&mut self, draft: Draft) -> usize {
        let text = BASE64_STANDARD.encode(draft.encoder.finish().expect("a vector takes any bytes"));
        let next = self.numbers.len();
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

    pub fn add_picture(&mut self, picture: &Picture) -> StoredPicture {
        let (width, height) = (picture.width(), picture.height());
        let mut patch = Patch::new(height);
        for x in 0..width {
            let column = picture.pixels()[x as usize..].iter().step_by(width as usize);
            (0..).zip(column).for_each(|(y, &color)| patch.set([x, y], color));
        }
        StoredPicture { width, height, blob: self.add_bytes(&patch.finish()) }
    }

    pub fn is_too_large(&self) -> bool {
        self.size > MAX_BYTES
    }

    pub fn in_order(&self) -> Vec<&str> {
        let mut texts = vec![""; self.numbers.len()];
        self.numbers.iter().for_each(|(text, &number)| texts[number] = text);
        texts
    }
}
