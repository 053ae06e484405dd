//! A command as JSON. A list can have millions of writes, so each is decoded only as it is printed.

use std::collections::BTreeMap;
use std::io;

use magpie_dump::{CommandText, FieldValue, ListText, ShaderText};
use magpie_pica::{list, register};
use serde::{Serialize, Serializer};
use serde_json::Value;

pub fn write_command(out: impl io::Write, frame: u64, text: &CommandText) -> io::Result<()> {
    let lists = text.lists.iter().map(List::new).collect();
    let shaders = text.shaders.iter().map(Shader::new).collect();
    Ok(serde_json::to_writer(out, &Command { frame, statement: &text.statement, lists, shaders })?)
}

#[derive(Serialize)]
struct Command<'a> {
    frame: u64,
    statement: &'a str,
    lists: Vec<List<'a>>,
    shaders: Vec<Shader<'a>>,
}

#[derive(Serialize)]
struct List<'a> {
    address: Option<u32>,
    words: usize,
    #[serde(serialize_with = "writes_of")]
    writes: &'a [u32],
    shaders: Vec<Shader<'a>>,
}

impl<'a> List<'a> {
    fn new(list: &'a ListText) -> Self {
        let shaders = list.shaders.iter().map(Shader::new).collect();
        Self { address: list.address, words: list.words.len(), writes: &list.words, shaders }
    }
}

fn writes_of<S: Serializer>(words: &[u32], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(list::writes(words).map(Write::new))
}

#[derive(Serialize)]
struct Shader<'a> {
    unit: &'static str,
    word: Option<usize>,
    assembly: &'a str,
}

impl<'a> Shader<'a> {
    fn new(shader: &'a ShaderText) -> Self {
        Self { unit: shader.unit, word: shader.word, assembly: &shader.assembly }
    }
}

#[derive(Serialize)]
struct Write {
    word: usize,
    register: u16,
    name: Option<String>,
    mask: u8,
    value: u32,
    /// Only those that the byte mask lets through.
    fields: BTreeMap<String, Value>,
}

impl Write {
    fn new(list::Write { word, register: id, mask, value, .. }: list::Write) -> Self {
        let instance = register::by_id(id);
        let fields = instance.iter().flat_map(|instance| instance.register.fields);
        let fields = fields
            .filter(|field| field.mask() & list::mask_bits(mask) != 0)
            .map(|field| (field.name.to_ascii_lowercase(), field_value(FieldValue::of(field, value))))
            .collect();
        Self { word, register: id, name: instance.map(|instance| instance.to_string()), mask, value, fields }
    }
}

fn field_value(value: FieldValue) -> Value {
    match value {
        FieldValue::Flag(is_on) => is_on.into(),
        FieldValue::Integer(number) => number.into(),
        FieldValue::Bits(bits) => bits.into(),
        FieldValue::Float(number, _) if number.is_finite() => number.into(),
        other => other.to_string().into(),
    }
}
