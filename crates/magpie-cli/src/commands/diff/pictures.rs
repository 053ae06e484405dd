//! The pictures of one draw after another, of which most are the same or nearly so.

use std::collections::HashMap;
use std::sync::Arc;

use magpie_emu::{BufferCopy, BufferKind, DrawView, Picture, RenderTarget, TextureId};

/// Past this many pixels of textures, they are all forgotten.
const MAX_TEXELS: usize = 8 << 20;

#[derive(Default)]
pub struct Pictures {
    /// The latest colour buffer.
    target: Option<RenderTarget>,
    copy: BufferCopy,
    pixels: Vec<[u8; 4]>,
    textures: HashMap<TextureId, Arc<Picture>>,
    texels: usize,
}

impl Pictures {
    pub fn color(&mut self, view: &DrawView<'_>) -> Option<Picture> {
        let target = view.render_target();
        let [width, height] = target.address(BufferKind::Color).map(|_| target.size())?;
        if self.target.replace(target) != self.target {
            self.copy = BufferCopy::default();
            self.pixels.resize(width as usize * height as usize, [0; 4]);
        }
        for pixel in self.copy.update(view, BufferKind::Color) {
            // A row of memory is a column of the picture, from the bottom up.
            let (x, y) = (pixel / height, height - 1 - pixel % height);
            self.pixels[(y * width + x) as usize] = self.copy.pixels()[pixel as usize].to_be_bytes();
        }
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
