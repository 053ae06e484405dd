//! `err:f`, to which a program reports an error that a console would show before it halts.

use super::ipc::{Answer, Call, done, utf8_text};
use crate::kernel::Refusal;
use crate::stop::Cause;

const THROW: u16 = 1;
const SET_USER_STRING: u16 = 2;

const WITH_MESSAGE: u8 = 4;
const ONLY_LOGGED: u8 = 5;
const MESSAGE_WORDS: std::ops::Range<usize> = 9..33;

pub fn serve(call: &mut Call<'_, '_>) -> Result<Answer, Cause> {
    let [kind, result] = call.arguments();
    match (call.command(), kind as u8) {
        (THROW, ONLY_LOGGED) | (SET_USER_STRING, _) => Ok(done()),
        (THROW, WITH_MESSAGE) => {
            let message: Vec<u8> = call.words[MESSAGE_WORDS].iter().flat_map(|word| word.to_le_bytes()).collect();
            Err(Cause::Thrown(format!("result {result:#010x}, {:?}", utf8_text(&message))))
        }
        (THROW, _) => Err(Cause::Thrown(format!("result {result:#010x}"))),
        _ => Ok(Err(Refusal::UNKNOWN_COMMAND)),
    }
}
