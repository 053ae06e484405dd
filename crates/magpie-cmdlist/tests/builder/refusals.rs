//! Each mistake is refused with its own sentence, and leaves no trace.

use std::collections::BTreeSet;

use magpie_cmdlist::shader::{Shader, Unit, assemble};
use magpie_cmdlist::state::*;
use magpie_cmdlist::strip::{FacetFlags, InteriorStyle, LineType, Strip, StripState, VertexFlags, VertexFormat};
use magpie_cmdlist::{BlockCopy, Capacity, ColorFormat, CommandList, Error, Fill, Framebuffer, Lines, Panel};
use magpie_cmdlist::{Downscale, TextureFormat, Tiling, Transfer, Unpack};

use crate::lists::TRIANGLE;
use crate::{Outcome, commands, ready};

const VRAM: u32 = 0x1800_0000;
const FCRAM: u32 = 0x2000_0000;

fn with_data(list: &mut CommandList, coordinates: &[f32], extra: usize, vertex: VertexFlags) -> Outcome {
    list.triangular_strip_with_data(&Strip::new(coordinates), VertexFormat::new(extra, vertex, FacetFlags::empty()))
}

fn in_style(list: &mut CommandList, state: StripState) -> Outcome {
    list.set_strip_state(state)?;
    let outcome = list.triangular_strip(&TRIANGLE);
    list.set_strip_state(StripState::default()).and(outcome)
}

fn texture(address: u32, width: u32) -> Texture {
    Texture::new(address, width, 64, TextureFormat::Rgba8)
}

fn copy(address: u32, unit: i32, total: i32) -> BlockCopy {
    BlockCopy { source: Lines { address, unit, interval: 16 }, target: Lines::contiguous(FCRAM), total }
}

/// A part of the message, which names the argument and its value, and the call.
type Mistake = (&'static str, fn(&mut CommandList) -> Outcome);

const INVALID_VALUES: &[Mistake] = &[
    ("id is 0x300", |list| list.write_register(0x300, 0)),
    ("the load has 2 bytes at 0x185fffff", |list| list.load(0x185F_FFFF, &[0; 2])),
    ("GL_UNPACK_ALIGNMENT is 3", |list| list.pixel_store(Unpack::Alignment(3))),
    ("depth to clear to is NaN", |list| list.clear_depth(f32::NAN, 0)),
    ("colour buffer has 384000 bytes at 0x1f000000", |list| list.set_target(&Target::new(0x1F00_0000, 240, 400))),
    ("at 0x20000000, and must lie in VRAM", |list| list.set_target(&Target::new(FCRAM, 240, 400))),
    ("at 0x18000020, and must be aligned to 64", |list| list.set_target(&Target::new(VRAM + 32, 240, 400))),
    ("width is 4294967288", |list| list.set_target(&Target::new(VRAM, u32::MAX - 7, 400))),
    ("overlap", |list| list.set_target(&Target::default().depth(Some((0x1800_1000, DepthFormat::D16))))),
    ("width is 240, and must be a multiple of 32", |list| list.set_target(&Target::default().block32(true))),
    ("viewport's height is 0", |list| list.set_viewport(Window::new(240, 0))),
    ("viewport's x is 600, and must be from -512 to 511", |list| list.set_viewport(Window::new(8, 8).origin([600, 0]))),
    ("scissor box's width is 4294967295", |list| list.set_scissor(Scissor::Inside, Window::new(u32::MAX, 1))),
    ("clip plane is NaN", |list| list.set_clip_plane(Some([0.0, 0.0, 0.0, f32::NAN]))),
    ("stage is 6", |list| list.set_combiner(6, &Combiner::default())),
    ("unit is 3", |list| list.set_texture(3, Some(&texture(VRAM, 64)))),
    ("a texture's width is 100, and must be a power of two from 8 to 1024", |list| {
        list.set_texture(0, Some(&texture(VRAM, 100)))
    }),
    ("at 0x20000060, and must be aligned to 128", |list| list.set_texture(0, Some(&texture(FCRAM + 96, 64)))),
    ("64×64 texture is 4, and must be from 0 to 3", |list| {
        list.set_texture(1, Some(&texture(VRAM, 64).levels([0, 4])))
    }),
    ("L4 texture", |list| list.set_texture(1, Some(&Texture::new(VRAM, 64, 64, TextureFormat::L4)))),
    ("mode Projection", |list| list.set_texture(2, Some(&texture(VRAM, 64).mode(TextureMode::Projection)))),
    ("face is at 0x20000000", |list| {
        list.set_texture(0, Some(&texture(VRAM, 64).mode(TextureMode::Cube).other_faces([FCRAM; 5])))
    }),
    ("2 uniforms from c95", |list| list.set_float_uniforms(Unit::Vertex, 95, &[[0.0; 4]; 2])),
    ("c7 is [NaN", |list| list.set_float_uniforms(Unit::Vertex, 7, &[[f32::NAN; 4]])),
    ("boolean uniform is 16", |list| list.set_boolean_uniform(Unit::Geometry, 16, true)),
    ("inputs is 0", |list| list.set_attributes(&[], &[])),
    ("padding is 5", |list| {
        list.set_attributes(&[VertexArray::new(FCRAM, vec![ArrayEntry::Padding(5)])], &[(0, [0.0; 4])])
    }),
    ("array 0 is at 0x28000000", |list| {
        list.set_attributes(&[VertexArray::new(0x2800_0000, ArrayEntry::inputs([AttributeFormat::U8x4]))], &[])
    }),
    ("indices has 8589934590 bytes", |list| list.draw_elements(Primitive::Fan, FCRAM, IndexFormat::U16, u32::MAX)),
    ("lights is 9", |list| list.set_lighting(Some(&Lighting::new(vec![Light::new([0.0; 4]); 9])))),
    ("light's index is 8", |list| list.update_light(8, &Light::new([0.0; 4]))),
    ("light's x is 100000.0", |list| list.update_light(0, &Light::new([1e5, 0.0, 0.0, 1.0]))),
    ("colours is 0", |list| list.set_procedural_texture(Some(&ProceduralTexture::new(vec![])))),
    ("repeat length is 0.0", |list| list.set_strip_state(StripState::default().perimeter_repeat_length(0.0))),
    ("has 10 numbers", |list| with_data(list, &[0.0; 10], 0, VertexFlags::empty())),
    ("has 9 numbers", |list| with_data(list, &[0.0; 9], usize::MAX, VertexFlags::empty())),
    ("1 extra coordinates, and its flags need 2", |list| with_data(list, &[0.0; 12], 1, VertexFlags::TEXTURE_MAP)),
    ("position of vertex 0 holds inf", |list| with_data(list, &[f32::INFINITY; 9], 0, VertexFlags::empty())),
    ("only 0 facet normals", |list| {
        list.triangular_strip_with_data(&TRIANGLE, VertexFormat::new(0, VertexFlags::empty(), FacetFlags::FACET_NORMAL))
    }),
    ("fill has 16 bytes at 0x20000000", |list| list.fill(Fill { address: FCRAM, size: 16, ..Fill::default() })),
    ("transfer's width is 56", |list| list.transfer(Transfer::new(VRAM, FCRAM, 56, 64))),
    ("transfer's height is 8", |list| list.transfer(Transfer::new(VRAM, FCRAM, 64, 8))),
    ("width is 64, and must equal its source's, 128", |list| {
        list.transfer(Transfer { source_width: 128, downscale: Downscale::X, ..Transfer::new(VRAM, FCRAM, 64, 64) })
    }),
    ("bottom screen", |list| list.show(&Framebuffer::new(Panel::Bottom, FCRAM).right_eye(Some(VRAM)))),
];
const INVALID_OPERATIONS: &[Mistake] = &[
    ("both", |list| with_data(list, &[0.0; 21], 4, VertexFlags::VERTEX_COLOR | VertexFlags::VERTEX_INTENSITY)),
    ("pattern", |list| in_style(list, StripState::default().interior_style(InteriorStyle::Pattern { size: [8.0; 2] }))),
    ("Rgba8 to Rgb8: from rows to tiles", |list| {
        list.transfer(Transfer { tiling: Tiling::LinearToTiled, ..Transfer::new(VRAM, FCRAM, 64, 64) })
    }),
    ("Rgb565 to Rgb8", |list| {
        list.transfer(Transfer { source_format: ColorFormat::Rgb565, ..Transfer::new(VRAM, FCRAM, 64, 64) })
    }),
];
const TOO_LARGE: &[Mistake] = &[
    ("65536 bytes", |list| with_data(list, &vec![0.0; 300_000], 0, VertexFlags::empty())),
    ("65536 bytes", |list| {
        in_style(list, StripState::default().edged(true).perimeter_type(LineType::Dot).perimeter_repeat_length(1e-8))
    }),
    ("65536 bytes", |list| {
        let hatch = InteriorStyle::Hatch { direction: [1.0, 1.0], spacing: 1e-8, crossed: true };
        in_style(list, StripState::default().interior_style(hatch))
    }),
];
const KINDS: [(Error, &[Mistake]); 6] = [
    (Error::InvalidValue, INVALID_VALUES),
    (Error::InvalidOperation, INVALID_OPERATIONS),
    (Error::Misaligned, &[("source is at 0x18000008", |list| list.block_copy(copy(VRAM + 8, 16, 256)))]),
    (Error::InvalidTotal, &[("total is 250", |list| list.block_copy(copy(VRAM, 16, 250)))]),
    (Error::InvalidUnit, &[("source's unit is 24", |list| list.block_copy(copy(VRAM, 24, 256)))]),
    (Error::OutOfMemory, TOO_LARGE),
];

fn small_list() -> CommandList {
    ready(CommandList::new(Capacity::new(1 << 16, 8)))
}

#[test]
fn different_mistakes_have_different_messages() {
    let mut messages = BTreeSet::new();
    for (kind, mistakes) in KINDS {
        for (part, call) in mistakes {
            let message = call(&mut small_list()).unwrap_err().to_string();
            assert!(message.starts_with(kind.name()) && message.contains(part), "`{part}` is not in: {message}");
            assert!(messages.insert(message.clone()) || kind == Error::OutOfMemory, "twice: {message}");
        }
    }
    assert!(messages.len() >= 20);
}

#[test]
fn a_refused_call_leaves_no_trace() -> Outcome {
    // What follows depends on the registers, the target, the caches and the shader that the list remembers.
    let finish = |mut list: CommandList| {
        list.set_texture(0, None)?;
        list.triangular_strip(&TRIANGLE)?;
        list.clear_color([0; 4]).map(|()| (commands(&list), *list.pixel_store_state()))
    };
    let mut begun = small_list();
    begun.draw_arrays(Primitive::Triangles, 0, 3)?;
    for start in [CommandList::new(Capacity::new(1 << 16, 8)), begun] {
        for (part, call) in KINDS.into_iter().flat_map(|(_, mistakes)| mistakes) {
            let mut list = start.clone();
            assert!(call(&mut list).is_err(), "{part}");
            assert!(finish(list)? == finish(start.clone())?, "{part}");
        }
    }
    Ok(())
}

fn with_code(list: &mut CommandList, code: &str) -> Outcome {
    list.set_shader(&Shader::new(&assemble(code).unwrap(), &[Semantic::POSITION])?)
}

#[test]
fn a_shader_that_may_be_sound_is_accepted() -> Outcome {
    for code in [
        "mov o0, v0\nmov o0.w, c0\nmov o0.z, c0\nend",
        "ifu b0\nmov o0, v0\n.else\nmov o0, c0\n.end\nend",
        "mova a0.x, v0\nnop\nmova a0.y, v0\nadd o0, v0, v0\nend",
        "for i0\nbreak\n.end\nmov o0, v0\nend",
    ] {
        let mut list = small_list();
        with_code(&mut list, code)?;
        list.draw_arrays(Primitive::Triangles, 0, 3)?;
    }
    Ok(())
}

/// Each sets up a list in which a draw cannot work.
const UNREADY: &[Mistake] = &[
    ("no shader", |list| {
        *list = CommandList::default();
        list.set_attributes(&[], &[(0, [0.0; 4])])
    }),
    ("no vertex arrays", |list| {
        *list = CommandList::default();
        list.set_shader(&Shader::new(&assemble("mov o0, v0\nend").unwrap(), &[Semantic::POSITION])?)
    }),
    ("never writes o1.zw", |list| {
        let program = assemble("mov o0, v0\nmov o1.xy, v0\nend").unwrap();
        list.set_shader(&Shader::new(&program, &[Semantic::POSITION, Semantic::TEXCOORD0])?)
    }),
    ("writes o0.y again at instruction 2", |list| with_code(list, "mov o0, v0\nnop\nmov o0.y, c0\nend")),
    ("writes o0.xyzw again at instruction 1", |list| with_code(list, "mov o0, v0\nmov o0, c0\nend")),
    ("`mova` in a row at instruction 1", |list| with_code(list, "mova a0.x, v0\nmova a0.y, v0\nmov o0, v0\nend")),
    ("two input registers at instruction 0", |list| with_code(list, "add o0, v0, v1\nend")),
    ("`break` at instruction 1", |list| with_code(list, "mov o0, v0\nbreak\nend")),
    ("must stop with `end`", |list| with_code(list, "mov o0, v0")),
    ("no depth buffer", |list| {
        list.set_target(&Target::default().depth(None))?;
        list.set_depth_test(Some(Comparison::Greater), true)
    }),
    ("no D24S8 buffer", |list| {
        list.set_target(&Target::default().depth(Some((0x1830_0000, DepthFormat::D24))))?;
        list.set_stencil_test(Some(StencilTest::new(Comparison::Equal, 1)))
    }),
    ("not `block32`", |list| list.set_early_depth_test(Some((EarlyComparison::Less, 0)))),
];

#[test]
fn a_draw_that_cannot_work_is_refused_unless_hazards_are_allowed() -> Outcome {
    for (part, prepare) in UNREADY {
        let mut list = small_list();
        prepare(&mut list)?;
        let error = list.draw_arrays(Primitive::Triangles, 0, 3).unwrap_err();
        assert!(error == Error::InvalidOperation && error.reason().contains(part), "`{part}` is not in: {error}");
        list.allow_hazards().draw_arrays(Primitive::Triangles, 0, 3)?;
    }
    Ok(())
}

#[test]
fn what_a_list_cannot_know_is_taken_on_trust() -> Outcome {
    let mut bare = CommandList::bare(Capacity::default());
    bare.set_depth_test(Some(Comparison::Greater), true)?;
    bare.draw_arrays(Primitive::Triangles, 0, 3)?;

    let mut raw = CommandList::default();
    raw.write_register(0x2BA, 0x7FFF_0000)?;
    raw.write_register(0x202, 0)?;
    raw.draw_arrays(Primitive::Triangles, 0, 3)?;

    // The arrays of an earlier list cannot be put back after an immediate draw.
    bare.draw_immediate(Primitive::Triangles, &[[[0.0; 4]]; 3])?;
    assert_eq!(bare.draw_arrays(Primitive::Triangles, 0, 3), Err(Error::InvalidOperation));
    Ok(())
}
