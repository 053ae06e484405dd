//! A draw's shaders, and cheap names for its textures.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use super::DrawView;
use crate::render::fragment::texture::Image;
use crate::render::geometry::shader::ShaderUnit;

/// Equal ids mean equal pictures. A texture has a new one after its memory is written.
#[derive(Clone, Debug)]
pub struct TextureId(Weak<Image>);

impl PartialEq for TextureId {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Eq for TextureId {}

impl Hash for TextureId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

/// What a shader unit holds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShaderMemory<'a> {
    /// The code, up to the last word that was written.
    pub code: &'a [u32],
    /// The operand descriptors.
    pub descriptors: &'a [u32],
    /// The float uniforms, from `c0` on.
    pub uniforms: &'a [[f32; 4]],
}

impl<'a> ShaderMemory<'a> {
    fn of(unit: &'a ShaderUnit) -> Self {
        Self { code: unit.code(), descriptors: unit.descriptors(), uniforms: unit.uniforms() }
    }
}

impl DrawView<'_> {
    /// The id of the [texture](Self::texture) that it samples through unit 0, 1 or 2.
    pub fn texture_id(&self, unit: usize) -> Option<TextureId> {
        Some(TextureId(Arc::downgrade(&self.draw.plan.fragment.samplers.get(unit)?.as_ref()?.image)))
    }

    /// Its vertex shader.
    pub fn vertex_shader(&self) -> ShaderMemory<'_> {
        ShaderMemory::of(&self.processor.units[0])
    }

    /// Its geometry shader, if it has one.
    pub fn geometry_shader(&self) -> Option<ShaderMemory<'_>> {
        self.draw.geometry.as_ref().map(|_| ShaderMemory::of(&self.processor.units[1]))
    }
}
