//! Commands to one binary list: every list that they run, joined, with jumps followed.

use std::io::{self, Write};
use std::sync::Arc;

use magpie_cmdlist::Command;
use magpie_pica::list::{Header, writes};
use magpie_pica::register::{cmdbuf_jump, finalize};

use crate::limits;
use crate::list::Follower;
use crate::sink::{Losses, Sink, refused};

pub struct Writer<Out> {
    out: Out,
    follower: Follower,
    /// The latest list, which keeps its end if no other follows.
    latest: Option<Arc<[u32]>>,
    bytes: usize,
}

impl<Out: Write> Writer<Out> {
    pub fn new(out: Out) -> Self {
        Self { out, follower: Follower::default(), latest: None, bytes: 0 }
    }

    fn append(&mut self, words: &[u32]) -> io::Result<()> {
        self.bytes += words.len() * 4;
        if self.bytes > limits::LIST_BYTES {
            return Err(refused("the lists are too long for one; choose fewer frames"));
        }
        words.iter().try_for_each(|word| self.out.write_all(&word.to_le_bytes()))
    }

    /// Appends the commands before the one that ends a list or leaves it.
    fn append_body(&mut self, words: &[u32]) -> io::Result<()> {
        let leaves = |register| register == finalize::ID || cmdbuf_jump::IDS.contains(&register);
        let mut rest = words;
        while let Some(command) = rest.get(1).and_then(|&header| rest.get(..Header(header).words()))
            && !writes(command).any(|write| leaves(write.register))
        {
            rest = &rest[command.len()..];
        }
        self.append(&words[..words.len() - rest.len()])
    }
}

impl<Out: Write> Sink for Writer<Out> {
    fn write(&mut self, command: &Command, losses: &mut Losses) -> io::Result<()> {
        for stretch in self.follower.follow(command) {
            if let Some(earlier) = self.latest.replace(stretch.words) {
                losses.add("a bare list is one list, so the dump's are joined, without their jumps and earlier ends");
                self.append_body(&earlier)?;
            }
        }
        match command {
            Command::RunWords(_) | Command::RunList { .. } | Command::EndFrame => {}
            Command::Load { .. } => losses.add("a bare list holds no memory, so vertices and textures are left out"),
            Command::PresetRegisters { .. } => losses.add("a bare list holds no initial state, so that is left out"),
            _ => losses
                .add("a bare list holds no fills, transfers, screens or other work of the CPU, so those are left out"),
        }
        Ok(())
    }

    fn finish(&mut self, _: &mut Losses) -> io::Result<()> {
        let last = self.latest.take().ok_or_else(|| refused("the dump runs no command list"))?;
        // A console reads 16 bytes at a time, so joining must not move the end off that.
        if !self.bytes.is_multiple_of(16) {
            self.append(&[0, Header::new(0, 0, 0, false).0])?;
        }
        self.append(&last)?;
        self.out.flush()
    }
}
