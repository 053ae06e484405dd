//! The words that the builder writes, and the calls that it refuses.

mod console;
mod lists;
mod refusals;
mod registers;
mod scene;
mod shbin;
mod sources;

use magpie_cmdlist::shader::{Shader, assemble};
use magpie_cmdlist::state::Semantic;
use magpie_cmdlist::{Command, CommandList};
use magpie_pica::list::{mask_bits, writes};

type Outcome = Result<(), magpie_cmdlist::Error>;

/// A list that has a shader and one fixed attribute, so that it can draw.
fn ready(mut list: CommandList) -> CommandList {
    list.set_shader(&Shader::new(&assemble("mov o0, v0\nend").unwrap(), &[Semantic::POSITION]).unwrap()).unwrap();
    list.set_attributes(&[], &[(0, [0.0; 4])]).unwrap();
    list
}

fn commands(list: &CommandList) -> Vec<Command> {
    list.commands().map(|command| command.into_owned()).collect()
}

/// The words of each run of 3D commands.
fn runs(list: &CommandList) -> Vec<Vec<u32>> {
    let words = |command| if let Command::RunWords(words) = command { Some(words.to_vec()) } else { None };
    commands(list).into_iter().filter_map(words).collect()
}

/// Every value that a register takes, in order.
fn values(list: &CommandList, id: u16) -> Vec<u32> {
    let words = runs(list).concat();
    let step = |value: &mut u32, write: magpie_pica::list::Write| {
        *value = *value & !mask_bits(write.mask) | write.value & mask_bits(write.mask);
        Some(*value)
    };
    writes(&words).filter(|write| write.register == id).scan(0, step).collect()
}

/// Checks the last value of each register. The tests spell out the documented numbers, to check the table too.
#[track_caller]
fn assert_registers(list: &CommandList, expected: &[(u16, u32)]) {
    for &(id, value) in expected {
        assert_eq!(
            values(list, id).last().map(|seen| format!("{seen:#x}")),
            Some(format!("{value:#x}")),
            "register {id:#x}"
        );
    }
}
