//! `ac:u`, which says that the console is offline.

use super::ipc::{Answer, Call, reply};
use crate::kernel::Refusal;

const GET_STATUS: u16 = 0x0C;
const GET_WIFI_STATUS: u16 = 0x0D;
const DISCONNECTED: u32 = 1;
const NO_NETWORK: u32 = 0;

pub fn serve(call: &Call<'_, '_>) -> Answer {
    match call.command() {
        GET_STATUS => reply(&[DISCONNECTED]),
        GET_WIFI_STATUS => reply(&[NO_NETWORK]),
        _ => Err(Refusal::UNKNOWN_COMMAND),
    }
}
