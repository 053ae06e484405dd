use magpie_snapshot::{Difference, Region, Tolerance};

use crate::{GREY, grey_with, picture};

fn verdict(tolerance: Tolerance, changes: &[([u32; 2], u8)]) -> Option<String> {
    tolerance.compare(&grey_with(&[]), &grey_with(changes)).map(|difference| difference.to_string())
}

#[test]
fn one_bit_of_any_channel_is_a_difference() {
    assert_eq!(verdict(Tolerance::default(), &[]), None);
    for channel in 0..4 {
        let mut changed = GREY;
        changed[channel] ^= 1;
        let actual = picture(8, 6, |x, y| if (x, y) == (7, 5) { changed } else { GREY });
        let difference = Tolerance::default().compare(&grey_with(&[]), &actual).unwrap();
        assert_eq!(difference.to_string(), "1 pixel changed by 1, at (7, 5)");
    }
}

#[test]
fn a_difference_has_the_count_the_bounds_and_the_worst_pixel() {
    let changes = [([5, 1], 3), ([2, 2], 9), ([3, 4], 9)];
    let difference = Tolerance::default().compare(&grey_with(&[]), &grey_with(&changes)).unwrap();
    assert_eq!(difference.to_string(), "3 pixels changed by up to 9, within 4×4 at (2, 1)");
    assert!(matches!(difference, Difference::Pixels { worst: [2, 2], .. }));
}

#[test]
fn tolerances_include_their_limits() {
    let changes = [([0, 0], 2), ([1, 0], 3), ([2, 0], 100)];
    assert_eq!(verdict(Tolerance::default().channel(100), &changes), None);
    assert_eq!(verdict(Tolerance::default().channel(2).pixels(2), &changes), None);
    let past = verdict(Tolerance::default().channel(2).pixels(1), &changes);
    assert_eq!(past.unwrap(), "2 pixels changed by up to 100, within 2×1 at (1, 0)");
}

#[test]
fn ignored_regions_end_at_their_edges() {
    let corner = Region { x: 7, y: 5, width: u32::MAX, height: u32::MAX };
    let tolerance = Tolerance::default().ignore(Region { x: 2, y: 1, width: 3, height: 2 }).ignore(corner);
    assert_eq!(verdict(tolerance.clone(), &[([2, 1], 9), ([4, 2], 9), ([7, 5], 9)]), None);
    for outside in [[1, 1], [5, 1], [2, 0], [2, 3]] {
        assert!(verdict(tolerance.clone(), &[(outside, 9)]).is_some(), "{outside:?}");
    }
}

#[test]
fn no_tolerance_covers_a_change_of_size() {
    let difference = Tolerance::default().pixels(u64::MAX).compare(&grey_with(&[]), &picture(6, 8, |_, _| GREY));
    assert_eq!(difference.unwrap().to_string(), "the size changed from 8×6 to 6×8");
}

#[test]
fn the_difference_picture_has_a_colour_for_each_kind_of_pixel() {
    let tolerance = Tolerance::default().channel(1).ignore(Region { x: 3, y: 0, width: 1, height: 1 });
    let shown = tolerance.difference_picture(&grey_with(&[([1, 0], 1), ([2, 0], 2), ([3, 0], 2)]), &grey_with(&[]));
    assert_eq!(shown.pixels()[..4], [[40, 40, 40, 255], [255, 200, 0, 255], [255, 0, 64, 255], [40, 64, 136, 255]]);
}
