//! A dump for reading: each list whole, as the GPU meets it.

use std::sync::Arc;

use magpie_cmdlist::Command;

use super::follow::{Follower, Stretch};
use super::list::Decoder;
use super::shaders::Shaders;

/// Decodes the lists that a dump's commands run, in the syntax of scripts.
///
/// ```
/// use magpie_dump::{Command, Disassembler};
///
/// let lists = Disassembler::new().lists(&Command::RunWords([2, 0x000F_0040].into()));
/// assert_eq!(lists[0].lines, [(Some(0), "FACECULLING_CONFIG mode=back".to_owned())]);
/// ```
pub struct Disassembler {
    follower: Follower,
    shaders: Shaders,
    decoder: Decoder,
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

/// A program that a list uploads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShaderText {
    /// `vertex` or `geometry`.
    pub unit: &'static str,
    /// The index of the word at which the upload begins.
    pub word: usize,
    /// The program, in picasso's syntax.
    pub assembly: String,
}

impl Default for Disassembler {
    fn default() -> Self {
        Self { follower: Follower::default(), shaders: Shaders::default(), decoder: Decoder::for_reading() }
    }
}

impl Disassembler {
    /// A disassembler for the start of a dump.
    pub fn new() -> Self {
        Self::default()
    }

    /// The statement for `command`, without the bytes of a load or the words of a list.
    pub fn statement(command: &Command) -> String {
        super::statement(command).unwrap_or_else(|| "# a command that has no statement".into())
    }

    /// Takes the dump's next command, and gives the list that it starts and then each list that is jumped to.
    ///
    /// Memory is known from loads alone. A loop of jumps is given once.
    pub fn lists(&mut self, command: &Command) -> Vec<ListText> {
        self.follower.follow(command).into_iter().map(|stretch| self.text(stretch)).collect()
    }

    /// Takes the dump's next command without decoding it.
    pub fn skip(&mut self, command: &Command) {
        for stretch in self.follower.follow(command) {
            self.shaders.uploads(&stretch.words);
        }
    }

    fn text(&mut self, Stretch { address, words }: Stretch) -> ListText {
        let uploads = self.shaders.uploads(&words);
        let lines = self.decoder.items(&words, &uploads).flat_map(|item| item.rows).collect();
        let shaders = uploads.iter().map(|upload| ShaderText {
            unit: upload.unit.name,
            word: upload.word,
            assembly: upload.listing().to_string(),
        });
        ListText { address, words, lines, shaders: shaders.collect() }
    }
}
