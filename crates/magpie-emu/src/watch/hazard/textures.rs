//! The textures that a draw samples, and the texture cache.

use std::ops::Range;

use magpie_pica::map::VRAM;
use magpie_pica::register::*;
use magpie_pixel::TextureFormat;

use super::{Hazards, Scene};
use crate::base::finding::{Code, Fields, Findings, Subject, report_outside};
use crate::base::registers::Registers;
use crate::render::fragment::texture::Mode;

const SWITCHES: [Field; 3] = [texunit_config::ENABLE0, texunit_config::ENABLE1, texunit_config::ENABLE2];
/// The register with the address of each unit's first face.
const ADDRESSES: [u16; 3] = [texunit0_addr::ID, texunit_addr::IDS[0], texunit_addr::IDS[1]];
const LEAST_SIDE: u32 = 8;
const GREATEST_SIDE: u32 = 1024;

impl Hazards {
    pub(super) fn check_textures(&mut self, scene: &Scene<'_>, findings: &mut Findings) {
        let (registers, plan) = (&scene.processor.registers, &scene.draw.plan);
        check_l4(registers, findings);
        for unit in
            (0..SWITCHES.len()).filter(|&unit| plan.fragment.reads_texture[unit] && registers.flag(SWITCHES[unit]))
        {
            let Some(sampler) = &plan.fragment.samplers[unit] else {
                check_unusable(registers, unit, findings);
                continue;
            };
            let description = &sampler.image.description;
            check_size(registers, unit, findings);
            if description.faces.len() > 1 {
                check_face_order(registers, &description.faces, findings);
            }
            for (index, face) in description.ranges().enumerate() {
                self.check_face(scene, unit, ADDRESSES[unit] + index as u16, face, findings);
            }
        }
    }

    /// `register` has the face's address.
    #[inline]
    fn check_face(&mut self, scene: &Scene<'_>, unit: usize, register: u16, face: Range<u32>, findings: &mut Findings) {
        let address = face.start;
        if !scene.memory.contains(address, face.len() as u64) {
            return report_outside(
                findings,
                Some(Subject::Register(register)),
                format_args!("texture {unit}"),
                address,
            );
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

/// Looks for the reason why a unit that is read has no sampler.
fn check_unusable(registers: &Registers, unit: usize, findings: &mut Findings) {
    let mut fields = Fields::new(registers, findings).instance(unit);
    if Mode::new(registers, unit).is_none() {
        return fields.check(texunit_param::MODE);
    }
    fields.check(texunit_type::FORMAT);
    check_size(registers, unit, findings);
}

#[inline]
fn check_size(registers: &Registers, unit: usize, findings: &mut Findings) {
    let own = registers.instance(unit);
    let [width, height, last_level] =
        [own.get(texunit_dim::WIDTH), own.get(texunit_dim::HEIGHT), own.get(texunit_lod::MAX_LEVEL)];
    let is_allowed = |side: u32| side.is_power_of_two() && (LEAST_SIDE..=GREATEST_SIDE).contains(&side);
    let detail = own.word(texunit_dim::IDS);
    if !is_allowed(width) || !is_allowed(height) {
        let mistake = Code::TextureSize.at(texunit_dim::IDS[unit]).with(detail);
        findings.report(mistake, || format!("texture {unit} is {width}×{height}"));
    } else if width.min(height) >> last_level < LEAST_SIDE {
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
        let is_cut = given >= VRAM.start && given != face;
        if is_cut || face < first {
            let (address, fault) = if is_cut { (given, "is out of reach of") } else { (face, "lies below") };
            return findings.report(Code::CubeFaceOrder.at(texunit0_addr::IDS[index]).with(first), || {
                format!("cube face {} at {address:#010x} {fault} the first, at {first:#010x}", index + 1)
            });
        }
    }
}

/// Binding is enough, whether or not a combiner reads the unit.
#[inline]
fn check_l4(registers: &Registers, findings: &mut Findings) {
    let address = registers.address(texunit_addr::ADDRESS);
    if registers.flag(texunit_config::ENABLE1)
        && TextureFormat::from_code(registers.instance(1).get(texunit_type::FORMAT)) == Some(TextureFormat::L4)
        && VRAM.contains(&address)
    {
        let mistake = Code::L4TextureInVram.at(texunit_type::IDS[1]).with(address);
        findings.report(mistake, || format!("texture 1 at {address:#010x} is L4, and in VRAM"));
    }
}
