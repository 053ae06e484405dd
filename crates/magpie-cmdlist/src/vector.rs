//! A little vector arithmetic.

pub(crate) fn dot<const N: usize>(left: [f32; N], right: [f32; N]) -> f32 {
    (0..N).map(|axis| left[axis] * right[axis]).sum()
}

pub(crate) fn cross([a, b, c]: [f32; 3], [x, y, z]: [f32; 3]) -> [f32; 3] {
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
