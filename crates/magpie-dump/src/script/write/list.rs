//! Command words to the body of a `list` block. The writer and the disassembler both print this.

use std::collections::HashMap;
use std::ops::Range;

use magpie_pica::assembly::Disassembly;
use magpie_pica::float::{F24, unpack_vector_bits};
use magpie_pica::list::{ALL_BYTES, Header, Write, writes};
use magpie_pica::port::{Port, Unit};
use magpie_pica::register::{self, sh_floatuniform_config};
use magpie_pica::shader::Instruction;

use super::shaders::Upload;
use crate::script::number::Float;
use crate::script::value;

/// Programs upload the same few shaders in every frame, so this many listings are kept.
const KEPT_LISTINGS: usize = 64;
/// A run of this many zeros or more is memory that nothing loaded, and is not shown command by command.
const ZERO_ROW_WORDS: usize = 32;
/// The ports that gather words into vectors.
const VECTOR_PORTS: [Port; 3] = [Port::Uniforms(Unit::Vertex), Port::Uniforms(Unit::Geometry), Port::Attributes];

/// A line of text, and the index of the word that it begins at. A line that only gives structure has none.
pub type Row = (Option<usize>, String);

/// A command, or the commands of a shader upload.
pub struct Item {
    pub words: Range<usize>,
    pub rows: Vec<Row>,
}

/// A port that gathers words into vectors.
#[derive(Clone, Copy, Default)]
struct VectorPort {
    is_float32: bool,
    first: u32,
    words: u32,
}

impl VectorPort {
    fn length(self) -> u32 {
        if self.is_float32 { 4 } else { 3 }
    }
}

/// The ports' state decides only how values are shown, never which words the text stands for.
/// Unless `IS_EXACT`, shaders read more plainly, at the cost of their exact descriptors.
#[derive(Default)]
pub struct Decoder<const IS_EXACT: bool> {
    ports: [VectorPort; VECTOR_PORTS.len()],
    listings: HashMap<Vec<u32>, Option<String>>,
}

impl<const IS_EXACT: bool> Decoder<IS_EXACT> {
    pub fn items<'a>(&'a mut self, words: &'a [u32], uploads: &'a [Upload]) -> impl Iterator<Item = Item> + 'a {
        let mut start = 0;
        std::iter::from_fn(move || {
            let rest = words.get(start..).filter(|rest| !rest.is_empty())?;
            let upload = uploads[..uploads.partition_point(|upload| upload.word <= start)].last();
            let shader = upload.filter(|upload| upload.word == start).and_then(|upload| self.shader(upload, rest));
            let (length, mut rows) = shader.or_else(|| Self::zeros(rest)).unwrap_or_else(|| self.command(rest, upload));
            rows.iter_mut().filter_map(|(word, _)| word.as_mut()).for_each(|word| *word += start);
            start += length;
            Some(Item { words: start - length..start, rows })
        })
    }

    fn zeros(words: &[u32]) -> Option<(usize, Vec<Row>)> {
        let length = 2 * words.as_chunks().0.iter().take_while(|&&command| command == [0, 0]).count();
        if length < ZERO_ROW_WORDS {
            return None;
        }
        if !IS_EXACT {
            return Some((length, vec![(Some(0), format!("# {length} words of 0, which do nothing"))]));
        }
        let row = |start: usize| (Some(start), format!("words{}", " 0".repeat(ZERO_ROW_WORDS.min(length - start))));
        Some((length, (0..length).step_by(ZERO_ROW_WORDS).map(row).collect()))
    }

    fn shader(&mut self, upload: &Upload, words: &[u32]) -> Option<(usize, Vec<Row>)> {
        let usual = Some(upload.usual_words()).filter(|usual| words.starts_with(usual))?;
        let length = usual.len();
        if self.listings.len() == KEPT_LISTINGS {
            self.listings.clear();
        }
        let list = || upload.exact_text().map(|exact| if IS_EXACT { exact } else { upload.listing().to_string() });
        let text = self.listings.entry(usual).or_insert_with(list).as_ref()?;
        let body = text.lines().map(|line| (None, line.to_owned()));
        Some((length, block(format!("shader {}", upload.unit.name()), body)))
    }

    fn command(&mut self, words: &[u32], upload: Option<&Upload>) -> (usize, Vec<Row>) {
        let Some(command) = words.get(1).and_then(|&header| words.get(..Header(header).words())) else {
            let row = |(index, row): (usize, &[u32])| {
                let row: Vec<_> = row.iter().map(|word| format!("{word:#010x}")).collect();
                (Some(index * 8), format!("words {}  # a command that is cut short", row.join(" ")))
            };
            return (words.len(), words.chunks(8).enumerate().map(row).collect());
        };
        let header = Header(command[1]);
        let all: Vec<_> = writes(command).collect();
        let (mut rest, mut rows) = (all.as_slice(), Vec::new());
        while let [first, ..] = rest {
            let (count, text) = self.vector(rest).unwrap_or_else(|| (1, single(*first, upload)));
            rest[..count].iter().for_each(|write| self.follow(*write));
            let name = if header.is_consecutive() { value::id_text(first.register) + " " } else { String::new() };
            rows.push((Some(first.word), name + &text));
            rest = &rest[count..];
        }
        let name = if header.is_consecutive() { "burst".into() } else { value::id_text(header.register()) };
        let head = name + &options(command);
        match rows.as_slice() {
            [(word, text)] if !header.is_consecutive() => (command.len(), vec![(*word, format!("{head} {text}"))]),
            _ => (command.len(), block(head, rows)),
        }
    }

    /// The first writes as one vector, if they make one.
    fn vector(&self, writes: &[Write]) -> Option<(usize, String)> {
        let index = vector_port(writes[0].register)?;
        let port = Some(self.ports[index]).filter(|port| port.words.is_multiple_of(port.length()))?;
        let writes = writes.get(..port.length() as usize)?;
        if writes.iter().any(|write| vector_port(write.register) != Some(index)) {
            return None;
        }
        let (name, float, bits) = match writes {
            [w, z, y, x] => ("vec32", Float::Single, [x.value, y.value, z.value, w.value]),
            _ => ("vec24", Float::Narrow(F24), unpack_vector_bits([0, 1, 2].map(|nth| writes[nth].value))),
        };
        let uniform = port.first + port.words / port.length();
        let note = if VECTOR_PORTS[index] == Port::Attributes { String::new() } else { format!("  # c{uniform}") };
        Some((writes.len(), format!("{name} {}{note}", bits.map(|bits| float.text(bits)).join(" "))))
    }

    fn follow(&mut self, Write { register, value, .. }: Write) {
        if let Some(index) = vector_port(register) {
            self.ports[index].words = self.ports[index].words.wrapping_add(1);
        } else if let Some(index) = VECTOR_PORTS.iter().position(|port| port.index_register() == register) {
            let port = VECTOR_PORTS[index];
            let is_float32 = port != Port::Attributes && sh_floatuniform_config::FLOAT32.decode(value) != 0;
            self.ports[index] = VectorPort { is_float32, first: port.index().decode(value), words: 0 };
        }
    }
}

fn vector_port(id: u16) -> Option<usize> {
    VECTOR_PORTS.iter().position(|port| port.data_registers().contains(&id))
}

fn single(write: Write, upload: Option<&Upload>) -> String {
    let text = value::text(register::by_id(write.register), write.value, write.mask);
    match upload.filter(|upload| Port::fed_by(write.register) == Some(Port::Code(upload.unit))) {
        Some(upload) => format!("{text}  # {}", Disassembly::in_table(Instruction(write.value), &upload.descriptors)),
        None => text,
    }
}

fn options(command: &[u32]) -> String {
    let header = Header(command[1]);
    let padding = command.get(2 + header.extra()).filter(|&&padding| padding != 0);
    let reserved = (header.0 & Header::RESERVED_BITS) >> Header::RESERVED_BITS.trailing_zeros();
    let options = [
        (header.mask() != ALL_BYTES).then(|| format!(" mask={:#06b}", header.mask())),
        padding.map(|padding| format!(" padding={padding:#x}")),
        (reserved != 0).then(|| format!(" reserved={reserved}")),
    ];
    options.into_iter().flatten().collect()
}

fn block(head: String, body: impl IntoIterator<Item = Row>) -> Vec<Row> {
    let body = body.into_iter().map(|(word, text)| (word, format!("  {text}")));
    [(Some(0), head + " {")].into_iter().chain(body).chain([(None, "}".into())]).collect()
}
