//! `ptm:u`, `ptm:sysm` and `mcu::HWC`: an open console that lies still, with a full battery.

use super::ipc::{Answer, Call, done, reply};
use crate::kernel::Refusal;

const IS_ADAPTER_CONNECTED: u16 = 0x005;
const IS_SHELL_OPEN: u16 = 0x006;
const GET_BATTERY_BARS: u16 = 0x007;
const IS_CHARGING: u16 = 0x008;
const IS_COUNTING_STEPS: u16 = 0x009;
const GET_TOTAL_STEPS: u16 = 0x00C;
const IS_NEW_3DS: u16 = 0x40A;
const CONFIGURE_CPU: u16 = 0x818;

const MCU_GET_BATTERY_PERCENT: u16 = 0x05;
const MCU_SET_POWER_LED: u16 = 0x06;
const MCU_SET_WIFI_LED: u16 = 0x07;
const MCU_SET_INFO_LED: u16 = 0x0A;
const MCU_GET_VOLUME_SLIDER: u16 = 0x0B;

pub fn serve(call: &Call<'_, '_>) -> Answer {
    match call.command() {
        IS_SHELL_OPEN | IS_NEW_3DS => reply(&[1]),
        IS_ADAPTER_CONNECTED | IS_CHARGING | IS_COUNTING_STEPS | GET_TOTAL_STEPS => reply(&[0]),
        GET_BATTERY_BARS => reply(&[5]),
        // The CPU keeps its one speed.
        CONFIGURE_CPU => done(),
        _ => Err(Refusal::UNKNOWN_COMMAND),
    }
}

pub fn serve_mcu(call: &Call<'_, '_>) -> Answer {
    match call.command() {
        MCU_GET_BATTERY_PERCENT => reply(&[100]),
        MCU_GET_VOLUME_SLIDER => reply(&[0]),
        MCU_SET_POWER_LED | MCU_SET_WIFI_LED | MCU_SET_INFO_LED => done(),
        _ => Err(Refusal::UNKNOWN_COMMAND),
    }
}
