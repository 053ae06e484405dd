//! Mistakes that the authors of ports and drivers have met, in each unit and form that can make them.

use magpie_cmdlist::shader::{GeometryMode, Shader};
use magpie_cmdlist::state::{Combine, Combiner, Source, Target, Texture, TextureMode};
use magpie_cmdlist::{ColorFormat, Downscale, Fill, TextureFormat, Tiling, Transfer};
use magpie_pica::assembly::assemble;
use magpie_pica::float::F24;
use magpie_pica::register::external::{fill_end, transfer_input_size};

use super::images::{TEST_DEPTH, bind, draw_to, sample, start_dma, start_transfer, transfer};
use super::lists::{draw_from, jump, load};
use super::shaders::{draw_after, draw_vertex_program};
use super::*;

const COMPARE_REGISTER: u16 = 0x020;
const FOG_ON: (u16, u32) = (texenv_update_buffer::ID, 5);

/// A vertex shader whose second output is a texture coordinate, with z and w unused.
fn writing_coordinates(components: &str) -> Shader {
    let code = assemble(&format!("mov o0, v0\n mov o1.{components}, v1\n end")).unwrap();
    Shader::new(&code, &[Semantic::POSITION, Semantic::TEXCOORD0]).unwrap()
}

fn draw_scissored(list: &mut CommandList, mode: u32, first: u32, last: u32) -> Outcome {
    draw_with(list, &[(scissortest_mode::ID, mode), (scissortest_pos::ID, first), (scissortest_dim::ID, last)])
}

/// Sends `count` entries of the fog table, and draws at a depth of 1/4, which is entry 32, or 96 if it is flipped.
fn draw_fogged(list: &mut CommandList, count: usize, is_flipped: bool) -> Outcome {
    write(list, &[(fog_lut_index::ID, 0)])?;
    write(list, &vec![(fog_lut_data::ID, 0); count])?;
    let mode = (FOG_ON.0, FOG_ON.1 | texenv_update_buffer::FLIP_Z.encode(is_flipped.into()));
    draw_with(list, &[mode, (depthmap_scale::ID, F24.encode(-0.5))])
}

fn draw_misplaced(list: &mut CommandList, unit: usize, excess: u32) -> Outcome {
    bind(list, unit, SPARE)?;
    draw_with(list, &[([texunit0_addr::ID, texunit_addr::IDS[0], texunit_addr::IDS[1]][unit], (SPARE + excess) / 8)])
}

pub const CASES: &[Case] = &[
    (Code::OutputNotWritten, |list, wrong| {
        list.set_shader(&writing_coordinates(pick(wrong, "xy", "xyzw"))).and_then(|()| draw(list))
    }),
    (Code::OutputNotWritten, |list, wrong| {
        // Whatever the vertex shader does, the geometry shader may leave its own z and w.
        let emitting = assemble("mov o0, v0\n mov o1.xy, v1\n emit\n end").unwrap();
        let geometry = Shader::new(&emitting, &[Semantic::POSITION, Semantic::TEXCOORD0]).unwrap();
        let vertex = writing_coordinates(pick(wrong, "xy", "xyzw"));
        list.set_shaders(&vertex, &geometry.geometry(GeometryMode::Point), 1)?;
        list.draw_arrays(Primitive::Geometry, 0, 3)
    }),
    (Code::OutputAmended, |list, wrong| {
        let first = pick(wrong, "xyzw", "xy");
        draw_vertex_program(list, &format!("mov o0, v0\n mov o1.{first}, v1\n mov o1.z, v0\n mov o1.w, v0\n end"))
    }),
    (Code::OutputWrittenTwice, |list, wrong| {
        let condition = pick(wrong, "!b0", "b0");
        let rewrite = format!("jmpu {condition}, again\n end\n again:\n mov o1.w, v0\n end");
        draw_vertex_program(list, &format!("mov o0, v0\n mov o1, v1\n {rewrite}"))
    }),
    (Code::VertexShaderReadsB15, |list, wrong| draw_after(list, &format!("ifu b{}\n nop\n .end", pick(wrong, 15, 14)))),
    (Code::VertexShaderReadsB15, |list, wrong| {
        draw_after(list, &format!("jmpu b{}, next\n nop\n next:", pick(wrong, 15, 14)))
    }),
    (Code::VertexShaderReadsB15, |list, wrong| {
        let main = format!(".proc main\n callu b{}, idle\n mov o0, v0\n mov o1, v1\n end\n .end", pick(wrong, 15, 14));
        draw_vertex_program(list, &format!("{main}\n .proc idle\n nop\n .end"))
    }),
    (Code::MisalignedTexture, |list, wrong| draw_misplaced(list, 0, pick(wrong, 96, 128))),
    (Code::MisalignedTexture, |list, wrong| draw_misplaced(list, 1, pick(wrong, 64, 128))),
    (Code::MisalignedTexture, |list, wrong| draw_misplaced(list, 2, pick(wrong, 8, 128))),
    (Code::MisalignedTexture, |list, wrong| {
        let cube = Texture::new(SPARE, 8, 8, TextureFormat::L8).mode(TextureMode::Cube).other_faces([SPARE; 5]);
        sample(list, 0, cube)?;
        draw_with(list, &[(texunit0_addr::IDS[4], (SPARE + pick(wrong, 64, 128)) / 8)])
    }),
    (Code::TextureUnitOff, |list, wrong| {
        bind(list, 0, SPARE).and_then(|()| draw_with(list, &[field(texunit_param::MODE, pick(wrong, 5, 0))]))
    }),
    (Code::TextureUnitOff, |list, wrong| {
        bind(list, 2, SPARE).and_then(|()| draw_with(list, &[field(texunit_config::ENABLE2, (!wrong).into())]))
    }),
    (Code::TextureUnitOff, |list, wrong| {
        // A later stage that replaces the result makes it harmless.
        list.set_combiner(1, &Combiner::of(Combine::Replace, [pick(wrong, Source::Previous, Source::Primary)]))?;
        draw_from(list, Source::Texture3, &[])
    }),
    (Code::UnusedUnitWithoutTexture, |list, wrong| draw_with(list, &[field(texunit_config::ENABLE1, wrong.into())])),
    (Code::UnusedUnitWithoutTexture, |list, wrong| {
        bind(list, 2, SPARE)?;
        draw_from(list, Source::Primary, &[(texunit_addr::IDS[1], pick(wrong, VIRTUAL, SPARE) / 8)])
    }),
    (Code::UnusedUnitWithoutTexture, |list, wrong| {
        draw_with(list, &[field(texunit_config::ENABLE0, 1), field(texunit_param::MODE, pick(wrong, 0, 5))])
    }),
    (Code::FogTableNotSent, |list, wrong| draw_fogged(list, pick(wrong, 32, 33), false)),
    (Code::FogTableNotSent, |list, wrong| draw_fogged(list, pick(wrong, 96, 97), true)),
    (Code::EmptyViewport, |list, wrong| draw_with(list, &[(viewport_width::ID, F24.encode(pick(wrong, 0.0, 0.5)))])),
    (Code::EmptyViewport, |list, wrong| draw_with(list, &[(viewport_height::ID, F24.encode(pick(wrong, -0.0, 0.5)))])),
    (Code::EmptyScissor, |list, wrong| draw_scissored(list, 3, 8, pick(wrong, 7, 8))),
    (Code::EmptyScissor, |list, wrong| draw_scissored(list, pick(wrong, 1, 0), 8 << 16, 7 << 16)),
    (Code::EmptyScissor, |list, wrong| draw_scissored(list, 3, 0, pick(wrong, 0xFFFF, 0x3FF))),
    (Code::OutputNotClocked, |list, wrong| {
        draw_from(list, pick(wrong, Source::Primary, Source::Constant), &[(sh_outattr_clock::ID, 1)])
    }),
    (Code::OutputNotClocked, |list, wrong| {
        draw_with(list, &[field(sh_outattr_clock::COLOR, 1), pick(wrong, TEST_DEPTH, (depth_color_mask::ID, 0xF00))])
    }),
    (Code::OutputNotClocked, |list, wrong| {
        list.set_shader(&writing_coordinates("xyzw"))?;
        bind(list, 0, SPARE).and_then(|()| draw_with(list, &[(sh_outattr_clock::ID, pick(wrong, 0x201, 0x101))]))
    }),
    (Code::EarlyDepthWithoutBlocks, |list, wrong| {
        let on = [(earlydepth_test1::ID, 1), (earlydepth_test2::ID, 1)];
        write(list, &on).and_then(|()| draw_with(list, &[(framebuffer_block32::ID, (!wrong).into())]))
    }),
    (Code::LargestTarget, |list, wrong| {
        list.set_target(&Target::new(VRAM.start, 1024, pick(wrong, 1024, 512))).and_then(|()| draw(list))
    }),
    (Code::FinalizeValue, |list, wrong| submit(list, &[(finalize::ID, pick(wrong, 1, 0x0000_5600))])),
    (Code::FinalizeValue, |list, wrong| {
        list.load(SPARE, &[0])?;
        list.push(Command::WriteRegister { address: internal_address(COMPARE_REGISTER), value: 0x0101_0101 })?;
        submit(list, &[pick(wrong, FINALIZE, (finalize::ID, 1))])
    }),
    (Code::MisalignedList, |list, wrong| {
        load(list, SPARE, &[FINALIZE; 4])?;
        list.push(Command::RunList { address: SPARE + pick(wrong, 8, 16), size: 16 })
    }),
    (Code::MisalignedList, |list, wrong| {
        load(list, SPARE, &[FINALIZE; 4])?;
        submit(list, &jump(1, SPARE + pick(wrong, 8, 16), 16))
    }),
    (Code::MisalignedBuffer, |list, wrong| draw_to(list, VRAM.start + pick(wrong, 32, 64), 0, &[])),
    (Code::MisalignedBuffer, |list, wrong| draw_to(list, VRAM.start, SPARE_VRAM + pick(wrong, 8, 64), &[TEST_DEPTH])),
    (Code::FlushWithoutDraw, |list, wrong| submit(list, &[DRAW[0], pick(wrong, IDLE, DRAW[1]), FLUSH, FINALIZE])),
    (Code::WriteDuringVertexInput, |list, wrong| {
        let between = pick(wrong, IDLE, (restart_primitive::ID, 1));
        write(list, &[(geostage_config2::ID, 1), between, (sh_booluniform::ID, 0), (geostage_config2::ID, 0)])
    }),
    (Code::FillEndsBeforeStart, |list, wrong| {
        let fill = Fill { address: SPARE_VRAM, size: 16, ..Fill::default() };
        start_dma(list, fill.register_writes(), pick(wrong, &[(fill_end::ID, 16 / 8)], &[]))
    }),
    (Code::TransferAlignment, |list, wrong| {
        start_transfer(list, Transfer { downscale: Downscale::X, ..transfer(pick(wrong, 72, 80), 64) }, &[])
    }),
    (Code::TransferFormatsDisputed, |list, wrong| {
        let target_format = pick(wrong, ColorFormat::Rgb565, ColorFormat::Rgba8);
        start_transfer(list, Transfer { tiling: Tiling::LinearToTiled, target_format, ..transfer(64, 64) }, &[])
    }),
    (Code::TransferEnlarges, |list, wrong| {
        start_transfer(list, transfer(64, 64), &[(transfer_input_size::ID, pick(wrong, 0x0020_0020, 0))])
    }),
    (Code::TransferCropsAndShrinks, |list, wrong| {
        let source_width = pick(wrong, 128, 64);
        start_transfer(list, Transfer { source_width, downscale: Downscale::X, ..transfer(64, 32) }, &[])
    }),
];
