//! `magpie.toml`.

use super::*;

#[test]
fn tolerances_come_from_the_last_table_that_applies() {
    let mut folder = accepted();
    folder.retouch(RED, 2, &[(10, 10), (11, 10)]);
    for (status, settings) in [
        (0, "tolerance.channel = 2"),
        (1, "tolerance = { channel = 1, pixels = 1 }"),
        (0, "[case.'col*']\ntolerance.pixels = 2"),
        (1, "[case.'sub/*']\ntolerance.pixels = 2"),
        (1, "[case.'colors.mgs']\ntolerance.pixels = 2\n[case.'*']\ntolerance = {}"),
        (0, "[case.'colors.mgs']\nskip = true"),
        (0, "\u{FEFF}[[ignore]]\r\nx = 10\r\ny = 10\r\nwidth = 2\r\nheight = 1\r\n"),
        (0, "ignore = [{ x = 10, y = 10, width = 2, height = 1, screen = 'Bottom' }]"),
        (1, "ignore = [{ x = 10, y = 10, width = 2, height = 1, screen = 'top' }]"),
    ] {
        folder = folder.with("magpie.toml", settings);
        assert!(!folder.exits(status, "test . colors cube").out.contains("stale"), "{settings}");
    }
}

#[test]
fn buffers_have_snapshots_on_request() {
    let folder = accepted().with("sub/magpie.toml", "buffers = ['depth', 'stencil']");
    folder.succeeds("test . --update");
    assert_eq!(folder.names_in("sub/snapshots/cube.mgs"), ["depth_0000.png", "stencil_0000.png", "top_0000.png"]);
}

#[test]
fn a_frame_over_the_budget_fails() {
    let folder = accepted().with("magpie.toml", "budget_ms = 16");
    folder.succeeds("test .");
    folder.with("magpie.toml", "budget_ms = 0.01").fails("test .", " ms, over the budget of 0.01 ms");
}

#[test]
fn the_budget_holds_for_frames_that_are_not_compared() {
    let slow_start = format!("fill 0x18000000 0x400000 0\n{THREE_COLORS}");
    let folder = Folder::new().with("colors.mgs", slow_start).with("magpie.toml", "frames = '2'\nbudget_ms = 1");
    folder.fails("test . --update", "frame 0 takes");
}

#[test]
fn settings_under_another_name_are_not_passed_over() {
    for name in ["Magpie.toml", "magpie.toml.txt"] {
        Folder::new().with("colors.mgs", THREE_COLORS).with(name, "").refuses("test .", "called exactly magpie.toml");
    }
}

#[test]
fn mistakes_in_the_settings_are_errors() {
    for (settings, cause) in [
        ("\nbudget = 3", "unknown field `budget`"),
        ("[tolerance]\nchanel = 1", "unknown field `chanel`"),
        ("[case.'colors.mgs']\nframe = '1'", "unknown field `frame`"),
        ("tolerance = 1", "{ channel = 1, pixels = 20 }"),
        ("tolerance.channel = 256", "line 1"),
        ("frames = 2", "frames in quotes"),
        ("frames = '2..2'", "this holds no frame"),
        ("deny = ['hangs']", "no finding is called `hangs`"),
        ("budget_ms = nan", "expected milliseconds above 0"),
        ("\n[case.colors]\nskip = true", "line 2: `colors` matches no dump"),
        ("keys = 'Q@3'", "line 1"),
        ("slider = 2", "expected a number from 0 to 1"),
        ("text = 3", "expected text in quotes"),
        ("frames = []", "this holds no frame"),
        ("program = 'a.3dsx'", "belongs in a table"),
        ("[case.'../up']\nprogram = 'a.3dsx'", "needs a plain name"),
        ("[case.'colors.mgs']\nprogram = 'a.3dsx'", "another case has that name"),
        ("[case.'*'.case.'*']", "a case cannot hold other cases"),
    ] {
        Folder::new().with("colors.mgs", THREE_COLORS).with("magpie.toml", settings).refuses("test .", cause);
    }
}

#[test]
fn a_case_has_the_same_settings_from_any_folder() {
    let runs = |folder: &Folder, status| {
        ["test . cube", "test sub", "test sub/../sub"].iter().for_each(|run| drop(folder.exits(status, run)));
        folder.command("test .").current_dir(folder.path("sub")).assert().code(status);
    };
    let folder =
        accepted().with("magpie.toml", "[case.'sub/*']\nbudget_ms = 0.001\n[case.'colors.mgs']\nframes = '0..'");
    runs(&folder, 1);
    let folder = folder.with("sub/magpie.toml", "[case.'cube.mgs']\nbudget_ms = 99");
    runs(&folder, 0);
    runs(&folder.with("sub/magpie.toml", "tolerance.channel = 1"), 1);
}

#[test]
fn errors_fail_unless_they_are_allowed() {
    let hang = "list {\n  FRAMEBUFFER_INVALIDATE start\n  FINALIZE 0\n}\n";
    let mut folder = accepted().with("colors.mgs", format!("{hang}{THREE_COLORS}"));
    folder.fails("test . colors", "error[missing-finalize]");
    folder.succeeds("test . colors --allow missing-finalize");
    for (status, settings) in [
        (1, "deny = []"),
        (1, "deny = ['warning']"),
        (1, "allow = ['warnings']"),
        (1, "allow = ['errors']\ndeny = ['missing-finalize']"),
        (0, "allow = ['Errors']"),
        (0, "allow = ['missing-finalize']\ndeny = ['warnings']"),
    ] {
        folder = folder.with("magpie.toml", settings);
        folder.exits(status, "test . colors --update");
    }
}

#[test]
fn warnings_fail_if_they_are_denied() {
    let mistake = magpie_emu::Code::CommandsAfterFinalize.example().replace("DRAWARRAYS 1", "FOG_COLOR 0");
    let mut folder = accepted().with("colors.mgs", format!("list {{\n{mistake}\n}}\n{THREE_COLORS}"));
    folder.succeeds("test . colors");
    for word in ["warning", "warnings", "commands-after-finalize"] {
        folder = folder.with("magpie.toml", "");
        folder.exits(1, &format!("check colors.mgs --deny {word}"));
        folder.exits(1, &format!("test . colors --deny {word}"));
        folder = folder.with("magpie.toml", format!("deny = ['{word}']"));
        folder.fails("test . colors", "[commands-after-finalize]");
    }
}

#[test]
fn frames_and_buffers_that_a_dump_lacks_fail() {
    let folder = Folder::new().with("colors.mgs", THREE_COLORS).with("magpie.toml", "frames = [0, '2..']");
    folder.succeeds("test . --update");
    assert_eq!(folder.names_in("snapshots/colors.mgs"), ["bottom_0000.png", "bottom_0002.png"]);
    let folder = folder.with("magpie.toml", "frames = '0..5'");
    folder.fails("test . --update", "asks for frame 4, and the last is 2");
    folder.with("magpie.toml", "buffers = ['depth']").fails("test . --update", "asks for depth");
}

#[cfg(unix)]
#[test]
fn a_link_into_a_suite_keeps_that_suites_settings() {
    let folder = Folder::new().with("suite/menu/colors.mgs", THREE_COLORS).with("suite/magpie.toml", "frames = '9'");
    std::os::unix::fs::symlink(folder.path("suite/menu"), folder.path("link")).unwrap();
    folder.fails("test link --update", "asks for frame 9");
}
