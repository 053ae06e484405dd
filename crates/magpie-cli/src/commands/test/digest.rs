//! Lets a snapshot that matches be recognised without decoding it, which would be a fifth of a suite's time.
//!
//! `--update` ends each PNG with a private chunk that holds two hashes: of the pixels, and of all the file's bytes before
//! the chunk. The second makes the first worthless once anything has changed the file. So the chunk can only ever say
//! that a picture is the same: a snapshot without it, or with other hashes, is decoded and compared by its pixels.

use magpie_emu::Picture;
use twox_hash::XxHash3_128;

/// The cases of its letters mean that it is optional and private, and that an editor must not copy it.
const CHUNK_TYPE: &[u8; 4] = b"mgPX";
/// The picture's width, and the two hashes.
const DATA_BYTES: usize = 4 + 16 + 16;
/// With its length, its type and its checksum.
const CHUNK_BYTES: usize = 4 + 4 + DATA_BYTES + 4;
/// The chunk that ends every PNG.
const END: &[u8] = b"\0\0\0\0IEND\xAE\x42\x60\x82";

/// `png`, which must decode to exactly `picture`, with the chunk.
pub fn added_to(png: Vec<u8>, picture: &Picture) -> Vec<u8> {
    let Some(before) = png.strip_suffix(END) else { return png };
    [before, &chunk(before, picture), END].concat()
}

/// Whether `png` is known to decode to exactly `picture`.
pub fn vouches_for(png: &[u8], picture: &Picture) -> bool {
    let parts = png.strip_suffix(END).and_then(<[u8]>::split_last_chunk::<CHUNK_BYTES>);
    parts.is_some_and(|(before, last)| last[4..].starts_with(CHUNK_TYPE) && last[..] == chunk(before, picture))
}

fn chunk(before: &[u8], picture: &Picture) -> Vec<u8> {
    let [file, pixels] = [before, picture.pixels().as_flattened()].map(XxHash3_128::oneshot).map(u128::to_be_bytes);
    let checked = [&CHUNK_TYPE[..], &picture.width().to_be_bytes(), &file, &pixels].concat();
    [&(DATA_BYTES as u32).to_be_bytes()[..], &checked, &crc32fast::hash(&checked).to_be_bytes()].concat()
}

#[cfg(test)]
mod tests {
    use magpie_snapshot::{decode_png, encode_png};

    use super::*;

    fn grey(width: u32, level: u8) -> Picture {
        Picture::new(width, 6 / width, vec![[level; 4]; 6]).unwrap()
    }

    #[test]
    fn it_vouches_only_for_the_same_picture_in_the_same_file() {
        let plain = encode_png(&grey(2, 9)).unwrap();
        let png = added_to(plain.clone(), &grey(2, 9));
        assert!(vouches_for(&png, &grey(2, 9)) && !vouches_for(&plain, &grey(2, 9)));
        assert!(!vouches_for(&png, &grey(2, 8)) && !vouches_for(&png, &grey(3, 9)));
        assert_eq!(decode_png(std::io::Cursor::new(&png)), Ok(grey(2, 9)));
        for place in 0..png.len() {
            let mut changed = png.clone();
            changed[place] ^= 1;
            assert!(!vouches_for(&changed, &grey(2, 9)), "byte {place}");
        }
    }
}
