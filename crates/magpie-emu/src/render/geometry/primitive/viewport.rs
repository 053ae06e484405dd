//! Where clip space lands in the render buffers.
//!
//! From here on y counts rows of memory, so that nothing later needs to know of the usual vertical flip.

use fearless_simd::i16x32;
use magpie_pica::register::choices::{Culling, Scissor};
use magpie_pica::register::*;

use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::position::{Position, Positions};
use crate::render::target::Target;

/// Vertices snap to this fraction of a pixel (assumed).
pub const SUBPIXELS: i32 = 256;
/// Triangles are cut only where they leave this range of pixels, within which edge functions fit 32 bits. Inside it
/// the viewport acts as a scissor box, which gives the same pixels without rounding new vertices.
const GUARD_BAND: [f32; 2] = [-760.0, 1784.0];
/// Half a step of float24, by which a vertex may miss the depth range and count as on it.
const DEPTH_SLACK: f32 = 1.0 / (1 << 17) as f32;
/// Keeps the division by w finite.
const LEAST_W: f32 = 1e-18;
/// For each plane but the user's, the one axis besides w that it measures.
const FIXED_PLANE_AXES: [usize; 7] = [2, 2, 2, 0, 0, 1, 1];
/// The index of the user's plane.
const USER_PLANE: usize = FIXED_PLANE_AXES.len();

/// Sixteen vertices as the rasteriser sees them. Positions are in subpixels.
#[derive(Clone, Copy)]
pub struct Corners<S: Simd> {
    pub x: Ints<S>,
    pub y: Ints<S>,
    pub depth: Floats<S>,
    pub inverse_w: Floats<S>,
}

/// Pixels from `left` and `top` up to, but without, `right` and `bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rectangle {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rectangle {
    fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    /// Which `positions` it holds. It must not be empty.
    #[inline(always)]
    fn holds<S: Simd>(self, Positions(positions): Positions<S>) -> Mask<S> {
        // As pairs of 16 bits, both coordinates are clamped at once. A position is inside if that changes nothing.
        let simd = positions.token();
        let first = Ints::splat(simd, self.left & 0xFFFF | self.top << 16).bitcast::<i16x32<S>>();
        let last = Ints::splat(simd, (self.right - 1) & 0xFFFF | (self.bottom - 1) << 16).bitcast::<i16x32<S>>();
        positions.bitcast::<i16x32<S>>().max(first).min(last).bitcast::<Words<S>>().simd_eq(positions)
    }

    /// From window coordinates to rows of memory.
    fn in_rows_of(self, target: &Target) -> Self {
        let height = target.height as i32;
        if target.is_flipped { Self { top: height - self.bottom, bottom: height - self.top, ..self } } else { self }
    }
}

/// The side of a plane in clip space on which `normal · position` is at least `least`.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    normal: [f32; 4],
    least: f32,
}

impl Plane {
    pub fn through_origin(normal: [f32; 4]) -> Self {
        Self { normal, least: 0.0 }
    }

    /// Negative outside. It serves one vertex or a vector of them, with the same rounding.
    #[inline(always)]
    pub fn distance<T>(&self, [x, y, z, w]: [T; 4]) -> T
    where
        T: std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T> + std::ops::Sub<f32, Output = T>,
    {
        x * self.normal[0] + y * self.normal[1] + z * self.normal[2] + w * self.normal[3] - self.least
    }
}

#[derive(Clone, Debug)]
pub struct Viewport {
    half_size: [f32; 2],
    centre: [f32; 2],
    /// The buffer's height in subpixels, if rows run against y.
    flip: Option<i32>,
    depth_scale: f32,
    depth_offset: f32,
    planes: [Plane; 8],
    has_user_plane: bool,
    /// Whether triangles of negative and of positive area in memory's rows are dropped.
    pub culls_negative: bool,
    pub culls_positive: bool,
    /// The pixels that may be drawn.
    pub bounds: Rectangle,
    /// The pixels within those that the scissor test takes out.
    pub hole: Option<Rectangle>,
}

impl Viewport {
    pub fn new(registers: &Registers, target: &Target) -> Self {
        let half_size = [registers.float(viewport_width::VALUE), registers.float(viewport_height::VALUE)];
        let corner = [registers.float(viewport_xy::X), registers.float(viewport_xy::Y)];
        let centre = [corner[0] + half_size[0], corner[1] + half_size[1]];
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            let far = corner[axis] + 2.0 * half_size[axis];
            let first_pixel_from = |edge: f32| (edge.clamp(GUARD_BAND[0], GUARD_BAND[1]) - 0.5).ceil() as i32;
            (first_pixel_from(corner[axis].min(far)), first_pixel_from(corner[axis].max(far)))
        });
        let buffer = Rectangle { left: 0, top: 0, right: target.width as i32, bottom: target.height as i32 };
        let bounds = Rectangle { left, top, right, bottom }.in_rows_of(target).intersection(buffer);
        let scissor = scissor_box(registers).in_rows_of(target);
        let scissor_mode = registers.choice(scissortest_mode::MODE);
        // Mode 3 drops nothing, like mode 0 (measured: azahar-emu/azahar pull 2396).
        let culling = registers.choice(faceculling_config::MODE).unwrap_or(Culling::None);
        let (culls_front, culls_back) = (culling == Culling::Front, culling == Culling::Back);
        Self {
            half_size,
            centre,
            flip: target.is_flipped.then_some(target.height as i32 * SUBPIXELS),
            depth_scale: registers.float(depthmap_scale::VALUE),
            depth_offset: registers.float(depthmap_offset::VALUE),
            planes: planes(registers, half_size, centre),
            has_user_plane: registers.flag(fragop_clip::ENABLE),
            culls_negative: if target.is_flipped { culls_front } else { culls_back },
            culls_positive: if target.is_flipped { culls_back } else { culls_front },
            bounds: if scissor_mode == Some(Scissor::Inside) { bounds.intersection(scissor) } else { bounds },
            hole: (scissor_mode == Some(Scissor::Outside) && !scissor.is_empty()).then_some(scissor),
        }
    }

    #[inline(always)]
    pub fn planes(&self) -> &[Plane] {
        &self.planes[..USER_PLANE + usize::from(self.has_user_plane)]
    }

    /// The planes within which positions can be projected: that of w, and the guard band.
    pub fn guard_planes(&self) -> &[Plane] {
        &self.planes[2..7]
    }

    /// Whether a triangle whose drawable pixels lie from `first` up to `end` may cover others in the same 4×4 blocks.
    #[inline(always)]
    pub fn cuts(&self, first: Position, end: Position) -> bool {
        let Rectangle { left, top, right, bottom } = self.bounds;
        // There is no branch here, since the outcomes change from one triangle to the next.
        let stops_in_block = |side: u32, limit: i32| (side.cast_signed() == limit) & (limit & 3 != 0);
        let across = stops_in_block(first.x(), left) | stops_in_block(end.x(), right);
        let down = stops_in_block(first.y(), top) | stops_in_block(end.y(), bottom);
        self.hole.is_some() | across | down
    }

    /// Whether [`Self::cuts`] can be true of any triangle.
    #[inline(always)]
    pub fn may_cut(&self) -> bool {
        let Rectangle { left, top, right, bottom } = self.bounds;
        self.hole.is_some() || (left | top | right | bottom) & 3 != 0
    }

    /// A bit for each of these pixels that may be drawn, given that some pixel may.
    #[inline(always)]
    pub fn drawable<S: Simd>(&self, positions: Positions<S>) -> u16 {
        let in_hole = if let Some(hole) = self.hole { bits(hole.holds(positions)) } else { 0 };
        bits(self.bounds.holds(positions)) & !in_hole
    }

    /// A bit for each plane that a finite position is outside.
    #[inline(always)]
    pub fn outside<S: Simd>(&self, position: [Floats<S>; 4]) -> Words<S> {
        let mut outside = Words::splat(position[0].token(), 0);
        // The terms that the fixed planes leave out are zero.
        each!(index in [0, 1, 2, 3, 4, 5, 6] => {
            let (Plane { normal, least }, axis) = (&self.planes[index], FIXED_PLANE_AXES[index]);
            let is_inside = (position[axis] * normal[axis] + position[3] * normal[3]).simd_ge(*least);
            outside |= bit_unless(is_inside, index);
        });
        if self.has_user_plane {
            outside |= bit_unless(self.planes[USER_PLANE].distance(position).simd_ge(0.0), USER_PLANE);
        }
        outside
    }

    #[inline(always)]
    pub fn project<S: Simd>(&self, position: [Floats<S>; 4]) -> Corners<S> {
        let inverse_w = position[3].recip();
        let [x, y] = each!(axis in [0, 1] => {
            let pixel = position[axis] * inverse_w * self.half_size[axis] + self.centre[axis];
            (clamp(pixel, GUARD_BAND[0], GUARD_BAND[1]) * SUBPIXELS as f32).round_ties_even().to_int::<Ints<S>>()
        });
        let y = match self.flip {
            Some(height) => -y + height,
            None => y,
        };
        Corners { x, y, depth: position[2] * inverse_w * self.depth_scale + self.depth_offset, inverse_w }
    }
}

/// Bit `index`, in the lanes that are not inside.
#[inline(always)]
fn bit_unless<S: Simd>(is_inside: Mask<S>, index: usize) -> Words<S> {
    (!is_inside).to_vector().cast_unsigned() & 1u32 << index
}

fn scissor_box(registers: &Registers) -> Rectangle {
    Rectangle {
        left: registers.get(scissortest_pos::X) as i32,
        top: registers.get(scissortest_pos::Y) as i32,
        right: registers.get(scissortest_dim::X) as i32 + 1,
        bottom: registers.get(scissortest_dim::Y) as i32 + 1,
    }
}

/// The clip volume is −w ≤ z ≤ 0 (measured: citra-emu/citra pull 2884). The user's plane comes last.
fn planes(registers: &Registers, half_size: [f32; 2], centre: [f32; 2]) -> [Plane; 8] {
    let [least, most] = GUARD_BAND;
    [
        Plane::through_origin([0.0, 0.0, 1.0, 1.0 + DEPTH_SLACK]),
        Plane::through_origin([0.0, 0.0, -1.0, DEPTH_SLACK]),
        Plane { normal: [0.0, 0.0, 0.0, 1.0], least: LEAST_W },
        Plane::through_origin([half_size[0], 0.0, 0.0, centre[0] - least]),
        Plane::through_origin([-half_size[0], 0.0, 0.0, most - centre[0]]),
        Plane::through_origin([0.0, half_size[1], 0.0, centre[1] - least]),
        Plane::through_origin([0.0, -half_size[1], 0.0, most - centre[1]]),
        Plane::through_origin(std::array::from_fn(|axis| registers.instance(axis).float(fragop_clip_data::VALUE))),
    ]
}
