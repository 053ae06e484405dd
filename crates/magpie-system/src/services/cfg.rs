//! `cfg:u`: the settings of a New 3DS from the United States, in English (documented: 3dbrew, Config Savegame).

use super::ipc::{Answer, Call, done, reply, reply_u64, utf16_bytes};
use crate::kernel::Refusal;

const GET_BLOCK: u16 = 0x0001;
const GET_REGION: u16 = 0x0002;
const GET_CONSOLE_HASH: u16 = 0x0003;
const IS_NORTH_AMERICAN: u16 = 0x0004;
const GET_MODEL: u16 = 0x0005;
const IS_NOT_2DS: u16 = 0x0006;
const IS_NFC_SUPPORTED: u16 = 0x000B;
/// The same as [`GET_BLOCK`], with more rights.
const GET_SYSTEM_BLOCK: u16 = 0x0401;
const GET_ANY_BLOCK: u16 = 0x0801;

const AMERICA: u32 = 1;
const NEW_3DS: u8 = 2;
const STEREO: u8 = 1;
const ENGLISH: u8 = 1;
const UNITED_STATES: u8 = 49;
const USER_NAME: &str = "Magpie";
const CONSOLE_HASH: u64 = u64::from_le_bytes(*b"magpie\0\0");
const MAX_BLOCK_BYTES: u32 = 0x800;
const NO_SUCH_BLOCK: Refusal = Refusal(0xD881_03FA);

pub fn serve(call: &mut Call<'_, '_>) -> Answer {
    match call.command() {
        GET_BLOCK | GET_SYSTEM_BLOCK | GET_ANY_BLOCK => get_block(call),
        GET_REGION => reply(&[AMERICA]),
        GET_CONSOLE_HASH => reply_u64(CONSOLE_HASH),
        GET_MODEL => reply(&[NEW_3DS.into()]),
        IS_NORTH_AMERICAN | IS_NOT_2DS | IS_NFC_SUPPORTED => reply(&[1]),
        _ => Err(Refusal::UNKNOWN_COMMAND),
    }
}

fn get_block(call: &mut Call<'_, '_>) -> Answer {
    let [size, id, _, address] = call.arguments();
    let Some(mut bytes) = block(id).filter(|_| size <= MAX_BLOCK_BYTES) else {
        call.note(format_args!("block {id:#x} of the system's settings is not emulated, and gave an error"));
        return Err(NO_SUCH_BLOCK);
    };
    bytes.resize(size as usize, 0);
    call.memory.write(address, &bytes)?;
    done()
}

/// The first bytes of a block. The rest are zeros.
fn block(id: u32) -> Option<Vec<u8>> {
    Some(match id {
        // The user's offset from the clock, and the parental controls.
        0x3_0001 | 0xC_0000 => Vec::new(),
        0x7_0001 => vec![STEREO],
        0x9_0001 => CONSOLE_HASH.to_le_bytes().into(),
        0xA_0000 => utf16_bytes(USER_NAME.encode_utf16()),
        // The user's birthday, as a month and a day.
        0xA_0001 => vec![1, 1],
        0xA_0002 => vec![ENGLISH],
        0xB_0000 => vec![0, 0, 0, UNITED_STATES],
        0xF_0004 => vec![NEW_3DS],
        _ => return None,
    })
}
