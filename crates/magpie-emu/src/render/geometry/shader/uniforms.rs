//! The float uniforms, in a form that is cheap to keep for each of many draws.

use std::sync::Arc;

use arrayvec::ArrayVec;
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
    changes: ArrayVec<(u8, [f32; 4]), MAX_CHANGES>,
    /// A bit for each uniform that has a subnormal component.
    subnormal: u128,
}

impl Default for Uniforms {
    fn default() -> Self {
        let values = std::array::from_fn(|index| [if index < FLOAT_UNIFORMS { 0.0 } else { 1.0 }; 4]);
        Self { shared: Arc::new(values), changes: ArrayVec::new(), subnormal: 0 }
    }
}

impl Uniforms {
    /// `index` must be that of a real uniform.
    pub fn set(&mut self, index: usize, value: [f32; 4]) {
        self.subnormal &= !(1 << index);
        self.subnormal |= u128::from(value.into_iter().any(is_subnormal)) << index;
        if let Some((_, changed)) = self.changes.iter_mut().find(|(changed, _)| usize::from(*changed) == index) {
            *changed = value;
        } else if self.changes.try_push((index as u8, value)).is_err() {
            let shared = Arc::make_mut(&mut self.shared);
            self.changes.drain(..).for_each(|(index, value)| shared[usize::from(index)] = value);
            shared[index] = value;
        }
    }

    pub fn has_subnormals(&self) -> bool {
        self.subnormal != 0
    }

    pub fn copy_to(&self, values: &mut UniformValues) {
        values[..FLOAT_UNIFORMS].copy_from_slice(&self.shared[..FLOAT_UNIFORMS]);
        self.changes.iter().for_each(|&(index, value)| values[usize::from(index)] = value);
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
