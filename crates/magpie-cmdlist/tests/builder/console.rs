//! The builder writes what a console accepts.

use magpie_cmdlist::shader::{GeometryMode, Shader, Unit, assemble};
use magpie_cmdlist::state::*;
use magpie_cmdlist::strip::{InteriorStyle, StripState};
use magpie_cmdlist::{BlockCopy, Capacity, Command, CommandList, Error, Lines};
use magpie_pica::list::writes;
use magpie_pica::register::{depth_color_mask, fixedattrib_data, fixedattrib_index, framebuffer_flush, logic_op};

use crate::lists::TRIANGLE;
use crate::{Outcome, commands, ready, values};

/// The registers that a draw writes, once the caches are fresh.
fn order_of(draw: impl Fn(&mut CommandList) -> Outcome) -> Vec<u16> {
    let mut list = ready(CommandList::default());
    draw(&mut list).unwrap();
    let length = list.open_run().len();
    draw(&mut list).unwrap();
    writes(&list.open_run()[length..]).map(|write| write.register).collect()
}

#[test]
fn draws_write_their_registers_in_citro3d_s_order() {
    assert_eq!(
        order_of(|list| list.draw_arrays(Primitive::Strip, 0, 3)),
        [0x25E, 0x25F, 0x227, 0x228, 0x22A, 0x253, 0x245, 0x22E, 0x245, 0x253, 0x231]
    );
    assert_eq!(
        order_of(|list| list.draw_elements(Primitive::Triangles, 0x2000_0000, IndexFormat::U8, 3)),
        [0x25E, 0x25F, 0x227, 0x228, 0x22A, 0x229, 0x253, 0x245, 0x22F, 0x245, 0x229, 0x253, 0x231, 0x25E, 0x25E]
    );
    let immediate = order_of(|list| list.draw_immediate(Primitive::Fan, &[[[0.0; 4]]]));
    let expected = [0x25E, 0x25F, 0x227, 0x253, 0x245, 0x232, 0x233, 0x234, 0x235, 0x245, 0x253, 0x231];
    assert!(immediate.windows(expected.len()).any(|window| window == expected), "{immediate:x?}");
}

#[test]
fn nothing_is_flushed_unless_something_was_drawn() -> Outcome {
    let mut list = CommandList::default();
    let no_lines = InteriorStyle::Hatch { direction: [1.0, 0.0], spacing: 500.0, crossed: false };
    let shifted = magpie_cmdlist::strip::Strip::new(&[1.0, 1.0, 0.0, 9.0, 1.0, 0.0, 1.0, 9.0, 0.0]);
    for style in [InteriorStyle::Hollow, no_lines] {
        list.set_strip_state(StripState::default().interior_style(style))?;
        list.triangular_strip(&shifted)?;
    }
    list.write_register(fixedattrib_index::ID, 0)?;
    list.write_register(fixedattrib_data::ID, 0)?;
    list.set_target(&Target::default())?;
    assert_eq!(values(&list, framebuffer_flush::ID), []);
    Ok(())
}

#[test]
fn binding_a_geometry_shader_clears_its_b15() -> Outcome {
    let vertex = Shader::new(&assemble("end").unwrap(), &[Semantic::POSITION])?;
    let mut list = CommandList::default();
    list.set_boolean_uniform(Unit::Geometry, 15, true)?;
    list.set_boolean_uniform(Unit::Geometry, 2, true)?;
    list.set_shaders(&vertex, &vertex.clone().geometry(GeometryMode::Point), 1)?;
    assert_eq!(values(&list, 0x280).last(), Some(&0x7FFF_0004));
    Ok(())
}

#[test]
fn a_bare_list_does_not_switch_colour_off() -> Outcome {
    let mut list = CommandList::bare(Capacity::default());
    list.set_viewport(Window::new(240, 400))?;
    list.triangular_strip(&TRIANGLE)?;
    assert_eq!((values(&list, depth_color_mask::ID), values(&list, logic_op::ID)), (vec![], vec![3]));
    list.set_strip_state(StripState::default().write_enable([true, false, false, false]))?;
    list.triangular_strip(&TRIANGLE)?;
    list.set_depth_test(Some(Comparison::Greater), true)?;
    assert_eq!(values(&list, depth_color_mask::ID), [0x0100, 0x0F00, 0x1F61]);
    Ok(())
}

#[test]
fn a_short_copy_with_gaps_becomes_copies_without() -> Outcome {
    let source = Lines { address: 0x2000_0000, unit: 48, interval: 16 };
    let target = Lines { address: 0x1800_0000, unit: 32, interval: 32 };
    let mut list = CommandList::default();
    list.block_copy(BlockCopy { source, target, total: 80 })?;
    let piece = |from, to, total| {
        let [source, target] = [source.address + from, target.address + to].map(Lines::contiguous);
        Command::BlockCopy(BlockCopy { source, target, total })
    };
    assert_eq!(commands(&list), [piece(0, 0, 32), piece(32, 64, 16), piece(64, 80, 16), piece(80, 128, 16)]);
    let onto_itself = BlockCopy { source, target: Lines::contiguous(source.address + 32), total: 80 };
    assert_eq!(list.block_copy(onto_itself), Err(Error::InvalidValue));
    Ok(())
}
