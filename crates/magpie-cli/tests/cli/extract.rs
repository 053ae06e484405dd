use super::*;

#[test]
fn a_frame_gives_its_textures_and_buffers() {
    let folder = Folder::new().with_fixture("cube.mgs");
    folder.succeeds("extract cube.mgs --out parts");
    let buffers = ["color_18000000", "depth_18300000", "depth_18300000_scaled", "stencil_18300000"];
    let buffers = buffers.map(|name| format!("frame_0000_{name}.png"));
    assert_eq!(folder.names_in("parts"), [&buffers[..], &["texture_18200000_0.png".into()]].concat());
    let (width, height, texels) = folder.picture("parts/texture_18200000_0.png");
    assert_eq!((width, height, &texels[..4]), (16, 16, &[255; 4][..]));
    folder.succeeds("run cube.mgs --out frames");
    let colors = folder.picture("parts/frame_0000_color_18000000.png").2;
    assert!(colors.chunks(4).flat_map(|pixel| &pixel[..3]).eq(&folder.picture("frames/top_0000.png").2));
}

#[test]
fn depths_are_also_written_as_greys_that_spread_over_those_in_use() {
    let folder = Folder::new().with_fixture("cube.mgs");
    folder.succeeds("extract cube.mgs --out parts");
    let [exact, scaled] =
        ["", "_scaled"].map(|end| folder.picture(&format!("parts/frame_0000_depth_18300000{end}.png")).2);
    assert!(scaled.chunks(4).all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]));
    let mut depths_and_greys: Vec<_> = exact.chunks(4).zip(scaled.chunks(4).map(|pixel| pixel[0])).collect();
    depths_and_greys.sort();
    let mut greys: Vec<_> = depths_and_greys.into_iter().map(|(_, grey)| grey).collect();
    greys.dedup();
    assert!(greys.is_sorted() && greys.len() > 200, "{greys:?}");
    assert_eq!((greys[0], greys[1], greys.last()), (0, 48, Some(&255)));
}

#[test]
fn a_draw_gives_its_vertices() {
    let folder = Folder::new().with_fixture("cube.mgs");
    folder.succeeds("extract cube.mgs --out parts --draw 0");
    let [obj, csv] =
        ["obj", "csv"].map(|kind| String::from_utf8(folder.read(&format!("parts/draw_0000.{kind}"))).unwrap());
    assert!(obj.starts_with("v -1 -1 1\nv 1 -1 1\n") && obj.ends_with("f 23 22 24\n"), "{obj}");
    let rows: Vec<Vec<&str>> = csv.lines().map(|row| row.split(',').collect()).collect();
    assert_eq!((rows.len(), rows[0][1], rows[0][28]), (25, "attribute0_x", "clip_w"));
    assert_eq!(rows[2][..9], ["1", "1", "-1", "1", "1", "0", "0", "1", "1"]);
    assert!(rows.iter().all(|row| row.len() == 29));
    folder.refuses("extract cube.mgs --draw 1", "there is no draw 1: the dump has 1 draw");
}

#[test]
fn a_texture_is_written_once_until_its_texels_change() {
    let cube = String::from_utf8(fixture("cube.mgs")).unwrap();
    let again = cube.replace("magpie script 1", "");
    let folder = Folder::new().with("a.mgs", [cube, again.clone(), again.replace(" 0b ", " e0 ")].concat());
    folder.succeeds("extract a.mgs --out parts");
    let textures: Vec<_> = folder.names_in("parts").into_iter().filter(|name| name.starts_with("texture")).collect();
    assert_eq!(textures, ["texture_18200000_0.png", "texture_18200000_1.png"]);
}
