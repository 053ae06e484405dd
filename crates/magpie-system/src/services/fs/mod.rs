//! `fs:USER`: the SD card, the program's own RomFS, and the system font's archive.

mod open;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

pub use self::open::{OpenFile, OpenFolder};
use super::Session;
use super::ipc::{Answer, Call, done, open, reply, reply_u64, utf8_text, utf16_text};
use crate::card::{Card, CardError, NodeId, resolved};
use crate::font::Font;
use crate::kernel::Refusal;
use crate::limits;
use crate::loader::Program;

const OPEN_FILE: u16 = 0x802;
const OPEN_FILE_DIRECTLY: u16 = 0x803;
const DELETE_FILE: u16 = 0x804;
const RENAME_FILE: u16 = 0x805;
const DELETE_FOLDER: u16 = 0x806;
const DELETE_FOLDER_AND_CONTENTS: u16 = 0x807;
const CREATE_FILE: u16 = 0x808;
const CREATE_FOLDER: u16 = 0x809;
const RENAME_FOLDER: u16 = 0x80A;
const OPEN_FOLDER: u16 = 0x80B;
const OPEN_ARCHIVE: u16 = 0x80C;
const CONTROL_ARCHIVE: u16 = 0x80D;
const GET_FREE_BYTES: u16 = 0x812;
const GET_CARD_SIZE: u16 = 0x814;
const IS_CARD_PRESENT: u16 = 0x817;
const IS_CARD_WRITABLE: u16 = 0x818;
const GET_MEDIUM_SIZE: u16 = 0x849;
const GET_PRIORITY: u16 = 0x863;
/// These need only succeed: the two ways to initialise, closing an archive, and setting the priority.
const FORMALITIES: [u16; 4] = [0x801, 0x861, 0x80E, 0x862];

// The archives. An open archive's handle is its id.
const OWN_ROMFS: u32 = 3;
const CARD: u32 = 9;
const CARD_FOR_WRITING: u32 = 10;
const TITLE_CONTENT: u32 = 0x2345_678A;
const FONT_TITLE: u64 = 0x0004_009B_0001_4002;

const ASCII_PATH: u32 = 3;
const UTF16_PATH: u32 = 4;
const OPEN_TO_WRITE: u32 = 2;
const OPEN_TO_CREATE: u32 = 4;
/// The action of [`CONTROL_ARCHIVE`] that asks when a file was changed.
const GET_TIMESTAMP: u32 = 1;

/// libctru starts sound only if it can read this file, but never looks inside it.
const SOUND_FIRMWARE: &str = "/3ds/dspfirm.cdc";
const SOUND_FIRMWARE_BYTES: usize = 1024;
const SECTOR_BYTES: u32 = 512;
const CLUSTER_BYTES: u32 = 32 << 10;
const MAX_MISSING_NAMED: usize = 12;

const MISSING: Refusal = Refusal(0xC880_4478);
const WRONG_KIND: Refusal = Refusal(0xC920_44FA);

impl From<CardError> for Refusal {
    fn from(error: CardError) -> Self {
        match error {
            CardError::Missing => MISSING,
            CardError::Exists => Self(0xC820_44BE),
            CardError::NotEmpty => Self(0xC920_44F0),
            CardError::BadPath => Self(0xE0E0_46BE),
            CardError::Full => Self(0xC860_44D2),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    File,
    Folder,
}

pub struct Fs {
    pub card: Card,
    program: Program,
    font: Font,
    font_archive: OnceLock<Arc<Vec<u8>>>,
    /// The first files that the program looked for and lacked.
    missing: BTreeSet<String>,
    has_more_missing: bool,
}

impl Fs {
    pub fn new(card: Card, program: Program, font: Font) -> Self {
        Self { card, program, font, font_archive: OnceLock::new(), missing: BTreeSet::new(), has_more_missing: false }
    }

    /// Names the files that the program looked for, apart from those that it went on to make.
    pub fn note_of_missing_files(&self) -> Option<String> {
        let still_missing = self.missing.iter().filter(|path| self.card.find(path).is_err());
        let names: Vec<String> =
            still_missing.map(|path| format!("sdmc:{}", path.replace(char::is_control, "?"))).collect();
        let more = if self.has_more_missing { ", and more" } else { "" };
        (!names.is_empty()).then(|| format!("it looked for files that the SD card lacks: {}{more}", names.join(", ")))
    }

    pub fn serve(&mut self, call: &mut Call<'_, '_>) -> Answer {
        match call.command() {
            OPEN_FILE => {
                let [_, archive, _, form, size, flags, _, _, address] = call.arguments();
                self.open_file(&path(archive, [form, size, address], call)?, flags)
            }
            OPEN_FILE_DIRECTLY => self.open_file_directly(call),
            OPEN_FOLDER => {
                let [archive, _, form, size, _, address] = call.arguments();
                let path = path(archive, [form, size, address], call)?;
                open(Session::Folder(OpenFolder::new(self.find_or_remember(&path, Kind::Folder)?)))
            }
            DELETE_FILE | DELETE_FOLDER | DELETE_FOLDER_AND_CONTENTS => self.delete(call),
            RENAME_FILE => self.rename(Kind::File, call),
            RENAME_FOLDER => self.rename(Kind::Folder, call),
            CREATE_FILE => {
                let [_, archive, _, form, size, _, _, _, _, address] = call.arguments();
                self.card.create_file(&path(archive, [form, size, address], call)?, call.u64_at(7))?;
                call.memory.bytes_moved += call.u64_at(7);
                done()
            }
            CREATE_FOLDER => {
                let [_, archive, _, form, size, _, _, address] = call.arguments();
                self.card.create_folder(&path(archive, [form, size, address], call)?)?;
                done()
            }
            OPEN_ARCHIVE => require_card(call.words[1], call).and_then(|()| reply_u64(call.words[1].into())),
            CONTROL_ARCHIVE => {
                // Files have no dates, so that a run does not depend on when they were checked out.
                if let [_, _, GET_TIMESTAMP, _, _, _, _, _, address] = call.arguments() {
                    call.memory.write(address, &[0; 8])?;
                }
                done()
            }
            GET_FREE_BYTES => reply_u64(self.card.free_bytes()),
            GET_CARD_SIZE | GET_MEDIUM_SIZE => {
                let clusters = |bytes: u64| (bytes / u64::from(CLUSTER_BYTES)) as u32;
                reply(&[SECTOR_BYTES, CLUSTER_BYTES, clusters(limits::CARD_BYTES), clusters(self.card.free_bytes())])
            }
            IS_CARD_PRESENT | IS_CARD_WRITABLE => reply(&[1]),
            GET_PRIORITY => reply(&[0]),
            command if FORMALITIES.contains(&command) => done(),
            _ => Err(Refusal::UNKNOWN_COMMAND),
        }
    }

    fn open_file_directly(&mut self, call: &mut Call<'_, '_>) -> Answer {
        let [_, archive, _, _, form, size, flags, _, _, archive_path, _, address] = call.arguments();
        let file = match archive {
            OWN_ROMFS => OpenFile::fixed(self.program.file.clone(), self.program.romfs_offset.ok_or(MISSING)?),
            TITLE_CONTENT if call.memory.read(archive_path, 8)? == FONT_TITLE.to_le_bytes() => {
                OpenFile::fixed(self.font_archive.get_or_init(|| Arc::new(self.font.archive())).clone(), 0)
            }
            _ => return self.open_file(&path(archive, [form, size, address], call)?, flags),
        };
        open(Session::File(file))
    }

    fn open_file(&mut self, path: &str, flags: u32) -> Answer {
        let node = match self.card.find(path) {
            Err(CardError::Missing) if flags & OPEN_TO_CREATE != 0 => {
                self.card.create_file(path, 0).inspect_err(|_| self.remember_missing(path))?
            }
            Err(CardError::Missing) if path.eq_ignore_ascii_case(SOUND_FIRMWARE) => {
                return open(Session::File(OpenFile::fixed(Arc::new(vec![0; SOUND_FIRMWARE_BYTES]), 0)));
            }
            _ => self.find_or_remember(path, Kind::File)?,
        };
        open(Session::File(OpenFile::OnCard { node, is_writable: flags & OPEN_TO_WRITE != 0 }))
    }

    fn delete(&mut self, call: &mut Call<'_, '_>) -> Answer {
        let [_, archive, _, form, size, _, address] = call.arguments();
        let path = path(archive, [form, size, address], call)?;
        let node = self.find(&path, if call.command() == DELETE_FILE { Kind::File } else { Kind::Folder })?;
        if call.command() == DELETE_FOLDER && self.card.entries_after(node, "").next().is_some() {
            return Err(CardError::NotEmpty.into());
        }
        self.card.remove(&path)?;
        done()
    }

    fn rename(&mut self, kind: Kind, call: &mut Call<'_, '_>) -> Answer {
        let [_, archive, _, form, size, new_archive, _, new_form, new_size, _, address, _, new_address] =
            call.arguments();
        let from = path(archive, [form, size, address], call)?;
        self.find(&from, kind)?;
        self.card.rename(&from, &path(new_archive, [new_form, new_size, new_address], call)?)?;
        done()
    }

    fn find(&self, path: &str, wanted: Kind) -> Result<NodeId, Refusal> {
        let node = self.card.find(path)?;
        let kind = if self.card.contents(node).is_some() { Kind::File } else { Kind::Folder };
        if kind == wanted { Ok(node) } else { Err(WRONG_KIND) }
    }

    fn find_or_remember(&mut self, path: &str, wanted: Kind) -> Result<NodeId, Refusal> {
        self.find(path, wanted).inspect_err(|&refusal| {
            if refusal != WRONG_KIND {
                self.remember_missing(path);
            }
        })
    }

    fn remember_missing(&mut self, path: &str) {
        let path = &resolved(path).unwrap_or_else(|_| path.into());
        self.missing.retain(|path| self.card.find(path).is_err());
        if self.missing.len() < MAX_MISSING_NAMED {
            self.missing.insert(path.into());
        }
        self.has_more_missing |= !self.missing.contains(path);
    }
}

fn require_card(archive: u32, call: &mut Call<'_, '_>) -> Result<(), Refusal> {
    if matches!(archive, CARD | CARD_FOR_WRITING) {
        return Ok(());
    }
    call.note(format_args!("the archive {archive:#x} of fs:USER is not emulated, and was refused"));
    Err(MISSING)
}

/// A path on the card.
fn path(archive: u32, [form, size, address]: [u32; 3], call: &mut Call<'_, '_>) -> Result<String, Refusal> {
    require_card(archive, call)?;
    let bytes = call.memory.read(address, size.min(2 * limits::PATH_BYTES as u32 + 2))?;
    match form {
        ASCII_PATH => Ok(utf8_text(&bytes)),
        UTF16_PATH => Ok(utf16_text(&bytes)),
        _ => Err(CardError::BadPath.into()),
    }
}
