//! Reads a case's snapshots. Half of a real program's pictures equal the one before, and are not decoded again.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Result, ensure};
use magpie_snapshot::{Picture, decode_png};

use super::names::View;

/// Well above the largest buffer, even with 16 bits a channel and no compression.
const MOST_BYTES: u64 = 32 << 20;

/// The latest snapshot of each view: the bytes of its file, and its picture.
#[derive(Default)]
pub struct Stored(HashMap<&'static str, (Vec<u8>, Picture)>);

impl Stored {
    /// The picture in the snapshot at `path`, if that exists.
    pub fn read(&mut self, view: View, path: &Path) -> Result<Option<&Picture>> {
        if !path.exists() {
            return Ok(None);
        }
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        ensure!(length <= MOST_BYTES, "the file is past the limit of {MOST_BYTES} bytes");
        let mut png = Vec::with_capacity(length as usize);
        file.take(length).read_to_end(&mut png)?;
        if self.0.get(view.name()).is_none_or(|(latest, _)| *latest != png) {
            let picture = decode_png(Cursor::new(&png))?;
            self.0.insert(view.name(), (png, picture));
        }
        Ok(self.0.get(view.name()).map(|(_, picture)| picture))
    }
}
