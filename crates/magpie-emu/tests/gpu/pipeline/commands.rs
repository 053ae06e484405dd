//! The command processor, and the limits on a draw.

use magpie_cmdlist::Command;
use magpie_pica::list::Header;
use magpie_pica::register::*;

use super::*;

fn command(id: u16, mask: u8, values: &[u32], is_consecutive: bool) -> Vec<u32> {
    let header = Header::new(id, mask, (values.len() - 1) as u8, is_consecutive);
    let mut words = [&[values[0], header.0], &values[1..]].concat();
    words.resize(header.words(), u32::MAX);
    words
}

fn single(id: u16, value: u32) -> Vec<u32> {
    command(id, 0xF, &[value], false)
}

fn submit(list: &mut CommandList, commands: &[Vec<u32>]) -> Outcome {
    list.push(Command::RunWords([commands.concat(), single(finalize::ID, 1).repeat(2)].concat().into()))
}

/// The four colours of light 0, whose registers follow each other.
fn light_colors(mut list: CommandList) -> [u32; 4] {
    paint(&mut list, FULL, 0.5).unwrap();
    let ids = [light_specular0::ID, light_specular1::ID, light_diffuse::ID, light_ambient::ID];
    inspect_last_draw(&list, |draw| ids.map(|id| draw.registers()[usize::from(id)]))
}

#[test]
fn a_mask_picks_bytes_and_a_burst_picks_registers() -> Outcome {
    let values = [0x0102_0304, 0x0506_0708, 0x090A_0B0C, 0x0D0E_0F10];
    for (mask, count, is_consecutive, expected) in [
        (0b1111, 4, true, values),
        (0b1111, 2, true, [values[0], values[1], 0x1111_1111, 0x1111_1111]),
        (0b1111, 3, false, [values[2], 0x1111_1111, 0x1111_1111, 0x1111_1111]),
        (0b0101, 3, true, [0x1102_1104, 0x1106_1108, 0x110A_110C, 0x1111_1111]),
        (0b1000, 1, false, [0x0111_1111, 0x1111_1111, 0x1111_1111, 0x1111_1111]),
        (0b0000, 4, true, [0x1111_1111; 4]),
    ] {
        let mut list = canvas(8, 8);
        let before = command(light_specular0::ID, 0xF, &[0x1111_1111; 4], true);
        let no_ending = command(finalize::ID, 0, &[1], false);
        submit(&mut list, &[before, no_ending, command(light_specular0::ID, mask, &values[..count], is_consecutive)])?;
        assert_eq!(light_colors(list), expected, "{count} values with mask {mask:04b}");
    }
    Ok(())
}

#[test]
fn the_longest_bursts_fill_a_port_wherever_they_lie() -> Outcome {
    let uniforms: Vec<_> = (0..64).map(|index| [0.0, 0.25, 0.5, 0.75].map(|part| index as f32 + part)).collect();
    let words: Vec<_> = uniforms.iter().flat_map(|uniform| uniform.iter().rev().map(|it| it.to_bits())).collect();
    for commands_before in [0, 126, 127, 200, 254, 255, 256] {
        let mut list = canvas(8, 8);
        let index = single(sh_floatuniform_config::ID, sh_floatuniform_config::FLOAT32.mask());
        submit(
            &mut list,
            &[index.repeat(commands_before + 1), command(vsh_floatuniform_data::ID, 0xF, &words, false)],
        )?;
        list.set_shader(&shader("mova a0.x, v0 \n mov o0, c0[a0.x] \n end", &[Semantic::POSITION]))?;
        list.draw_immediate(Primitive::Triangles, &uniforms.iter().map(|&it| [it]).collect::<Vec<_>>())?;
        assert_eq!(results(&list), uniforms, "after {commands_before} commands");
    }
    Ok(())
}

#[test]
fn a_jump_leaves_its_list_and_the_other_channel_returns() -> Outcome {
    let aim = |channel: usize, nth: u32| {
        let address = FREE_MEMORY + 0x100 * nth;
        [single(cmdbuf_addr::IDS[channel], address / 8), single(cmdbuf_size::IDS[channel], 8)].concat()
    };
    let (call, skipped) = (single(cmdbuf_jump::IDS[0], 1), single(light_ambient::ID, 9));
    let lists = [
        vec![single(light_specular0::ID, 1), single(cmdbuf_jump::IDS[1], 1), skipped.clone()],
        vec![single(light_specular0::ID, 7), single(light_specular1::ID, 2), aim(1, 2), call.clone(), skipped.clone()],
        vec![single(light_diffuse::ID, 3), single(finalize::ID, 1)],
    ];
    let mut list = canvas(8, 8);
    for (address, commands) in (FREE_MEMORY..).step_by(0x100).zip(lists) {
        list.load(address, bytemuck::cast_slice(&commands.concat()))?;
    }
    submit(&mut list, &[aim(0, 0), aim(1, 1), call, skipped])?;
    assert_eq!(light_colors(list), [1, 2, 3, 0]);
    Ok(())
}

#[test]
fn a_draw_past_a_limit_is_dropped_and_the_next_is_drawn() -> Outcome {
    let endless = "mov o0, v0 \n mov o1, v1 \n again: \n jmpu !b0, again \n end";
    for (program, vertices, code) in [
        (endless, 4, Code::EndlessShader),
        ("mov o0, v0 \n mov o1, v1 \n end", (1 << 20) + 1, Code::DrawTooLarge),
        ("mov o0, v0 \n mov o1, v1 \n end", u32::MAX, Code::DrawTooLarge),
    ] {
        let mut list = canvas(8, 8);
        list.set_blend(adding())?;
        load_vertices(&mut list, &[(0.0, 0.0), (2.0, 0.0), (0.0, 2.0)].map(|(x, y)| [at(x, y, 0.5), [1.0; 4]]))?;
        list.set_shader(&shader(program, &COLORED))?;
        list.write_register(framebuffer_invalidate::ID, 1)?;
        draw_on(&mut list, 0, vertices)?;
        paint(&mut list, [1, 2, 3, 0], 0.5)?;
        let pixels = window(&run_faulty(&list, code), &list, VRAM.start);
        assert!(pixels.iter().all(|pixel| pixel.2.to_be_bytes() == [1, 2, 3, 255]), "{code}");
    }
    Ok(())
}
