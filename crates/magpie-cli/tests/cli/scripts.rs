use super::*;

/// The top screen of a fixture, as a function from a place to its colour.
fn top_screen(name: &str) -> impl Fn(usize, usize) -> [u8; 3] {
    let folder = Folder::new().with_fixture(name);
    assert_eq!(folder.succeeds(&format!("run {name} --out out")).errors, "");
    let (width, _, samples) = folder.picture("out/top_0000.png");
    move |x, y| samples.as_chunks().0[y * width as usize + x]
}

#[test]
fn the_strips_lie_where_their_pixels_say() {
    let pixel = top_screen("strip.mgs");
    assert_eq!(pixel(5, 5), [28, 38, 54]);
    // The vertex with an opacity of 1 weighs 0.647 here, and the other two have 0.6.
    let expected = [(0.3, 28.0), (0.8, 38.0), (1.0, 54.0)].map(|(fill, ground)| 0.859 * 255.0 * fill + 0.141 * ground);
    let shown = pixel(205, 180);
    assert!(
        shown.iter().zip(expected).all(|(&shown, expected)| (f64::from(shown) - expected).abs() < 1.5),
        "{shown:?}"
    );
}

#[test]
fn the_cube_is_brighter_on_the_side_of_the_lamp() {
    let pixel = top_screen("cube.mgs");
    let [front, side] = [pixel(125, 85), pixel(235, 100)];
    assert_eq!((pixel(5, 5), front[2], side[2]), ([0x1C, 0x26, 0x36], 0, 0));
    assert!(front[0] > side[0] + 50 && side[0] > 80, "{front:?} {side:?}");
}

#[test]
fn a_refused_statement_exits_2_with_its_place_and_name() {
    let folder = Folder::new().with("copy.mgs", "# a comment\nblock_copy 0x20000000 0 0 0x18000000 0 0 100\n");
    folder.refuses("run copy.mgs", "copy.mgs:2: GL_ERROR_8076_DMP");
}

#[test]
fn a_converted_script_that_is_cut_short_exits_2() {
    let folder = Folder::new().with_fixture("cube.mgs");
    folder.succeeds("convert cube.mgs whole.mgs");
    let whole = String::from_utf8(folder.read("whole.mgs")).unwrap();
    folder.with("cut.mgs", whole.replace("end_dump", "")).refuses("disasm cut.mgs", "cut short");
}
