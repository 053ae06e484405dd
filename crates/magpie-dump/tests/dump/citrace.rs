use magpie_cmdlist::{Fill, Pack};
use magpie_pica::map::internal_address;
use magpie_pica::register::{
    cmdbuf_addr, cmdbuf_jump, cmdbuf_size, drawarrays, numvertices, sh_floatuniform_config, vsh_floatuniform_data,
};

use super::*;

const SIZE: u32 = internal_address(cmdbuf_size::ID);
const ADDRESS: u32 = internal_address(cmdbuf_addr::ID);
const TRIGGER: u32 = internal_address(cmdbuf_jump::ID);
const PLACEHOLDER: u32 = 0xABCD_EF01;
const MEMORY: u32 = 0x2000_0000;

fn set_word(file: &mut [u8], offset: usize, value: u32) {
    file[offset..][..4].copy_from_slice(&value.to_le_bytes());
}

fn set_initial_word(file: &mut [u8], block: usize, index: usize, value: u32) {
    let start = u32::from_le_bytes(file[12 + 8 * block..][..4].try_into().unwrap());
    set_word(file, start as usize + 4 * index, value);
}

fn list_run(size: u32, loaded: &[u8]) -> Vec<Command> {
    vec![
        write_register(ADDRESS, MEMORY >> 3),
        write_register(SIZE, size),
        load(MEMORY, loaded),
        write_register(TRIGGER, 1),
    ]
}

/// A file whose lists have `size` in the place of [`PLACEHOLDER`]. The writer gives only a console's sizes.
fn with_list_size(commands: &[Command], size: u32) -> Vec<u8> {
    let mut file = write(Form::CiTrace, commands);
    for word in file.as_chunks_mut().0.iter_mut().filter(|word| **word == PLACEHOLDER.to_le_bytes()) {
        *word = size.to_le_bytes();
    }
    file
}

#[test]
fn a_load_of_part_of_a_list_does_not_change_its_size() {
    for part in [4, 16] {
        let commands = list_run(4, &bytes_of(&LIST)[..part]);
        let mut read_back = read(write(Form::CiTrace, &commands)).unwrap();
        read_back.retain(|command| *command != load(MEMORY, &[]));
        assert_eq!(read_back, commands);
    }
}

#[test]
fn a_list_without_an_address_goes_where_nothing_was_loaded() {
    let spare = 0x2E00_0000;
    let commands = read(write(Form::CiTrace, &[load(spare, &[1; 20]), Command::RunWords(LIST.into())])).unwrap();
    assert_eq!(commands[1], load(spare + 32, &bytes_of(&LIST)));
}

#[test]
fn each_writers_list_size_becomes_the_consoles() {
    let list = bytes_of(&LIST);
    for (size, loaded) in [(4, &list), (32, &list), (32, &list.repeat(4))] {
        let file = with_list_size(&list_run(PLACEHOLDER, loaded), size);
        assert_eq!(read(&file), Ok(list_run(4, &list)));
        assert_eq!(read(gzip(&file)), Ok(list_run(4, &list)));
    }
}

#[test]
fn a_lists_size_is_told_across_batches_of_elements() {
    let list = bytes_of(&LIST);
    let frames =
        |size| (0..900).flat_map(|_| [list_run(size, &list), vec![Command::EndFrame]].concat()).collect::<Vec<_>>();
    assert!(read(with_list_size(&frames(PLACEHOLDER), 32)) == Ok(frames(4)));
}

#[test]
fn initial_state_becomes_port_writes_and_presets() {
    let mut file = write(Form::CiTrace, &[Command::EndFrame]);
    set_initial_word(&mut file, 2, drawarrays::ID.into(), 1);
    set_initial_word(&mut file, 6, 5 * 4, 0x3F_0000);
    set_initial_word(&mut file, 6, 5 * 4 + 3, 0xDEAD_BEEF);
    let commands = read(&file).unwrap();
    let port = |value| write_register(internal_address(vsh_floatuniform_data::ID), value);
    let index = write_register(internal_address(sh_floatuniform_config::ID), 5);
    assert_eq!(commands[..4], [index, port(0), port(0), port(0x3F_0000)]);
    let [Command::PresetRegisters { address, values }, Command::EndFrame] = &commands[4..] else {
        panic!("{commands:?}")
    };
    assert_eq!(values[(internal_address(drawarrays::ID) - address) as usize / 4], 1);
    assert_eq!(Dump::from_reader("file", Cursor::new(file), None).unwrap().notes().len(), 1);
}

#[test]
fn narrow_and_wide_writes_become_whole_registers() {
    let writes = [(0x1040_0018, 0x1122_3344), (0x1040_001A, 0xAA), (0x1040_0010, 1)];
    let mut file = write(Form::CiTrace, &writes.map(|(address, value)| write_register(address, value)));
    let end = file.len();
    set_word(&mut file, end - 32, 0xD1);
    set_word(&mut file, end - 12, 0xD4);
    set_word(&mut file, end - 4, 2);
    let due = [writes[0], (0x1040_0018, 0x11AA_3344), writes[2], (0x1040_0014, 2)];
    assert_eq!(read(file), Ok(due.map(|(address, value)| write_register(address, value)).into()));
}

#[test]
fn damage_is_named_with_its_offset() {
    let sound = write(Form::CiTrace, &[load(MEMORY, &[1; 4])]);
    let damaged = |offset, value| {
        let mut file = sound.clone();
        set_word(&mut file, offset, value);
        file
    };
    let element = sound.len() - 20;
    assert_refused(damaged(4, 2), &["at byte 4", "version 2"]);
    assert_refused(damaged(element, 0xE9), &[&format!("at byte {element}"), "0xe9"]);
    assert_refused(damaged(element + 8, 4096), &[&format!("at byte {element}"), "end of the file"]);
    assert_refused(&damaged(96, 0)[..29_572], &["Azahar", "Copy All"]);
}

#[test]
fn typed_commands_become_register_writes_and_losses_are_told() {
    let fill = Fill { address: 0x1800_0000, size: 16, ..Fill::default() };
    let preset = Command::PresetRegisters { address: internal_address(drawarrays::ID), values: [1, 1].into() };
    let state = Command::PresetRegisters { address: internal_address(numvertices::ID), values: [3].into() };
    let commands = [Command::Fill(fill), preset, state, Command::PixelStore(Pack::Alignment(1).into())];
    let (file, losses) = write_with_losses(Form::CiTrace, &commands);
    let due = fill.register_writes().chain([(internal_address(numvertices::ID), 3)]);
    assert_eq!(read(file), Ok(due.map(|(address, value)| write_register(address, value)).collect()));
    assert!(matches!(&losses[..], [loss] if loss.contains("pixel stores")));
}

#[test]
fn equal_loads_share_their_bytes() {
    let size = |count| write(Form::CiTrace, &vec![load(MEMORY, &[7; 1000]); count]).len();
    assert_eq!(size(3) - size(1), 2 * 20);
}
