//! What the targets for the parsers share.

use std::io::{self, Cursor};

use magpie_dump::{Command, Dump, Form, Writer};

/// Enough to meet every kind of record, and few enough to keep each run short.
const MOST_COMMANDS: usize = 10_000;

fn commands(file: Vec<u8>, form: Option<Form>) -> impl Iterator<Item = Command> {
    Dump::from_reader("input", Cursor::new(file), form).into_iter().flatten().map_while(Result::ok).take(MOST_COMMANDS)
}

fn write(form: Form, commands: &[Command]) -> io::Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = Writer::new(form, &mut file)?;
    commands.iter().try_for_each(|command| writer.write(command))?;
    writer.finish()?;
    Ok(file.into_inner())
}

/// Reads `file`. No writer may panic on what that gives, and `.mgd` must give it back.
pub fn read_and_write(file: &[u8], form: Option<Form>) {
    let read: Vec<Command> = commands(file.to_vec(), form).collect();
    for &form in Form::WRITABLE {
        let written = write(form, &read);
        if form == Form::Native {
            assert!(commands(written.expect(".mgd holds every command"), None).eq(read.iter().cloned()));
        }
    }
}
