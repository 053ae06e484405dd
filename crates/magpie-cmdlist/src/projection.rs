//! Projections to the chip's clip space.
//!
//! The chip keeps −w ≤ z ≤ 0, which is the convention of neither OpenGL nor Vulkan, and the screens are mounted on their
//! sides. So a projection from a general library does not work here, while its other matrices do. These take a
//! right-handed view space, in which x runs right, y runs up and the eye looks along −z. Under the default depth map,
//! the near plane has depth 1 and the far one 0.
//!
//! The results convert to an array of rows, and to the matrices of `glam` and `nalgebra` with their `mint` features.
//!
//! ```
//! use magpie_cmdlist::projection::{Surface, orthographic};
//!
//! let pixels = orthographic(Surface::Screen, [0.0, 400.0], [240.0, 0.0], [-1.0, 1.0])?;
//! let rows: [[f32; 4]; 4] = pixels.into();
//! assert_eq!(rows[1], [-0.005, 0.0, 0.0, 1.0]);
//! # Ok::<(), magpie_cmdlist::Error>(())
//! ```

use core::f32::consts::PI;

use mint::RowMatrix4;

use crate::Error;
use crate::check::require;

/// Where the picture will be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// On a screen. The picture is turned by a quarter, so that it is upright there.
    Screen,
    /// As a texture, with its top at t = 1.
    Texture,
}

impl Surface {
    fn orient(self, [x, y, z, w]: [[f32; 4]; 4]) -> RowMatrix4<f32> {
        match self {
            Self::Screen => [y, x.map(|entry| -entry), z, w].into(),
            Self::Texture => [x, y, z, w].into(),
        }
    }
}

/// A perspective with a vertical field of view in radians. `aspect` is the picture's width over its height as it is
/// seen, which is 400 / 240 for the top screen.
///
/// # Errors
/// `GL_INVALID_VALUE` unless the angle lies between 0 and π, the aspect is positive, and 0 < near < far.
pub fn perspective(
    surface: Surface,
    field_of_view: f32,
    aspect: f32,
    [near, far]: [f32; 2],
) -> Result<RowMatrix4<f32>, Error> {
    require!(
        0.0 < field_of_view && field_of_view < PI,
        "the field of view is {field_of_view}, and must lie between 0 and π radians"
    );
    require!(aspect > 0.0 && aspect.is_finite(), "the aspect is {aspect}, and must be positive");
    require!(
        0.0 < near && near < far && far.is_finite(),
        "the near and the far plane are at {near} and {far}, and must be finite with 0 < near < far"
    );
    let focal_length = 1.0 / libm::tanf(field_of_view / 2.0);
    let depth_scale = near / (near - far);
    Ok(surface.orient([
        [focal_length / aspect, 0.0, 0.0, 0.0],
        [0.0, focal_length, 0.0, 0.0],
        [0.0, 0.0, depth_scale, depth_scale * far],
        [0.0, 0.0, -1.0, 0.0],
    ]))
}

/// A parallel projection of a box: the x of its left and right side, the y of its bottom and top, and how far its near
/// and far side are from the eye.
///
/// # Errors
/// `GL_INVALID_VALUE` unless each pair is finite, and its two numbers differ.
pub fn orthographic(
    surface: Surface,
    [left, right]: [f32; 2],
    [bottom, top]: [f32; 2],
    [near, far]: [f32; 2],
) -> Result<RowMatrix4<f32>, Error> {
    for (names, from, to) in
        [("left and right", left, right), ("bottom and top", bottom, top), ("near and far", near, far)]
    {
        require!((to - from).is_normal(), "the box's {names} are {from} and {to}, and must be finite and differ");
    }
    let [width, height, depth] = [right - left, top - bottom, far - near];
    Ok(surface.orient([
        [2.0 / width, 0.0, 0.0, -(right + left) / width],
        [0.0, 2.0 / height, 0.0, -(top + bottom) / height],
        [0.0, 0.0, -1.0 / depth, -far / depth],
        [0.0, 0.0, 0.0, 1.0],
    ]))
}
