//! The textures and shaders that draws use, each stored when it is first seen.

use std::collections::HashMap;

use magpie_emu::{DrawView, ShaderMemory, TextureId};
use magpie_pica::assembly::Listing;
use serde::Serialize;

use crate::blobs::{Blobs, StoredPicture};

const TEXTURE_UNITS: usize = 3;

#[derive(Default)]
pub struct Resources {
    textures: HashMap<TextureId, Option<StoredPicture>>,
    /// The blob of each program's listing, by its code and then its descriptors.
    listings: HashMap<Vec<u32>, usize>,
}

/// What one draw uses.
#[derive(Serialize)]
pub struct Used {
    textures: Vec<Texture>,
    /// The vertex shader's listing, and the geometry shader's if there is one.
    shaders: Vec<usize>,
}

#[derive(Serialize)]
struct Texture {
    unit: usize,
    address: u32,
    faces: usize,
    picture: StoredPicture,
}

impl Resources {
    pub fn of(&mut self, draw: &DrawView<'_>, blobs: &mut Blobs) -> Used {
        let shaders = [Some(draw.vertex_shader()), draw.geometry_shader()].into_iter().flatten();
        Used {
            textures: (0..TEXTURE_UNITS).filter_map(|unit| self.texture(draw, unit, blobs)).collect(),
            shaders: shaders.map(|shader| self.listing(shader, blobs)).collect(),
        }
    }

    fn texture(&mut self, draw: &DrawView<'_>, unit: usize, blobs: &mut Blobs) -> Option<Texture> {
        let store = || draw.texture(unit).map(|picture| blobs.add_picture(&picture));
        let picture = (*self.textures.entry(draw.texture_id(unit)?).or_insert_with(store))?;
        Some(Texture { unit, address: draw.texture_address(unit)?, faces: draw.texture_faces(unit)?, picture })
    }

    fn listing(&mut self, ShaderMemory { code, descriptors, .. }: ShaderMemory<'_>, blobs: &mut Blobs) -> usize {
        let store = || blobs.add_json(&lines(&Listing::new(code, descriptors).to_string()));
        *self.listings.entry([code, descriptors].concat()).or_insert_with(store)
    }
}

/// A line of a listing.
#[derive(Serialize)]
struct Line<'a> {
    /// The word of the code that it stands for, unless it is a label or a directive.
    word: Option<u16>,
    text: &'a str,
}

fn lines(listing: &str) -> Vec<Line<'_>> {
    let mut words = 0..;
    let is_instruction = |text: &str| !text.ends_with(':') && (!text.starts_with('.') || text.starts_with(".word"));
    listing
        .lines()
        .map(|text| Line { word: is_instruction(text.trim()).then(|| words.next()).flatten(), text })
        .collect()
}
