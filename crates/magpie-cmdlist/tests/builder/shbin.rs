use magpie_cmdlist::CommandList;
use magpie_cmdlist::shader::Shader;

use crate::{Outcome, assert_registers, values};

/// One shader with two instructions, three constants, three outputs in two registers, and a uniform.
fn file() -> Vec<u8> {
    let magic = |letters: &[u8; 4]| u32::from_le_bytes(*letters);
    let program: &[u32] = &[magic(b"DVLP"), 0, 40, 2, 48, 1, 0, 0, 0, 0, 0x8400_0000, 0x8800_0000, 0x36F, 0];
    let header: &[u32] = &[magic(b"DVLE"), 0x1002, 1, 2, 0, 0, 64, 3, 0, 0, 124, 3, 148, 1, 156, 4];
    let constants: &[u32] =
        &[95 << 16 | 2, 0x3F_0000, 0, 0, 0x40_0000, 2 << 16 | 1, 0x0403_0201, 0, 0, 0, 5 << 16, 1, 0, 0, 0];
    let outputs: &[u32] = &[0, 0xF, 2 << 16 | 3, 0x3, 2 << 16 | 5, 0xC];
    let uniforms: &[u32] = &[0, 0x17 << 16 | 0x14, magic(b"mvp\0")];
    let words = [&[magic(b"DVLB"), 1, 68], program, header, constants, outputs, uniforms].concat();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn a_file_gives_code_constants_outputs_and_names() -> Outcome {
    let shader = Shader::from_shbin(&file(), 0)?;
    assert_eq!((shader.uniform("mvp"), shader.uniform("other")), (Some(4), None));
    let mut list = CommandList::default();
    list.set_shader(&shader)?;
    assert_eq!(values(&list, 0x2CC), [0x8400_0000, 0x8800_0000]);
    assert_eq!(values(&list, 0x2C1), [0x4000_0000, 0, 0x3F_0000]);
    assert_registers(
        &list,
        &[(0x2D6, 0x36F), (0x2BA, 0x7FFF_0001), (0x2C0, 95), (0x2B3, 0x0403_0201), (0x2B0, 0x7FFF_0020)],
    );
    assert_registers(&list, &[(0x2BD, 5), (0x04F, 2), (0x050, 0x0302_0100), (0x051, 0x0F0E_0D0C), (0x06F, 0x301)]);
    Ok(())
}

#[test]
fn a_damaged_file_is_refused_or_used_without_a_panic() {
    let file = file();
    assert!(Shader::from_shbin(&file, 1).is_err());
    assert!((0..file.len()).all(|length| Shader::from_shbin(&file[..length], 0).is_err()));
    for (index, byte) in (0..file.len()).flat_map(|index| [0, 1, 0x7F, 0xFF].map(|byte| (index, byte))) {
        let mut damaged = file.clone();
        damaged[index] = byte;
        let mut list = CommandList::default();
        let outcome = Shader::from_shbin(&damaged, 0).and_then(|shader| list.set_shader(&shader));
        assert_eq!(outcome.is_ok(), list.used_bytes() > 0);
    }
}
