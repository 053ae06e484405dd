//! The ways in which tex3ds compresses texels. They are those of the GBA's and the DS's BIOS (documented: GBATEK, BIOS
//! Decompression Functions).

use alloc::{format, string::String, vec::Vec};

/// The compressed bytes that are left.
struct Input<'a>(&'a [u8]);

impl Input<'_> {
    fn bytes<const COUNT: usize>(&mut self) -> Option<[u8; COUNT]> {
        self.0.split_off(..COUNT)?.try_into().ok()
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }
}

/// The first `size` bytes that a stream holds, or why it has none.
pub(super) fn decompress(stream: &[u8], size: usize) -> Result<Vec<u8>, String> {
    let mut input = Input(stream);
    let (method, held) = header(&mut input).ok_or("it ends before its texels")?;
    if held < size {
        return Err(format!("it holds {held} bytes of texels, and its size and format need {size}"));
    }
    let texels = match method {
        0x00 => input.0.get(..size).map(<[u8]>::to_vec),
        0x10 => lempel_ziv(input, size, short_match),
        0x11 => lempel_ziv(input, size, long_match),
        0x28 => huffman(input, size),
        0x30 => run_lengths(input, size),
        _ => return Err(format!("its compression is {method:#04x}, which tex3ds does not write")),
    };
    let mut texels = texels.ok_or("its texels are damaged or cut short")?;
    // The last run may reach past the end.
    texels.truncate(size);
    Ok(texels)
}

/// The method, and the size after decompression. The method's top bit says that a second word has more of the size.
fn header(input: &mut Input) -> Option<(u8, usize)> {
    let [method, low, middle, high] = input.bytes()?;
    let [top, ..] = if method & 0x80 == 0 { [0; 4] } else { input.bytes()? };
    Some((method & 0x7F, u32::from_le_bytes([low, middle, high, top]) as usize))
}

/// A repeat of earlier bytes.
struct Match {
    length: usize,
    distance: usize,
}

/// Every match ends with two bytes: the low four bits of its length, and twelve of its distance.
fn match_ending(bytes: [u8; 2], high_length: usize, least_length: usize) -> Match {
    let bits = usize::from(u16::from_be_bytes(bytes));
    Match { length: (high_length << 4 | bits >> 12) + least_length, distance: (bits & 0xFFF) + 1 }
}

fn short_match(input: &mut Input) -> Option<Match> {
    Some(match_ending(input.bytes()?, 0, 3))
}

/// A first four bits of 0 or 1 say that the length has more bits before those.
fn long_match(input: &mut Input) -> Option<Match> {
    let first = input.byte()?;
    let low_bits = usize::from(first & 0xF);
    Some(match first >> 4 {
        0 => match_ending(input.bytes()?, low_bits, 0x11),
        1 => {
            let high_length = low_bits << 8 | usize::from(input.byte()?);
            match_ending(input.bytes()?, high_length, 0x111)
        }
        _ => match_ending([first, input.byte()?], 0, 1),
    })
}

/// A byte of flags, highest first, says which of the next eight items are matches and which are plain bytes.
fn lempel_ziv(mut input: Input, size: usize, read_match: fn(&mut Input) -> Option<Match>) -> Option<Vec<u8>> {
    let mut output = Vec::new();
    while output.len() < size {
        let flags = input.byte()?;
        for bit in (0..8).rev() {
            if output.len() >= size {
                break;
            }
            if flags >> bit & 1 == 0 {
                output.push(input.byte()?);
                continue;
            }
            let Match { length, distance } = read_match(&mut input)?;
            let start = output.len().checked_sub(distance)?;
            // A match may overlap its own output, so it is copied byte by byte.
            (start..start + length).for_each(|from| output.push(output[from]));
        }
    }
    Some(output)
}

fn run_lengths(mut input: Input, size: usize) -> Option<Vec<u8>> {
    let mut output = Vec::new();
    while output.len() < size {
        let flag = input.byte()?;
        let length = usize::from(flag & 0x7F);
        if flag & 0x80 == 0 {
            output.extend_from_slice(input.0.split_off(..length + 1)?);
        } else {
            output.resize(output.len() + length + 3, input.byte()?);
        }
    }
    Some(output)
}

/// A tree, and then words of bits, highest first. A node says how far on its two children are, and which are leaves.
fn huffman(mut input: Input, size: usize) -> Option<Vec<u8>> {
    const ROOT: usize = 1;
    let tree = input.0.split_off(..2 * (usize::from(*input.0.first()?) + 1))?;
    let words = input.0.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    let mut bits = words.flat_map(|word| (0..32).rev().map(move |bit| (word >> bit & 1) as usize));
    let (mut output, mut place) = (Vec::new(), ROOT);
    while output.len() < size {
        let (node, side) = (*tree.get(place)?, bits.next()?);
        place = (place & !1) + 2 * usize::from(node & 0x3F) + 2 + side;
        if node & (0x80 >> side) != 0 {
            output.push(*tree.get(place)?);
            place = ROOT;
        }
    }
    Some(output)
}
