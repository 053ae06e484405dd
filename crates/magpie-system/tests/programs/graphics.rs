//! Programs that use the GPU.

use magpie_emu::Screen;
use magpie_snapshot::assert_framebuffer;
use magpie_system::Settings;

use crate::{finish, lines, start, top_pixel};

#[test]
fn the_cpu_and_the_gpu_see_what_the_other_has_written() {
    let console = finish(start("gpu.3dsx", Settings::default()), 0);
    let expected = [
        "filled: 12345678 12345678 00000007",
        "drawn: 00ff00ff 0000ffff",
        "repainted: ff0000ff 0000ffff",
        "copied: 00ff00ff 0000ffff",
    ];
    assert_eq!(lines(&console), expected);
    assert_eq!([199, 200].map(|x| top_pixel(&console, x, 120)), [[0, 0xFF, 0], [0, 0, 0xFF]]);
    assert_eq!((console.frame(), console.gpu().findings()), (3, &[][..]));
}

#[test]
fn the_scene_follows_the_player_on_both_screens() {
    let mut console = start("scene.3dsx", Settings::default());
    console.run_frame().unwrap();
    assert_framebuffer!("scene_at_first", console.gpu().top_screen());

    console.hold("A+240x100".parse().unwrap());
    console.run_frame().unwrap();
    console.hold("CPAD_LEFT+UP".parse().unwrap());
    console.run_frames(3).unwrap();
    assert_framebuffer!("scene_moved_top", console.gpu().top_screen());
    assert_framebuffer!("scene_moved_bottom", console.gpu().screen(Screen::Bottom));
    assert_eq!((console.gpu().findings(), console.notes()), (&[][..], vec![]));

    console.hold("START".parse().unwrap());
    finish(console, 0);
}
