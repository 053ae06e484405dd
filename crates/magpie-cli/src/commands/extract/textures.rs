//! Which textures are new, and which targets are textures.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};

use magpie_emu::{BufferKind, Command, DrawView, Emulator, Picture, RenderTarget, TextureId};

use crate::features::TEXTURE_UNITS;

#[derive(Default)]
pub struct Textures {
    /// Those that have been looked at. An id changes only when the texture's memory is written.
    seen: HashSet<TextureId>,
    hasher: RandomState,
    /// The hashes of the pictures that have been taken from each address.
    taken: BTreeMap<u32, HashSet<u64>>,
}

impl Textures {
    /// The name and the picture of the texture that a draw samples through `unit`, unless that has been taken.
    pub fn take_new(&mut self, draw: &DrawView<'_>, unit: usize) -> Option<(String, Picture)> {
        if !self.seen.insert(draw.texture_id(unit)?) {
            return None;
        }
        let (address, picture) = draw.texture_address(unit).zip(draw.texture(unit))?;
        let taken = self.taken.entry(address).or_default();
        let is_new = taken.insert(self.hasher.hash_one((picture.width(), picture.pixels().as_flattened())));
        is_new.then(|| (format!("texture_{address:08x}_{}", taken.len() - 1), picture))
    }
}

/// What has been done with buffers so far, by their addresses.
#[derive(Default)]
pub struct Uses {
    sampled: BTreeSet<u32>,
    untiled: BTreeSet<u32>,
}

impl Uses {
    pub fn note(&mut self, emulator: &Emulator, command: &Command) {
        self.untiled.extend(emulator.untiled_by(command));
    }

    pub fn observe(&mut self, draw: &DrawView<'_>) {
        self.sampled.extend((0..TEXTURE_UNITS).filter_map(|unit| draw.texture_address(unit)));
    }

    /// Whether a target is sampled, or has a texture's size while other buffers go to the screens. One that is untiled
    /// for a screen never counts.
    pub fn is_off_screen(&self, target: &RenderTarget) -> bool {
        let Some(address) = target.address(BufferKind::Color).or(target.address(BufferKind::Depth)) else {
            return false;
        };
        let could_be_texture = target.size().iter().all(|side| side.is_power_of_two()) && !self.untiled.is_empty();
        (self.sampled.contains(&address) || could_be_texture) && !self.untiled.contains(&address)
    }
}

#[cfg(test)]
mod tests {
    use magpie_dump::Dump;

    use super::*;

    #[test]
    fn a_texture_is_not_decoded_again_for_a_second_draw() {
        let cube = Dump::from_reader("cube", &include_bytes!("../../../demo.mgs")[..], None).unwrap();
        let commands: Vec<Command> = cube.collect::<Result<_, _>>().unwrap();
        let lists = commands.iter().filter(|command| matches!(command, Command::RunWords(_)));
        let (mut emulator, mut textures, mut is_decoded) = (Emulator::new(), Textures::default(), Vec::new());
        for command in commands.iter().chain(lists) {
            let observe = |draw: &DrawView<'_>| {
                // Without the hashes, any picture that is decoded counts as new.
                textures.taken.clear();
                is_decoded.push(textures.take_new(draw, 0).is_some());
            };
            emulator.execute_with(command, observe).unwrap();
        }
        assert_eq!(is_decoded, [true, false]);
    }
}
