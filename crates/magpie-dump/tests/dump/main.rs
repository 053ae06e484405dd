//! Every form, through the public interface.

mod bare_lists;
mod citrace;
mod damage;
mod foreign;
mod native;

use std::io::{Cursor, Write};

use magpie_dump::{Command, Dump, Error, Form, Writer};
use magpie_pica::list::Header;
use magpie_pica::register::{colorbuffer_loc, finalize, viewport_xy};
use proptest::test_runner::{Config, RngSeed};

const FINALIZE: [u32; 2] = [0x1234_5678, Header::new(finalize::ID, 0xF, 0, false).0];
/// A list whose first bytes `xxd` shows as `abcd`, which looks like one more number.
const LIST: [u32; 8] = [
    0x6463_6261,
    Header::new(colorbuffer_loc::ID, 0xF, 1, true).0,
    0x0118_F0F0,
    0,
    7,
    Header::new(viewport_xy::ID, 0x3, 0, false).0,
    FINALIZE[0],
    FINALIZE[1],
];

fn seeded() -> Config {
    Config { cases: 200, rng_seed: RngSeed::Fixed(25), failure_persistence: None, ..Config::default() }
}

fn read_as(file: impl AsRef<[u8]>, form: Option<Form>) -> Result<Vec<Command>, Error> {
    Dump::from_reader("file", Cursor::new(file.as_ref().to_vec()), form)?.collect()
}

fn read(file: impl AsRef<[u8]>) -> Result<Vec<Command>, Error> {
    read_as(file, None)
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, parts: &[&str]) {
    let message = read(file).unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

fn write_with_losses(form: Form, commands: &[Command]) -> (Vec<u8>, Vec<String>) {
    let mut file = Cursor::new(Vec::new());
    let mut writer = Writer::new(form, &mut file).unwrap();
    commands.iter().for_each(|command| writer.write(command).unwrap());
    let losses = writer.finish().unwrap();
    (file.into_inner(), losses)
}

fn write(form: Form, commands: &[Command]) -> Vec<u8> {
    write_with_losses(form, commands).0
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn load(address: u32, bytes: &[u8]) -> Command {
    Command::Load { address, bytes: bytes.into() }
}

fn write_register(address: u32, value: u32) -> Command {
    Command::WriteRegister { address, value }
}
