use magpie_cmdlist::state::*;
use magpie_cmdlist::strip::Strip;
use magpie_cmdlist::{BlockCopy, Capacity, CommandList, Context, Error, Lines, StoreParameter, Unpack};
use magpie_pica::list::writes;
use magpie_pica::register::{finalize, framebuffer_flush, framebuffer_invalidate, numvertices, texunit_config};

use crate::{Outcome, commands, ready, runs, values};

pub const TRIANGLE: Strip = Strip::new(&[0.0, 0.0, 0.0, 100.0, 0.0, 0.0, 0.0, 100.0, 0.0]);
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
    let mut list = ready(list);
    list.draw_arrays(Primitive::Triangles, 0, 3)?;
    assert_eq!(values(&list, numvertices::ID), [3]);
    list.triangular_strip(&TRIANGLE)?;
    assert_eq!(list.draw_arrays(Primitive::Triangles, 0, 3), Err(Error::InvalidOperation));
    Ok(())
}

#[test]
fn a_list_after_another_knows_its_state() -> Outcome {
    let mut first = ready(CommandList::default());
    first.set_target(&Target::new(0x1800_0000, 64, 64))?;
    first.set_color_mask([true, false, true, false])?;
    let mut second = CommandList::after(&first, Capacity::default());
    assert_eq!((commands(&second), second.target()?.width), (vec![], 64));
    second.draw_arrays(Primitive::Triangles, 0, 3)?;
    second.set_depth_test(None, true)?;
    assert_eq!(values(&second, 0x107), [0x1510]);
    Ok(())
}
