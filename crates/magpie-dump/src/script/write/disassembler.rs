//! A dump for reading: each list whole, as the GPU meets it.

use std::sync::Arc;

use magpie_cmdlist::Command;
use magpie_pica::list::push_writes;
use magpie_pica::map::INTERNAL_REGISTERS;

use super::list::Decoder;
use super::shaders::{Shaders, Upload, uploads_programs};
use crate::follow::{Follower, Stretch};
use crate::limits::{FOLLOWED_WORDS, LIST_WORDS};
use crate::registers::id_in;

/// Decodes the lists that a dump's commands run, in the syntax of scripts.
///
/// ```
/// use magpie_dump::{Command, Disassembler};
///
/// let text = Disassembler::new().decode(&Command::RunWords([2, 0x000F_0040].into()));
/// assert_eq!(text.lists[0].lines, [(Some(0), "FACECULLING_CONFIG mode=back".to_owned())]);
/// ```
#[derive(Default)]
pub struct Disassembler {
    follower: Follower,
    shaders: Shaders,
    decoder: Decoder<false>,
    /// The CPU's latest writes to a shader unit, as a list would have made them.
    cpu_writes: Vec<u32>,
}

/// One of a dump's commands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandText {
    /// The programs that the CPU uploaded just before it, as it does where a recording begins.
    pub shaders: Vec<ShaderText>,
    /// Its statement, without the bytes of a load or the words of a list.
    pub statement: String,
    /// The list that it starts, and then each list that is jumped to. A loop of jumps is given once.
    pub lists: Vec<ListText>,
}

/// A list, up to its end or its jump.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListText {
    /// Where it lies, if it is in memory.
    pub address: Option<u32>,
    /// Its words.
    pub words: Arc<[u32]>,
    /// Its text. A line that begins a command or gives a value has the index of that word.
    pub lines: Vec<(Option<usize>, String)>,
    /// The programs that it uploads.
    pub shaders: Vec<ShaderText>,
}

/// A program that is uploaded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShaderText {
    /// `vertex` or `geometry`.
    pub unit: &'static str,
    /// The index of the word at which the upload begins, if a list makes it.
    pub word: Option<usize>,
    /// The program, in picasso's syntax.
    pub assembly: String,
}

impl ShaderText {
    fn new(upload: &Upload, word: Option<usize>) -> Self {
        Self { unit: upload.unit.name(), word, assembly: upload.listing().to_string() }
    }
}

impl Disassembler {
    /// A disassembler for the start of a dump.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the dump's next command. Memory is known from loads alone.
    pub fn decode(&mut self, command: &Command) -> CommandText {
        let shaders = self.cpu_uploads(command).iter().map(|upload| ShaderText::new(upload, None)).collect();
        let mut statement = super::statement(command).unwrap_or_else(|| "# a command that has no statement".into());
        let lists = self.follower.follow(command).into_iter().map(|stretch| self.text(stretch)).collect();
        if self.follower.has_given_up() {
            statement += &format!("  # this frame's lists are past {FOLLOWED_WORDS} words, and no more are shown");
        }
        CommandText { shaders, statement, lists }
    }

    /// Takes the dump's next command without decoding it.
    pub fn skip(&mut self, command: &Command) {
        self.cpu_uploads(command);
        for stretch in self.follower.follow(command) {
            self.shaders.uploads(&stretch.words);
        }
    }

    /// The uploads that end because `command` is no part of one.
    fn cpu_uploads(&mut self, command: &Command) -> Vec<Upload> {
        if let &Command::WriteRegister { address, value } = command
            && let Some(id) = id_in(INTERNAL_REGISTERS, address).filter(|&id| uploads_programs(id))
            && self.cpu_writes.len() < LIST_WORDS
        {
            push_writes(&mut self.cpu_writes, id, &[value]);
            return Vec::new();
        }
        self.shaders.uploads(&std::mem::take(&mut self.cpu_writes))
    }

    fn text(&mut self, Stretch { address, words }: Stretch) -> ListText {
        let uploads = self.shaders.uploads(&words);
        let lines = self.decoder.items(&words, &uploads).flat_map(|item| item.rows).collect();
        let shaders = uploads.iter().map(|upload| ShaderText::new(upload, Some(upload.word))).collect();
        ListText { address, words, lines, shaders }
    }
}
