//! The rules that a program can break. Each looks at the state when it matters, however the program got there.
//!
//! The checks are always on, so a draw looks only at what has changed or was wrong at the draw before. What goes wrong
//! inside a shader is seen by the interpreter, and arrives as a [`Fault`](crate::render::geometry::fault::Fault).

mod buffers;
mod cache;
mod dma;
pub mod list;
mod screens;
mod shaders;
mod textures;
mod values;
mod vertices;

use std::ops::Range;

use magpie_pica::map::VRAM;
use magpie_pica::register::*;
use rangemap::RangeSet;

use self::buffers::Unflushed;
use self::cache::Cache;
use self::screens::Transferred;
use self::shaders::CodeCheck;
use self::values::ValueCheck;
use crate::base::finding::{Code, Findings};
use crate::base::memory::{Memory, overlap};
use crate::base::registers::Registers;
use crate::processor::{Changes, Processor};
use crate::render::draw::Draw;
use crate::render::geometry::vertex::Vertices;
use crate::render::target::Target;

/// A draw that is about to be queued, with the state that it sees.
pub struct Scene<'a> {
    pub processor: &'a Processor,
    pub draw: &'a Draw,
    /// The render buffers that lie in memory.
    pub target: &'a Target,
    pub memory: &'a Memory,
}

/// What the rules remember: the chip's two caches, and what has been written where.
#[derive(Default)]
pub struct Hazards {
    framebuffer_cache: Cache,
    unflushed: Unflushed,
    texture_cache: Cache,
    /// The parts of VRAM that something has written.
    written_vram: RangeSet<u32>,
    transferred: Transferred,
    /// Whether the commands began from a state whose past is not known.
    is_resumed: bool,
    /// What the next draw looks at even if no register changes.
    pending: Changes,
    code: CodeCheck,
    values: ValueCheck,
}

impl Hazards {
    /// `changes` are those since the draw before.
    pub fn draw(&mut self, scene: &Scene<'_>, changes: Changes, findings: &mut Findings) {
        let changes = changes | std::mem::replace(&mut self.pending, Changes::empty());
        let reports = findings.reports;
        check_start(&scene.processor.registers, &scene.draw.vertices, findings);
        vertices::check(scene, changes, findings);
        self.code.check(scene, findings);
        if changes.contains(Changes::PLAN) {
            self.values.check(scene, changes, findings);
            self.check_textures(scene, findings);
            self.check_buffers(scene, findings);
        }
        // A mistake counts at every draw that it spoils.
        if findings.reports != reports {
            self.pending = Changes::all();
        }
    }

    /// Registers have been preset, so anything may have been written before.
    pub fn resume(&mut self) {
        if !std::mem::replace(&mut self.is_resumed, true) {
            self.note_written(VRAM);
        }
    }

    pub fn clear_texture_cache(&mut self) {
        self.texture_cache.clear();
        self.pending |= Changes::PLAN;
    }

    /// The bytes of `range` are no longer whatever the console was switched on with.
    pub fn note_written(&mut self, range: Range<u32>) {
        if overlap(&range, &VRAM) {
            self.written_vram.insert(range);
        }
    }

    /// The CPU or the DMA unit has changed `range`, which neither cache sees.
    pub fn note_changed(&mut self, range: Range<u32>) {
        self.framebuffer_cache.outdate(&range);
        self.texture_cache.outdate(&range);
        self.unflushed.forget_within(&range);
        self.transferred.forget(&range);
        self.note_written(range);
        self.pending |= Changes::PLAN;
    }
}

#[inline]
fn check_start(registers: &Registers, vertices: &Vertices, findings: &mut Findings) {
    if registers.flag(start_draw_func0::CONFIGURING) {
        let mistake = Code::DrawInConfigurationMode.at(start_draw_func0::ID);
        findings.report(mistake, || "this draw starts in configuration mode".into());
    }
    let trigger = match vertices {
        Vertices::Consecutive { .. } => drawarrays::ID,
        Vertices::Indexed(_) => drawelements::ID,
        Vertices::Immediate { .. } => return,
    };
    if registers.get(numvertices::COUNT) == 0 {
        findings
            .report(Code::EmptyDraw.at(numvertices::ID).with(trigger.into()), || "this draw has no vertices".into());
    }
}
