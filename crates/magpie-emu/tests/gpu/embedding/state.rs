use magpie_cmdlist::state::{Comparison, EarlyComparison, Fog, FogTable};
use magpie_cmdlist::strip::{FacetFlags, Strip, StripState, VertexFlags, VertexFormat};
use magpie_cmdlist::{CommandList, Unpack};
use magpie_emu::{Command, Emulator, StateError};
use magpie_pica::list::{mask_bits, writes};
use magpie_pica::map::{FCRAM, internal_address};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{commands, cube, fixture, picture_after, picture_of};
use crate::scene::{FREE_MEMORY, canvas, paint, upload};

/// A scene that leans on pixel store, a texture, uniforms, a table and early depth, cut before its last vertices.
pub fn busy_scene() -> [Vec<Command>; 2] {
    busy_scene_in(StripState::default())
}

fn busy_scene_in(style: StripState) -> [Vec<Command>; 2] {
    let mut list = canvas(32, 32);
    list.set_strip_state(style).unwrap();
    list.set_target(&list.target().unwrap().block32(true)).unwrap();
    list.pixel_store(Unpack::RowLength(4)).unwrap();
    let texture = upload(&mut list, FREE_MEMORY, 8, |x, y| [x as u8 * 32, y as u8 * 32, 200, 255]);
    list.set_texture(0, Some(&texture)).unwrap();
    list.set_fog(Some(&Fog::new([255, 0, 0], FogTable::new(|depth| 0.25 + depth / 2.0)))).unwrap();
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|[x, y]| [30.0 * x, 30.0 * y, 900.0 * x, x, y]);
    let format = VertexFormat::new(2, VertexFlags::TEXTURE_MAP, FacetFlags::empty());
    list.triangular_strip_with_data(&Strip::new(corners.as_flattened()), format).unwrap();
    let mut setup = one_write_at_a_time(&list);
    let is_vertex_index = |command: &Command| {
        let index = internal_address(magpie_pica::register::fixedattrib_index::ID);
        *command == Command::WriteRegister { address: index, value: 15 }
    };
    let drawing = setup.split_off(setup.iter().position(is_vertex_index).unwrap());
    [setup, drawing]
}

/// The same work with the CPU writing each register, so that a state can be saved in the middle of anything.
fn one_write_at_a_time(list: &CommandList) -> Vec<Command> {
    let mut registers = [0; magpie_pica::register::COUNT];
    let mut split = |command| match command {
        Command::RunWords(words) => (writes(&words).map(|write| {
            let (register, bits) = (&mut registers[usize::from(write.register)], mask_bits(write.mask));
            *register = *register & !bits | write.value & bits;
            Command::WriteRegister { address: internal_address(write.register), value: *register }
        }))
        .collect(),
        other => vec![other],
    };
    commands(list).into_iter().flat_map(&mut split).collect()
}

/// Moves to a new emulator after each command.
#[track_caller]
fn assert_survives_every_restore(commands: &[Command]) {
    let mut emulator = Emulator::new();
    for command in commands {
        let state = emulator.run([command]).unwrap().save_state();
        emulator = Emulator::new();
        emulator.restore_state(&state).unwrap();
    }
    let (expected, picture) = (picture_of(commands), emulator.top_screen().unwrap());
    assert!(expected.pixels().iter().any(|pixel| *pixel != expected.pixels()[0]), "the scene is blank");
    assert_eq!(picture, expected);
    assert!(emulator.save_state() == Emulator::new().run(commands).unwrap().save_state());
}

#[test]
fn a_restore_at_any_command_of_a_dump_changes_no_later_picture() {
    assert_survives_every_restore(&cube());
}

#[test]
fn nor_does_one_in_the_middle_of_an_upload_or_a_strip() {
    assert_survives_every_restore(&busy_scene().concat());
}

#[test]
fn nor_does_one_between_draws_that_share_early_depth() {
    let mut list = canvas(32, 32);
    list.set_target(&list.target().unwrap().block32(true)).unwrap();
    list.set_depth_test(Some(Comparison::Always), true).unwrap();
    list.set_early_depth_test(Some((EarlyComparison::Greater, 0))).unwrap();
    list.triangular_strip(&Strip::new(&[0.0, 0.0, -900.0, 30.0, 0.0, -900.0, 0.0, 30.0, -900.0])).unwrap();
    list.end_frame().unwrap();
    paint(&mut list, [0, 255, 0, 255], 0.25).unwrap();
    assert_survives_every_restore(&commands(&list));
}

#[test]
fn a_restore_undoes_everything_that_came_after_the_save() {
    let [setup, drawing] = busy_scene();
    let mut emulator = Emulator::new();
    let state = emulator.run(&setup).unwrap().save_state();
    emulator.write_memory(FREE_MEMORY, &[9; 256]).unwrap();
    emulator.write_memory(FCRAM.end - 1, &[1]).unwrap();
    emulator.run(&drawing).unwrap().run(cube()).unwrap().restore_state(&state).unwrap();
    assert!(emulator.save_state() == state);
    assert_eq!(picture_after(&mut emulator, &drawing), picture_of(&[setup, drawing].concat()));
}

#[test]
fn untouched_memory_takes_no_room() {
    // The registers that do not start as zeros take less than one page of memory would.
    assert!(Emulator::new().save_state().len() < 4096);
}

#[test]
fn a_state_of_version_1_is_still_read() {
    // The shader in that state transforms the vertices itself, so they must reach it as they are.
    let identity = [0, 1, 2, 3].map(|row| [0, 1, 2, 3].map(|column| f32::from(row == column)));
    let [_, drawing] = busy_scene_in(StripState::default().transform(Some(identity)));
    let mut emulator = Emulator::new();
    emulator.restore_state(&std::fs::read(fixture("version1.state")).unwrap()).unwrap();
    assert_eq!(picture_after(&mut emulator, &drawing), picture_of(&busy_scene().concat()));
}

fn with_checksum(mut state: Vec<u8>) -> Vec<u8> {
    let (body, checksum) = state.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(body).to_le_bytes();
    state
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let state = std::fs::read(fixture("version1.state")).unwrap();
    let mut emulator = Emulator::new();
    emulator.lend_fcram(vec![1; 16]);
    let before = emulator.save_state();
    for at in (8..state.len()).step_by(97) {
        let mut damaged = state.clone();
        damaged[at] ^= 0x10;
        assert_eq!(emulator.restore_state(&damaged), Err(StateError::Damaged));
        assert_eq!(emulator.restore_state(&state[..at]), Err(StateError::Damaged));
    }
    let newer = with_checksum([&state[..8], &[99], &state[9..]].concat());
    assert_eq!(emulator.restore_state(&newer), Err(StateError::Version(99)));
    assert_eq!(emulator.restore_state(b""), Err(StateError::Foreign));
    assert_eq!(emulator.restore_state(&state), Err(StateError::DoesNotFit(FCRAM.start)));
    assert!(emulator.save_state() == before);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Default::default() })]

    #[test]
    fn wrong_values_under_a_right_checksum_are_refused_or_can_be_saved_again(
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..24),
    ) {
        let mut state = std::fs::read(fixture("version1.state")).unwrap();
        for (at, byte) in changes {
            *at.get_mut(&mut state[12..]) = byte;
        }
        let mut emulator = Emulator::new();
        if emulator.restore_state(&with_checksum(state)).is_ok() {
            emulator.run(&busy_scene()[1]).unwrap().top_screen();
            prop_assert_eq!(emulator.restore_state(&emulator.save_state()), Ok(()));
        }
    }
}
