//! Puts a program in memory and on the card, as a homebrew launcher does (documented: devkitarm-crtls, 3dsx_crt0.s).

use super::{LoadError, Program};
use crate::card::{Card, CardError, resolved};
use crate::limits;
use crate::memory::layout::{FIRST_STACK, LAUNCHER};
use crate::memory::{Memory, PAGE_SIZE, Permissions, Usage};
use crate::settings::Settings;

/// The second word of a program that takes a launcher's parameters. They follow it.
const PARAMETERS_MARK: &[u8; 4] = b"_prm";
const SERVICE_LIST_AT: u32 = 8;
const ARGUMENT_LIST_AT: u32 = 24;

pub fn launch(program: &Program, settings: &mut Settings, memory: &mut Memory<'_>) -> Result<(), LoadError> {
    let file_name = program.name().rsplit(['/', '\\']).next().filter(|name| !name.is_empty());
    let path = settings.path.as_deref().or(file_name).unwrap_or("program.3dsx");
    let path = put_on_card(program, path, &mut settings.card)
        .map_err(|cause| program.refusal(format!("cannot be put on the card as {path}: {cause}")))?;
    map_image(program, memory);
    memory.space.map(FIRST_STACK, Permissions::READ_WRITE, Usage::Private);
    memory.space.map(LAUNCHER, Permissions::READ_WRITE, Usage::Private);

    let arguments =
        argument_list(&format!("sdmc:{path}"), &settings.arguments).map_err(|cause| program.refusal(cause))?;
    // The list of services is empty. That there is one tells libctru to find its RomFS through its own path.
    let (services_address, arguments_address) = (LAUNCHER.start, LAUNCHER.start + 4);
    memory.poke(arguments_address, &arguments);
    let entry = program.image.entry;
    if memory.peek(entry + 4) == *PARAMETERS_MARK {
        memory.poke_words(entry + SERVICE_LIST_AT, &[services_address]);
        memory.poke_words(entry + ARGUMENT_LIST_AT, &[arguments_address]);
    }
    Ok(())
}

/// Replaces any file at `path`, and gives that path from the root.
fn put_on_card(program: &Program, path: &str, card: &mut Card) -> Result<String, CardError> {
    let path = resolved(path)?;
    if card.file(&path).is_some() {
        card.remove(&path)?;
    }
    card.add_shared_file(&path, program.file.clone()).map(|()| path)
}

fn map_image(program: &Program, memory: &mut Memory<'_>) {
    for segment in &program.image.segments {
        let pages = segment.address & !(PAGE_SIZE - 1)..(segment.address + segment.size).next_multiple_of(PAGE_SIZE);
        let shared_page = memory.space.mappings().get(&pages.start).map(|mapping| mapping.permissions);
        memory.space.map(pages.clone(), segment.permissions, Usage::Code);
        // An ELF's segment may begin in the page in which the one before ends.
        if let Some(earlier) = shared_page {
            memory.space.protect(pages.start..pages.start + PAGE_SIZE, earlier | segment.permissions);
        }
        memory.poke(segment.address, &segment.bytes);
    }
}

/// A count, and then that many strings.
fn argument_list(path: &str, arguments: &[String]) -> Result<Vec<u8>, String> {
    let mut list = (arguments.len() as u32 + 1).to_le_bytes().to_vec();
    for argument in [path].into_iter().chain(arguments.iter().map(String::as_str)) {
        if argument.contains('\0') {
            return Err(format!("the argument {argument:?} has a NUL in it"));
        }
        list.extend(argument.bytes().chain([0]));
    }
    if list.len() > limits::ARGUMENT_BYTES {
        return Err(format!("the arguments are past the limit of {} bytes", limits::ARGUMENT_BYTES));
    }
    Ok(list)
}
