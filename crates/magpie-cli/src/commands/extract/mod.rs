//! `magpie extract`: a dump's textures, render buffers and vertices.

mod mesh;

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use magpie_emu::{BufferKind, Command, DrawView, Emulator, Picture, RenderTarget};

use crate::arguments::Host;
use crate::features::TEXTURE_UNITS;
use crate::frames::Frames;
use crate::input::Input;
use crate::output::{self, counted};
use crate::replay::Replay;

const EXAMPLES: &str = "\
Examples:
  magpie extract game.ctf --out parts --frames 41
  magpie extract game.ctf --out parts --draw 1200";

/// Write textures and render buffers as PNG, and a draw's vertices as OBJ and CSV
///
/// Each texture is written once, as texture_ADDRESS_N.png. Each frame gives the colour, depth and stencil buffers that
/// it drew to, as they are at its end. With --draw, the files are those of that draw alone.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The folder for the files
    #[arg(short, long, value_name = "DIR", default_value = "extracted")]
    out: PathBuf,
    #[command(flatten)]
    frames: Frames,
    /// Write the textures and vertices of draw N, and the buffers just after it; draws count from 0 through the dump
    #[arg(long, value_name = "N", conflicts_with = "range")]
    draw: Option<u64>,
    #[command(flatten)]
    host: Host,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let mut replay = Replay::open(&arguments.input, arguments.frames)?;
    let mut emulator = arguments.host.emulator();
    output::create_directory(&arguments.out)?;
    let mut extractor = Extractor::new(&arguments.out);
    match arguments.draw {
        Some(number) => extractor.extract_draw(number, &mut replay, &mut emulator)?,
        None => extractor.extract_frames(arguments.frames, &mut replay, &mut emulator)?,
    }
    output::print(format_args!("Wrote {} to {}", counted(extractor.files, "file"), arguments.out.display()))?;
    Ok(ExitCode::SUCCESS)
}

struct Extractor<'a> {
    folder: &'a Path,
    files: u64,
    hasher: RandomState,
    /// The hashes of the textures that have been written from each address.
    textures: BTreeMap<u32, HashSet<u64>>,
}

impl<'a> Extractor<'a> {
    fn new(folder: &'a Path) -> Self {
        Self { folder, files: 0, hasher: RandomState::new(), textures: BTreeMap::new() }
    }

    fn extract_frames(&mut self, frames: Frames, replay: &mut Replay, emulator: &mut Emulator) -> Result<()> {
        let mut buffers: BTreeMap<(usize, u32), RenderTarget> = BTreeMap::new();
        while let Some((frame, command)) = replay.next_command()? {
            if !frames.contains(frame) {
                replay.execute(emulator, &command)?;
                continue;
            }
            replay.execute_with(emulator, &command, |draw| {
                let target = draw.render_target();
                let addresses = BufferKind::ALL
                    .iter()
                    .enumerate()
                    .filter_map(|(index, &kind)| Some((index, target.address(kind)?)));
                buffers.extend(addresses.map(|buffer| (buffer, target)));
                self.write_new_textures(draw)
            })?;
            if command == Command::EndFrame {
                for ((index, address), target) in std::mem::take(&mut buffers) {
                    let kind = BufferKind::ALL[index];
                    self.write_picture(
                        &format!("frame_{frame:04}_{}_{address:08x}", kind.name()),
                        emulator.buffer_of(&target, kind),
                    )?;
                }
            }
        }
        Ok(())
    }

    fn write_new_textures(&mut self, draw: &DrawView<'_>) -> Result<()> {
        for (address, picture) in
            (0..TEXTURE_UNITS).filter_map(|unit| draw.texture_address(unit).zip(draw.texture(unit)))
        {
            let known = self.textures.entry(address).or_default();
            if known.insert(self.hasher.hash_one((picture.width(), picture.pixels().as_flattened()))) {
                let name = format!("texture_{address:08x}_{}", known.len() - 1);
                self.write_picture(&name, Some(picture))?;
            }
        }
        Ok(())
    }

    fn extract_draw(&mut self, number: u64, replay: &mut Replay, emulator: &mut Emulator) -> Result<()> {
        let mut draws = 0;
        while draws <= number {
            let Some((_, command)) = replay.next_command()? else {
                return Err(replay.no_such_draw(number, draws));
            };
            replay.execute_with(emulator, &command, |draw| {
                draws = draw.number() + 1;
                if draw.number() == number { self.write_draw(draw) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    fn write_draw(&mut self, draw: &DrawView<'_>) -> Result<()> {
        let name = format!("draw_{:04}", draw.number());
        for unit in 0..TEXTURE_UNITS {
            self.write_picture(&format!("{name}_texture{unit}"), draw.texture(unit))?;
        }
        for &kind in BufferKind::ALL {
            self.write_picture(&format!("{name}_{}", kind.name()), draw.buffer(kind))?;
        }
        let mesh = draw.mesh();
        output::write_atomically(&self.new_file(&name, "obj"), |file| Ok(mesh::write_obj(file, &mesh)?))?;
        output::write_atomically(&self.new_file(&name, "csv"), |file| Ok(mesh::write_csv(file, &mesh)?))
    }

    fn write_picture(&mut self, name: &str, picture: Option<Picture>) -> Result<()> {
        picture.map_or(Ok(()), |picture| output::write_rgba_png(&self.new_file(name, "png"), &picture))
    }

    fn new_file(&mut self, name: &str, extension: &str) -> PathBuf {
        self.files += 1;
        self.folder.join(format!("{name}.{extension}"))
    }
}
