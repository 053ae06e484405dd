//! Sixteen vectors in space.

use std::ops::{Add, Mul, Sub};

use crate::base::simd::*;
use crate::render::column::Column;

#[derive(Clone, Copy)]
pub struct Vectors<S: Simd>(pub [Floats<S>; 3]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, vector: [f32; 3]) -> Self {
        Self(each!(axis in [0, 1, 2] => Floats::splat(simd, vector[axis])))
    }

    #[inline(always)]
    pub fn load(simd: S, columns: &[Column; 3], at: usize) -> Self {
        Self(each!(axis in [0, 1, 2] => columns[axis][at].floats(simd)))
    }

    #[inline(always)]
    pub fn store(self, columns: &mut [Column; 3], at: usize) {
        for (column, &values) in columns.iter_mut().zip(&self.0) {
            column[at] = Lanes::of(values);
        }
    }

    #[inline(always)]
    pub fn dot(self, Self(other): Self) -> Floats<S> {
        self.0[0] * other[0] + self.0[1] * other[1] + self.0[2] * other[2]
    }

    #[inline(always)]
    pub fn direction(self) -> Self {
        self * inverse_length(self.dot(self))
    }

    #[inline(always)]
    pub fn direction_and_length(self) -> (Self, Floats<S>) {
        let squared = self.dot(self);
        let inverse = inverse_length(squared);
        (self * inverse, squared * inverse)
    }

    #[inline(always)]
    fn cross(self, Self([u, v, w]): Self) -> Self {
        let [x, y, z] = self.0;
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }

    /// Turned by the quaternion (`axis`, `w`), which need not have unit length.
    #[inline(always)]
    pub fn rotated(self, axis: Self, w: Floats<S>) -> Self {
        let scale = at_least(axis.dot(axis) + w * w, f32::MIN_POSITIVE).recip() * 2.0;
        self + axis.cross(axis.cross(self) + self * w) * scale
    }
}

/// What brings a vector of this squared length to unit length. A zero vector stays zero.
#[inline(always)]
fn inverse_length<S: Simd>(squared: Floats<S>) -> Floats<S> {
    at_least(squared, f32::MIN_POSITIVE).sqrt().recip()
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(each!(axis in [0, 1, 2] => self.0[axis] + other.0[axis]))
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(each!(axis in [0, 1, 2] => self.0[axis] - other.0[axis]))
    }
}

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Floats<S>) -> Self {
        Self(each!(axis in [0, 1, 2] => self.0[axis] * factor))
    }
}
