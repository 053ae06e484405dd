//! Replays dumps.

use std::ffi::c_char;
use std::fs;
use std::mem::MaybeUninit;
use std::path::PathBuf;

use ::magpie_dump::{Command, Dump};

use super::{magpie_emulator, with_emulator};
use crate::pointers::{self, required};
use crate::status::*;

/// An open dump.
pub struct magpie_dump {
    commands: Dump,
    real_path: Option<PathBuf>,
}

/// Opens a dump in any form that `magpie run` reads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_dump_open(
    path: *const c_char,
    dump: Option<&mut MaybeUninit<Box<magpie_dump>>>,
) -> magpie_status {
    guard(|| {
        // SAFETY: the header's contract.
        let path = pointers::path(unsafe { pointers::string(path, "path") }?);
        let out = required(dump, "dump")?;
        out.write(Box::new(magpie_dump { commands: Dump::open(&path)?, real_path: fs::canonicalize(&path).ok() }));
        Ok(())
    })
}

/// Runs the dump's commands up to the end of its next frame, or of the dump. If none are left it gives MAGPIE_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_dump_run_frame(
    dump: Option<&mut magpie_dump>,
    emulator: Option<&mut magpie_emulator>,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        let magpie_dump { commands: dump, real_path } = required(dump, "dump")?;
        emulator.replayed.extend(real_path.clone());
        let mut outcome = Err(Failure::new(MAGPIE_NONE, "the dump has ended"));
        while let Some(command) = dump.next().transpose()? {
            let is_last = command == Command::EndFrame;
            emulator
                .execute(command)
                .map_err(|refusal| Failure::new(refusal.status, dump.error_here(refusal.message)))?;
            outcome = Ok(());
            if is_last {
                break;
            }
        }
        outcome
    })
}

/// Closes a dump. Null does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_dump_free(dump: Option<Box<magpie_dump>>) {
    drop(dump);
}
