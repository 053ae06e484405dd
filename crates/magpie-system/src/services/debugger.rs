//! What an attached debugger would serve: debug text, and GDB's file I/O (documented: libctru, gdbhio.c).
//!
//! File I/O reaches only the three standard streams. The host's files are out of a program's reach.

use super::ipc::utf8_text;
use crate::memory::{BadAddress, Memory};
use crate::outbox::{Outbox, Stream};

const MARK: &[u8] = b"GDB\0";
const NAME_AT: usize = 8;
/// The arguments' types. The debugger clears this to say that it has answered.
const FORMAT_AT: usize = 25;
const ARGUMENTS_AT: usize = 40;
/// The result of 64 bits, followed by `errno`.
const RESULT_AT: u32 = 136;
const RECORD_BYTES: u32 = 152;

const BAD_DESCRIPTOR: u32 = 9;
const ACCESS_DENIED: u32 = 13;
const BAD_POINTER: u32 = 14;

/// Serves `svcOutputDebugString`. With a size of 0, `address` is that of a request for file I/O.
pub fn output(address: u32, size: u32, memory: &mut Memory<'_>, outbox: &mut Outbox) -> Result<(), BadAddress> {
    if size != 0 {
        let mut text = memory.read(address, size)?;
        text.retain(|&byte| byte != 0);
        outbox.print(Stream::Debug, text);
        return Ok(());
    }
    let record = memory.read(address, RECORD_BYTES)?;
    if !record.starts_with(MARK) {
        return Ok(());
    }
    let arguments = std::array::from_fn(|index| u64::from_le_bytes(record[ARGUMENTS_AT..].as_chunks().0[index]) as u32);
    let (result, errno) = match file_io(&utf8_text(&record[NAME_AT..FORMAT_AT]), arguments, memory, outbox) {
        Ok(result) => (i64::from(result), 0),
        Err(errno) => (-1, errno),
    };
    memory.write(address + FORMAT_AT as u32, &[0])?;
    memory.write(address + RESULT_AT, &[&result.to_le_bytes()[..], &errno.to_le_bytes()].concat())
}

fn file_io(
    name: &str,
    [descriptor, address, size]: [u32; 3],
    memory: &mut Memory<'_>,
    outbox: &mut Outbox,
) -> Result<u32, u32> {
    let mut write = |stream| {
        outbox.print(stream, memory.read(address, size).map_err(|BadAddress| BAD_POINTER)?);
        Ok(size)
    };
    match (name, descriptor) {
        ("write", 1) => write(Stream::StandardOutput),
        ("write", 2) => write(Stream::StandardError),
        // Standard input is empty, and none of the three is a terminal.
        ("read", 0) | ("isatty" | "close", 0..=2) => Ok(0),
        ("write" | "read" | "isatty" | "close" | "lseek" | "fstat", _) => Err(BAD_DESCRIPTOR),
        _ => {
            outbox.note(format_args!("GDB's {name:?} was refused: a program reaches only the standard streams"));
            Err(ACCESS_DENIED)
        }
    }
}
