//! The limit on a frame's work.

use std::num::NonZeroUsize;

use magpie_cmdlist::state::{ArrayEntry, AttributeFormat, IndexFormat, Primitive, Semantic, Target, VertexArray};
use magpie_cmdlist::{Command, CommandList, Framebuffer, Panel};
use magpie_emu::{BufferKind, Code, Emulator, Options};
use magpie_pica::map::{FCRAM, VRAM};
use magpie_pica::register::{drawarrays, numvertices};

use crate::scene::{FREE_MEMORY, Outcome, canvas, pass_through};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

/// One draw of triangles whose bounds are all of a 1024×1016 target. Each is about a 512th of a frame's limit.
pub fn cover(list: &mut CommandList, triangles: u32, color: [f32; 4]) -> Outcome {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [0.0, 1.0]].map(|[x, y]: [f32; 2]| [[x, y, -0.5, 1.0], color]);
    let triangle: Vec<u8> = corners.iter().flatten().flatten().flat_map(|value| value.to_le_bytes()).collect();
    // Each colour has memory of its own, so that draws can share a list.
    let address = FREE_MEMORY + 0x2_0000 * (1 + color.iter().position(|&channel| channel == 1.0).unwrap() as u32);
    list.load(address, &triangle.repeat(triangles as usize))?;
    list.set_target(&Target::new(VRAM.start + 0x20_0000, 1024, 1016))?;
    list.set_shader(&pass_through(&[Semantic::POSITION, Semantic::COLOR]))?;
    let entries = [0, 1].map(|register| ArrayEntry::Input(register, AttributeFormat::F32x4));
    list.set_attributes(&[VertexArray::new(address, entries.into())], &[])?;
    list.draw_arrays(Primitive::Triangles, 0, 3 * triangles)
}

fn covered(draws: &[(u32, [f32; 4])]) -> CommandList {
    let mut list = CommandList::default();
    draws.iter().for_each(|&(triangles, color)| cover(&mut list, triangles, color).unwrap());
    list
}

fn middle(emulator: &Emulator) -> [u8; 4] {
    emulator.buffer(BufferKind::Color).unwrap().pixel(512, 512).unwrap()
}

#[test]
fn a_frame_stops_at_the_same_draw_on_any_threads_and_the_next_is_whole() {
    for threads in [1, 3] {
        let options = Options::default().threads(NonZeroUsize::new(threads).unwrap()).timing(true);
        let mut emulator = Emulator::with_options(&options);
        emulator.run(&covered(&[(1, RED), (600, GREEN), (1, BLUE)])).unwrap();
        let limits = emulator.findings().iter().filter(|finding| finding.code.drops_work());
        let found: Vec<_> = limits.map(|finding| (finding.code, finding.place.draw)).collect();
        assert_eq!((found, middle(&emulator)), (vec![(Code::FrameTooLarge, Some(1))], [255, 0, 0, 255]));
        assert_eq!(emulator.frame_cost().unwrap().drawing_cycles, Err(Code::FrameTooLarge));
        assert!(emulator.clock_mut().advance_to_interrupt().is_some());

        emulator.run([Command::EndFrame]).unwrap().run(&covered(&[(1, BLUE)])).unwrap();
        assert_eq!(middle(&emulator), [0, 0, 255, 255]);
        assert!(emulator.frame_cost().unwrap().drawing_cycles.is_ok());
    }
}

/// Long draws that show nothing part the others, so that each is shaded by whichever thread is free.
#[test]
fn the_limit_counts_the_draws_of_all_threads_together() -> Outcome {
    let mut list = CommandList::default();
    list.load(FREE_MEMORY, &[0; 4200])?;
    cover(&mut list, 200, GREEN)?;
    for _ in 0..5 {
        list.draw_elements(Primitive::Triangles, FREE_MEMORY, IndexFormat::U8, 4200)?;
        list.draw_arrays(Primitive::Triangles, 0, 3 * 200)?;
    }
    for threads in [1, 2, 5] {
        let mut emulator = Emulator::with_options(&Options::default().threads(NonZeroUsize::new(threads).unwrap()));
        let limits = emulator.run(&list)?.findings().iter().filter(|finding| finding.code.drops_work());
        assert_eq!(Vec::from_iter(limits.map(|finding| finding.place.draw)), [Some(4)]);
        assert_eq!(middle(&emulator), [0, 255, 0, 255]);
    }
    Ok(())
}

#[test]
fn a_frame_passes_its_limit_only_once_when_the_target_changes() -> Outcome {
    let mut list = covered(&[(600, RED)]);
    list.set_target(&Target::new(VRAM.start, 64, 64))?;
    list.draw_arrays(Primitive::Triangles, 0, 3)?;
    let mut emulator = Emulator::new();
    let limits = emulator.run(&list)?.findings().iter().filter(|finding| finding.code.drops_work());
    assert_eq!(Vec::from_iter(limits.map(|finding| finding.count)), [1]);
    assert_eq!(emulator.draw_count(), 2);
    Ok(())
}

#[test]
fn a_host_that_only_presents_starts_afresh_with_each_picture() -> Outcome {
    let mut present = canvas(400, 240);
    present.present(&Framebuffer::new(Panel::Top, FCRAM.start))?;
    let mut emulator = Emulator::new();
    emulator.run(&covered(&[(600, RED)]))?.run(&present)?.run(&covered(&[(1, GREEN)]))?;
    assert_eq!(middle(&emulator), [0, 255, 0, 255]);
    Ok(())
}

#[test]
fn a_draw_that_is_left_out_leaves_its_frame_without_a_time() -> Outcome {
    let mut list = covered(&[(1, RED)]);
    list.write_register(numvertices::ID, 3_000_000)?;
    list.write_register(drawarrays::ID, 1)?;
    let mut emulator = Emulator::with_options(&Options::default().timing(true));
    assert_eq!(emulator.run(&list)?.frame_cost().unwrap().drawing_cycles, Err(Code::DrawTooLarge));
    assert_eq!(emulator.top_screen().unwrap().errors()[0].code, Code::DrawTooLarge);
    Ok(())
}
