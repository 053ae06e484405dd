//! The pictures of one draw after another, of which most are the same or nearly so.

use std::collections::HashMap;
use std::sync::Arc;

use magpie_emu::{BufferKind, ColorChanges, DrawView, Picture, RenderTarget, TextureId};

/// Past this many pixels of textures, they are all forgotten.
const MAX_TEXELS: usize = 8 << 20;

#[derive(Default)]
pub struct Pictures {
    /// The latest colour buffer.
    target: Option<RenderTarget>,
    changes: ColorChanges,
    pixels: Vec<[u8; 4]>,
    textures: HashMap<TextureId, Arc<Picture>>,
    texels: usize,
}

impl Pictures {
    pub fn color(&mut self, view: &DrawView<'_>) -> Option<Picture> {
        let target = view.render_target();
        let [width, height] = target.address(BufferKind::Color).map(|_| target.size())?;
        if self.target.replace(target) != self.target {
            self.changes = ColorChanges::default();
            self.pixels.resize(width as usize * height as usize, [0; 4]);
        }
        self.changes.update(view, |[x, y], color| self.pixels[(y * width + x) as usize] = color);
        Picture::new(width, height, self.pixels.clone()).filter(|_| height > 0)
    }

    pub fn texture(&mut self, view: &DrawView<'_>, unit: usize) -> Option<Arc<Picture>> {
        let id = view.texture_id(unit)?;
        if let Some(known) = self.textures.get(&id) {
            return Some(known.clone());
        }
        if self.texels > MAX_TEXELS {
            (self.textures, self.texels) = Default::default();
        }
        let picture = Arc::new(view.texture(unit)?);
        self.texels += picture.pixels().len();
        self.textures.insert(id, picture.clone());
        Some(picture)
    }
}
