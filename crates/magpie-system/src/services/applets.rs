//! The applets that a program can start. Each ends at once, and draws nothing.
//!
//! The offsets are those of libctru's `SwkbdState` and `errorConf`.

use std::collections::VecDeque;

use super::ipc::{Call, utf16_bytes, utf16_text};
use crate::kernel::Block;
use crate::outbox::Stream;

const KEYBOARD: u32 = 0x401;
const MII_SELECTOR: u32 = 0x402;
const ERROR: u32 = 0x406;

// The kinds of parameter.
const WAKEUP: u32 = 1;
const REQUEST: u32 = 2;
const RESPONSE: u32 = 3;
const MESSAGE: u32 = 5;
const WAKEUP_AFTER_EXIT: u32 = 10;
const SYSTEM_APPLET_REQUEST: u32 = 16;

mod keyboard {
    pub const STATE_BYTES: usize = 0x400;
    /// One less than the number of buttons.
    pub const LAST_BUTTON_AT: usize = 4;
    pub const FILTERS_AT: usize = 24;
    pub const MAX_LENGTH_AT: usize = 32;
    pub const INITIAL_TEXT_AT: usize = 288;
    pub const RESULT_AT: usize = 312;
    pub const TEXT_OFFSET_AT: usize = 324;
    pub const TEXT_LENGTH_AT: usize = 328;
    pub const VERDICT_AT: usize = 332;

    /// The filter that is the program's own function.
    pub const CALLBACK: u32 = 1 << 5;
    pub const ACCEPTED: u32 = 0;
    pub const TRY_AGAIN: u32 = 2;
    /// The result for the rightmost button, which confirms, of one, two and three.
    pub const CONFIRMED: [u32; 3] = [0, 2, 5];
    pub const BANNED_INPUT: u32 = 30;
}

mod error {
    pub const CODE_AT: usize = 4;
    pub const TEXT_AT: usize = 12;
    pub const RESULT_AT: usize = 3815;
    pub const SUCCESS: u8 = 1;
}

/// A message from APT or an applet to the program.
pub struct Parameter {
    pub sender: u32,
    pub kind: u32,
    pub data: Vec<u8>,
}

impl Parameter {
    /// What tells a program that it may start.
    pub fn first_wakeup() -> Self {
        Self { sender: 0, kind: WAKEUP, data: Vec::new() }
    }

    /// Whether it comes with a block, into which the program copies its screens.
    pub fn is_response(&self) -> bool {
        self.kind == RESPONSE
    }

    fn exit_of(applet: u32, data: Vec<u8>) -> Self {
        Self { sender: applet, kind: WAKEUP_AFTER_EXIT, data }
    }
}

pub struct Applets {
    /// What is still to be typed.
    texts: VecDeque<String>,
    /// Where the open keyboard puts its text.
    text_block: Option<Block>,
}

impl Applets {
    pub fn new(texts: Vec<String>) -> Self {
        Self { texts: texts.into(), text_block: None }
    }

    /// The answer to a parameter from the program, if it has one.
    pub fn receive(&mut self, applet: u32, kind: u32, data: Vec<u8>, call: &mut Call<'_, '_>) -> Option<Parameter> {
        match kind {
            REQUEST | SYSTEM_APPLET_REQUEST => Some(Parameter { sender: applet, kind: RESPONSE, data: Vec::new() }),
            MESSAGE if applet == KEYBOARD => Some(self.take_verdict(KeyboardState::new(data), call)),
            _ => None,
        }
    }

    pub fn start(
        &mut self,
        applet: u32,
        mut data: Vec<u8>,
        block: Option<Block>,
        call: &mut Call<'_, '_>,
    ) -> Parameter {
        match applet {
            KEYBOARD => {
                self.text_block = block;
                return self.type_text(KeyboardState::new(data), call);
            }
            ERROR => show_error(&mut data, call),
            _ => {
                call.note(format_args!("the applet {applet:#x} is not emulated, and was closed at once"));
                if applet == MII_SELECTOR {
                    // Its result begins with a flag that says that no Mii was chosen.
                    data = 1_u32.to_le_bytes().into();
                }
            }
        }
        Parameter::exit_of(applet, data)
    }

    fn type_text(&mut self, mut state: KeyboardState, call: &mut Call<'_, '_>) -> Parameter {
        let Block { address, size } = self.text_block.unwrap_or(Block { address: 0, size: 0 });
        let room = (state.word(keyboard::MAX_LENGTH_AT) & 0xFFFF).min((size / 2).saturating_sub(1));
        let text = self.texts.pop_front().unwrap_or_else(|| {
            call.note("the software keyboard opened with no text left to type, and was confirmed as it was");
            let has_initial_text = state.word(keyboard::INITIAL_TEXT_AT) == 0;
            call.memory
                .read(address, 2 * room)
                .ok()
                .filter(|_| has_initial_text)
                .map(|it| utf16_text(&it))
                .unwrap_or_default()
        });
        let units = fitted(&text, room as usize);
        if call.memory.write(address, &utf16_bytes(units.iter().copied().chain([0]))).is_ok() {
            state.set_word(keyboard::TEXT_OFFSET_AT, 0);
            state.set_word(keyboard::TEXT_LENGTH_AT, units.len() as u32);
        }
        if state.word(keyboard::FILTERS_AT) & keyboard::CALLBACK != 0 {
            return Parameter { sender: KEYBOARD, kind: MESSAGE, data: state.0 };
        }
        state.confirmed()
    }

    /// The program's own filter has judged the text.
    fn take_verdict(&mut self, mut state: KeyboardState, call: &mut Call<'_, '_>) -> Parameter {
        match state.word(keyboard::VERDICT_AT) {
            keyboard::ACCEPTED => state.confirmed(),
            keyboard::TRY_AGAIN if !self.texts.is_empty() => self.type_text(state, call),
            _ => {
                state.set_word(keyboard::RESULT_AT, keyboard::BANNED_INPUT);
                Parameter::exit_of(KEYBOARD, state.0)
            }
        }
    }
}

/// As many whole characters as fit into `room` units of UTF-16.
fn fitted(text: &str, room: usize) -> Vec<u16> {
    let mut units: Vec<u16> = text.encode_utf16().take(room).collect();
    units.pop_if(|last| (0xD800..0xDC00).contains(last));
    units
}

struct KeyboardState(Vec<u8>);

impl KeyboardState {
    fn new(mut data: Vec<u8>) -> Self {
        data.resize(keyboard::STATE_BYTES, 0);
        Self(data)
    }

    fn word(&self, offset: usize) -> u32 {
        u32::from_le_bytes(self.0.as_chunks().0[offset / 4])
    }

    fn set_word(&mut self, offset: usize, value: u32) {
        self.0.as_chunks_mut().0[offset / 4] = value.to_le_bytes();
    }

    fn confirmed(mut self) -> Parameter {
        self.set_word(keyboard::RESULT_AT, keyboard::CONFIRMED[self.word(keyboard::LAST_BUTTON_AT).min(2) as usize]);
        Parameter::exit_of(KEYBOARD, self.0)
    }
}

fn show_error(settings: &mut Vec<u8>, call: &mut Call<'_, '_>) {
    settings.resize(settings.len().max(error::RESULT_AT + 1), 0);
    let mut message = utf16_text(&settings[error::TEXT_AT..]);
    if message.is_empty() {
        message = format!("error code {}", i32::from_le_bytes(settings.as_chunks().0[error::CODE_AT / 4]));
    }
    message.retain(|letter| !letter.is_control() || letter.is_whitespace());
    call.kernel.outbox.print(Stream::Applet, format!("The error applet shows: {}\n", message.trim_end()));
    settings[error::RESULT_AT] = error::SUCCESS;
}
