use magpie_cmdlist::shader::Unit;
use magpie_cmdlist::state::*;
use magpie_cmdlist::strip::{FacetFlags, InteriorStyle, LineType, Strip, StripState, VertexFlags, VertexFormat};
use magpie_cmdlist::{BlockCopy, Capacity, CommandList, Context, Error, Lines, StoreParameter, TextureFormat, Unpack};
use magpie_pica::list::writes;
use magpie_pica::register::{finalize, framebuffer_flush, framebuffer_invalidate, numvertices, texunit_config};

use crate::{Outcome, commands, runs, values};

const TRIANGLE: Strip = Strip::new(&[0.0, 0.0, 0.0, 100.0, 0.0, 0.0, 0.0, 100.0, 0.0]);
const MISALIGNED: BlockCopy = BlockCopy { source: Lines::contiguous(8), target: Lines::contiguous(8), total: 16 };

#[test]
fn runs_are_finalised_and_padded_to_sixteen_bytes() -> Outcome {
    let mut list = CommandList::bare(Capacity::default());
    assert_eq!(commands(&list), []);
    list.write_register(0x40, 2)?;
    list.end_frame()?;
    list.write_register(0x40, 1)?;
    list.write_register_masked(0x107, 2, 0xF00)?;
    let end = [0x1234_5678, 0x000F_0010];
    assert_eq!(
        runs(&list),
        [[[2, 0x000F_0040], end].concat(), [[1, 0x000F_0040], [0xF00, 0x0002_0107], end, end].concat()]
    );
    assert_eq!((list.used_bytes(), list.used_requests()), (48, 3));
    Ok(())
}

#[test]
fn caches_are_flushed_after_a_draw_and_emptied_after_other_work() -> Outcome {
    let mut list = CommandList::default();
    list.triangular_strip(&TRIANGLE)?;
    list.clear_color([0; 4])?;
    list.triangular_strip(&TRIANGLE)?;
    let [flush, invalidate] = [framebuffer_flush::ID, framebuffer_invalidate::ID];
    let second = &runs(&list)[1];
    let mut order: Vec<_> = writes(second).map(|write| write.register).collect();
    order.retain(|id| [flush, invalidate, texunit_config::ID, finalize::ID].contains(id));
    order.dedup();
    assert_eq!(order, [invalidate, texunit_config::ID, flush, invalidate, finalize::ID]);
    assert_eq!(values(&list, flush).len(), 2);
    Ok(())
}

#[test]
fn the_buffer_keeps_room_for_the_ending() -> Outcome {
    let mut list = CommandList::bare(Capacity::new(32, 8));
    (0..3).try_for_each(|_| list.write_register(0x40, 0))?;
    assert_eq!(list.write_register(0x40, 0), Err(Error::OutOfMemory));
    assert_eq!(runs(&list)[0].len(), 8);
    Ok(())
}

#[test]
fn a_full_queue_or_no_list_is_reported_first() -> Outcome {
    let mut context = Context::default();
    let id = context.create(Capacity::new(4096, 1));
    assert_eq!(context.bound().err(), Some(Error::NoRoomForRequest));
    context.bind(id)?;
    assert_eq!(context.bound()?.block_copy(MISALIGNED), Err(Error::Misaligned));
    context.bound()?.set_culling(Culling::Back)?;
    context.bound()?.set_culling(Culling::None)?;
    assert_eq!(context.bound()?.block_copy(MISALIGNED), Err(Error::NoRoomForRequest));
    assert_eq!(context.bound()?.pixel_store(Unpack::RowLength(5)), Err(Error::NoRoomForRequest));
    assert_eq!(context.delete(id)?.pixel_store_state().get(StoreParameter::UnpackRowLength), 0);
    assert_eq!((context.bound().err(), context.bind(id)), (Some(Error::NoRoomForRequest), Err(Error::InvalidValue)));
    Ok(())
}

#[test]
fn a_draw_of_nothing_is_left_out() -> Outcome {
    let mut list = CommandList::default();
    list.draw_arrays(Primitive::Triangles, 0, 0)?;
    list.triangular_strip(&Strip::new(&[0.0; 6]))?;
    assert_eq!(commands(&list), []);
    list.draw_arrays(Primitive::Triangles, 0, 3)?;
    assert_eq!(values(&list, numvertices::ID), [3]);
    list.triangular_strip(&TRIANGLE)?;
    assert_eq!(list.draw_arrays(Primitive::Triangles, 0, 3), Err(Error::InvalidOperation));
    Ok(())
}

fn with_data(list: &mut CommandList, coordinates: &[f32], extra: usize, vertex: VertexFlags) -> Outcome {
    list.triangular_strip_with_data(&Strip::new(coordinates), VertexFormat::new(extra, vertex, FacetFlags::empty()))
}

fn in_style(list: &mut CommandList, state: StripState) -> Outcome {
    list.set_strip_state(state)?;
    let outcome = list.triangular_strip(&TRIANGLE);
    list.set_strip_state(StripState::default()).and(outcome)
}

fn texture() -> Texture {
    Texture::new(0x1800_0000, 64, 64, TextureFormat::Rgba8)
}

type Call = fn(&mut CommandList) -> Outcome;

const INVALID_VALUES: &[Call] = &[
    |list| list.write_register(0x300, 0),
    |list| list.load(0x185F_FFFF, &[0; 2]),
    |list| list.pixel_store(Unpack::Alignment(3)),
    |list| list.clear_depth(f32::NAN, 0),
    |list| list.set_target(&Target::new(0x1F00_0000, 240, 400)),
    |list| list.set_target(&Target::new(0x1800_0004, 240, 400)),
    |list| list.set_target(&Target::new(0x1800_0000, u32::MAX - 7, 400)),
    |list| list.set_target(&Target::default().depth(Some((0x1800_1000, DepthFormat::D16)))),
    |list| list.set_target(&Target::default().block32(true)),
    |list| list.set_viewport(Window::new(240, 0)),
    |list| list.set_scissor(Scissor::Inside, Window::new(u32::MAX, 1)),
    |list| list.set_clip_plane(Some([0.0, 0.0, 0.0, f32::NAN])),
    |list| list.set_combiner(6, &Combiner::default()),
    |list| list.set_texture(3, Some(&texture())),
    |list| list.set_texture(1, Some(&texture().levels([0, 4]))),
    |list| list.set_texture(1, Some(&Texture::new(0x1800_0000, 64, 64, TextureFormat::L4))),
    |list| list.set_texture(2, Some(&texture().mode(TextureMode::Projection))),
    |list| list.set_texture(0, Some(&texture().mode(TextureMode::Cube).other_faces([0x2000_0000; 5]))),
    |list| list.set_float_uniforms(Unit::Vertex, 95, &[[0.0; 4]; 2]),
    |list| list.set_float_uniforms(Unit::Vertex, 0, &[[f32::NAN; 4]]),
    |list| list.set_boolean_uniform(Unit::Geometry, 16, true),
    |list| list.set_attributes(&[], &[]),
    |list| list.set_attributes(&[VertexArray::new(0x2000_0000, vec![ArrayEntry::Padding(5)])], &[(0, [0.0; 4])]),
    |list| list.draw_elements(Primitive::Fan, 0x2000_0000, IndexFormat::U16, u32::MAX),
    |list| list.set_lighting(Some(&Lighting::new(vec![Light::new([0.0; 4]); 9]))),
    |list| list.set_procedural_texture(Some(&ProceduralTexture::new(vec![]))),
    |list| list.set_strip_state(StripState::default().perimeter_repeat_length(0.0)),
    |list| with_data(list, &[0.0; 10], 0, VertexFlags::empty()),
    |list| with_data(list, &[0.0; 9], usize::MAX, VertexFlags::empty()),
    |list| with_data(list, &[0.0; 12], 1, VertexFlags::TEXTURE_MAP),
    |list| with_data(list, &[f32::INFINITY; 9], 0, VertexFlags::empty()),
    |list| {
        list.triangular_strip_with_data(&TRIANGLE, VertexFormat::new(0, VertexFlags::empty(), FacetFlags::FACET_NORMAL))
    },
];
const INVALID_OPERATIONS: &[Call] = &[
    |list| with_data(list, &[0.0; 21], 4, VertexFlags::VERTEX_COLOR | VertexFlags::VERTEX_INTENSITY),
    |list| in_style(list, StripState::default().interior_style(InteriorStyle::Pattern { size: [8.0; 2] })),
];
const TOO_LARGE: &[Call] = &[
    |list| with_data(list, &vec![0.0; 300_000], 0, VertexFlags::empty()),
    |list| {
        in_style(list, StripState::default().edged(true).perimeter_type(LineType::Dot).perimeter_repeat_length(1e-8))
    },
    |list| {
        let hatch = InteriorStyle::Hatch { direction: [1.0, 1.0], spacing: 1e-8, crossed: true };
        in_style(list, StripState::default().interior_style(hatch))
    },
];

#[test]
fn a_refused_call_leaves_no_trace() -> Outcome {
    // What follows depends on the registers, the target, the caches and the shader that the list remembers.
    let finish = |mut list: CommandList| {
        list.set_texture(0, None)?;
        list.triangular_strip(&TRIANGLE)?;
        list.clear_color([0; 4]).map(|()| (commands(&list), *list.pixel_store_state()))
    };
    let fresh = CommandList::new(Capacity::new(1 << 16, 8));
    let mut begun = fresh.clone();
    begun.draw_arrays(Primitive::Triangles, 0, 3)?;
    let kinds = [
        (Error::InvalidValue, INVALID_VALUES),
        (Error::InvalidOperation, INVALID_OPERATIONS),
        (Error::OutOfMemory, TOO_LARGE),
    ];
    for (start, (error, calls)) in [&fresh, &begun].into_iter().flat_map(|start| kinds.map(|kind| (start, kind))) {
        for (index, call) in calls.iter().enumerate() {
            let mut list = start.clone();
            assert_eq!(call(&mut list), Err(error), "call {index}");
            assert!(finish(list)? == finish(start.clone())?, "call {index} of {error:?}");
        }
    }
    Ok(())
}
