use magpie_cmdlist::{BlockCopy, Lines};
use magpie_emu::{Command, Emulator};
use magpie_pica::map::{FCRAM, VRAM};

use super::state::busy_scene;
use super::{CUBE_TEXTURE, CUBE_VERTICES, cube, cube_frame, picture_after, picture_of};

fn loads(commands: &[Command]) -> Vec<(u32, usize)> {
    let extent = |command: &Command| match command {
        Command::Load { address, bytes } => Some((*address, bytes.len())),
        _ => None,
    };
    commands.iter().filter_map(extent).collect()
}

fn recording() -> Emulator {
    let mut emulator = Emulator::new();
    emulator.start_recording();
    emulator
}

#[test]
fn only_memory_that_the_gpu_reads_is_recorded_and_only_once() {
    let mut emulator = recording();
    emulator.lend_fcram(vec![0xAB; 4 << 20]);
    let picture = picture_after(&mut emulator, &cube());
    let first = emulator.take_recording();
    let (texels, vertices) = ((FCRAM.start, 16 * 16), (CUBE_VERTICES, 24 * 8 * 4));
    let mut recorded = loads(&first);
    recorded.sort_unstable();
    let bytes: usize = recorded.iter().map(|&(_, length)| length).sum();
    assert_eq!((recorded[0], recorded[1].0, bytes), (texels, vertices.0, texels.1 + vertices.1 + 36));
    assert_eq!(picture_of(&first), picture);

    emulator.run(cube()).unwrap();
    assert_eq!(loads(&emulator.stop_recording()), []);
    assert_eq!(emulator.run(cube()).unwrap().take_recording(), []);
}

#[test]
fn what_the_cpu_changes_is_recorded_again() {
    let mut emulator = recording();
    emulator.run(cube()).unwrap();
    emulator.write_memory(CUBE_TEXTURE, &[0x40; 300]).unwrap();
    emulator.write_memory(CUBE_VERTICES, &2f32.to_le_bytes()).unwrap();
    for command in cube_frame() {
        emulator.execute(&command).unwrap();
        if matches!(command, Command::Fill(_)) {
            emulator.write_memory(VRAM.start + 4096, &[0xFF; 2048]).unwrap();
        }
    }
    let picture = emulator.top_screen().unwrap();
    assert_ne!(picture, picture_of(&cube()));
    assert_eq!(picture_of(&emulator.stop_recording()), picture);
}

#[test]
fn the_gaps_of_a_copy_keep_what_the_cpu_put_there() {
    let mut emulator = recording();
    emulator.write_memory(VRAM.start, &[7; 48]).unwrap();
    let target = Lines { address: VRAM.start, unit: 16, interval: 16 };
    let copy = BlockCopy { source: Lines::contiguous(FCRAM.start), target, total: 32 };
    let recorded = emulator.run([Command::BlockCopy(copy)]).unwrap().stop_recording();
    let expected = [[0; 16], [7; 16], [0; 16]];
    assert_eq!(Emulator::new().run(recorded).unwrap().read_memory(VRAM.start, 48), Some(expected.as_flattened()));
}

#[test]
fn a_recording_that_begins_late_has_the_state_of_that_time() {
    let [setup, drawing] = busy_scene();
    let mut emulator = Emulator::new();
    emulator.run(&setup).unwrap().start_recording();
    let picture = picture_after(&mut emulator, &drawing);
    assert_eq!(picture_of(&emulator.stop_recording()), picture);
}

#[test]
fn a_recording_follows_a_restored_state() {
    let [setup, drawing] = busy_scene();
    let state = Emulator::new().run(&setup).unwrap().save_state();
    let mut emulator = recording();
    emulator.run(cube().iter().filter(|command| matches!(command, Command::RunWords(_)))).unwrap();
    emulator.restore_state(&state).unwrap();
    let picture = picture_after(&mut emulator, &drawing);
    assert_eq!(picture_of(&emulator.stop_recording()), picture);
}
