//! A little vector arithmetic.

use core::iter::Sum;
use core::ops::{Mul, Sub};

pub(crate) fn dot<T: Copy + Mul<Output = T> + Sum, const N: usize>(left: [T; N], right: [T; N]) -> T {
    (0..N).map(|axis| left[axis] * right[axis]).sum()
}

pub(crate) fn cross<T: Copy + Mul<Output = T> + Sub<Output = T>>([a, b, c]: [T; 3], [x, y, z]: [T; 3]) -> [T; 3] {
    [b * z - c * y, c * x - a * z, a * y - b * x]
}

pub(crate) fn length<const N: usize>(vector: [f32; N]) -> f32 {
    libm::sqrtf(dot(vector, vector))
}

/// `vector` at length 1, or zero if it has no direction.
pub(crate) fn unit<const N: usize>(vector: [f32; N]) -> [f32; N] {
    let length = length(vector);
    vector.map(|component| if length == 0.0 { 0.0 } else { component / length })
}
