//! The typed setters have their effect on the picture.

use magpie_cmdlist::shader::{Shader, Unit};
use magpie_cmdlist::state::*;
use magpie_cmdlist::{BlockCopy, ColorFormat, CommandList, Framebuffer, Panel, Region, TextureFormat, TiledImage};
use magpie_emu::Screen;
use magpie_pica::assembly::assemble;
use magpie_pica::map::VRAM;

use crate::scene::*;

fn white_where(is_white: bool) -> [u8; 3] {
    if is_white { WHITE } else { BLACK }
}

#[test]
fn arrays_are_drawn_with_and_without_indices() -> Outcome {
    let mut start = canvas(8, 8);
    // Three bytes of colour, one of alignment, a position, and a word of padding. The first vertex is not used.
    let element = |[x, y]: [i16; 2]| [&[1, 0, 1, 99][..], &x.to_le_bytes(), &y.to_le_bytes(), &[99; 4]].concat();
    start.load(FREE_MEMORY, &[[9, 9], [0, -1], [0, 1], [1, -1], [1, 1]].map(element).concat())?;
    start.load(FREE_MEMORY + 0x100, &[1, 2, 3, 4, 3, 2])?;
    let entries = vec![
        ArrayEntry::Input(1, AttributeFormat::U8x3),
        ArrayEntry::Input(0, AttributeFormat::I16x2),
        ArrayEntry::Padding(1),
    ];
    start.set_attributes(&[VertexArray::new(FREE_MEMORY, entries)], &[(5, [0.0, 1.0, 0.0, 0.0])])?;
    let program = assemble("add o0, c3, v0 \n mov r0, v5 \n add o1, r0, v1 \n end").unwrap();
    start.set_shader(&Shader::new(&program, &[Semantic::POSITION, Semantic::COLOR])?)?;
    start.set_float_uniforms(Unit::Vertex, 3, &[[0.0, 0.0, -0.5, 0.0]])?;

    let (mut arrays, mut elements) = (start.clone(), start);
    arrays.draw_arrays(Primitive::Strip, 1, 4)?;
    elements.draw_elements(Primitive::Triangles, FREE_MEMORY + 0x100, IndexFormat::U8, 6)?;
    [arrays, elements].iter().for_each(|list| assert_pixels(&render(list), |_, y| white_where(y < 4)));
    Ok(())
}

#[test]
fn the_viewport_and_the_scissor_box_count_from_the_bottom_right() -> Outcome {
    let mut list = canvas(16, 8);
    list.set_viewport(Window::new(4, 10).origin([1, 2]))?;
    list.set_scissor(Scissor::Inside, Window::new(8, 12).origin([0, 4]))?;
    paint(&mut list, [255; 4], 0.5)?;
    assert_pixels(&render(&list), |x, y| white_where((4..12).contains(&x) && (3..7).contains(&y)));
    Ok(())
}

#[test]
fn clockwise_triangles_face_backwards() -> Outcome {
    for (culling, is_drawn) in [(Culling::Front, true), (Culling::Back, false)] {
        let mut list = canvas(8, 8);
        paint(&mut list, [0; 4], 0.5)?;
        list.set_culling(culling)?;
        paint(&mut list, [255; 4], 0.5)?;
        assert_pixels(&render(&list), |_, _| white_where(is_drawn));
    }
    Ok(())
}

#[test]
fn each_test_keeps_what_passes_it() -> Outcome {
    type Setter = fn(&mut CommandList, Comparison) -> Outcome;
    let setters: [Setter; 3] = [
        |list, function| list.set_alpha_test(Some((function, 100))),
        |list, function| list.set_depth_test(Some(function), true),
        |list, function| list.set_stencil_test(Some(StencilTest::new(function, 8))),
    ];
    for set in setters {
        for (function, passes) in [(Comparison::Greater, true), (Comparison::LessEqual, false)] {
            let mut list = canvas(8, 8);
            paint(&mut list, [0; 4], 0.5)?;
            list.clear_depth(0.49, 7)?;
            set(&mut list, function)?;
            paint(&mut list, [255, 255, 255, 101], 0.5)?;
            assert_pixels(&render(&list), |_, _| white_where(passes));
        }
    }
    Ok(())
}

#[test]
fn combiners_mix_the_three_texture_units() -> Outcome {
    let mut list = canvas(8, 8);
    for (unit, color) in [[10, 0, 0, 255], [0, 20, 0, 255], [0, 0, 30, 255]].into_iter().enumerate() {
        let texture = upload(&mut list, FREE_MEMORY + 0x100 * unit as u32, 8, |_, _| color);
        list.set_texture(unit, Some(&texture))?;
    }
    list.set_combiner(0, &Combiner::of(Combine::Add, [Source::Texture0, Source::Texture1]))?;
    list.set_combiner(
        2,
        &Combiner::of(Combine::Add, [Source::Previous, Source::Texture2]).color_scale(CombinerScale::X4),
    )?;
    list.set_combiner(
        5,
        &Combiner::of(Combine::Subtract, [Source::Previous, Source::Constant]).constant([1, 2, 3, 0]),
    )?;
    list.set_shader(&pass_through(&[
        Semantic::POSITION,
        Semantic::TEXCOORD0,
        Semantic::TEXCOORD1,
        Semantic::TEXCOORD2,
    ]))?;
    cover(&mut list, |across, down| [clip(across, down, 0.5), [0.5; 4], [0.5; 4], [0.5; 4]])?;
    assert_pixels(&render(&list), |_, _| [39, 78, 117]);
    Ok(())
}

#[test]
fn a_block_copy_turns_part_of_a_drawing_into_a_texture() -> Outcome {
    let mut list = canvas(16, 16);
    list.set_shader(&pass_through(&[Semantic::POSITION, Semantic::COLOR]))?;
    cover(&mut list, |across, down| [clip(across, down, 0.5), [across, down, 0.0, 1.0]])?;
    // The last tile in memory is the top right one.
    let drawing = TiledImage { address: VRAM.start, width: 16, height: 16, format: TextureFormat::Rgba8 };
    list.block_copy(BlockCopy::cut(drawing, Region { x: 8, y: 8, width: 8, height: 8 }).to(FREE_MEMORY)?)?;
    list.set_target(&Target::new(VRAM.start + 0x1000, 8, 8))?;
    list.set_texture(0, Some(&Texture::new(FREE_MEMORY, 8, 8, TextureFormat::Rgba8)))?;
    list.set_combiner(0, &Combiner::of(Combine::Replace, [Source::Texture0]))?;
    list.set_shader(&pass_through(&[Semantic::POSITION, Semantic::TEXCOORD0]))?;
    cover(&mut list, |across, down| [clip(across, down, 0.5), [1.0 - down, 1.0 - across, 0.0, 0.0]])?;
    assert_shades(&render(&list), |x, y| [0.5 + x / 16.0, y / 16.0, 0.0]);
    Ok(())
}

#[test]
fn each_screen_shows_what_was_presented_to_it() -> Outcome {
    let mut list = CommandList::default();
    paint(&mut list, [255, 0, 255, 255], 0.5)?;
    list.present(&Framebuffer::new(Panel::Top, FREE_MEMORY))?;
    list.set_target(&Target::new(VRAM.start, 256, 320).format(ColorFormat::Rgb565))?;
    list.clear_color([0, 255, 255, 255])?;
    list.present(&Framebuffer::new(Panel::Bottom, FREE_MEMORY + 0x10_0000).format(ColorFormat::Rgb565))?;
    let emulator = run(&list);
    for (screen, width, color) in [(Screen::Top, 400, [255, 0, 255]), (Screen::Bottom, 320, [0, 255, 255])] {
        let picture = emulator.screen(screen).unwrap();
        assert_eq!((picture.width(), picture.height()), (width, 240));
        assert_pixels(&picture, |_, _| color);
    }
    Ok(())
}
