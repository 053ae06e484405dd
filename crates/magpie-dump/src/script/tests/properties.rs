use magpie_pica::map::{external_address, internal_address};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn any_value() -> impl Strategy<Value = u32> {
    (any::<u32>(), prop::sample::select(&[!0, 0xFF, 0x8000_0003, 0x3FFF_0000, 0x7FC0_0001, 0][..]))
        .prop_map(|(value, mask)| value & mask)
}

fn any_values(most: usize) -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(any_value(), 0..most)
}

/// Commands with any header, shader uploads and loose words.
fn any_list() -> impl Strategy<Value = Vec<u32>> {
    let id = prop_oneof![0..0x310u16, 0x2BFu16..0x2D8, 0x232u16..0x23E, any::<u16>()];
    let command = (id, any::<u32>(), any_values(10), any_value()).prop_map(|(id, flags, values, padding)| {
        let mut list = Vec::new();
        push_commands(&mut list, Header(flags & 0xF00F_0000 | u32::from(id)), &values, padding);
        list
    });
    let shader = (0..2usize, 0..3u16, any_values(6), any_values(6)).prop_map(|(unit, origin, code, descriptors)| {
        let mut words = Vec::new();
        magpie_pica::port::Unit::ALL[unit].push_program(&mut words, origin, &code, &descriptors);
        words
    });
    prop::collection::vec(prop_oneof![12 => command, 2 => shader, 1 => any_values(4)], 0..12)
        .prop_map(|parts| parts.concat())
}

fn any_commands() -> impl Strategy<Value = Vec<Command>> {
    let address =
        || prop_oneof![(0..0x700u16).prop_map(external_address), Just(internal_address(cmdbuf_jump::ID)), any::<u32>()];
    let in_memory = (any_list(), any::<prop::sample::Index>(), 0..3u32).prop_map(|(list, cut, place)| {
        let (address, bytes) =
            (FCRAM.start + 0xFF8 * place, list.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
        let (head, tail) = bytes.split_at(cut.index(bytes.len() + 1));
        let second = Command::Load { address: address + head.len() as u32, bytes: tail.into() };
        vec![
            Command::Load { address, bytes: head.into() },
            second,
            Command::RunList { address, size: bytes.len() as u32 },
        ]
    });
    let single = prop_oneof![
        any_list().prop_map(|words| Command::RunWords(words.into())),
        (any::<u32>(), any_values(20)).prop_map(|(address, words)| load(address, &words)),
        (address(), any_value()).prop_map(|(address, value)| Command::WriteRegister { address, value }),
        (address(), any_values(20))
            .prop_map(|(address, values)| Command::PresetRegisters { address, values: values.into() }),
        Just(Command::EndFrame),
    ];
    prop::collection::vec(prop_oneof![in_memory, single.prop_map(|command| vec![command])], 0..6)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_commands_survive_text(commands in any_commands()) {
        prop_assert_eq!(read(&write(&commands)), Ok(commands));
    }

    #[test]
    fn any_register_value_survives_text(values in prop::collection::vec((0..0x700u16, any_value()), 16)) {
        let write_register = |&(id, value)| Command::WriteRegister { address: external_address(id), value };
        let commands: Vec<_> = values.iter().map(write_register).collect();
        prop_assert_eq!(read(&write(&commands)), Ok(commands));
    }

    #[test]
    fn damaged_text_is_read_or_refused_at_a_line(
        sample in prop::sample::select(&[VERSION1, CUBE, STRIP][..]),
        cut in any::<prop::sample::Index>(),
        length in 0..12usize,
        extra in "([ -~é\t\r\n\u{0}\u{301}漢]|-1|4294967295|1e99|nan){0,3}",
    ) {
        let cut = sample.floor_char_boundary(cut.index(sample.len()));
        let text = [&sample[..cut], &extra, &sample[sample.ceil_char_boundary(cut + length)..]].concat();
        if let Err(error) = read(&text) {
            prop_assert!(matches!(error.place, Some(crate::Place::Line(1..))));
        }
    }
}
