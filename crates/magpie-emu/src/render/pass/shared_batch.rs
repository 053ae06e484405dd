//! Shades the vertices of several small draws in one batch.
//!
//! A user interface draws one quad at a time, with other uniforms for each. That would leave 12 of a batch's 16 lanes
//! idle, and set up the shader for every four vertices. So consecutive draws that differ only in their uniforms take
//! lanes side by side, and each lane gets the uniforms of its own draw.
//!
//! Which draws share a batch depends on how a pass is divided among threads, so it must never show. If anything
//! unusual happens in a shared batch, its results are dropped and each draw runs by itself.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use arrayvec::ArrayVec;

use crate::base::memory::Memory;
use crate::base::simd::{LANES, Level};
use crate::render::draw::Draw;
use crate::render::geometry::fault::Faults;
use crate::render::geometry::shader::Machine;
use crate::render::geometry::vertex::{Selection, Vertices};

/// The most indices of a draw that shares a batch: two quads, as triangles.
const MAX_INDICES: usize = 12;

/// A draw's part of a shared batch.
pub struct Seat {
    pub lanes: Range<usize>,
    /// Whether its plan is that of the seat before, so that the batch is in the mesh already as it needs it.
    pub has_same_plan: bool,
    /// The instructions that its vertices have run.
    pub instructions: u64,
}

/// The coming draws that have been looked at.
#[derive(Default)]
pub struct SharedBatch {
    /// A draw without a seat runs by itself.
    seats: VecDeque<Option<Seat>>,
}

impl SharedBatch {
    pub fn clear(&mut self) {
        self.seats.clear();
    }

    /// The seat of the next draw. Its vertices are among the machine's outputs.
    pub fn take_seat(&mut self) -> Option<Seat> {
        self.seats.pop_front().flatten()
    }

    /// Shades the first few of `draws` together, if they can be and the next has not been looked at yet.
    pub fn prepare(
        &mut self,
        level: Level,
        memory: &Memory,
        draws: &[Draw],
        selection: &mut Selection,
        machine: &mut Machine,
    ) {
        let [first, second, ..] = draws else { return };
        if !self.seats.is_empty() || !is_small(first) || !is_small(second) || !are_alike(first, second) {
            return;
        }
        let Some(uniforms_read) = first.shader.uniforms_of_straight_code() else { return };

        let mut numbers = ArrayVec::<u32, LANES>::new();
        let mut lanes = ArrayVec::<Range<usize>, LANES>::new();
        // A draw that the next continues has to hand over its last vertices, so it takes no part.
        for [draw, next] in draws.array_windows() {
            if !is_small(draw) || !next.restarts || !are_alike(first, draw) {
                break;
            }
            selection.select_distinct(&draw.vertices, memory);
            let start = numbers.len();
            if selection.numbers.is_empty() || numbers.try_extend_from_slice(&selection.numbers).is_err() {
                break;
            }
            lanes.push(start..numbers.len());
        }
        if lanes.len() < 2 {
            return;
        }

        machine.begin_draw(&first.shader, first.output_map.mapped);
        for (draw, lanes) in draws.iter().zip(&lanes).skip(1) {
            machine.give_lanes(level, lanes, &draw.shader, uniforms_read & first.shader.uniforms_unlike(&draw.shader));
        }
        let mut faults = Faults::default();
        let is_usual = first.shade(level, memory, &numbers, machine, &mut faults) && faults.len() == 0;
        let is_usual = is_usual && !machine.is_exact();
        let instructions_each = machine.instructions / numbers.len() as u64;
        for (nth, lanes) in lanes.into_iter().enumerate() {
            let has_same_plan = nth > 0 && Arc::ptr_eq(&draws[nth - 1].plan, &draws[nth].plan);
            let instructions = instructions_each * lanes.len() as u64;
            self.seats.push_back(is_usual.then_some(Seat { lanes, has_same_plan, instructions }));
        }
    }
}

fn is_small(draw: &Draw) -> bool {
    let has_arrays = !matches!(draw.vertices, Vertices::Immediate { .. });
    has_arrays && draw.vertices.count() <= MAX_INDICES && draw.restarts && draw.geometry.is_none()
}

fn are_alike(first: &Draw, other: &Draw) -> bool {
    Arc::ptr_eq(&first.layout, &other.layout)
        && first.output_map == other.output_map
        && first.shader.can_share_batch(&other.shader)
}
