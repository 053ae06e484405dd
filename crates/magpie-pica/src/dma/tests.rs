use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Order::{Blocks32, Linear, Tiles};
use super::*;
use crate::map::FCRAM;

fn image(address: u32, order: Order, pixel_bytes: u32, width: u32, height: u32) -> Image {
    Image { address, offset: 0, pixel_bytes, order, pitch: width, width, height }
}

fn transfer(orders: [Order; 2], pixel_bytes: [u32; 2], width: u32, height: u32) -> Shape {
    Shape::Transfer {
        input: image(VRAM.start, orders[0], pixel_bytes[0], width, height),
        output: image(FCRAM.start, orders[1], pixel_bytes[1], width, height),
    }
}

#[test]
fn widths_count_pixels_and_go_by_the_input() {
    let misaligned = |width, multiple| [Flaw::WidthAlignment { width, multiple }];
    assert_eq!(transfer([Tiles, Linear], [4, 3], 200, 16).flaws(), []);
    assert_eq!(transfer([Tiles, Linear], [4, 3], 68, 16).flaws(), misaligned(68, 8));
    assert_eq!(transfer([Tiles, Linear], [3, 3], 200, 16).flaws(), misaligned(200, 16));
    assert_eq!(transfer([Tiles, Tiles], [4, 2], 64, 32).flaws(), []);
    assert_eq!(transfer([Tiles, Tiles], [2, 2], 192, 32).flaws(), misaligned(192, 128));
    assert_eq!(transfer([Blocks32, Linear], [4, 4], 80, 32).flaws(), [Flaw::PartialBlocks]);
    let (input, output) = (image(VRAM.start, Tiles, 4, 72, 16), image(FCRAM.start, Linear, 4, 36, 16));
    assert_eq!(Shape::Transfer { input, output }.flaws(), misaligned(36, 8));
}

#[test]
fn the_least_height_depends_on_the_direction() {
    assert_eq!(transfer([Linear, Tiles], [4, 4], 64, 8).flaws(), []);
    assert_eq!(transfer([Tiles, Linear], [4, 4], 64, 8).flaws(), [Flaw::TooFewRows]);
    assert_eq!(transfer([Tiles, Tiles], [4, 4], 64, 16).flaws(), [Flaw::TooFewRows]);
    assert_eq!(transfer([Linear, Tiles], [4, 4], 56, 64).flaws(), [Flaw::TooNarrow]);
}

#[test]
fn formats_are_disputed_only_from_rows_to_tiles() {
    let flaws = |orders, pixel_bytes| transfer(orders, pixel_bytes, 64, 64).flaws();
    assert_eq!(flaws([Tiles, Linear], [4, 2]), []);
    assert_eq!(flaws([Tiles, Linear], [2, 4]), [Flaw::Formats]);
    assert_eq!(flaws([Linear, Tiles], [4, 2]), [Flaw::DisputedFormats]);
    assert_eq!(flaws([Linear, Tiles], [2, 4]), [Flaw::DisputedFormats]);
    assert_eq!(flaws([Linear, Tiles], [2, 3]), [Flaw::Formats]);
    assert_eq!(flaws([Linear, Tiles], [3, 4]), [Flaw::Formats]);
}

#[test]
fn a_fill_writes_only_vram() {
    let past_the_end = Shape::Fill { start: VRAM.end - 24, end: VRAM.end + 32 };
    assert_eq!(past_the_end.footprint().written, VRAM.end - 32..VRAM.end);
    assert_eq!(past_the_end.flaws(), [Flaw::Misaligned(Side::Input), Flaw::FillOutsideVram]);
    let backwards = Shape::Fill { start: VRAM.start + 16, end: VRAM.start };
    assert_eq!(backwards.flaws(), [Flaw::FillEndsBeforeStart]);
    assert_eq!(backwards.footprint(), Footprint::default());
    assert_eq!(Shape::Fill { start: FCRAM.start, end: FCRAM.end }.footprint(), Footprint::default());
}

#[test]
fn a_copy_leaves_its_gaps_as_they_were() {
    let copy = |unit, interval| {
        let target = Lines { address: VRAM.start, unit, interval };
        Shape::Copy { source: Lines::contiguous(FCRAM.start), target, total: 200 }
    };
    let (read, written) = (FCRAM.start..FCRAM.start + 192, VRAM.start..VRAM.start + 224);
    assert_eq!(copy(64, 16).footprint(), Footprint { read, written, replaces_all: false });
    assert!(copy(64, 0).footprint().replaces_all);
    assert_eq!(copy(0, 16).flaws(), [Flaw::GapWithoutWidth(Side::Output)]);
    assert_eq!(copy(0, 16).footprint(), Footprint::default());
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_image_ends_with_its_last_tile(order in 0..3usize, width in 1..99u32, height in 1..99u32, pitch in 0..200u32) {
        let order = [Linear, Tiles, Blocks32][order];
        let [x, y] = [width, height].map(|length| length.next_multiple_of(order.side()) - 1);
        let image = Image { pitch, ..image(0, order, 3, width, height) };
        prop_assert_eq!(image.size(), 3 * (order.index(x, y, pitch) as u64 + 1));
    }
}
