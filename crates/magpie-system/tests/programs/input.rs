//! Keys, touches and the slider, and the frames in which they arrive.

use magpie_system::Settings;

use crate::{finish, lines, start, top_pixel};

#[test]
fn a_script_reaches_the_same_frames_at_any_frame_rate() {
    let expected = [
        "slider 50",
        "2: buttons 00000001, pad 0 0",
        "3: buttons 00000000, pad 0 0",
        "4: buttons 40000200, pad 0 156",
        "6: buttons 00000000, pad 0 0",
        "8: buttons 00000000, pad 0 0, touch 10 20",
        "9: buttons 00000000, pad 0 0",
        "10: buttons 00000008, pad 0 0",
    ];
    for pace in ["full", "slow", "text"] {
        let keys = "A@2, CPAD_UP+L@4..6, 10x20@8, START@10".parse().unwrap();
        let console = finish(start("input.3dsx", Settings::default().keys(keys).slider(0.5).arguments([pace])), 0);
        assert_eq!(lines(&console), expected, "{pace}");
    }
}

#[test]
fn a_held_key_shows_in_the_next_frame_and_until_it_is_released() {
    let (blue, orange) = ([0, 0, 0x80], [0xFF, 0x80, 0]);
    let mut console = start("input.3dsx", Settings::default());
    console.run_frames(2).unwrap();
    assert_eq!(top_pixel(&console, 0, 0), blue);

    console.hold("A".parse().unwrap());
    for _ in 0..3 {
        console.run_frame().unwrap();
        assert_eq!(top_pixel(&console, 0, 0), orange);
    }
    console.release();
    console.run_frame().unwrap();
    assert_eq!((top_pixel(&console, 0, 0), console.frame()), (blue, 6));
}
