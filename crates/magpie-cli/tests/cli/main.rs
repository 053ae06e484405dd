//! The `magpie` binary, as its users call it.

mod check;
mod convert;
mod cuts;
mod debugging;
mod diff;
mod disasm;
mod extract;
mod info;
mod interface;
mod output;
mod profile;
mod programs;
mod release;
mod run;
mod scripts;
mod test;
mod why;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// Three frames that show red, green and blue on the bottom screen, from a fill and a transfer each.
const THREE_COLORS: &str = "\
show bottom 0x20100000 rgb8
fill 0x18000000 307200 0xff0000ff
transfer 0x18000000 rgba8 0x20100000 rgb8 240 320
end_frame
fill 0x18000000 307200 0x00ff00ff
transfer 0x18000000 rgba8 0x20100000 rgb8 240 320
end_frame
fill 0x18000000 307200 0x0000ffff
transfer 0x18000000 rgba8 0x20100000 rgb8 240 320
";

/// An empty folder to run `magpie` in.
struct Folder(TempDir);

/// What a run printed.
struct Printed {
    out: String,
    errors: String,
}

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    fn with_fixture(self, name: &str) -> Self {
        self.with(name, fixture(name))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn make_read_only(&self, name: &str) {
        let mut permissions = fs::metadata(self.path(name)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(self.path(name), permissions).unwrap();
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A PNG's width, height and samples.
    fn picture(&self, name: &str) -> (u32, u32, Vec<u8>) {
        let mut reader = png::Decoder::new(std::io::Cursor::new(self.read(name))).read_info().unwrap();
        let mut samples = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut samples).unwrap();
        (frame.width, frame.height, samples)
    }

    /// `magpie` with `arguments`, which spaces part.
    fn command(&self, arguments: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_magpie"));
        command.current_dir(self.0.path()).args(arguments.split(' '));
        command
    }

    #[track_caller]
    fn exits(&self, status: i32, arguments: &str) -> Printed {
        let output = self.command(arguments).assert().code(status).get_output().clone();
        Printed { out: String::from_utf8(output.stdout).unwrap(), errors: String::from_utf8(output.stderr).unwrap() }
    }

    #[track_caller]
    fn succeeds(&self, arguments: &str) -> Printed {
        self.exits(0, arguments)
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(arguments).out).unwrap()
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, cause: &str) {
        let errors = self.exits(2, arguments).errors;
        assert!(errors.contains(cause), "{errors}");
    }
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)).unwrap()
}
