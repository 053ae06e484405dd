use super::*;

#[test]
fn a_frame_gives_its_textures_and_buffers() {
    let folder = Folder::new().with_fixture("cube.mgs");
    folder.succeeds("extract cube.mgs --out parts");
    let buffers = ["color_18000000", "depth_18300000", "stencil_18300000"].map(|name| format!("frame_0000_{name}.png"));
    assert_eq!(folder.names_in("parts"), [&buffers[..], &["texture_18200000_0.png".into()]].concat());
    let (width, height, texels) = folder.picture("parts/texture_18200000_0.png");
    assert_eq!((width, height, &texels[..4]), (16, 16, &[255; 4][..]));
    folder.succeeds("run cube.mgs --out frames");
    let colors = folder.picture("parts/frame_0000_color_18000000.png").2;
    assert!(colors.chunks(4).flat_map(|pixel| &pixel[..3]).eq(&folder.picture("frames/top_0000.png").2));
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
