//! The float uniforms, in a form that is cheap to keep for each of many draws.

use std::sync::Arc;

use magpie_pica::shader::FLOAT_UNIFORMS;

use super::arithmetic::is_subnormal;

/// A relative read wraps at 128, and past the real uniforms it gives ones (measured: citra-emu/citra pull 6910).
pub type UniformValues = [[f32; 4]; 128];

/// A matrix and a few vectors, which is what mostly changes from one draw to the next.
const MAX_CHANGES: usize = 6;

/// Values that draws share, and the few that have changed since.
#[derive(Clone)]
pub struct Uniforms {
    shared: Arc<UniformValues>,
    changes: Changes,
    /// A bit for each uniform that has a subnormal component.
    subnormal: u128,
}

/// Plain arrays, which are copied for every draw in a few instructions.
#[derive(Clone, Copy, Default)]
struct Changes {
    values: [[f32; 4]; MAX_CHANGES],
    indices: [u8; MAX_CHANGES],
    count: u8,
}

impl Changes {
    fn iter(&self) -> impl Iterator<Item = (usize, [f32; 4])> {
        self.indices.iter().zip(&self.values).take(self.count.into()).map(|(&index, &value)| (index.into(), value))
    }

    /// Says whether there was room.
    fn try_set(&mut self, index: usize, value: [f32; 4]) -> bool {
        let place = self.iter().position(|(changed, _)| changed == index).unwrap_or(self.count.into());
        if place < MAX_CHANGES {
            (self.indices[place], self.values[place]) = (index as u8, value);
            self.count = self.count.max(place as u8 + 1);
        }
        place < MAX_CHANGES
    }
}

impl Default for Uniforms {
    fn default() -> Self {
        let values = std::array::from_fn(|index| [if index < FLOAT_UNIFORMS { 0.0 } else { 1.0 }; 4]);
        Self { shared: Arc::new(values), changes: Changes::default(), subnormal: 0 }
    }
}

impl Uniforms {
    /// `index` must be that of a real uniform.
    #[inline]
    pub fn set(&mut self, index: usize, value: [f32; 4]) {
        self.subnormal &= !(1 << index);
        self.subnormal |= u128::from(value.into_iter().any(is_subnormal)) << index;
        if !self.changes.try_set(index, value) {
            let shared = Arc::make_mut(&mut self.shared);
            for (index, value) in std::mem::take(&mut self.changes).iter() {
                shared[index] = value;
            }
            shared[index] = value;
        }
    }

    pub fn get(&self, index: usize) -> [f32; 4] {
        self.changes.iter().find(|&(changed, _)| changed == index).map_or(self.shared[index], |(_, value)| value)
    }

    /// A bit for each uniform that may have another value in `other`.
    pub fn unlike(&self, other: &Self) -> u128 {
        if !Arc::ptr_eq(&self.shared, &other.shared) {
            return u128::MAX;
        }
        self.changes.iter().chain(other.changes.iter()).fold(0, |set, (index, _)| set | 1 << index)
    }

    pub fn has_subnormals(&self) -> bool {
        self.subnormal != 0
    }

    pub fn copy_to(&self, values: &mut UniformValues) {
        values[..FLOAT_UNIFORMS].copy_from_slice(&self.shared[..FLOAT_UNIFORMS]);
        for (index, value) in self.changes.iter() {
            values[index] = value;
        }
    }

    pub fn values(&self) -> UniformValues {
        let mut values = *self.shared;
        self.copy_to(&mut values);
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_copy_keeps_the_values_of_its_time() {
        let (mut uniforms, mut copies) = (Uniforms::default(), Vec::new());
        let mut expected = uniforms.values();
        for step in 0..60 {
            let (index, value) = (step * step % 23, [step as f32; 4]);
            uniforms.set(index, value);
            expected[index] = value;
            copies.push((uniforms.clone(), expected));
        }
        assert!(copies.iter().all(|(copy, expected)| copy.values() == *expected));
    }
}
