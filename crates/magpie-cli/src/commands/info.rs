//! `magpie info`: what a dump holds.

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::Result;
use magpie_dump::Command;
use magpie_emu::{DrawView, Emulator, Screen};
use magpie_pica::list::started_by_cpu;
use magpie_pica::map::{FCRAM, VRAM, external_address};
use magpie_pica::register::Field;
use magpie_pica::register::external::{fill_control, transfer_control};
use serde::Serialize;

use crate::arguments::Host;
use crate::findings;
use crate::frames::Frames;
use crate::input::Input;
use crate::replay::Replay;
use crate::{features, output};

/// Memory in use is counted in pages of this size.
const PAGE_BYTES: usize = 4096;

/// Count the frames, lists, draws and memory of a program or a dump, and name the features that it uses
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  magpie info game.ctf\n  magpie info game.ctf --frames 41 --json")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    frames: Frames,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: Host,
}

#[derive(Default, Serialize)]
struct Summary {
    form: &'static str,
    frames: u64,
    lists: u64,
    draws: u64,
    /// The number of the first draw that is counted, for `--draw`.
    first_draw: Option<u64>,
    vertices: u64,
    fills: u64,
    /// Display transfers and block copies.
    transfers: u64,
    conversions: u64,
    memory: MemoryUse,
    screens: BTreeSet<&'static str>,
    features: BTreeSet<String>,
}

#[derive(Default, Serialize)]
struct MemoryUse {
    loads: u64,
    loaded_bytes: u64,
    /// The pages that are not all zeros at the end.
    vram_bytes: usize,
    fcram_bytes: usize,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let mut replay = Replay::open(&arguments.input, arguments.frames)?;
    let mut emulator = arguments.host.emulator();
    let mut summary = Summary { form: replay.form_name(), ..Summary::default() };
    while let Some((frame, command)) = replay.next_command()? {
        if arguments.frames.contains(frame) {
            replay.execute_with(&mut emulator, &command, |draw| {
                summary.count_draw(draw);
                Ok(())
            })?;
            summary.count_command(&command, &emulator);
        } else {
            replay.execute(&mut emulator, &command)?;
        }
    }
    [summary.memory.vram_bytes, summary.memory.fcram_bytes] = [VRAM, FCRAM].map(|range| {
        let memory = emulator.read_memory(range.start, range.len()).unwrap_or_default();
        memory.chunks(PAGE_BYTES).filter(|page| **page != [0; PAGE_BYTES]).count() * PAGE_BYTES
    });
    if arguments.json { output::print_json(&summary) } else { summary.print() }?;
    findings::require_complete(replay.name(), emulator.findings())?;
    Ok(ExitCode::SUCCESS)
}

impl Summary {
    fn count_draw(&mut self, draw: &DrawView<'_>) {
        self.first_draw.get_or_insert(draw.number());
        self.draws += 1;
        self.vertices += draw.vertex_count() as u64;
        self.features.extend(features::of(draw));
    }

    fn count_command(&mut self, command: &Command, emulator: &Emulator) {
        match *command {
            Command::Load { ref bytes, .. } => {
                self.memory.loads += 1;
                self.memory.loaded_bytes += bytes.len() as u64;
            }
            Command::WriteRegister { address, value } => {
                let sets =
                    |flag: Field| flag.ids.iter().any(|&id| external_address(id) == address) && flag.decode(value) != 0;
                self.lists += u64::from(started_by_cpu(address, value).is_some());
                self.fills += u64::from(sets(fill_control::BUSY));
                self.transfers += u64::from(sets(transfer_control::BUSY));
            }
            Command::RunList { .. } | Command::RunWords(_) => self.lists += 1,
            Command::Fill(_) => self.fills += 1,
            Command::Transfer(_) | Command::BlockCopy(_) => self.transfers += 1,
            Command::ConvertPixels(_) => self.conversions += 1,
            Command::EndFrame => {
                self.frames += 1;
                self.screens.extend(emulator.pictures().map(|(screen, _)| Screen::name(screen)));
            }
            _ => {}
        }
    }

    fn print(&self) -> Result<()> {
        let size = |bytes: u64| indicatif::HumanBytes(bytes).to_string();
        let listed = |names: Vec<&str>| if names.is_empty() { "none".into() } else { names.join(", ") };
        let numbers = self.first_draw.map(|first| format!(" (numbers {first} to {})", first + self.draws - 1));
        let MemoryUse { loads, loaded_bytes, vram_bytes, fcram_bytes } = self.memory;
        let rows = [
            ("Form", self.form.into()),
            ("Frames", self.frames.to_string()),
            ("Lists", self.lists.to_string()),
            ("Draws", format!("{}{}", self.draws, numbers.unwrap_or_default())),
            ("Vertices", self.vertices.to_string()),
            ("Fills", self.fills.to_string()),
            ("Transfers", self.transfers.to_string()),
            ("Conversions", self.conversions.to_string()),
            ("Loads", format!("{loads} ({})", size(loaded_bytes))),
            ("Memory", format!("{} of VRAM, {} of FCRAM", size(vram_bytes as u64), size(fcram_bytes as u64))),
            ("Screens", listed(self.screens.iter().copied().collect())),
            ("Features", listed(self.features.iter().map(String::as_str).collect())),
        ];
        rows.iter().try_for_each(|(name, value)| output::print(format_args!("{name:12} {value}")))
    }
}
