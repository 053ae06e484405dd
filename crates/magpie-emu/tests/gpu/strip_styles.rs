//! Interior styles, perimeters, drawing modes and write enable.

use magpie_cmdlist::CommandList;
use magpie_cmdlist::state::{Blend, BlendFactor, Comparison, LogicOperation, Wrap};
use magpie_cmdlist::strip::{InteriorStyle, LineType, Strip, StripState};
use magpie_emu::Picture;
use magpie_snapshot::assert_framebuffer;

use crate::scene::{BLACK, FREE_MEMORY, Outcome, WHITE, assert_pixels, canvas, paint, render, rgb, run, upload};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

fn rectangle(list: &mut CommandList, state: StripState, [left, top, right, bottom]: [f32; 4]) -> Outcome {
    list.set_strip_state(state)?;
    list.triangular_strip(&Strip::new(&[left, top, 0.0, right, top, 0.0, left, bottom, 0.0, right, bottom, 0.0]))
}

/// A red square from 2 to 13 whose perimeter, if it has one, is green.
fn square(mut list: CommandList, style: InteriorStyle, edged: bool) -> Picture {
    let colors = StripState::default().fill_color([1.0, 0.0, 0.0]).perimeter_color([0.0, 1.0, 0.0]);
    rectangle(&mut list, colors.interior_style(style).edged(edged), [2.0, 2.0, 13.0, 13.0]).unwrap();
    render(&list)
}

fn is_inside(x: u32, y: u32) -> bool {
    (2..13).contains(&x) && (2..13).contains(&y)
}

/// The four sides, and the diagonal that the two triangles share.
fn is_edge(x: u32, y: u32) -> bool {
    let is_side = [x, y].iter().any(|at| [2, 13].contains(at));
    (2..=13).contains(&x) && (2..=13).contains(&y) && (is_side || x + y == 15)
}

fn red_where(is_red: bool) -> [u8; 3] {
    if is_red { RED } else { BLACK }
}

#[test]
fn solid() {
    let picture = square(canvas(16, 16), InteriorStyle::Solid, false);
    assert_pixels(&picture, |x, y| red_where(is_inside(x, y)));
    assert_framebuffer!(picture);
}

#[test]
fn solid_and_edged() {
    // The depth test would hide a perimeter that lay exactly on its triangle.
    let mut list = canvas(16, 16);
    list.set_depth_test(Some(Comparison::Greater), true).unwrap();
    let picture = square(list, InteriorStyle::Solid, true);
    assert_pixels(&picture, |x, y| if is_edge(x, y) { GREEN } else { red_where(is_inside(x, y)) });
    assert_framebuffer!(picture);
}

#[test]
fn hollow() {
    let mut painted = canvas(16, 16);
    paint(&mut painted, [255; 4], 0.5).unwrap();
    assert_pixels(&square(painted, InteriorStyle::Hollow, false), |_, _| WHITE);
    let picture = square(canvas(16, 16), InteriorStyle::Hollow, true);
    assert_pixels(&picture, |x, y| if is_edge(x, y) { GREEN } else { BLACK });
    assert_framebuffer!(picture);
}

#[test]
fn outline() {
    let picture = square(canvas(16, 16), InteriorStyle::Outline, false);
    assert_pixels(&picture, |x, y| red_where(is_edge(x, y)));
    assert_framebuffer!(picture);
}

#[test]
fn point() {
    let picture = square(canvas(16, 16), InteriorStyle::Point, false);
    assert_pixels(&picture, |x, y| red_where([x, y].iter().all(|at| [2, 13].contains(at))));
    assert_framebuffer!(picture);
}

#[test]
fn hatch() {
    for crossed in [false, true] {
        let picture =
            square(canvas(16, 16), InteriorStyle::Hatch { direction: [3.0, 0.0], spacing: 4.0, crossed }, false);
        assert_pixels(&picture, |x, y| red_where(is_inside(x, y) && (y % 4 == 0 || (crossed && x % 4 == 0))));
        assert_framebuffer!(if crossed { "crossed_hatch" } else { "hatch" }, picture);
    }
}

#[test]
fn pattern() {
    let mut list = canvas(16, 16);
    let texture = upload(&mut list, FREE_MEMORY, 8, |x, y| [if x < 2 || y < 1 { 255 } else { 0 }; 4]);
    list.set_texture(0, Some(&texture.wrap([Wrap::Repeat; 2]))).unwrap();
    let picture = square(list, InteriorStyle::Pattern { size: [8.0, 8.0] }, false);
    assert_pixels(&picture, |x, y| red_where(is_inside(x, y) && (x % 8 < 2 || y % 8 < 1)));
    assert_framebuffer!(picture);
}

/// Which pixels of a row are drawn.
fn marks(picture: &Picture, y: u32) -> String {
    (0..picture.width()).map(|x| if rgb(picture, x, y) == BLACK { '.' } else { '#' }).collect()
}

/// The first row of each picture, one above another.
fn first_rows(pictures: impl Iterator<Item = Picture>) -> Option<Picture> {
    let rows: Vec<_> = pictures.map(|picture| picture.pixels()[..picture.width() as usize].to_vec()).collect();
    Picture::new(rows[0].len() as u32, rows.len() as u32, rows.concat())
}

/// The top left corner of a large hollow rectangle's perimeter.
fn corner(state: StripState) -> Picture {
    let mut list = canvas(32, 8);
    rectangle(&mut list, state.interior_style(InteriorStyle::Hollow).edged(true), [0.0, 0.0, 100.0, 100.0]).unwrap();
    render(&list)
}

#[test]
fn line_types() {
    let lengths_on_and_off: [&[usize]; 8] = [
        &[16],
        &[8, 8],
        &[1, 3, 1, 3, 1, 3, 1, 3],
        &[9, 3, 1, 3],
        &[8, 2, 1, 2, 1, 2],
        &[13, 3],
        &[9, 2, 3, 2],
        &[6, 2, 2, 2, 2, 2],
    ];
    let pictures = LineType::ALL.iter().zip(lengths_on_and_off).map(|(&line_type, lengths)| {
        let picture = corner(StripState::default().perimeter_type(line_type));
        let repeat: String =
            lengths.iter().zip(["#", "."].iter().cycle()).map(|(&length, mark)| mark.repeat(length)).collect();
        assert_eq!(marks(&picture, 0), repeat.repeat(2), "{line_type:?}");
        picture
    });
    assert_framebuffer!(first_rows(pictures));
}

#[test]
fn the_repeat_length_scales_the_marks() {
    assert_eq!(
        marks(&corner(StripState::default().perimeter_type(LineType::Dash).perimeter_repeat_length(4.0)), 0),
        "##..".repeat(8)
    );
}

#[test]
fn lines_keep_their_width_in_perspective() -> Outcome {
    // At w = 1 + z, the edge from (0, 0, 0) to (0, −4, 3) runs along the middle from the centre to the right.
    let transform = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 0.0, -0.5], [0.0, 0.0, 1.0, 1.0]];
    let mut list = canvas(32, 16);
    list.set_strip_state(
        StripState::default().transform(Some(transform)).interior_style(InteriorStyle::Outline).line_width(4.0),
    )?;
    list.triangular_strip(&Strip::new(&[0.0, 0.0, 0.0, 0.0, -4.0, 3.0, 0.0, -4.0, 3.0]))?;
    assert_pixels(&render(&list), |x, y| if x >= 14 && (6..10).contains(&y) { WHITE } else { BLACK });
    Ok(())
}

#[test]
fn a_shared_edge_is_drawn_once() -> Outcome {
    let mut list = canvas(16, 16);
    let state = StripState::default().interior_style(InteriorStyle::Outline).drawing_mode(LogicOperation::Xor);
    rectangle(&mut list, state, [2.0, 2.0, 13.0, 13.0])?;
    assert_eq!(marks(&render(&list), 7), "..#.....#....#..");
    Ok(())
}

#[test]
fn drawing_modes() {
    let (source, destination) = ([0b1100_1100, 0x0F, 0xFF], [0b1010_1010, 0x35, 0x00]);
    let pictures = LogicOperation::ALL.iter().enumerate().map(|(mode, &operation)| {
        let mut list = canvas(8, 8);
        list.clear_color([destination[0], destination[1], destination[2], 255]).unwrap();
        let state = StripState::default().fill_color(source.map(|channel: u8| f32::from(channel) / 255.0));
        rectangle(&mut list, state.drawing_mode(operation), [0.0, 0.0, 4.0, 8.0]).unwrap();
        // A mode's number is its truth table.
        let result = |(s, d): (u8, u8)| {
            (0..4).filter(|bit| mode >> bit & 1 == 1).map(|bit| [s & d, s & !d, !s & d, !s & !d][bit]).sum()
        };
        let expected = [0, 1, 2].map(|channel| result((source[channel], destination[channel])));
        let picture = render(&list);
        assert_pixels(&picture, |x, _| if x < 4 { expected } else { destination });
        picture
    });
    assert_framebuffer!(first_rows(pictures));
}

#[test]
fn write_enable() {
    let pictures = (0..4).map(|channel| {
        let mut list = canvas(8, 8);
        list.clear_color([0x11, 0x22, 0x33, 0x44]).unwrap();
        rectangle(
            &mut list,
            StripState::default().write_enable([0, 1, 2, 3].map(|at| at == channel)),
            [0.0, 0.0, 8.0, 8.0],
        )
        .unwrap();
        let stored = run(&list).read_memory(list.target().unwrap().address, 4).unwrap().try_into().unwrap();
        assert_eq!(u32::from_le_bytes(stored), 0x1122_3344 | 0xFF00_0000 >> (8 * channel));
        render(&list)
    });
    assert_framebuffer!(first_rows(pictures));
}

#[test]
fn a_strip_leaves_other_settings_as_they_were() -> Outcome {
    let mut list = canvas(8, 8);
    list.set_blend(Some(Blend::default().color_factors([BlendFactor::One; 2])))?;
    let state = StripState::default().drawing_mode(LogicOperation::Or).write_enable([true, false, false, false]);
    rectangle(&mut list, state, [0.0, 0.0, 8.0, 8.0])?;
    paint(&mut list, [0, 20, 30, 255], 0.5)?;
    paint(&mut list, [0, 20, 30, 255], 0.5)?;
    assert_pixels(&render(&list), |_, _| [255, 40, 60]);
    Ok(())
}
