//! No subcommand loses a file.

use std::process::{Command, Stdio};

use super::*;

/// Each subcommand that writes one file, with OUT in its place.
const WRITERS: [&str; 7] = [
    "convert cube.mgs OUT --to mgs",
    "demo --out OUT",
    "diff cube.mgs hills.mgs --out OUT",
    "profile cube.mgs --trace OUT",
    "report cube.mgs --out OUT",
    "run cube.mgs --save 0x18000000:4=OUT",
    "test . --junit OUT",
];

fn dumps() -> Folder {
    Folder::new().with_fixture("cube.mgs").with_fixture("hills.mgs")
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = dumps().with("data.bin", "data");
    for command in WRITERS.iter().filter(|command| !command.starts_with("demo")) {
        folder.refuses(&command.replace("OUT", "./cube.mgs"), "cannot write ./cube.mgs: it is an input");
    }
    folder.refuses("convert cube.mgs data.bin --load 0x20000000=data.bin", "it is an input");
    assert!(folder.read("cube.mgs") == fixture("cube.mgs") && folder.read("data.bin") == b"data");
    folder.succeeds("demo --out a.png");
    folder.succeeds("run hills.mgs");
    folder.refuses("diff a.png frames/top_0000.png --out a.png", "it is an input");
}

#[test]
fn two_outputs_cannot_share_a_file() {
    dumps().refuses("run cube.mgs --save 0x18000000:4=a --save 0x20000000:4=a", "it is another output");
}

#[test]
fn a_read_only_file_stays() {
    let folder = dumps().with("kept", "kept");
    folder.make_read_only("kept");
    for command in WRITERS {
        folder.refuses(&command.replace("OUT", "kept"), "cannot write kept: it is read-only");
    }
    assert_eq!(folder.read("kept"), b"kept");
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = dumps().with("private", "earlier");
    fs::set_permissions(folder.path("private"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("private", folder.path("link")).unwrap();
    folder.succeeds("convert cube.mgs link --to mgd");
    assert_eq!(fs::metadata(folder.path("private")).unwrap().permissions().mode() & 0o777, 0o600);
    assert!(folder.path("link").is_symlink() && folder.read("private") != b"earlier");
    folder.refuses("convert private link --to mgd", "it is an input");
}

#[test]
fn demo_keeps_an_edited_script() {
    let folder = Folder::new();
    folder.succeeds("demo --script cube.mgs");
    folder.succeeds("demo --script cube.mgs");
    let folder = folder.with("cube.mgs", "edited");
    folder.refuses("demo --script cube.mgs", "cube.mgs exists and is not the built-in scene");
    assert_eq!(folder.read("cube.mgs"), b"edited");
}

#[test]
fn a_killed_conversion_leaves_nothing() {
    use std::io::Write;

    let folder = Folder::new();
    let mut convert = Command::new(env!("CARGO_BIN_EXE_magpie"));
    convert.current_dir(folder.path(".")).args(["convert", "-", "out.mgd"]).stdin(Stdio::piped());
    let mut child = convert.spawn().unwrap();
    // This is more than a pipe holds, so the conversion is under way when the write returns.
    child.stdin.as_mut().unwrap().write_all("fill 0x18000000 64 0\n".repeat(20_000).as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(folder.names_in(".").is_empty());
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_run_and_leaves_only_whole_pictures() {
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::new().with("long.mgs", THREE_COLORS.to_owned() + &"end_frame\n".repeat(900_000));
    let mut run = Command::new(env!("CARGO_BIN_EXE_magpie"));
    let mut child = run.current_dir(folder.path(".")).args(["run", "long.mgs"]).spawn().unwrap();
    while !folder.path("frames/bottom_0009.png").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert!(folder.names_in("frames").iter().all(|name| name.starts_with("bottom_")));
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let folder = dumps().with_fixture("broken.mgs");
    let folder = folder.with("cut.mgs", "fill 0x18000000 64 0\n".repeat(20_000) + "fill nonsense");
    let status = |arguments: &str| {
        let (_, closed) = std::io::pipe().unwrap();
        let mut magpie = Command::new(env!("CARGO_BIN_EXE_magpie"));
        magpie.current_dir(folder.path(".")).args(arguments.split(' ')).stdout(closed).stderr(Stdio::null());
        magpie.status().unwrap().code().unwrap()
    };
    let runs = ["disasm cube.mgs", "disasm cut.mgs", "check broken.mgs", "profile cube.mgs --budget 0.001"];
    assert_eq!(runs.map(status), [0, 2, 1, 1]);
    #[cfg(unix)]
    assert_eq!(status("profile cube.mgs --budget 0.001 --trace /dev/stdout"), 2);
}
