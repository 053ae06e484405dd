//! Commands to records. They wait in a queue first, so that each load can say whether it will be repeated.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};
use std::sync::Arc;

use magpie_cmdlist::Command;

use super::blocks::BlockWriter;
use super::{KEPT_BYTES, MAGIC, NO_SLOT, VERSION, dma, kept_cost, kind};
use crate::sink::{Losses, Sink, unknown_command};

struct Waiting {
    command: Command,
    /// For a load, the slot that it shares with its equals.
    slot: u32,
    is_repeat: bool,
    is_repeated: bool,
}

pub struct Writer<Out> {
    blocks: BlockWriter<Out>,
    queue: VecDeque<Waiting>,
    /// How many commands have left the queue.
    written: usize,
    /// The number of the last command in the queue that loads these bytes.
    last_loads: HashMap<Arc<[u8]>, usize>,
    /// What the queue holds, which is no less than what a reader must keep.
    held_bytes: usize,
}

impl<Out: Write> Writer<Out> {
    pub fn new(mut out: Out) -> io::Result<Self> {
        out.write_all(MAGIC)?;
        out.write_all(&VERSION.to_le_bytes())?;
        let (queue, last_loads) = Default::default();
        Ok(Self { blocks: BlockWriter::new(out), queue, written: 0, last_loads, held_bytes: 0 })
    }

    fn enqueue(&mut self, command: &Command) {
        let number = self.written + self.queue.len();
        let slot = (number % u32::MAX as usize) as u32 + 1;
        let mut waiting = Waiting { command: command.clone(), slot, is_repeat: false, is_repeated: false };
        if let Command::Load { address, bytes } = command {
            match self.last_loads.insert(Arc::clone(bytes), number) {
                None => self.held_bytes += kept_cost(bytes),
                Some(earlier) => {
                    let earlier = &mut self.queue[earlier - self.written];
                    earlier.is_repeated = true;
                    (waiting.slot, waiting.is_repeat) = (earlier.slot, true);
                    if let Command::Load { bytes, .. } = &earlier.command {
                        waiting.command = Command::Load { address: *address, bytes: Arc::clone(bytes) };
                    }
                }
            }
        }
        self.held_bytes += own_bytes(command);
        self.queue.push_back(waiting);
    }

    fn write_while(&mut self, is_due: impl Fn(&Self) -> bool) -> io::Result<()> {
        while is_due(self)
            && let Some(waiting) = self.queue.pop_front()
        {
            self.written += 1;
            self.held_bytes -= own_bytes(&waiting.command);
            if let (Command::Load { bytes, .. }, false) = (&waiting.command, waiting.is_repeated) {
                self.last_loads.remove(bytes);
                self.held_bytes -= kept_cost(bytes);
            }
            self.write_record(&waiting)?;
        }
        Ok(())
    }

    fn write_record(&mut self, &Waiting { ref command, slot, is_repeat, is_repeated }: &Waiting) -> io::Result<()> {
        let mut record =
            |head: &[u32], rest: &[u32]| self.blocks.write_words(head).and_then(|()| self.blocks.write_words(rest));
        match command {
            Command::Load { address, .. } if is_repeat => {
                record(&[kind::LOAD_AGAIN], &[*address, slot, is_repeated.into()])
            }
            Command::Load { address, bytes } => {
                record(&[kind::LOAD], &[*address, if is_repeated { slot } else { NO_SLOT }, bytes.len() as u32])?;
                self.blocks.write(bytes)
            }
            Command::WriteRegister { address, value } => record(&[kind::WRITE_REGISTER], &[*address, *value]),
            Command::PresetRegisters { address, values } => {
                record(&[kind::PRESET_REGISTERS, *address, values.len() as u32], values)
            }
            Command::RunList { address, size } => record(&[kind::RUN_LIST], &[*address, *size]),
            Command::RunWords(words) => record(&[kind::RUN_WORDS, words.len() as u32], words),
            Command::EndFrame => record(&[kind::END_FRAME], &[]),
            Command::Fill(fill) => record(&[kind::FILL], &dma::encode_fill(fill)),
            Command::Transfer(transfer) => record(&[kind::TRANSFER], &dma::encode_transfer(transfer)),
            Command::BlockCopy(copy) => record(&[kind::BLOCK_COPY], &dma::encode_block_copy(copy)),
            Command::PixelStore(setting) => record(&[kind::PIXEL_STORE], &dma::encode_pixel_store(setting)),
            Command::ConvertPixels(convert) => record(&[kind::CONVERT_PIXELS], &dma::encode_convert_pixels(convert)),
            _ => Err(unknown_command()),
        }
    }
}

impl<Out: Write> Sink for Writer<Out> {
    fn write(&mut self, command: &Command, _: &mut Losses) -> io::Result<()> {
        self.enqueue(command);
        self.write_while(|writer| writer.held_bytes > KEPT_BYTES)
    }

    fn finish(&mut self, _: &mut Losses) -> io::Result<()> {
        self.write_while(|_| true)?;
        self.blocks.write_words(&[kind::END])?;
        self.blocks.finish()
    }
}

/// What a command in the queue holds, apart from a load's bytes, which its equals share.
fn own_bytes(command: &Command) -> usize {
    size_of::<Waiting>()
        + match command {
            Command::RunWords(words) | Command::PresetRegisters { values: words, .. } => words.len() * 4,
            _ => 0,
        }
}
