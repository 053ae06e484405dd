use magpie_cmdlist::{BlockCopy, Lines};
use magpie_emu::{Code, Command, Emulator, Error};
use magpie_pica::map::{FCRAM, VRAM, external_address, internal_address};
use magpie_pica::register::{external::fill_value, viewport_xy};

use super::{CUBE_TEXTURE, cube, cube_frame, picture_after, picture_of};

/// Memory that begins at an odd address of the host.
struct Unaligned(Vec<u8>);

impl AsRef<[u8]> for Unaligned {
    fn as_ref(&self) -> &[u8] {
        &self.0[1..]
    }
}

impl AsMut<[u8]> for Unaligned {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.0[1..]
    }
}

#[test]
fn the_gpu_draws_into_lent_memory() {
    let mut emulator = Emulator::new();
    emulator.lend_vram(Unaligned(vec![0; VRAM.len() + 100]));
    emulator.lend_fcram(Unaligned(vec![0; 4 << 20]));
    assert_eq!(picture_after(&mut emulator, &cube()), picture_of(&cube()));
    assert_eq!(emulator.read_memory(VRAM.end, 1), None);
    let returned = emulator.lend_vram([]);
    assert_eq!((*returned).as_ref()[..4], 0x1C26_36FF_u32.to_le_bytes());
}

#[test]
fn a_texture_is_decoded_again_from_newly_lent_memory() {
    let mut emulator = Emulator::new();
    let first = picture_after(&mut emulator, &cube());
    let mut vram = vec![0; VRAM.len()];
    vram[(CUBE_TEXTURE - VRAM.start) as usize..][..16 * 16 * 3].fill(0x80);
    emulator.lend_vram(vram);
    assert_ne!(picture_after(&mut emulator, &cube_frame()), first);
}

#[test]
fn what_lies_past_short_memory_is_outside_memory() {
    let (source, target) = (Lines::contiguous(VRAM.start + 0x10_0000), Lines::contiguous(VRAM.start + 0x10_0010));
    let commands = [cube(), vec![Command::BlockCopy(BlockCopy { source, target, total: 0x20_0000 })]].concat();
    for vram in [0, 1, 1001, 0x10_0020, 0x20_0100, 0x30_0001] {
        for fcram in [0, 0x1010, 0x2003, 4 << 20] {
            let mut emulator = Emulator::new();
            emulator.lend_vram(vec![0; vram]);
            emulator.lend_fcram(vec![0; fcram]);
            emulator.start_recording();
            commands.iter().for_each(|command| _ = emulator.execute(command));
            emulator.top_screen();
            assert!(emulator.findings().iter().any(|finding| finding.code == Code::AddressOutsideMemory));
            assert_eq!(emulator.restore_state(&emulator.save_state()), Ok(()));
        }
    }
}

#[test]
fn a_write_that_leaves_memory_writes_nothing() {
    let mut emulator = Emulator::new();
    assert_eq!(emulator.write_memory(VRAM.end - 2, &[1, 2, 3]), Err(Error::InvalidValue));
    assert_eq!(emulator.write_memory(VRAM.end - 1, &[4]), Ok(()));
    assert_eq!(emulator.read_memory(VRAM.end - 2, 2), Some(&[0, 4][..]));
}

#[test]
fn registers_read_as_they_were_written() {
    let mut emulator = Emulator::new();
    for address in [external_address(fill_value::IDS[0]), internal_address(viewport_xy::ID)] {
        emulator.write_register(address, address).unwrap();
        assert_eq!(emulator.read_register(address), Some(address));
        assert_eq!(emulator.read_register(address + 1), None);
        assert_eq!(emulator.write_register(address + 1, 0), Err(Error::InvalidValue));
    }
    for address in [0, FCRAM.start, u32::MAX - 3] {
        assert_eq!(emulator.read_register(address), None);
        assert_eq!(emulator.write_register(address, 0), Err(Error::InvalidValue));
    }
}

#[test]
fn a_recycled_emulator_is_as_good_as_new() {
    let mut lender = Emulator::new();
    lender.lend_vram(vec![7; 64]);
    let mut user = Emulator::new();
    user.run(super::cube()).unwrap().execute(&magpie_emu::Command::RunList { address: 0, size: 16 }).unwrap();
    for used in [lender, user] {
        let mut emulator = used.recycle(&magpie_emu::Options::default());
        assert!(emulator.save_state() == Emulator::new().save_state() && emulator.findings().is_empty());
        assert_eq!(emulator.read_memory(super::CUBE_TEXTURE, 4096), Some(&[0; 4096][..]));
        assert!(super::picture_after(&mut emulator, &super::cube()) == super::picture_of(&super::cube()));
    }
}
