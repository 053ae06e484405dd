//! The textures that a draw samples, and the texture cache.

use std::ops::Range;

use magpie_pica::map::VRAM;
use magpie_pica::placement::{Alignment, can_reach_cube_face, has_mip_level, is_texture_side, l4_texture_hangs};
use magpie_pica::register::choices::TextureMode;
use magpie_pica::register::*;
use magpie_pixel::TextureFormat;

use super::{Hazards, Scene};
use crate::base::finding::{Code, Fields, Findings, Subject, report_outside};
use crate::base::registers::Registers;
use crate::render::fragment::texture::{Description, unit_mode};

const SWITCHES: [Field; 3] = [texunit_config::ENABLE0, texunit_config::ENABLE1, texunit_config::ENABLE2];
/// The register with the address of each unit's first face.
const ADDRESSES: [u16; 3] = [texunit0_addr::ID, texunit_addr::IDS[0], texunit_addr::IDS[1]];

impl Hazards {
    pub(super) fn check_textures(&mut self, scene: &Scene<'_>, findings: &mut Findings) {
        let (registers, plan) = (&scene.processor.registers, &scene.draw.plan.fragment);
        for (unit, switch) in SWITCHES.into_iter().enumerate() {
            let (is_enabled, is_read) = (registers.flag(switch), plan.reads_texture[unit]);
            if is_enabled {
                check_l4(registers, unit, findings);
            }
            match &plan.samplers[unit] {
                Some(sampler) => self.check_sampled(scene, unit, &sampler.image.description, findings),
                None if is_read && is_enabled => check_unusable(registers, unit, findings),
                None if is_read => report_unit_off(texunit_config::ID, unit, findings),
                None if is_enabled => check_unread(scene, unit, findings),
                None => {}
            }
        }
        let procedural_unit = SWITCHES.len();
        if plan.reads_texture[procedural_unit] && plan.procedural.is_none() {
            report_unit_off(texunit_config::ID, procedural_unit, findings);
        }
    }

    #[inline]
    fn check_sampled(&mut self, scene: &Scene<'_>, unit: usize, description: &Description, findings: &mut Findings) {
        let registers = &scene.processor.registers;
        check_size(registers, unit, findings);
        if description.faces.len() > 1 {
            check_face_order(registers, &description.faces, findings);
        }
        for (index, face) in description.ranges().enumerate() {
            self.check_face(scene, unit, ADDRESSES[unit] + index as u16, face, findings);
        }
    }

    /// `register` has the face's address.
    #[inline]
    fn check_face(&mut self, scene: &Scene<'_>, unit: usize, register: u16, face: Range<u32>, findings: &mut Findings) {
        let address = face.start;
        if !scene.memory.contains(address, face.len() as u64) {
            let subject = Some(Subject::Register(register));
            return report_outside(findings, subject, format_args!("texture {unit}"), address);
        }
        if !Alignment::TEXTURE.allows(address) {
            findings.report(Code::MisalignedTexture.at(register).with(address), || {
                let excess = address - Alignment::TEXTURE.round_down(address);
                format!("texture {unit} at {address:#010x} starts {excess} bytes past a multiple of 128")
            });
        }
        if VRAM.contains(&address) && !self.written_vram.overlaps(&face) {
            let mistake = Code::TextureNeverWritten.at(register).with(address);
            findings.report(mistake, || format!("nothing has written texture {unit} at {address:#010x}"));
        }
        self.note_read(&face, "sampled", findings);
        if self.texture_cache.is_stale_on_use(face) {
            let mistake = Code::StaleTextureCache.at(texunit_config::ID).with(address);
            findings.report(mistake, || format!("texture {unit} at {address:#010x} has changed behind the cache"));
        }
    }
}

#[cold]
fn report_unit_off(register: u16, unit: usize, findings: &mut Findings) {
    let mistake = Code::TextureUnitOff.at(register).with(unit as u32);
    findings.report(mistake, || format!("this draw's colours come from texture unit {unit}, which is off"));
}

/// Looks for the reason why a unit that is enabled and read has no sampler.
fn check_unusable(registers: &Registers, unit: usize, findings: &mut Findings) {
    if unit_mode(registers, unit).is_some() {
        Fields::new(registers, findings).instance(unit).check(texunit_type::FORMAT);
        check_size(registers, unit, findings);
    } else if registers.choice(texunit_param::MODE) == Some(TextureMode::Disabled) {
        report_unit_off(texunit_param::ID, unit, findings);
    } else {
        Fields::new(registers, findings).check(texunit_param::MODE);
    }
}

/// An enabled unit is fetched whether or not anything reads it (reported: EzequielLuppino/Star3D).
fn check_unread(scene: &Scene<'_>, unit: usize, findings: &mut Findings) {
    let registers = &scene.processor.registers;
    let Some(mode) = unit_mode(registers, unit) else { return };
    let has_valid_size =
        |texture: &Description| is_texture_side(texture.width as u32) && is_texture_side(texture.height as u32);
    let is_outside = |face: Range<u32>| !scene.memory.contains(face.start, face.len() as u64);
    let flaw = match Description::new(registers, unit, mode).filter(has_valid_size) {
        None => "no valid size and format",
        Some(texture) if texture.ranges().any(is_outside) => "an address outside memory",
        Some(texture) if !texture.faces.iter().all(|&face| Alignment::TEXTURE.allows(face)) => {
            "an address that is not aligned to 128 bytes"
        }
        Some(_) => return,
    };
    let mistake = Code::UnusedUnitWithoutTexture.at(texunit_config::ID).with(unit as u32);
    findings.report(mistake, || format!("texture unit {unit} is enabled though nothing reads it, and has {flaw}"));
}

#[inline]
fn check_size(registers: &Registers, unit: usize, findings: &mut Findings) {
    let own = registers.instance(unit);
    let [width, height, last_level] =
        [own.get(texunit_dim::WIDTH), own.get(texunit_dim::HEIGHT), own.get(texunit_lod::MAX_LEVEL)];
    let detail = own.word(texunit_dim::IDS);
    if !is_texture_side(width) || !is_texture_side(height) {
        let mistake = Code::TextureSize.at(texunit_dim::IDS[unit]).with(detail);
        findings.report(mistake, || format!("texture {unit} is {width}×{height}"));
    } else if !has_mip_level(width, height, last_level) {
        findings.report(Code::MipmapTooSmall.at(texunit_lod::IDS[unit]).with(detail), || {
            let [last_width, last_height] = [width, height].map(|side| side >> last_level);
            format!("texture {unit} is {width}×{height}, so its level {last_level} is {last_width}×{last_height}")
        });
    }
}

/// `faces` are where the chip looks. A register may hold only the low bits of that, or more than the chip takes.
fn check_face_order(registers: &Registers, faces: &[u32], findings: &mut Findings) {
    let first = faces[0];
    for (index, &face) in faces.iter().enumerate() {
        let given = registers.instance(index).address(texunit0_addr::ADDRESS);
        let meant = if given >= VRAM.start { given } else { face };
        if !can_reach_cube_face(first, meant) {
            let fault = if meant == face { "lies below" } else { "is out of reach of" };
            return findings.report(Code::CubeFaceOrder.at(texunit0_addr::IDS[index]).with(first), || {
                format!("cube face {} at {meant:#010x} {fault} the first, at {first:#010x}", index + 1)
            });
        }
    }
}

/// Binding is enough, whether or not a combiner reads the unit.
#[inline]
fn check_l4(registers: &Registers, unit: usize, findings: &mut Findings) {
    if TextureFormat::from_code(registers.instance(unit).get(texunit_type::FORMAT)) != Some(TextureFormat::L4) {
        return;
    }
    let address = texunit_addr::ADDRESS.decode(registers.word(ADDRESSES[unit])) << 3;
    if l4_texture_hangs(unit, address) {
        let mistake = Code::L4TextureInVram.at(texunit_type::IDS[unit]).with(address);
        findings.report(mistake, || format!("texture {unit} at {address:#010x} is L4, and in VRAM"));
    }
}
