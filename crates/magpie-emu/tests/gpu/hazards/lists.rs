//! Mistakes in lists, register values and vertex arrays.

use magpie_cmdlist::state::{Combine, Combiner, Source};

use super::*;

const NAN: u32 = 0x7F_FFFF;

pub fn load(list: &mut CommandList, address: u32, writes: &[(u16, u32)]) -> Outcome {
    list.load(address, &words(writes).into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

pub fn jump(channel: usize, address: u32, size: u32) -> [(u16, u32); 3] {
    [(cmdbuf_addr::IDS[channel], address / 8), (cmdbuf_size::IDS[channel], size / 8), (cmdbuf_jump::IDS[channel], 1)]
}

fn stride(bytes: u32, entries: u32) -> (u16, u32) {
    (attribbuffer_config2::ID, attribbuffer_config2::STRIDE.encode(bytes) | attribbuffer_config2::COUNT.encode(entries))
}

/// Draws with the first combiner stage reading `source`.
pub fn draw_from(list: &mut CommandList, source: Source, writes: &[(u16, u32)]) -> Outcome {
    list.set_combiner(0, &Combiner::of(Combine::Replace, [source]))?;
    draw_with(list, writes)
}

pub const CASES: &[Case] = &[
    (Code::MissingFinalize, |list, wrong| submit(list, &[pick(wrong, IDLE, FINALIZE)])),
    (Code::MissingFinalize, |list, wrong| submit(list, &[(finalize::ID, pick(wrong, 0, FINALIZE.1))])),
    (Code::MissingFinalize, |list, wrong| {
        let header = Header::new(fog_color::ID, 0xF, pick(wrong, 2, 0), false);
        list.push(Command::RunWords([vec![0, header.0], words(&[FINALIZE])].concat().into()))
    }),
    (Code::MissingFinalize, |list, wrong| {
        load(list, SPARE, &[IDLE, IDLE, FINALIZE, FINALIZE])?;
        submit(list, &jump(1, SPARE, pick(wrong, 16, 32)))
    }),
    (Code::FinalizeDropped, |list, wrong| {
        load(list, SPARE, &[IDLE, IDLE, FINALIZE, FINALIZE])?;
        list.push(Command::RunList { address: SPARE, size: pick(wrong, 24, 32) })
    }),
    (Code::FinalizeDropped, |list, wrong| {
        load(list, SPARE, &[IDLE, pick(wrong, IDLE, FINALIZE), FINALIZE])?;
        submit(list, &jump(1, SPARE, 24))
    }),
    (Code::EndlessJump, |list, wrong| {
        load(list, SPARE, &jump(1, SPARE + 32, 32))?;
        load(list, SPARE + 32, &pick(wrong, jump(0, SPARE, 32), [FINALIZE; 3]))?;
        submit(list, &jump(0, SPARE, 32))
    }),
    (Code::CommandsAfterFinalize, |list, wrong| submit(list, &[FINALIZE, (0, 0), pick(wrong, IDLE, FINALIZE)])),
    (Code::AddressOutsideMemory, |list, wrong| {
        load(list, SPARE, &[FINALIZE; 2])?;
        submit(list, &jump(0, pick(wrong, VIRTUAL, SPARE), 16))
    }),
    (Code::AddressOutsideMemory, |list, wrong| {
        let base = field(attribbuffers_loc::ADDRESS, (VRAM.end - pick(wrong, 80, 96)) / 8);
        draw_with(list, &[base, (attribbuffer_offset::ID, 0)])
    }),
    (Code::AddressOutsideMemory, |list, wrong| {
        let base = field(attribbuffers_loc::ADDRESS, (VRAM.end - 96) / 8);
        let indices = field(indexbuffer_config::OFFSET, pick(wrong, 94, 93));
        write(list, &[base, (attribbuffer_offset::ID, 0), indices, DRAW[0], (drawelements::ID, 1)])
    }),
    (Code::NanInUse, |list, wrong| draw_with(list, &[(depthmap_offset::ID, pick(wrong, NAN, 0x7F_0000))])),
    (Code::NanInUse, |list, wrong| {
        draw_with(list, &[(fragop_clip_data::IDS[3], NAN), field(fragop_clip::ENABLE, wrong.into())])
    }),
    (Code::NanInUse, |list, wrong| {
        let lit = [(lighting_enable0::ID, 1), (lighting_enable1::ID, 0), (light_z::IDS[2], 0x7FFF)];
        write(list, &lit)?;
        draw_from(list, Source::FragmentPrimary, &[field(lighting_light_permutation::SLOT0, pick(wrong, 2, 1))])
    }),
    (Code::DrawInConfigurationMode, |list, wrong| write(list, &[(start_draw_func0::ID, wrong.into()), DRAW[1]])),
    (Code::DrawInConfigurationMode, |list, wrong| {
        write(list, &[(start_draw_func0::ID, wrong.into()), (fixedattrib_index::ID, 15)])?;
        write(list, &[(fixedattrib_data::ID, 0); 6])
    }),
    (Code::EmptyDraw, |list, wrong| draw_with(list, &[(numvertices::ID, pick(wrong, 0, 1))])),
    (Code::EmptyDraw, |list, wrong| {
        write(list, &[(numvertices::ID, pick(wrong, 0, 1)), DRAW[0], (drawelements::ID, 1)])
    }),
    (Code::DrawTooLarge, |list, wrong| draw_with(list, &[(numvertices::ID, pick(wrong, u32::MAX, 3))])),
    (Code::FrameTooLarge, |list, wrong| crate::limit::cover(list, pick(wrong, 600, 1), [1.0; 4])),
    (Code::ReservedValue, |list, wrong| {
        draw_with(list, &[field(texenv_source::RGB1, 7), field(texenv_combiner::RGB, wrong.into())])
    }),
    (Code::ReservedValue, |list, wrong| draw_with(list, &[(texenv_scale::IDS[5], pick(wrong, 3, 2))])),
    (Code::ReservedValue, |list, wrong| {
        draw_with(list, &[field(blend_func::ALPHA_SOURCE, 15), field(color_operation::BLEND, wrong.into())])
    }),
    (Code::ReservedValue, |list, wrong| {
        write(list, &[field(texunit_config::ENABLE3, 1), field(texunit3_proctex0::RGB_SHAPE, 10)])?;
        draw_from(list, pick(wrong, Source::Texture3, Source::Primary), &[])
    }),
    (Code::ReservedValue, |list, wrong| {
        // Only the last write switches lighting on, after a draw has seen the reserved value unused.
        draw_from(list, Source::FragmentPrimary, &[(lighting_enable1::ID, 0), field(lighting_config0::LAYERS, 7)])?;
        draw_with(list, &[(lighting_enable0::ID, wrong.into())])
    }),
    (Code::ReservedValue, |list, wrong| {
        draw_with(list, &[field(depthbuffer_format::FORMAT, 1), field(depth_color_mask::DEPTH_TEST, wrong.into())])
    }),
    (Code::StrideMismatch, |list, wrong| draw_with(list, &[stride(pick(wrong, 28, 32), 2)])),
    (Code::StrideMismatch, |list, wrong| {
        let padded = attribbuffer_config1::ENTRY1.encode(1) | attribbuffer_config1::ENTRY2.encode(15);
        draw_with(list, &[(attribbuffer_config1::ID, padded), stride(48, pick(wrong, 2, 3))])
    }),
    (Code::StrideMismatch, |list, wrong| {
        let formats = AttributeFormat::F32x4 as u32 | (AttributeFormat::U8x3 as u32) << 4;
        draw_with(list, &[(attribbuffers_format_low::ID, formats), stride(pick(wrong, 24, 20), 2)])
    }),
    (Code::AttributeCountMismatch, |list, wrong| draw_with(list, &[(vsh_num_attr::ID, pick(wrong, 2, 1))])),
    (Code::AttributeCountMismatch, |list, wrong| draw_with(list, &[(sh_inputbuffer_config::ID, pick(wrong, 0, 1))])),
    (Code::OutputCountMismatch, |list, wrong| draw_with(list, &[(vsh_outmap_total::IDS[1], pick(wrong, 2, 1))])),
    (Code::OutputCountMismatch, |list, wrong| draw_with(list, &[(sh_outmap_total::ID, pick(wrong, 1, 2))])),
];

#[test]
fn a_missing_finalize_names_its_cause() {
    let causes = ["that it is done", "word 0 writes 0", "takes FINALIZE, at word 2", "at word 4, is past its size"];
    for ((_, make), cause) in CASES.iter().zip(causes) {
        let found = findings(|list| make(list, true));
        assert!(found[0].message.contains(cause), "{found:?}");
    }
}
