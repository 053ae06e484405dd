//! The `.t3x` files that tex3ds writes (documented: citro3d, `tex3ds.c`).

use alloc::vec::Vec;

use magpie_pica::placement::Alignment;

use super::decompress::decompress;
use crate::state::{Texture, TextureMode};
use crate::{Allocator, CommandList, Error, Memory, TextureFormat};

const SUB_TEXTURE_BYTES: usize = 12;
/// A coordinate is stored as a multiple of one over this.
const COORDINATE_STEPS: f32 = 1024.0;

/// A texture, and the images that tex3ds has packed into it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Atlas {
    /// The texture, with all of its mip levels and faces.
    pub texture: Texture,
    /// The images, in the order of tex3ds's inputs.
    pub sub_textures: Vec<SubTexture>,
}

/// One image of an [`Atlas`], as citro3d's `Tex3DS_SubTexture` has it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SubTexture {
    /// Its width in texels.
    pub width: u16,
    /// Its height in texels.
    pub height: u16,
    /// The texture coordinate of its left edge.
    pub left: f32,
    /// That of its top edge. If this is less than `bottom`, tex3ds has turned the image to make it fit.
    pub top: f32,
    /// That of its right edge.
    pub right: f32,
    /// That of its bottom edge.
    pub bottom: f32,
}

impl SubTexture {
    fn read(bytes: &[u8; SUB_TEXTURE_BYTES]) -> Self {
        let number = |index: usize| u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]);
        let [left, top, right, bottom] = [2, 3, 4, 5].map(|index| f32::from(number(index)) / COORDINATE_STEPS);
        Self { width: number(0), height: number(1), left, top, right, bottom }
    }
}

fn damaged(cause: impl core::fmt::Display) -> Error {
    Error::InvalidValue.because(format_args!("the bytes are no whole `.t3x`: {cause}"))
}

/// The atlas without its addresses, and the compressed texels.
fn read_header(bytes: &[u8]) -> Result<(Atlas, &[u8]), Error> {
    let (&[count_low, count_high, shape, format, last_level], rest) =
        bytes.split_first_chunk().ok_or_else(|| damaged("its header is cut short"))?;
    let count = usize::from(u16::from_le_bytes([count_low, count_high]));
    let (table, texels) = rest
        .split_at_checked(count * SUB_TEXTURE_BYTES)
        .ok_or_else(|| damaged(format_args!("its table of {count} images is cut short")))?;
    let format = TextureFormat::from_code(format.into())
        .ok_or_else(|| damaged(format_args!("its format is {format}, and must be from 0 to 13")))?;
    let [width, height] = [shape, shape >> 3].map(|bits| 8 << (bits & 0b111));
    let mode = if shape >> 6 & 1 == 0 { TextureMode::Flat } else { TextureMode::Cube };
    let texture = Texture::new(0, width, height, format).mode(mode).levels([0, last_level]);
    texture.validate_size().map_err(|error| damaged(error.reason()))?;
    Ok((Atlas { texture, sub_textures: table.as_chunks().0.iter().map(SubTexture::read).collect() }, texels))
}

impl CommandList {
    /// Loads a `.t3x` into a new block of FCRAM. It may be a cube map, have mip levels, and be compressed in any of
    /// tex3ds's ways.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` if the file is damaged.
    pub fn load_t3x(&mut self, memory: &mut Allocator, bytes: &[u8]) -> Result<Atlas, Error> {
        let (mut atlas, compressed) = read_header(bytes)?;
        let texture = &mut atlas.texture;
        let (face_bytes, faces) = (texture.face_bytes() as usize, if texture.mode.is_cube() { 6 } else { 1 });
        let texels = decompress(compressed, faces * face_bytes).map_err(damaged)?;

        // In the file the faces follow one another, and in memory each must be aligned.
        let stride = face_bytes.next_multiple_of(Alignment::TEXTURE.bytes() as usize);
        let mut block = Vec::with_capacity(faces * stride);
        for face in texels.chunks_exact(face_bytes) {
            block.resize(block.len().next_multiple_of(stride), 0);
            block.extend_from_slice(face);
        }
        if texture.mode.is_cube() {
            // A block that is aligned to its own size keeps the faces within one 32 MiB, as the chip needs.
            let address =
                memory.allocate_aligned(Memory::Fcram, block.len(), block.len().next_power_of_two() as u32)?;
            memory.free_if_failed(address, self.load(address, &block))?;
            texture.address = address;
            texture.other_faces = [1, 2, 3, 4, 5].map(|face| address + face * stride as u32);
        } else {
            texture.address = self.load_new(memory, &block)?;
        }
        Ok(atlas)
    }
}
