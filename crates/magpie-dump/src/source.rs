//! What the reader of each form provides, and the helpers that they share.

use std::io::{ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use magpie_cmdlist::Command;

use crate::error::{Fault, Place};

/// The reader of one form.
pub(crate) trait Source: Send {
    /// The next command, or nothing at the end. It is not called again after either the end or a fault.
    fn next_command(&mut self) -> Result<Option<Command>, Fault>;

    /// Where the last command came from.
    fn place(&self) -> Place;

    /// Where a word came from, of a list that the last command runs.
    fn place_of_word(&self, _list: Option<u32>, _word: u32) -> Place {
        self.place()
    }

    /// How much has been read, from 0 to 1, if the form is not read from front to back.
    fn progress(&self) -> Option<f64> {
        None
    }

    /// What a user should know of how the dump was understood.
    fn notes(&self) -> &[String] {
        &[]
    }
}

/// Everything in `reader`. `what` names it in the refusal, if there are more than `limit` bytes.
pub(crate) fn read_whole(reader: impl Read, limit: usize, what: &str) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let outcome = reader.take(limit as u64 + 1).read_to_end(&mut bytes);
    let place = Place::Byte(bytes.len() as u64);
    outcome.map_err(|error| match error.kind() {
        // These come from undoing gzip.
        ErrorKind::UnexpectedEof | ErrorKind::InvalidInput | ErrorKind::InvalidData => {
            Fault::at(place, format!("the file is cut short or damaged: {error}"))
        }
        _ => Fault::at(place, format!("the file cannot be read: {error}")),
    })?;
    if bytes.len() > limit {
        return Err(Fault::at(place, format!("{what} is past the limit of {} MiB", limit.div_ceil(1 << 20))));
    }
    Ok(bytes)
}

/// The text in `reader` as valid UTF-8, without a byte-order mark.
pub(crate) fn decode_text(reader: impl Read + Send) -> impl Read + Send {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true).build(reader)
}

/// The whole little-endian words in `bytes`.
pub(crate) fn words(bytes: &[u8]) -> impl Iterator<Item = u32> + '_ {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}

/// The first little-endian words in `bytes`, with zeros for any that are missing.
pub(crate) fn first_words<const COUNT: usize>(bytes: &[u8]) -> [u32; COUNT] {
    let mut words = words(bytes);
    std::array::from_fn(|_| words.next().unwrap_or_default())
}
