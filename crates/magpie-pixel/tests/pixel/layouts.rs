//! Pixel store, against a direct reading of OpenGL's formulas.

use magpie_pixel::{Conversion, Error, PixelFormat, PixelSetting, PixelStore, StoreParameter};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{format, noise, seeded};

/// Formats, each with its number of components and their size in bits.
const FORMATS: &[(&str, usize, usize)] = &[
    ("GL_COLOR_INDEX:GL_BITMAP", 1, 1),
    ("GL_LUMINANCE:GL_UNSIGNED_BYTE", 1, 8),
    ("GL_RGB:GL_UNSIGNED_BYTE", 3, 8),
    ("GL_RGB:GL_SHORT", 3, 16),
    ("GL_RGB:GL_UNSIGNED_SHORT_5_6_5", 1, 16),
    ("PF_A2R10G10B10", 1, 32),
    ("PF_FLOAT32_RGB", 3, 32),
];

/// Swap bytes, LSB first, row length, skip rows, skip pixels and alignment.
type Side = [usize; 6];

fn side(row_lengths: impl Strategy<Value = usize>) -> impl Strategy<Value = Side> {
    (0..2usize, 0..2usize, prop_oneof![Just(0), row_lengths], 0..3usize, 0..20usize, select(&[1, 2, 4, 8][..]))
        .prop_map(Side::from)
}

fn store(unpack: Side, pack: Side) -> PixelStore {
    let mut store = PixelStore::default();
    for (&parameter, value) in StoreParameter::ALL.iter().zip(unpack.into_iter().chain(pack)) {
        store.set(PixelSetting { parameter, value: value as i32 }).unwrap();
    }
    store
}

/// The byte and the bit that hold each bit of each component, in the image's order.
fn places(side: Side, components: usize, bits: usize, width: usize, height: usize) -> Vec<(usize, usize)> {
    let [swap, lsb_first, row_length, skip_rows, skip_pixels, alignment] = side;
    let (in_row, size) = (components * if row_length > 0 { row_length } else { width }, bits / 8);
    let row_step = match size {
        0 => 8 * alignment * in_row.div_ceil(8 * alignment),
        _ if size >= alignment => in_row,
        _ => alignment / size * (size * in_row).div_ceil(alignment),
    };
    let first = skip_rows * row_step + skip_pixels * components;
    let indices = (0..height).flat_map(|y| (0..width * components).map(move |x| first + y * row_step + x));
    let place = move |index: usize, bit: usize| match size {
        0 => (index / 8, if lsb_first == 1 { index % 8 } else { 7 - index % 8 }),
        _ => (index * size + if swap == 1 { size - 1 - bit / 8 } else { bit / 8 }, bit % 8),
    };
    indices.flat_map(|index| (0..bits).map(move |bit| place(index, bit))).collect()
}

fn run(store: &PixelStore, format: PixelFormat, (width, height): (usize, usize), source: &[u8], target: &mut [u8]) {
    Conversion::new(store, format, format, width as u32, height as u32).unwrap().run(source, target).unwrap();
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_bit_goes_where_the_formulas_say(
        (name, components, bits) in select(FORMATS),
        unpack in side(1..40usize),
        pack in side(1..40usize),
        (width, height) in (0..20usize, 0..5usize),
    ) {
        let (source, mut target) = (noise(1, 4096), noise(2, 4096));
        let mut expected = target.clone();
        let [from, to] = [unpack, pack].map(|side| places(side, components, bits, width, height));
        for (from, to) in from.into_iter().zip(to) {
            expected[to.0] = expected[to.0] & !(1 << to.1) | (source[from.0] >> from.1 & 1) << to.1;
        }
        run(&store(unpack, pack), format(name), (width, height), &source, &mut target);
        prop_assert_eq!(target, expected);
    }

    #[test]
    fn unpacking_undoes_packing(
        format in select(PixelFormat::all().collect::<Vec<_>>()),
        layout in side(16..40usize),
    ) {
        let plain = [0, 0, 0, 0, 0, 1];
        let size = Conversion::new(&store(plain, plain), format, format, 16, 8).unwrap().source_size();
        let (image, mut packed, mut unpacked) = (noise(3, size), noise(4, 8192), vec![0; size]);
        run(&store(plain, layout), format, (16, 8), &image, &mut packed);
        run(&store(layout, plain), format, (16, 8), &packed, &mut unpacked);
        prop_assert_eq!(unpacked, image);
    }
}

#[test]
fn the_largest_skips_are_refused_without_overflow() {
    let most = i32::MAX as usize;
    let store = store([0, 0, most, most, most, 8], [0, 0, 0, 0, 0, 1]);
    let plan = |height| Conversion::new(&store, PixelFormat::FLOAT32_RGBA, PixelFormat::L8, 1, height);
    assert_eq!(plan(1 << 26).err(), Some(Error::InvalidValue));
    assert_eq!(plan(0).unwrap().run(&[], &mut []), Ok(()));
}
