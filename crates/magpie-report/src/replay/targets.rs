//! What happens to a frame's render buffers, as patches and whole pictures.

use magpie_emu::{BufferCopy, BufferKind, DrawView, RenderTarget};
use serde::Serialize;
use serde_json::{Value, json};

use crate::blobs::{Blobs, Draft, Encoded, Slice};
use crate::patch::{Content, Plane};

/// A change to one buffer.
#[derive(Serialize)]
pub struct Update {
    buffer: Content,
    #[serde(flatten)]
    pixels: Pixels,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Pixels {
    /// A whole picture. As a blob of its own it is stored once, though it recurs in other frames or as a texture.
    Blob(usize),
    Patch(Slice),
}

struct Known {
    target: RenderTarget,
    color: BufferCopy,
    depth: BufferCopy,
}

#[derive(Default)]
pub struct Targets {
    known: Vec<Known>,
    pub patches: Draft,
    /// The size of every update so far, at four bytes a pixel.
    pub bytes: usize,
}

impl Targets {
    /// The place of a draw's target in the frame's list.
    pub fn number_of(&mut self, draw: &DrawView<'_>) -> usize {
        let target = draw.render_target();
        self.known.iter().rposition(|known| known.target == target).unwrap_or_else(|| {
            self.known.push(Known { target, color: BufferCopy::default(), depth: BufferCopy::default() });
            self.known.len() - 1
        })
    }

    /// Stores what has changed in a draw's target since that was last looked at.
    pub fn update(&mut self, draw: &DrawView<'_>, blobs: &mut Blobs) -> Vec<Update> {
        let number = self.number_of(draw);
        let Known { target, color, depth } = &mut self.known[number];
        let mut updates = Vec::new();
        for (copy, kind, content) in
            [(color, BufferKind::Color, Content::Color), (depth, BufferKind::Depth, Content::Depth)]
        {
            let changed = copy.update(draw, kind);
            // A picture of a target is turned a quarter, so its height is the length of a row in memory.
            let plane = Plane { content, width: target.size()[1], words: copy.pixels() };
            let pixels = match changed.len() {
                0 => continue,
                count if count > plane.words.len() / 2 => {
                    Pixels::Blob(blobs.add_encoded(Encoded::of_plane(plane)).blob)
                }
                _ => Pixels::Patch(self.patches.append(&plane.patch(&changed))),
            };
            self.bytes += size_of_val(&changed[..]);
            updates.push(Update { buffer: content, pixels });
        }
        updates
    }

    pub fn descriptions(&self) -> Vec<Value> {
        let describe = |Known { target, .. }: &Known| {
            let [height, width] = target.size();
            json!({
                "width": width,
                "height": height,
                "color": target.address(BufferKind::Color),
                "depth": target.address(BufferKind::Depth),
                "depthBits": target.bits(BufferKind::Depth).unwrap_or(0),
                "hasStencil": target.bits(BufferKind::Stencil).is_some(),
            })
        };
        self.known.iter().map(describe).collect()
    }
}
