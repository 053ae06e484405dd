//! The cost of a draw, a job and a frame.

use std::ops::Range;

use super::{Traffic, Work};
use crate::base::finding::{Code, Place};

/// A part of the GPU that takes jobs, one at a time, and raises an interrupt after each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// The first fill unit, whose interrupt is PSC0.
    Fill0,
    /// The second, whose interrupt is PSC1.
    Fill1,
    /// The engine for display transfers and texture copies, whose interrupt is PPF.
    Transfer,
    /// The 3D engine, which runs command lists, and whose interrupt is P3D.
    P3d,
}

impl Unit {
    /// Every unit.
    pub const ALL: &[Self] = &[Self::Fill0, Self::Fill1, Self::Transfer, Self::P3d];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["fill0", "fill1", "transfer", "p3d"][self as usize]
    }
}

/// A stage of the 3D engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Reads command words, and starts the draw.
    Commands,
    /// Reads vertices from their arrays.
    Loading,
    /// Runs the vertex and geometry shaders.
    Shading,
    /// Clips, culls and sets up triangles.
    Setup,
    /// Rasterises, combines, tests and blends.
    Pixels,
    /// Lights fragments.
    Lighting,
    /// Reads the texels that the cache lacks.
    Textures,
}

impl Stage {
    /// Every stage, in the order that data flows.
    pub const ALL: &[Self] =
        &[Self::Commands, Self::Loading, Self::Shading, Self::Setup, Self::Pixels, Self::Lighting, Self::Textures];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["commands", "loading", "shading", "setup", "pixels", "lighting", "textures"][self as usize]
    }
}

/// A feature whose cost nobody has published.
#[derive(Clone, Copy)]
pub(super) enum Estimate {
    ImmediateVertices,
    GeometryShader,
    Lighting,
    Fog,
    ProceduralTexture,
    Mipmaps,
    SeveralTextures,
    TransferWithinVram,
    /// The work is past one of Magpie's limits, and only a part of it is counted.
    CutShort,
}

/// The features in use that nobody has measured on a console. With any, a time is only an estimate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Estimates(u32);

impl Estimates {
    /// In the order of [`Estimate`].
    const NAMES: [&str; 9] = [
        "immediate-vertices",
        "geometry-shader",
        "lighting",
        "fog",
        "procedural-texture",
        "mipmaps",
        "several-textures",
        "transfer-within-vram",
        "cut-short",
    ];

    /// Whether everything in use has been measured.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The name of each feature, such as `lighting`.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        (0..).zip(Self::NAMES).filter(move |(bit, _)| self.0 >> bit & 1 != 0).map(|(_, name)| name)
    }

    pub(super) fn with(self, feature: Estimate, is_used: bool) -> Self {
        Self(self.0 | u32::from(is_used) << feature as u32)
    }

    pub(super) fn has(self, feature: Estimate) -> bool {
        self.0 >> feature as u32 & 1 != 0
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a draw costs, with the command words that lead up to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawCost {
    /// How many draws came before it, in all frames.
    pub number: u64,
    /// Where it was started.
    pub place: Place,
    /// When it begins, in cycles from the start of its frame.
    pub start: u64,
    /// How long it takes. Stages overlap, so this is less than their sum.
    pub cycles: u64,
    /// The stage that takes longest.
    pub limit: Stage,
    /// What was counted.
    pub work: Work,
    /// What makes the time an estimate.
    pub estimates: Estimates,
}

/// What a unit does between a start and its interrupt: a list with its jumps, a fill, a transfer or a copy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JobCost {
    /// The unit that does it.
    pub unit: Unit,
    /// The command that started it.
    pub place: Place,
    /// When it begins, in cycles from the start of its frame, with jobs queued as citro3d queues them.
    pub start: u64,
    /// How long the unit is busy, or the mistake that keeps it busy for ever.
    pub cycles: Result<u64, Code>,
    /// The bytes that a fill, a transfer or a copy moves.
    pub bytes: Traffic,
    /// Its part of [`FrameCost::draws`]. A job that hangs has none.
    pub draws: Range<usize>,
    /// What makes the time an estimate.
    pub estimates: Estimates,
    /// A bit for each bank of VRAM that a fill writes.
    pub(super) banks: u8,
    /// False for a draw that the CPU starts through registers, with no list.
    pub(super) interrupts: bool,
}

/// What a frame costs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameCost {
    /// The frame, from 0.
    pub number: u64,
    /// The time of the command lists alone, or the mistake that hangs the frame.
    pub p3d_cycles: Result<u64, Code>,
    /// What citro3d's `C3D_GetDrawingTime` shows: fills, lists, transfers and the system's overhead. Or the same mistake.
    pub drawing_cycles: Result<u64, Code>,
    /// Its jobs in order, up to [`MAX_LISTED`](Self::MAX_LISTED).
    pub jobs: Vec<JobCost>,
    /// Its draws in order, up to the same number.
    pub draws: Vec<DrawCost>,
    /// How many draws it has, listed or not.
    pub draw_count: u64,
    /// What makes its times estimates.
    pub estimates: Estimates,
}

impl FrameCost {
    /// The most jobs, and the most draws, that a frame lists. Its times include those past the limit.
    pub const MAX_LISTED: usize = 1 << 16;

    pub(super) fn new(number: u64) -> Self {
        let (jobs, draws, estimates) = Default::default();
        Self { number, p3d_cycles: Ok(0), drawing_cycles: Ok(0), jobs, draws, draw_count: 0, estimates }
    }
}
