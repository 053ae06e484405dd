use alloc::string::ToString;
use alloc::vec::Vec;

use super::*;
use crate::{ColorFormat, Error, PixelFormat, PixelStore, TextureFormat, Unpack};

const VRAM: u32 = 0x1800_0000;
const FCRAM: u32 = 0x2000_0000;

fn copy(address: u32, unit: i32, interval: i32, total: i32) -> BlockCopy {
    BlockCopy { source: Lines::contiguous(FCRAM), target: Lines { address, unit, interval }, total }
}

#[test]
fn a_block_copy_s_errors_come_in_order() {
    let code = |copy: BlockCopy| copy.validate().map_err(Error::code);
    assert_eq!(code(copy(VRAM + 8, 1, 1, 1)), Err(0x8075));
    assert_eq!(code(copy(VRAM, 1, 1, 1)), Err(0x8076));
    assert_eq!(code(copy(VRAM, 1, 1, -16)), Err(0x8076));
    for (unit, interval) in [(24, 0), (16, 8), (-16, 0), (16, -16), (0x10_0000, 0), (16, 0x10_0000), (0, 16)] {
        assert_eq!(code(copy(0, unit, interval, 32)), Err(0x8077));
    }
    assert_eq!(code(copy(VRAM, 32, 0xF_FFF0, 208)), Err(0x0501));
    assert_eq!(code(copy(VRAM, 32, 0xF_FFF0, 192)), Ok(()));
    assert!(Error::InvalidUnit.to_string().starts_with("GL_ERROR_8077_DMP: "));
}

#[test]
fn a_block_copy_is_a_texture_copy() {
    let writes: Vec<_> = copy(VRAM, 32, 48, 256).register_writes().collect();
    let expected =
        [(0x00, FCRAM >> 3), (0x04, VRAM >> 3), (0x20, 256), (0x24, 0), (0x28, 0x3_0002), (0x10, 12), (0x18, 1)];
    assert_eq!(writes, expected.map(|(offset, value)| (0x1040_0C00 + offset, value)));
    assert_eq!(copy(VRAM, 0, 0, 0).register_writes().count(), 0);
}

#[test]
fn a_fill_stays_in_vram() {
    let fill = Fill { address: VRAM, size: 96, value: 7, width: FillWidth::Bits24, unit: FillUnit::Second };
    let expected = [(0x1040_0020, VRAM >> 3), (0x1040_0024, (VRAM + 96) >> 3), (0x1040_0028, 7), (0x1040_002C, 0x101)];
    assert!(fill.register_writes().eq(expected));
    assert_eq!(fill.validate(), Ok(()));
    for (address, size) in [(FCRAM, 16), (VRAM + 8, 16), (VRAM, 0), (VRAM + 16, 0x60_0000)] {
        assert_eq!(Fill { address, size, ..fill }.validate(), Err(Error::InvalidValue));
    }
}

#[test]
fn a_transfer_that_would_hang_is_refused() {
    let usual = Transfer::new(VRAM, FCRAM, 240, 400);
    assert_eq!(usual.validate(), Ok(()));
    assert!(usual.register_writes().any(|write| write == (0x1040_0C10, 0x1000)));
    assert_eq!(Transfer { source_format: ColorFormat::Rgb565, ..usual }.validate(), Err(Error::InvalidOperation));
    for wrong in [Transfer { width: 56, ..usual }, Transfer { height: 404, ..usual }, Transfer { target: 0, ..usual }] {
        assert_eq!(wrong.validate(), Err(Error::InvalidValue));
    }
}

#[test]
fn an_emulator_runs_some_jobs_that_a_console_would_not() {
    let (low, small) = (Transfer::new(VRAM, FCRAM, 64, 8), copy(VRAM, 32, 32, 128));
    assert_eq!([low.validate_arguments(), small.validate_arguments()], [Ok(()); 2]);
    assert_eq!([low.validate(), small.validate()], [Err(Error::InvalidValue); 2]);
}

#[test]
fn a_conversion_may_not_skip_out_of_memory() {
    let (source_format, target_format) = (PixelFormat::L8, PixelFormat::L16);
    let convert = ConvertPixels { source: VRAM, source_format, target: FCRAM, target_format, width: 4, height: 1 };
    let mut store = PixelStore::default();
    store.set(Unpack::SkipRows(0x17_FFFF)).unwrap();
    assert_eq!(convert.validate(&store).map(|plan| plan.source_size()), Ok(0x60_0000));
    store.set(Unpack::SkipPixels(1)).unwrap();
    assert_eq!(convert.validate(&store).err(), Some(Error::InvalidValue));
}

#[test]
fn a_cut_is_of_whole_tiles_within_its_images() {
    let image = TiledImage { address: VRAM, width: 64, height: 64, format: TextureFormat::Rgb565 };
    let region = Region { x: 8, y: 8, width: 16, height: 16 };
    let cut = BlockCopy::cut(image, region);
    assert_eq!(cut.paste(image, 56, 0), Err(Error::InvalidValue));
    assert_eq!(cut.paste(image, 4, 0), Err(Error::InvalidValue));
    assert_eq!(cut.paste(TiledImage { format: TextureFormat::L8, ..image }, 0, 0), Err(Error::InvalidOperation));
    assert_eq!(cut.to(FCRAM + 4), Err(Error::Misaligned));
}
