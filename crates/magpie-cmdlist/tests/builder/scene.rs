//! The allocator, meshes, textures and projections.

use magpie_cmdlist::projection::{Surface, orthographic, perspective};
use magpie_cmdlist::state::*;
use magpie_cmdlist::{Allocator, Capacity, ColorFormat, Command, CommandList, Error, Image, Memory, MipLevels};
use magpie_cmdlist::{Pack, PixelFormat, TextureFormat, Unpack};

use crate::{Outcome, commands, ready};

fn last_load(list: &CommandList) -> (u32, Vec<u8>) {
    let Some(Command::Load { address, bytes }) = commands(list).pop() else { panic!("the last command is no load") };
    (address, bytes.to_vec())
}

#[test]
fn blocks_are_aligned_and_come_back_when_freed() -> Outcome {
    let mut memory = Allocator::default();
    let blocks = [1, 129, 0].map(|size| memory.allocate(Memory::Fcram, size).unwrap());
    assert_eq!(blocks, [0x2000_0000, 0x2000_0080, 0x2000_0180]);
    memory.free(blocks[1])?;
    assert_eq!(memory.free(blocks[1]), Err(Error::InvalidValue));
    assert_eq!(memory.reserve(0x2000_0100, 129), Err(Error::InvalidValue));
    memory.reserve(0x2000_0084, 4)?;
    assert_eq!(memory.allocate(Memory::Fcram, 128)?, 0x2000_0100);
    assert_eq!(memory.allocate(Memory::Fcram, usize::MAX), Err(Error::OutOfMemory));
    Ok(())
}

#[test]
fn a_refused_call_gives_its_blocks_back() -> Outcome {
    let mut memory = Allocator::default();
    memory.allocate(Memory::Vram, 2 << 20)?;
    let before = memory.clone();
    assert_eq!(memory.target(1024, 512, ColorFormat::Rgba8, Some(DepthFormat::D24S8)), Err(Error::OutOfMemory));
    assert_eq!(CommandList::new(Capacity::new(64, 0)).load_new(&mut memory, &[1]), Err(Error::NoRoomForRequest));
    assert_eq!(memory, before);
    Ok(())
}

#[test]
fn a_mesh_is_checked_against_its_types_and_its_length() -> Outcome {
    let (mut list, mut memory) = (ready(CommandList::default()), Allocator::default());
    let entries = || ArrayEntry::inputs([AttributeFormat::I16x2]);
    assert_eq!(list.load_vertices(&mut memory, &[[0i16; 3]], entries()), Err(Error::InvalidValue));
    let array = list.load_vertices(&mut memory, &[[1i16, 2], [3, 4], [5, -1]], entries())?;
    assert_eq!(last_load(&list), (array.address, vec![1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 255, 255]));
    let sound = list.load_indices(&mut memory, &[0u8, 2, 1])?;
    let wild = list.load_indices(&mut memory, &[0u16, 3, 1])?;
    list.set_attributes(&[array], &[])?;
    list.draw_indices(Primitive::Triangles, &sound)?;
    let refusals = [list.draw_indices(Primitive::Triangles, &wild), list.draw_arrays(Primitive::Triangles, 1, 3)];
    for refusal in refusals {
        assert_eq!(refusal.unwrap_err().reason(), "the draw reaches vertex 3, and the arrays have only 3");
    }
    Ok(())
}

#[test]
fn an_upload_reads_under_the_unpack_state_and_averages_its_levels() -> Outcome {
    // The right half of each row is a 16×16 image whose columns are 10 and 31 in turn, under a row that is skipped.
    let rows: Vec<u8> =
        (0..32 * 17).map(|index| if index < 32 || index % 32 < 16 { 255 } else { [10, 31][index % 2] }).collect();
    let (mut list, mut memory) = (CommandList::default(), Allocator::default());
    for setting in [Unpack::RowLength(32), Unpack::SkipPixels(16), Unpack::SkipRows(1)] {
        list.pixel_store(setting)?;
    }
    list.pixel_store(Pack::RowLength(99))?;
    let image = Image::new(16, 16, PixelFormat::L8, &rows);
    let texture = list.upload_texture(&mut memory, &image, TextureFormat::L8, MipLevels::All)?;
    assert_eq!(texture.levels, [0, 1]);
    assert_eq!(last_load(&list), (texture.address, [[10, 31].repeat(128), vec![21; 64]].concat()));
    let short = Image::new(16, 16, PixelFormat::L8, &rows[1..]);
    assert_eq!(list.upload_texture(&mut memory, &short, TextureFormat::L8, MipLevels::None), Err(Error::InvalidValue));
    Ok(())
}

/// An 8×8 L8 texture with one sub-texture, and 64 bytes of texels compressed by `method`.
fn t3x(method: u8, stream: &[u8]) -> Vec<u8> {
    [&[1, 0, 0, 7, 0][..], &[8, 0, 4, 0, 0, 0, 0, 4, 0, 4, 0, 2], &[method, 64, 0, 0], stream].concat()
}

#[test]
fn a_t3x_loads_in_every_compression() -> Outcome {
    let stripes = [5, 9].repeat(32);
    for (method, stream, texels) in [
        (0x00, &stripes[..], stripes.clone()),
        (0x10, &[0x3C, 5, 9, 0xF0, 1, 0xF0, 1, 0xF0, 1, 0x50, 1], stripes.clone()),
        (0x11, &[0x30, 5, 9, 0x30, 1, 0x02, 0x90, 1], stripes.clone()),
        (0x11, &[0x20, 5, 9, 0x10, 0, 0, 1], stripes.clone()),
        (0x28, &[1, 0xC0, 5, 9, 0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0x55], stripes.clone()),
        (0x30, &[1, 5, 9, 0x80 | 59, 7], [vec![5, 9], vec![7; 62]].concat()),
    ] {
        let (mut list, mut memory, file) = (CommandList::default(), Allocator::default(), t3x(method, stream));
        let atlas = list.load_t3x(&mut memory, &file)?;
        assert_eq!(atlas.texture, Texture::new(0x2000_0000, 8, 8, TextureFormat::L8));
        let image = atlas.sub_textures[0];
        assert_eq!(
            (image.width, image.height, [image.left, image.top, image.right, image.bottom]),
            (8, 4, [0.0, 1.0, 1.0, 0.5])
        );
        assert_eq!(last_load(&list).1, texels, "method {method:#x}");
        for length in 0..file.len() {
            assert_eq!(list.load_t3x(&mut memory, &file[..length]), Err(Error::InvalidValue));
            let mut damaged = file.clone();
            damaged[length] ^= 0xB7;
            let atlas = CommandList::default().load_t3x(&mut memory, &damaged);
            atlas.iter().try_for_each(|atlas| CommandList::default().set_texture(0, Some(&atlas.texture)))?;
        }
    }
    Ok(())
}

#[test]
fn each_face_of_a_cube_map_is_aligned() -> Outcome {
    let faces: Vec<u8> = (0..6).flat_map(|face| [face; 64]).collect();
    let (mut list, mut memory) = (CommandList::default(), Allocator::default());
    let texture = list.load_t3x(&mut memory, &[&[0, 0, 0x40, 7, 0, 0, 0x80, 1, 0][..], &faces].concat())?.texture;
    let (address, block) = last_load(&list);
    assert_eq!(texture.other_faces.map(|face| block[(face - address) as usize]), [1, 2, 3, 4, 5]);
    list.set_texture(0, Some(&texture))
}

#[test]
fn a_target_a_texture_and_an_image_are_one_another() -> Outcome {
    let target = Target::new(0x1800_0080, 64, 128).format(ColorFormat::Rgb565);
    assert_eq!(target.to_texture()?, Texture::new(0x1800_0080, 64, 128, TextureFormat::Rgb565));
    assert_eq!([target.to_texture()?.to_target()?, target.to_image()?.to_target()?], [target; 2]);
    assert_eq!(Target::default().to_texture(), Err(Error::InvalidValue));
    assert_eq!(target.block32(true).to_image(), Err(Error::InvalidOperation));
    assert_eq!(Texture::new(0x1800_0000, 8, 8, TextureFormat::Etc1).to_target(), Err(Error::InvalidOperation));
    Ok(())
}

#[test]
fn projections_fill_the_chip_s_clip_volume() -> Outcome {
    #[track_caller]
    fn assert_lands(matrix: impl Into<[[f32; 4]; 4]>, [x, y, z]: [f32; 3], expected: [f32; 3]) {
        let clip = matrix.into().map(|row| row[0] * x + row[1] * y + row[2] * z + row[3]);
        assert!((0..3).all(|axis| (clip[axis] / clip[3] - expected[axis]).abs() < 1e-6), "{clip:?}");
    }
    let right_angle = std::f32::consts::FRAC_PI_2;
    assert_lands(perspective(Surface::Texture, right_angle, 2.0, [1.0, 9.0])?, [2.0, 0.5, -1.0], [1.0, 0.5, -1.0]);
    assert_lands(perspective(Surface::Screen, right_angle, 2.0, [1.0, 9.0])?, [18.0, 4.5, -9.0], [0.5, -1.0, 0.0]);
    let pixels = |surface| orthographic(surface, [0.0, 400.0], [240.0, 0.0], [2.0, 6.0]);
    assert_lands(pixels(Surface::Texture)?, [0.0, 0.0, -2.0], [-1.0, 1.0, -1.0]);
    assert_lands(pixels(Surface::Screen)?, [0.0, 0.0, -6.0], [1.0, 1.0, 0.0]);
    assert_eq!(perspective(Surface::Screen, 60.0, 1.0, [1.0, 9.0]), Err(Error::InvalidValue));
    Ok(())
}
