//! `APT:U`: the program's life as an application, the system font, and the applets that it starts.
//!
//! APT talks to a program in *parameters*. It queues one and signals an event, and the program then fetches it.

use std::collections::VecDeque;

use super::applets::{Applets, Parameter};
use super::ipc::{Answer, Call, done, reply, reply_u64};
use super::{Setup, SharedBlock};
use crate::font::Font;
use crate::kernel::{Block, Object, ObjectId, Refusal, Reset};
use crate::memory::layout::FONT;
use crate::memory::{Permissions, Usage};

const GET_LOCK_HANDLE: u16 = 0x01;
const INITIALIZE: u16 = 0x02;
const ENABLE: u16 = 0x03;
const GET_APPLET_MANAGER_INFO: u16 = 0x05;
const GET_APPLET_INFO: u16 = 0x06;
const IS_REGISTERED: u16 = 0x09;
const INQUIRE_NOTIFICATION: u16 = 0x0B;
const SEND_PARAMETER: u16 = 0x0C;
const RECEIVE_PARAMETER: u16 = 0x0D;
const GLANCE_PARAMETER: u16 = 0x0E;
const CANCEL_PARAMETER: u16 = 0x0F;
const START_LIBRARY_APPLET: u16 = 0x1E;
const START_SYSTEM_APPLET: u16 = 0x1F;
const GET_SHARED_FONT: u16 = 0x44;
const APPLET_UTILITY: u16 = 0x4B;
const SET_CPU_TIME_LIMIT: u16 = 0x4F;
const GET_CPU_TIME_LIMIT: u16 = 0x50;
const GET_PROGRAM_ID: u16 = 0x58;
const IS_NEW_3DS_APPLICATION: u16 = 0x101;
const IS_NEW_3DS: u16 = 0x102;
/// These prepare for, or announce, what needs no preparing here: Finalize, preloading and starting applets, closing the
/// application, jumping to another, the replies about sleep, SendCaptureBufferInfo, NotifyToWait and the permission for
/// screenshots.
const FORMALITIES: [u16; 15] =
    [0x04, 0x16, 0x17, 0x18, 0x19, 0x22, 0x27, 0x31, 0x32, 0x3B, 0x3E, 0x3F, 0x40, 0x43, 0x55];

const HOME_MENU: u32 = 0x101;
const APPLICATION: u32 = 0x300;
const PROGRAM_ID: u64 = 0x0004_0000_0FF3_FF00;
const MAX_PARAMETER_BYTES: u32 = 0x1000;
const MAX_PARAMETERS: usize = 16;
/// Room for the three screens at four bytes a pixel, as libctru lays them out for an applet's background.
const CAPTURE_PAGES: u32 = 0x140;
const NO_PARAMETER: Refusal = Refusal(0xC8A0_CFEF);
const PARAMETER_PRESENT: Refusal = Refusal(0xC8A0_CC02);

pub struct Apt {
    lock: ObjectId,
    notification_event: ObjectId,
    parameter_event: ObjectId,
    parameters: VecDeque<Parameter>,
    applets: Applets,
    capture: SharedBlock,
    font: Font,
    font_block: ObjectId,
    cpu_time_limit: u32,
}

impl Apt {
    pub(super) fn new(texts: Vec<String>, font: Font, setup: &mut Setup<'_, '_>) -> Self {
        Self {
            lock: setup.object(Object::mutex()),
            notification_event: setup.object(Object::event(Reset::OneShot)),
            parameter_event: setup.object(Object::event(Reset::OneShot)),
            parameters: VecDeque::new(),
            applets: Applets::new(texts),
            capture: setup.block(CAPTURE_PAGES),
            font,
            font_block: setup.object(Object::Block(Block { address: FONT.start, size: FONT.len() as u32 })),
            cpu_time_limit: 0,
        }
    }

    pub fn serve(&mut self, call: &mut Call<'_, '_>) -> Answer {
        match call.command() {
            GET_LOCK_HANDLE => call.share(&[0, 0], &[self.lock]),
            INITIALIZE => call.share(&[], &[self.notification_event, self.parameter_event]),
            ENABLE => self.post(Parameter::first_wakeup(), call),
            GET_APPLET_MANAGER_INFO => reply(&[0, 0, HOME_MENU, APPLICATION]),
            GET_APPLET_INFO => reply(&[0; 6]),
            IS_REGISTERED | IS_NEW_3DS | IS_NEW_3DS_APPLICATION => reply(&[1]),
            INQUIRE_NOTIFICATION | APPLET_UTILITY => reply(&[0]),
            SEND_PARAMETER => {
                let [_, applet, kind, size, _, _, _, address] = call.arguments();
                let data = call.memory.read(address, size.min(MAX_PARAMETER_BYTES))?;
                match self.applets.receive(applet, kind, data, call) {
                    Some(parameter) => self.post(parameter, call),
                    None => done(),
                }
            }
            GLANCE_PARAMETER => self.show_parameter(call),
            RECEIVE_PARAMETER => self.show_parameter(call).inspect(|_| self.drop_parameter(call)),
            CANCEL_PARAMETER => {
                self.drop_parameter(call);
                reply(&[1])
            }
            START_LIBRARY_APPLET | START_SYSTEM_APPLET => {
                let [applet, size, _, handle, _, address] = call.arguments();
                let data = call.memory.read(address, size.min(MAX_PARAMETER_BYTES))?;
                let block = call.kernel.objects.block(handle).ok();
                let parameter = self.applets.start(applet, data, block, call);
                self.post(parameter, call)
            }
            GET_SHARED_FONT => self.share_font(call),
            SET_CPU_TIME_LIMIT => {
                [_, self.cpu_time_limit] = call.arguments();
                done()
            }
            GET_CPU_TIME_LIMIT => reply(&[self.cpu_time_limit]),
            GET_PROGRAM_ID => reply_u64(PROGRAM_ID),
            command if FORMALITIES.contains(&command) => done(),
            _ => Err(Refusal::UNKNOWN_COMMAND),
        }
    }

    fn post(&mut self, parameter: Parameter, call: &mut Call<'_, '_>) -> Answer {
        if self.parameters.len() == MAX_PARAMETERS {
            return Err(PARAMETER_PRESENT);
        }
        self.parameters.push_back(parameter);
        call.kernel.signal(self.parameter_event);
        done()
    }

    fn show_parameter(&self, call: &mut Call<'_, '_>) -> Answer {
        let parameter = self.parameters.front().ok_or(NO_PARAMETER)?;
        let [_, room] = call.arguments();
        let data = &parameter.data[..parameter.data.len().min(room as usize)];
        call.fill_receive_buffer(data)?;
        let words = [parameter.sender, parameter.kind, data.len() as u32];
        if parameter.is_response() { call.share(&words, &[self.capture.id]) } else { Ok(reply(&words)?.with_handle(0)) }
    }

    fn drop_parameter(&mut self, call: &mut Call<'_, '_>) {
        self.parameters.pop_front();
        if !self.parameters.is_empty() {
            call.kernel.signal(self.parameter_event);
        }
    }

    /// The font is put in memory only for a program that asks, so that the dumps of others are without it.
    fn share_font(&self, call: &mut Call<'_, '_>) -> Answer {
        if !call.memory.space.is_mapped(&FONT) {
            call.memory.space.map(FONT, Permissions::READ, Usage::Device);
            call.memory.poke(FONT.start, &self.font.shared_block(FONT.start));
        }
        call.share(&[FONT.start], &[self.font_block])
    }
}
