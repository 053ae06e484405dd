//! Commands to a script.

mod data;
mod disassembler;
mod list;
mod load;
mod shaders;

use std::collections::BTreeMap;
use std::io::{self, Write};

pub use disassembler::{CommandText, Disassembler, ListText, ShaderText};
use magpie_cmdlist::{Command, PixelSetting};

use self::list::Decoder;
use self::load::{Load, Names};
use self::shaders::Shaders;
use super::{VERSION, dma, limits, value};
use crate::follow::{Follower, Stretch};
use crate::sink::{Losses, Sink, refused};

/// Text is held back until a list shows what the loads before it mean, but no more than this.
const MOST_HELD_BYTES: usize = 64 << 20;
/// What holding any statement is taken to cost.
const STATEMENT_BYTES: usize = 128;

enum Held {
    Load(Load),
    Text(String),
}

/// Writes commands as a script that reads back as exactly the same commands.
pub(crate) struct Writer<W> {
    out: W,
    follower: Follower,
    shaders: Shaders,
    decoder: Decoder<true>,
    names: Names,
    held: Vec<Held>,
    held_bytes: usize,
    /// The index in `held` of the last load at each address.
    loads: BTreeMap<u64, usize>,
    has_run: bool,
    frames: u64,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "magpie dump {VERSION}")?;
        let (follower, shaders, decoder, names, held, loads) = Default::default();
        Ok(Self { out, follower, shaders, decoder, names, held, held_bytes: 0, loads, has_run: false, frames: 0 })
    }

    fn explain_loads(&mut self, Stretch { address, words }: &Stretch) {
        let Some(address) = address.filter(|_| !self.loads.is_empty()) else { return };
        let uploads = self.shaders.uploads(words);
        for item in self.decoder.items(words, &uploads) {
            let [start, end] = [item.words.start, item.words.end].map(|word| u64::from(address) + 4 * word as u64);
            for (_, &index) in self.loads.range(..end).rev() {
                match &mut self.held[index] {
                    Held::Load(load) if load.span().end > start => {
                        load.explain(start..end, &words[item.words.clone()], &item)
                    }
                    _ => break,
                }
            }
        }
    }

    fn hold_text(&mut self, text: String) -> io::Result<()> {
        let bytes = text.len();
        self.hold(Held::Text(text), bytes)
    }

    fn hold(&mut self, statement: Held, bytes: usize) -> io::Result<()> {
        self.held.push(statement);
        self.held_bytes += STATEMENT_BYTES + bytes;
        if self.loads.is_empty() || self.held_bytes > MOST_HELD_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        (self.loads, self.held_bytes, self.has_run) = (BTreeMap::new(), 0, false);
        self.held.drain(..).try_for_each(|statement| match statement {
            Held::Load(load) => load.write(&mut self.out, &mut self.names),
            Held::Text(text) => writeln!(self.out, "{text}"),
        })
    }
}

impl<W: Write> Sink for Writer<W> {
    fn write(&mut self, command: &Command, _: &mut Losses) -> io::Result<()> {
        let statement = statement(command).ok_or_else(|| refused("a script cannot hold this command"))?;
        for stretch in self.follower.follow(command) {
            self.has_run = true;
            self.explain_loads(&stretch);
        }
        match command {
            Command::Load { address, bytes } => {
                if self.has_run {
                    self.flush()?;
                }
                self.loads.insert((*address).into(), self.held.len());
                self.hold(Held::Load(Load::new(*address, bytes.clone())), bytes.len())
            }
            Command::RunWords(words) => {
                let uploads = self.shaders.uploads(words);
                let rows = self.decoder.items(words, &uploads).flat_map(|item| item.rows);
                let text = rows.fold(statement + " {\n", |text, (_, row)| text + "  " + &row + "\n");
                self.hold_text(text + "}")
            }
            Command::EndFrame => {
                self.frames += 1;
                self.hold_text(format!("{statement}  # {}\n", self.frames - 1)).and_then(|()| self.flush())
            }
            _ => self.hold_text(statement),
        }
    }

    fn finish(&mut self, _: &mut Losses) -> io::Result<()> {
        self.flush().and_then(|()| writeln!(self.out, "end_dump")).and_then(|()| self.out.flush())
    }
}

/// The statement for `command`, without the bytes of a load or the words of a list. Past the limits there is none.
fn statement(command: &Command) -> Option<String> {
    Some(match command {
        Command::Load { address, bytes } if bytes.len() <= limits::LOAD_BYTES => {
            format!("load {address:#010x}  # {} bytes", bytes.len())
        }
        Command::WriteRegister { address, value } => format!("write {}", value::assignment_text(*address, *value)),
        Command::PresetRegisters { address, values } if values.len() <= limits::PRESET_WORDS => {
            let set = (0..).zip(values.iter()).filter(|&(_, &value)| value != 0);
            let rows = set.map(|(index, &value)| value::assignment_text(address.wrapping_add(4 * index), value));
            rows.fold(format!("preset {address:#010x} {} {{\n", values.len()), |text, row| text + "  " + &row + "\n")
                + "}"
        }
        Command::RunList { address, size } => format!("run_list {address:#010x} {size}"),
        Command::RunWords(words) if words.len() <= limits::LIST_WORDS => "list".into(),
        Command::Fill(fill) => dma::fill_text(fill),
        Command::Transfer(transfer) => dma::transfer_text(transfer),
        Command::BlockCopy(copy) => dma::block_copy_text(copy),
        Command::PixelStore(PixelSetting { parameter, value }) => format!("pixel_store {parameter} {value}"),
        Command::ConvertPixels(conversion) => dma::convert_pixels_text(conversion),
        Command::EndFrame => "end_frame".into(),
        _ => return None,
    })
}
