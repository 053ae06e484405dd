//! `magpie extract`: a dump's textures, render buffers and vertices.

mod mesh;
mod pictures;
mod textures;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use magpie_emu::{BufferKind, Command, DrawView, Emulator, Picture, RenderTarget};
use magpie_snapshot::encode_png;

use self::pictures::{as_texture, scaled_depth};
use self::textures::{Textures, Uses};
use crate::arguments::Host;
use crate::features::TEXTURE_UNITS;
use crate::findings;
use crate::frames::Frames;
use crate::input::Input;
use crate::output::{self, Folder, counted};
use crate::replay::Replay;

const EXAMPLES: &str = "\
Examples:
  magpie extract game.ctf --out parts --frames 41
  magpie extract game.ctf --out parts --draw 1200";

/// Write textures and render buffers as PNG, and a draw's vertices as OBJ and CSV
///
/// Each texture is written once, as texture_ADDRESS_N.png. Each frame gives the colour, depth and stencil buffers that
/// it drew to, as they are at its end, and the depths again as scaled greys. With --draw,
/// the files are those of that draw alone.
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
    let folder = Folder::open(&arguments.out, |name| match arguments.draw {
        Some(number) => name.strip_prefix(&draw_name(number)).is_some_and(|rest| rest.starts_with(['_', '.'])),
        None => name.ends_with(".png") && (name.starts_with("frame_") || name.starts_with("texture_")),
    })?;
    let mut extractor = Extractor { folder, files: 0, textures: Textures::default(), uses: Uses::default() };
    match arguments.draw {
        Some(number) => extractor.extract_draw(number, &mut replay, &mut emulator)?,
        None => extractor.extract_frames(arguments.frames, &mut replay, &mut emulator)?,
    }
    extractor.folder.finish()?;
    output::print(format_args!("Wrote {} to {}", counted(extractor.files, "file"), arguments.out.display()))?;
    findings::require_complete(replay.name(), emulator.findings())?;
    Ok(ExitCode::SUCCESS)
}

fn draw_name(number: u64) -> String {
    format!("draw_{number:04}")
}

struct Extractor {
    folder: Folder,
    files: u64,
    textures: Textures,
    uses: Uses,
}

impl Extractor {
    fn extract_frames(&mut self, frames: Frames, replay: &mut Replay, emulator: &mut Emulator) -> Result<()> {
        // By each buffer's name and address, the last target that had it.
        let mut buffers: BTreeMap<(&str, u32), (BufferKind, RenderTarget)> = BTreeMap::new();
        while let Some((frame, command)) = replay.next_command_for(emulator)? {
            if !frames.contains(frame) {
                replay.execute(emulator, &command)?;
                continue;
            }
            self.uses.note(emulator, &command);
            replay.execute_with(emulator, &command, |draw| {
                self.uses.observe(draw);
                let target = draw.render_target();
                for &kind in BufferKind::ALL {
                    buffers.extend(target.address(kind).map(|address| ((kind.name(), address), (kind, target))));
                }
                let new: Vec<_> = (0..TEXTURE_UNITS).filter_map(|unit| self.textures.take_new(draw, unit)).collect();
                new.iter().try_for_each(|(name, picture)| self.write_picture(name, picture))
            })?;
            if command == Command::EndFrame {
                for ((kind_name, address), (kind, target)) in std::mem::take(&mut buffers) {
                    let name = format!("frame_{frame:04}_{kind_name}_{address:08x}");
                    self.write_buffer(&name, emulator.buffer_of(&target, kind), kind, &target)?;
                }
            }
        }
        Ok(())
    }

    /// Runs to the end of the draw's frame, since what becomes of its target decides which way up that is written.
    fn extract_draw(&mut self, number: u64, replay: &mut Replay, emulator: &mut Emulator) -> Result<()> {
        let mut buffers = None;
        while let Some((_, command)) = replay.next_command_for(emulator)? {
            self.uses.note(emulator, &command);
            replay.execute_with(emulator, &command, |draw| {
                self.uses.observe(draw);
                if draw.number() != number {
                    return Ok(());
                }
                let pictures: Vec<_> = BufferKind::ALL.iter().map(|&kind| (kind, draw.buffer(kind))).collect();
                buffers = Some((draw.render_target(), pictures));
                self.write_inputs(draw)
            })?;
            if command == Command::EndFrame && buffers.is_some() {
                break;
            }
        }
        let (target, pictures) = buffers.ok_or_else(|| replay.no_such_draw(number, emulator.draw_count()))?;
        pictures.into_iter().try_for_each(|(kind, picture)| {
            self.write_buffer(&format!("{}_{}", draw_name(number), kind.name()), picture, kind, &target)
        })
    }

    fn write_inputs(&mut self, draw: &DrawView<'_>) -> Result<()> {
        let name = draw_name(draw.number());
        for (unit, picture) in (0..TEXTURE_UNITS).filter_map(|unit| Some((unit, draw.texture(unit)?))) {
            self.write_picture(&format!("{name}_texture{unit}"), &picture)?;
        }
        let (mesh, mut obj, mut csv) = (draw.mesh(), Vec::new(), Vec::new());
        mesh::write_obj(&mut obj, &mesh)?;
        mesh::write_csv(&mut csv, &mesh)?;
        self.write(&format!("{name}.obj"), &obj)?;
        self.write(&format!("{name}.csv"), &csv)
    }

    fn write_buffer(
        &mut self,
        name: &str,
        picture: Option<Picture>,
        kind: BufferKind,
        target: &RenderTarget,
    ) -> Result<()> {
        let picture = if self.uses.is_off_screen(target) { picture.as_ref().and_then(as_texture) } else { picture };
        let Some((picture, bits)) = picture.zip(target.bits(kind)) else { return Ok(()) };
        if kind == BufferKind::Depth
            && let Some(scaled) = scaled_depth(&picture, bits)
        {
            self.write_picture(&format!("{name}_scaled"), &scaled)?;
        }
        self.write_picture(name, &picture)
    }

    fn write_picture(&mut self, name: &str, picture: &Picture) -> Result<()> {
        self.write(&format!("{name}.png"), &encode_png(picture)?)
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.files += 1;
        self.folder.write(name, bytes)
    }
}
