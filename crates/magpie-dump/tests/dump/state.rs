use magpie_dump::State;
use magpie_pica::list::writes;
use magpie_pica::map::internal_address;
use magpie_pica::register::{drawarrays, fixedattrib_data, fixedattrib_index, fog_lut_data, fog_lut_index};

use super::*;

fn restored(list: &[(u16, u8, u32)]) -> Vec<Command> {
    let words = list.iter().flat_map(|&(register, mask, value)| [value, Header::new(register, mask, 0, false).0]);
    let mut state = State::default();
    state.follow(&Command::RunWords(words.collect()));
    state.commands()
}

fn uploaded(list: &[(u16, u32)]) -> Vec<(u16, u32)> {
    let commands = restored(&list.iter().map(|&(register, value)| (register, 0xF, value)).collect::<Vec<_>>());
    let [Command::RunWords(words)] = &commands[..] else { panic!("{commands:?}") };
    writes(words).map(|write| (write.register, write.value)).filter(|&(id, _)| id != finalize::ID).collect()
}

#[test]
fn registers_keep_their_masked_values_and_nothing_is_started() {
    let id = viewport_xy::ID;
    let list =
        [(id, 0xF, 0x1111_1111), (id, 2, 0x2222_2222), (drawarrays::ID, 0xF, 1), (finalize::ID, 0xF, 1), (id, 0xF, 3)];
    let preset = Command::PresetRegisters { address: internal_address(id), values: [0x1111_2211].into() };
    assert_eq!(restored(&list), [preset]);
}

#[test]
fn only_uploads_that_still_count_are_repeated_in_order() {
    let (index, data) = (fog_lut_index::ID, fog_lut_data::ID);
    let list = [(index, 1), (data, 10), (index, 0), (data, 20), (data, 21), (index, 1), (data, 30), (index, 9)];
    assert_eq!(uploaded(&list), list[2..]);
}

#[test]
fn immediate_vertices_are_not_drawn_again() {
    let (index, data) = (fixedattrib_index::ID, fixedattrib_data::ID);
    let list = [(index, 2), (data, 1), (data, 2), (data, 3), (index, 15), (data, 4), (data, 5), (data, 6)];
    assert_eq!(uploaded(&list), list[..5]);
}
