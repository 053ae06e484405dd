//! Makes a program of the fuzzer's input. Random words would seldom get past the check of a handle or a pointer.

use std::collections::BTreeMap;

use libfuzzer_sys::arbitrary::{self, Arbitrary, Result, Unstructured};

use crate::assembler::Word::{self, At, Constant, OfReply, Output};
use crate::assembler::{Assembler, DATA};
use crate::requests::{CALLS, OPENED, REQUESTS, SERVICES};

const CONTROL_MEMORY: u32 = 0x01;
const EXIT_THREAD: u32 = 0x09;
const CREATE_EVENT: u32 = 0x17;
const MAP_BLOCK: u32 = 0x1F;
const CONNECT: u32 = 0x2D;
const SEND_REQUEST: u32 = 0x32;
const READ_WRITE: Word = Constant(3);

// The program keeps each handle that it gets in a list at the start of its data.
const HANDLES: u32 = DATA;
const BUFFER: u32 = DATA + 0x1000;
const LINEAR: u32 = 0x3000_0000;
const GRAPHICS_BLOCK: u32 = 0x1000_0000;
const INPUT_BLOCK: u32 = 0x1001_0000;
const SOUND_BLOCK: u32 = 0x1002_0000;
/// The DSP's frame counter, and the settings of its first voice, which have 48 words.
const VOICES: [u32; 2] = [0x1FF4_0000, 0x1FF4_2000];
/// The word of a thread's storage that describes its buffer for replies.
const RECEIVE_BUFFER: u32 = 64;

const ADDRESSES: [u32; 10] =
    [BUFFER, HANDLES, LINEAR, 0, 0x10_0000, 0x0800_0000, 0x1003_0000, 0x1F00_0000, 0x1F5F_F000, 0xFFFF_F000];
/// Sizes, flags, the operation that allocates linear memory, a block of settings, registers, and extremes.
const NUMBERS: [u32; 12] =
    [0x20, 0x80, 0x300, 0x1000, 0x1_0003, 0xA_0000, 0x20_2204, 0x40_0010, 0x40_1000, 5_000_000, 1 << 31, u32::MAX];
const ARCHIVES: [u32; 4] = [9, 9, 3, 0x2345_678A];
const APPLETS: [u32; 4] = [0x401, 0x406, 0x402, 0x300];
const PATHS: [&str; 8] =
    ["/folder/file", "/folder", "/folder/new", "/NEW", "/", "/folder/../..", "/generated.3dsx", "/3ds/dspfirm.cdc"];

#[derive(Arbitrary)]
enum Step {
    Call,
    AnyCall(u8),
    Request,
    AnyRequest(u8),
    Fork,
    FillBuffer,
    QueueGpuJob,
    Present,
    ReadKeys,
    SetVoice,
    OrderSound,
    Instruction(u32),
}

struct Generator<'a> {
    input: Unstructured<'a>,
    code: Assembler,
    handles: u32,
    sessions: BTreeMap<&'static str, Word>,
}

/// A 3DSX file.
pub fn program(input: &[u8]) -> Result<Vec<u8>> {
    let mut generator = Generator {
        input: Unstructured::new(input),
        code: Assembler::default(),
        handles: 0,
        sessions: BTreeMap::new(),
    };
    generator.start();
    while !generator.input.is_empty() && generator.code.has_room() {
        generator.step()?;
    }
    generator.code.call(EXIT_THREAD, &[]);
    Ok(generator.code.into_3dsx())
}

impl Generator<'_> {
    fn start(&mut self) {
        self.code.call(CONTROL_MEMORY, &[0x1_0003, 0, 0, 0x4000, 3].map(Constant));
        self.code.store_in_message(RECEIVE_BUFFER, &[0x1000 << 14, BUFFER].map(Constant));
        let name = self.code.constant(b"srv:\0");
        self.code.call(CONNECT, &[0, name].map(Constant));
        let port = self.keep_handle(Output);
        self.sessions.insert("srv:", port);
    }

    fn step(&mut self) -> Result<()> {
        match self.input.arbitrary()? {
            Step::Call => {
                let &(number, shape, gives_handle) = self.input.choose(CALLS)?;
                let arguments = self.words(shape)?;
                self.code.call(number, &arguments);
                if gives_handle {
                    self.keep_handle(Output);
                }
            }
            Step::AnyCall(number) => {
                let arguments = self.words("nnnnnn")?;
                self.code.call(number.into(), &arguments);
            }
            Step::Request => {
                let request = self.input.choose(REQUESTS)?;
                let session = if request.service == OPENED { self.word('h')? } else { self.session(request.service) };
                let words = self.words(request.shape)?;
                self.send(session, request.command, &words);
                if let Some(index) = request.handle_at {
                    self.keep_handle(OfReply(index));
                }
            }
            Step::AnyRequest(command) => {
                let service = self.input.choose(SERVICES)?;
                let (session, words) = (self.session(service), self.words("nnnm")?);
                let group = self.input.choose(&[0, 0x100, 0x400, 0x800])?;
                self.send(session, group | u32::from(command), &words);
            }
            Step::Fork => self.code.fork(self.input.int_in_range(0x2E..=0x32)?, self.input.int_in_range(0..=1)?),
            Step::FillBuffer => self.store_near(BUFFER, 96, "nnmn")?,
            Step::QueueGpuJob => {
                let gsp = self.graphics();
                self.code.store(GRAPHICS_BLOCK + 0x800, &[Constant(1 << 8)]);
                self.store_near(GRAPHICS_BLOCK + 0x820, 0, "nmmnnnnn")?;
                self.send(gsp, 0x0C, &[]);
            }
            Step::Present => {
                let gsp = self.graphics();
                self.send(gsp, 0x0B, &[Constant(0)]);
                self.code.store(GRAPHICS_BLOCK + 0x200, &[Constant(1 << 8)]);
                self.store_near(GRAPHICS_BLOCK + 0x204, 0, "nmmnnn")?;
            }
            Step::ReadKeys => {
                self.share("hid:USER", 0x0A, &[], 3, INPUT_BLOCK);
                self.code.store(BUFFER, &[At(INPUT_BLOCK)]);
            }
            Step::SetVoice => {
                let dsp = self.session("dsp::DSP");
                self.send(dsp, 0x0D, &[2, 4, 0, BUFFER].map(Constant));
                self.store_near(VOICES[0], 0, "n")?;
                self.store_near(VOICES[1], 0, "n")?;
                self.store_near(VOICES[1], 47, "nnnnnnnn")?;
            }
            Step::OrderSound => {
                let csnd = self.share("csnd:SND", 0x01, &[0x2000, 0, 0x1000].map(Constant), 4, SOUND_BLOCK);
                self.store_near(SOUND_BLOCK, 0, "nznnnn")?;
                self.send(csnd, 0x03, &[Constant(0)]);
            }
            Step::Instruction(word) => self.code.instruction(word),
        }
        Ok(())
    }

    /// Stores words at `address`, or up to `most_skipped` words later.
    fn store_near(&mut self, address: u32, most_skipped: u32, shape: &str) -> Result<()> {
        let (skipped, words) = (self.input.int_in_range(0..=most_skipped)?, self.words(shape)?);
        self.code.store(address + 4 * skipped, &words);
        Ok(())
    }

    fn words(&mut self, shape: &str) -> Result<Vec<Word>> {
        shape.chars().map(|letter| self.word(letter)).collect()
    }

    /// One word in sixteen is not of the kind that is due.
    fn word(&mut self, letter: char) -> Result<Word> {
        if self.input.int_in_range(0..=15)? == 15 {
            return self.input.arbitrary().map(Constant);
        }
        Ok(Constant(match letter {
            'n' if self.input.arbitrary()? => *self.input.choose(&NUMBERS)?,
            'n' => self.input.int_in_range(0..=16)?,
            'z' => 0,
            'h' => return Ok(At(HANDLES + 4 * (self.handles - self.input.int_in_range(1..=self.handles)?))),
            'm' => *self.input.choose(&ADDRESSES)?,
            'g' => self.input.int_in_range(0..=4)? << 12,
            'a' => *self.input.choose(&ARCHIVES)?,
            'i' => *self.input.choose(&APPLETS)?,
            'f' => 3,
            's' => 32,
            'p' => self.code.constant(format!("{}\0", self.input.choose(&PATHS)?).as_bytes()),
            _ => unreachable!("no shape has {letter:?}"),
        }))
    }

    fn keep_handle(&mut self, handle: Word) -> Word {
        let address = HANDLES + 4 * self.handles;
        self.handles += 1;
        self.code.store(address, &[handle]);
        At(address)
    }

    fn send(&mut self, session: Word, command: u32, words: &[Word]) {
        self.code.store_in_message(0, &[Constant(command << 16)]);
        self.code.store_in_message(1, words);
        self.code.call(SEND_REQUEST, &[session]);
    }

    /// Opens a service, the first time that it is needed.
    fn session(&mut self, service: &'static str) -> Word {
        if !self.sessions.contains_key(service) {
            let name = service.bytes().rev().fold(0, |name, byte| name << 8 | u64::from(byte));
            self.send(self.sessions["srv:"], 0x05, &[name as u32, (name >> 32) as u32, 8].map(Constant));
            let session = self.keep_handle(OfReply(3));
            self.sessions.insert(service, session);
        }
        self.sessions[service]
    }

    /// Asks a service for its shared block, whose handle is word `handle_at` of the reply, and maps it at `address`.
    fn share(&mut self, service: &'static str, command: u32, words: &[Word], handle_at: u32, address: u32) -> Word {
        let session = self.session(service);
        self.send(session, command, words);
        self.code.call(MAP_BLOCK, &[OfReply(handle_at), Constant(address), READ_WRITE]);
        session
    }

    fn graphics(&mut self) -> Word {
        self.code.call(CREATE_EVENT, &[Constant(0), Constant(0)]);
        let event = self.keep_handle(Output);
        self.share("gsp::Gpu", 0x13, &[Constant(1), Constant(0), event], 4, GRAPHICS_BLOCK)
    }
}
