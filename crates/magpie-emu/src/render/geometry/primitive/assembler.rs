//! Groups vertices into triangles.

use magpie_pica::register::choices::Primitive;

/// The vertices of an unfinished triangle, strip or fan.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assembler<V> {
    held: [V; 2],
    count: usize,
    /// Which vertex a strip replaces next. Replacing each in turn keeps the winding.
    oldest: usize,
}

impl<V: Copy> Assembler<V> {
    #[inline(always)]
    pub fn push(&mut self, primitive: Primitive, vertex: V) -> Option<[V; 3]> {
        if self.count < 2 {
            self.held[self.count] = vertex;
            self.count += 1;
            return None;
        }
        let triangle = [self.held[0], self.held[1], vertex];
        match primitive {
            Primitive::Triangles | Primitive::Geometry => self.count = 0,
            Primitive::Fan => self.held[1] = vertex,
            Primitive::Strip => {
                self.held[self.oldest % 2] = vertex;
                self.oldest ^= 1;
            }
        }
        Some(triangle)
    }

    /// One that holds the first `count` of `held`.
    pub fn resumed(held: [V; 2], count: usize, oldest: usize) -> Self {
        Self { held, count, oldest }
    }

    /// Forgets the vertices that it holds.
    pub fn restart(&mut self) {
        (self.count, self.oldest) = (0, 0);
    }

    pub fn oldest(&self) -> usize {
        self.oldest
    }

    pub fn held(&self) -> &[V] {
        &self.held[..self.count]
    }

    /// The same state, with another name for each held vertex.
    pub fn map<W: Copy + Default>(&self, mut rename: impl FnMut(usize, V) -> W) -> Assembler<W> {
        let held = std::array::from_fn(|at| if at < self.count { rename(at, self.held[at]) } else { W::default() });
        Assembler { held, count: self.count, oldest: self.oldest }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn triangles(primitive: Primitive) -> Vec<[u32; 3]> {
        let mut assembler = Assembler::default();
        (0..6).filter_map(|vertex| assembler.push(primitive, vertex)).collect()
    }

    #[test]
    fn each_primitive_keeps_one_winding() {
        assert_eq!(triangles(Primitive::Triangles), [[0, 1, 2], [3, 4, 5]]);
        assert_eq!(triangles(Primitive::Strip), [[0, 1, 2], [2, 1, 3], [2, 3, 4], [4, 3, 5]]);
        assert_eq!(triangles(Primitive::Fan), [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 5]]);
    }
}
