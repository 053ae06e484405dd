//! The system font, in the BCFNT format (documented: 3dbrew, BCFNT and System Font).
//!
//! The console's own font is not free, so the built-in one is drawn from Roboto: see `NOTICE`. It is committed as
//! bitmaps, so that no picture changes with a rasteriser's version. `examples/draw_font.rs` draws it again.

mod archive;

use std::fmt;
use std::sync::Arc;

use crate::limits;
use crate::loader::{Damage, LoadError};

const BUILT_IN: &[u8] = include_bytes!("system.bcfnt");
/// A font in a file has offsets, and one in the shared block has addresses.
const IN_A_FILE: &[u8; 4] = b"CFNT";
const IN_MEMORY: &[u8; 4] = b"CFNU";
/// The shared block has a header before the font: a state, a region and the font's size.
const BLOCK_HEADER_BYTES: usize = 0x80;
const LOADED: u32 = 2;
const STANDARD_REGION: u32 = 1;

const FILE_SIZE_AT: usize = 12;
const INFO_AT: usize = 20;
/// The links from the information to the sheets' description, to the first widths, and to the first map of codes.
const SHEETS_LINK_AT: usize = INFO_AT + 16;
const WIDTHS_LINK_AT: usize = INFO_AT + 20;
const MAPS_LINK_AT: usize = INFO_AT + 24;
/// A section begins with its name and its size. Links point past those.
const SECTION_HEADER_BYTES: usize = 8;

/// The font that citro2d and other libraries draw text with. The default is the built-in one.
#[derive(Clone)]
pub struct Font {
    /// The font as a file has it.
    bytes: Arc<[u8]>,
    /// Where its links are.
    links: Arc<[usize]>,
}

impl Default for Font {
    fn default() -> Self {
        Self::read(BUILT_IN).expect("the built-in font is whole")
    }
}

impl Font {
    /// Reads a `.bcfnt` file, such as `mkbcfnt` makes, or a dump of a console's shared font. Errors call it `name`.
    ///
    /// # Errors
    /// The file is foreign, damaged, or past [its limit](limits::FONT_BYTES).
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, LoadError> {
        let dumped = bytes.get(BLOCK_HEADER_BYTES..).filter(|rest| rest.starts_with(IN_MEMORY));
        Self::read(dumped.unwrap_or(bytes)).map_err(|damage| damage.in_file(name))
    }

    fn read(bytes: &[u8]) -> Result<Self, Damage> {
        if !bytes.starts_with(IN_A_FILE) && !bytes.starts_with(IN_MEMORY) {
            return Err(Damage::at(0, "this is not a BCFNT font; devkitPro's mkbcfnt makes one from a TrueType font"));
        }
        if bytes.len() > limits::FONT_BYTES {
            let cause = format!("the font is past the {} bytes that a console has for it", limits::FONT_BYTES);
            return Err(Damage::at(limits::FONT_BYTES, cause));
        }
        if word_at(bytes, FILE_SIZE_AT)? as usize > bytes.len() {
            return Err(Damage::at(bytes.len(), "the font is cut short"));
        }
        // The sheets' section comes straight after the information, so its link tells where the font was in memory.
        let sheets = (INFO_AT + SECTION_HEADER_BYTES) as u32;
        let base = word_at(bytes, SHEETS_LINK_AT)?.wrapping_sub(sheets.wrapping_add(word_at(bytes, INFO_AT + 4)?));
        let base = if bytes.starts_with(IN_MEMORY) { base } else { 0 };
        let links = find_links(bytes, base)?;
        let mut bytes = bytes.to_vec();
        shift_links(&mut bytes, &links, base.wrapping_neg());
        bytes[..4].copy_from_slice(IN_A_FILE);
        Ok(Self { bytes: bytes.into(), links: links.into() })
    }

    /// What APT shares with a program, which sees it at `address`.
    pub(crate) fn shared_block(&self, address: u32) -> Vec<u8> {
        let mut block = [LOADED, STANDARD_REGION, self.bytes.len() as u32].map(u32::to_le_bytes).concat();
        block.resize(BLOCK_HEADER_BYTES, 0);
        block.extend(IN_MEMORY.iter().chain(&self.bytes[4..]));
        shift_links(&mut block[BLOCK_HEADER_BYTES..], &self.links, address + BLOCK_HEADER_BYTES as u32);
        block
    }

    /// The RomFS of the system title in which a console keeps the font.
    pub(crate) fn archive(&self) -> Vec<u8> {
        archive::romfs_with("cbf_std.bcfnt.lz", &archive::stored_as_lz11(&self.bytes))
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Font").field("bytes", &self.bytes.len()).finish_non_exhaustive()
    }
}

fn word_at(bytes: &[u8], offset: usize) -> Result<u32, Damage> {
    let word = bytes.get(offset..).and_then(<[u8]>::first_chunk);
    word.map(|&word| u32::from_le_bytes(word)).ok_or_else(|| Damage::at(bytes.len(), "the font is cut short"))
}

/// The places of all the links that are not null, in a font whose links count from `base`.
fn find_links(bytes: &[u8], base: u32) -> Result<Vec<usize>, Damage> {
    let follow = |link: usize, name: &str| {
        let target = word_at(bytes, link)?.wrapping_sub(base) as usize;
        let section = target.checked_sub(SECTION_HEADER_BYTES).and_then(|start| bytes.get(start..));
        let is_right = section.is_some_and(|section| section.starts_with(name.as_bytes()));
        if is_right { Ok(target) } else { Err(Damage::at(link, format!("this does not lead to a {name} section"))) }
    };
    let pixels_link = follow(SHEETS_LINK_AT, "TGLP")? + 20;
    word_at(bytes, pixels_link)?;
    let mut links = vec![SHEETS_LINK_AT, pixels_link];
    // The widths and the maps are chains, each with the link to the next at a fixed place.
    for (mut link, name, next_at) in [(WIDTHS_LINK_AT, "CWDH", 4), (MAPS_LINK_AT, "CMAP", 8)] {
        while word_at(bytes, link)? != 0 {
            if links.len() > bytes.len() / SECTION_HEADER_BYTES {
                return Err(Damage::at(link, format!("the {name} sections go round in a circle")));
            }
            links.push(link);
            link = follow(link, name)? + next_at;
        }
    }
    Ok(links)
}

fn shift_links(bytes: &mut [u8], links: &[usize], distance: u32) {
    for &link in links {
        if let Some(word) = bytes[link..].first_chunk_mut() {
            *word = u32::from_le_bytes(*word).wrapping_add(distance).to_le_bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dump_of_the_shared_block_gives_the_same_font() {
        let dump = Font::default().shared_block(0x1800_0000);
        assert_eq!(word_at(&dump, BLOCK_HEADER_BYTES + SHEETS_LINK_AT).unwrap(), 0x1800_00BC);
        assert!(*Font::from_bytes("dump", &dump).unwrap().bytes == *BUILT_IN);
    }

    #[test]
    fn damage_is_named_with_its_place() {
        let refusal = |bytes: &[u8]| Font::from_bytes("f", bytes).unwrap_err().to_string();
        assert_eq!(refusal(&BUILT_IN[..1000]), "f: at byte 1000: the font is cut short");
        let mut font = BUILT_IN.to_vec();
        font[MAPS_LINK_AT] ^= 4;
        assert_eq!(refusal(&font), "f: at byte 44: this does not lead to a CMAP section");
    }
}
