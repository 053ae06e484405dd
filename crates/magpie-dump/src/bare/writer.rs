//! Commands to one binary list: every list that they run, joined, with jumps followed.

use std::io::{self, Write};
use std::sync::Arc;

use magpie_cmdlist::Command;
use magpie_pica::list::{Header, commands};

use crate::follow::Follower;
use crate::limits;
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
            return Err(too_long());
        }
        words.iter().try_for_each(|word| self.out.write_all(&word.to_le_bytes()))
    }

    /// Appends the commands before the one that ends a list or leaves it.
    fn append_body(&mut self, words: &[u32]) -> io::Result<()> {
        let body = commands(words).take_while(|command| command.exit().is_none() && !command.is_cut_short());
        let end = body.last().map_or(0, |command| command.start + command.header.words());
        self.append(&words[..end.min(words.len())])?;
        // The last command may lack its padding.
        self.append(&vec![0; end.saturating_sub(words.len())])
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
        if self.follower.has_given_up() {
            return Err(too_long());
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

fn too_long() -> io::Error {
    refused("the lists are too long for one; choose fewer frames")
}
