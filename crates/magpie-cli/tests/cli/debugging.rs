use serde_json::{Value, json};

use super::*;

/// The cube, brought to the screen by `moves`.
fn cube_through(moves: &str) -> Folder {
    let script = String::from_utf8(fixture("cube.mgs")).unwrap();
    let (drawing, _) = script.split_once("transfer 0x18000000").unwrap();
    Folder::new().with("cube.mgs", format!("{drawing}{moves}\nshow top 0x20100000 rgb8\n"))
}

/// The last colour of each pixel of a colour buffer that the history leads back to.
fn drawn_colors(history: &Value) -> Vec<&Value> {
    match history["fragments"].as_array().unwrap().last() {
        Some(fragment) => vec![&fragment["after"]["color"]],
        None => history["origin"]["sources"].as_array().unwrap().iter().flat_map(drawn_colors).collect(),
    }
}

#[test]
fn a_pixel_is_followed_back_through_transfers_and_copies() {
    let cases = [
        ("transfer 0x18000000 rgba8 0x20100000 rgb8 240 400", [[170, 100], [230, 150]], 1),
        ("transfer 0x18000000 rgba8 0x20100000 rgb8 240 400 flip", [[170, 100], [230, 150]], 1),
        ("transfer 0x18000000 rgba8 0x20100000 rgb8 240 400 downscale=xy", [[45, 180], [52, 55]], 4),
        (
            "block_copy 0x18000000 7680 0 0x18400000 7680 7680 384000\n\
             block_copy 0x18400000 7680 7680 0x20200000 7680 0 384000\n\
             transfer 0x20200000 rgba8 0x20100000 rgb8 240 400",
            [[170, 100], [230, 150]],
            1,
        ),
    ];
    for (moves, positions, samples) in cases {
        let folder = cube_through(moves);
        for [x, y] in positions {
            let pixel = folder.json(&format!("pixel cube.mgs {x} {y} --json"));
            let colors = drawn_colors(&pixel["history"]);
            assert_eq!(colors.len(), samples, "{moves}");
            let mean = |channel: usize| {
                colors.iter().map(|color| color[channel].as_u64().unwrap()).sum::<u64>() / samples as u64
            };
            assert_eq!(pixel["color"], json!([0, 1, 2].map(mean)), "{moves}");
        }
    }
}

#[test]
fn a_fragment_shows_its_texel_and_stages() {
    let folder = Folder::new().with_fixture("cube.mgs");
    let pixel = folder.json("pixel cube.mgs 170 100 --json");
    let fragments = pixel["history"]["origin"]["sources"][0]["fragments"].as_array().unwrap();
    assert_eq!(fragments.iter().map(|it| it["rejected_by"].as_str()).collect::<Vec<_>>(), [None, Some("depth")]);
    for (fragment, channel) in fragments.iter().flat_map(|fragment| [0, 1, 2].map(|channel| (fragment, channel))) {
        let [texel, shade, product] = [&fragment["texels"][0], &fragment["vertex_color"], &fragment["stages"][0]]
            .map(|color| color[channel].as_f64().unwrap());
        assert!((texel * shade / 255.0 - product).abs() < 1.0, "{fragment}");
    }
    let text = folder.succeeds("pixel cube.mgs 170 100").out;
    assert!(text.contains("rejected by the depth test") && text.contains("written by a fill in frame 0"), "{text}");
    folder.command("pixel - 170 100").write_stdin(fixture("cube.mgs")).assert().success().stdout(text);
}

#[test]
fn a_pixel_that_is_not_shown_is_refused() {
    let folder = Folder::new().with("colors.mgs", THREE_COLORS);
    assert!(folder.succeeds("pixel colors.mgs 319 239 --frame 1").out.contains("bottom screen is #00ff00 in frame 1"));
    folder.refuses(
        "pixel colors.mgs 320 0",
        "colors.mgs, frame 0: there is no pixel 320, 0: the bottom picture is 320×240",
    );
    folder.refuses("pixel colors.mgs 0 0 --screen top", "the top screen is not in use");
    folder.refuses("pixel colors.mgs 0 0 --frame 3", "there is no frame 3");
}

#[test]
fn a_run_stops_after_a_draw() {
    let folder = Folder::new().with_fixture("strip.mgs");
    folder.succeeds("run strip.mgs --out whole");
    folder.succeeds("run strip.mgs --out part --stop-at 0 --save 0x18000000:16=memory.bin");
    folder.succeeds("extract strip.mgs --out parts --draw 0");
    assert_eq!(folder.names_in("part"), ["draw_0000.png", "top_0000.png"]);
    let shown = folder.picture("part/top_0000.png");
    assert!(shown == folder.picture("part/draw_0000.png") && shown != folder.picture("whole/top_0000.png"));
    assert!(folder.picture("parts/draw_0000_color.png").2.chunks(4).flat_map(|pixel| &pixel[..3]).eq(&shown.2));
    folder.refuses("run strip.mgs --stop-at 99", "there is no draw 99");
}

#[test]
fn a_report_keeps_names_as_text_and_stores_equal_frames_once() {
    let blobs = |frames: usize| {
        let script = String::from_utf8(fixture("cube.mgs")).unwrap();
        let folder =
            Folder::new().with("a&'b.mgs", script.clone() + &script.split_once('\n').unwrap().1.repeat(frames - 1));
        folder.succeeds("report a&'b.mgs --out pages/report.html");
        let page = String::from_utf8(folder.read("pages/report.html")).unwrap();
        assert!(page.contains(">a&#38;&#39;b.mgs</h1>"));
        page.matches("id=\"blob-").count()
    };
    // A further frame adds its list of draws, and no pixels, textures or shaders.
    assert_eq!(blobs(3), blobs(1) + 2);
}

#[test]
fn a_failed_report_leaves_the_last_one() {
    let broken = THREE_COLORS.to_owned() + "nonsense\n";
    let folder = Folder::new().with("broken.mgs", broken).with("colors.mgs", THREE_COLORS).with("report.html", "old");
    folder.refuses("report broken.mgs", "broken.mgs:10");
    folder.refuses("report colors.mgs --frames 7", "there is no frame 7");
    assert_eq!(folder.read("report.html"), b"old");
}
