//! A script to commands, one statement at a time.

mod canvas;
mod color;
mod list;
mod load;
mod origins;
mod registers;
mod style;

use std::collections::VecDeque;
use std::io::BufRead;

use magpie_cmdlist::{Command, PixelStore};

use super::error::Parsed;
use super::lines::{Line, Lines, Word, Words};
use super::suggest::{nearest, suggestion};
use super::{VERSION, dma, names};
use crate::error::Place;
use crate::source::Source;

const STATEMENTS: [&str; 13] = [
    "magpie",
    "load",
    "write",
    "preset",
    "list",
    "run_list",
    "fill",
    "transfer",
    "block_copy",
    "pixel_store",
    "convert_pixels",
    "end_frame",
    "end_dump",
];

/// The words that begin a statement.
pub(super) fn statements() -> impl Iterator<Item = &'static str> {
    STATEMENTS.into_iter().chain(canvas::STATEMENTS).chain(style::STATEMENTS.map(|(name, _)| name))
}

/// How much a line of unknown text is like a statement, which is how a script is told from other text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Resemblance {
    Statement,
    /// It begins with a mistyped statement, or with a register.
    Slip,
    None,
}

impl Resemblance {
    /// A line without a word has none to judge.
    pub fn of_line(text: &str) -> Option<Self> {
        let line = Line { number: 1, text: text.to_owned() };
        let mut words = line.words();
        let first = words.next()?;
        // The title or the label of a bare list may begin with "List".
        let is_title =
            first.text.ends_with(':') || (first.is("list") && words.next().is_some_and(|word| !word.is("{")));
        Some(if is_title { Self::None } else { Self::of_word(first) })
    }

    fn of_word(first: Word<'_>) -> Self {
        if statements().any(|name| first.is(name)) {
            Self::Statement
        } else if !first.is_number()
            && (nearest(first.text, statements()).is_some() || names::find(first.text).is_some())
        {
            Self::Slip
        } else {
            Self::None
        }
    }
}

/// Where the reader is, with respect to the first line and the last.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Start,
    Script,
    /// The first line has promised an `end_dump`.
    Dump,
    Ended,
}

pub(crate) struct Reader<R> {
    lines: Lines<R>,
    stage: Stage,
    loads: load::Loads,
    store: PixelStore,
    canvas: canvas::Canvas,
    /// The commands of the last statement, and its line.
    ready: VecDeque<Command>,
    line: usize,
    origins: origins::Origins,
}

impl<R: BufRead> Reader<R> {
    pub fn new(text: R) -> Self {
        Self {
            lines: Lines::new(text),
            stage: Stage::Start,
            loads: load::Loads::default(),
            store: PixelStore::default(),
            canvas: canvas::Canvas::default(),
            ready: VecDeque::new(),
            line: 1,
            origins: origins::Origins::default(),
        }
    }

    fn statement(&mut self, words: &mut Words<'_>) -> Parsed<()> {
        let keyword = words.expect("a statement")?;
        match self.stage {
            Stage::Start if keyword.is("magpie") => return self.version(words),
            Stage::Start if Resemblance::of_word(keyword) == Resemblance::None => {
                let cause =
                    format!("there is no statement {}; if this is a title, begin it with `#`", keyword.quoted());
                return Err(keyword.error(cause).foreign_if(true));
            }
            Stage::Start => self.stage = Stage::Script,
            Stage::Ended => return Err(keyword.error("nothing may follow `end_dump`")),
            _ => {}
        }
        let is_drawing = self.canvas.statement(&mut self.lines, keyword, words)?;
        if !is_drawing || self.canvas.wants_flush() {
            self.ready.extend(self.canvas.flush());
        }
        if keyword.is("end_dump") {
            self.stage = Stage::Ended;
        } else if !is_drawing {
            let command = self.command(keyword, words)?;
            self.ready.push_back(command);
        }
        Ok(())
    }

    fn command(&mut self, keyword: Word<'_>, words: &mut Words<'_>) -> Parsed<Command> {
        Ok(match keyword.lowercase().as_str() {
            "load" => self.load(words)?,
            "write" => registers::write(words, self.stage == Stage::Dump)?,
            "preset" => registers::preset(&mut self.lines, words)?,
            "list" => Command::RunWords(
                list::block(&mut self.lines, words.expect_brace()?, 0, &mut self.origins.given)?.into(),
            ),
            "run_list" => {
                let [address, size] = words.arguments(["ADDRESS", "SIZE"])?;
                Command::RunList { address: address.unsigned()?, size: size.unsigned()? }
            }
            "fill" => Command::Fill(dma::fill(words)?),
            "transfer" => Command::Transfer(dma::transfer(words)?),
            "block_copy" => Command::BlockCopy(dma::block_copy(words)?),
            "pixel_store" => Command::PixelStore(dma::pixel_store(words, &mut self.store)?),
            "convert_pixels" => Command::ConvertPixels(dma::convert_pixels(words, &self.store)?),
            "end_frame" => {
                self.canvas.end_frame();
                Command::EndFrame
            }
            "magpie" => return Err(keyword.error("the version comes before any statement")),
            _ if names::find(keyword.text).is_some() => {
                return Err(keyword.error("a register is set inside `list { … }`, or with `write`"));
            }
            _ => {
                let suggestion = suggestion(keyword.text, statements());
                return Err(keyword.error(format!("there is no statement {}{suggestion}", keyword.quoted())));
            }
        })
    }

    fn load(&mut self, words: &mut Words<'_>) -> Parsed<Command> {
        let mut spans = Vec::new();
        let command = self.loads.statement(&mut self.lines, words, &mut spans)?;
        if let Command::Load { address, bytes } = &command {
            self.origins.load(*address, [(0..bytes.len(), self.line)].into_iter().chain(spans));
        }
        Ok(command)
    }

    fn version(&mut self, words: &mut Words<'_>) -> Parsed<()> {
        let [kind, version] = words.arguments(["`script` or `dump`, and a", "version"])?;
        self.stage = kind.one_of(&[("script", Stage::Script), ("dump", Stage::Dump)])?;
        self.loads.is_verbatim = self.stage == Stage::Dump;
        match version.unsigned()? {
            VERSION => Ok(()),
            _ => Err(version.error(format!("this Magpie reads version {VERSION}"))),
        }
    }
}

impl<R: BufRead + Send> Source for Reader<R> {
    fn next_command(&mut self) -> Parsed<Option<Command>> {
        while self.ready.is_empty() {
            self.origins.given.clear();
            let Some(line) = self.lines.next()? else {
                if self.stage == Stage::Dump {
                    return Err(self.lines.error("the file is cut short: it has no `end_dump`"));
                }
                self.ready.extend(self.canvas.flush());
                break;
            };
            self.line = line.number;
            let mut words = line.words();
            self.statement(&mut words)?;
            words.finish()?;
        }
        Ok(self.ready.pop_front())
    }

    fn place(&self) -> Place {
        Place::Line(self.line as u64)
    }

    fn place_of_word(&self, list: Option<u32>, word: u32) -> Place {
        // A statement's own command comes last, after the strips that it has flushed.
        let line = self.origins.line(list, word).filter(|_| self.ready.is_empty());
        Place::Line(line.unwrap_or(self.line) as u64)
    }
}
