//! `magpie disasm`: a dump's commands, lists and shaders as text.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use magpie_dump::{CommandText, Disassembler, FieldValue, ListText, ShaderText};
use magpie_pica::{list, register};
use serde_json::{Map, Value, json};

use crate::frames::Frames;
use crate::input::Input;
use crate::replay::Replay;

/// Show a dump's commands, with each list's fields decoded and its shaders in picasso's syntax
#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    frames: Frames,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let mut replay = Replay::open(&arguments.input, arguments.frames)?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut disassembler = Disassembler::new();
    let mut last_frame = None;
    while let Some((frame, command)) = replay.next_command()? {
        if !arguments.frames.contains(frame) {
            disassembler.skip(&command);
            continue;
        }
        let text = disassembler.decode(&command);
        if arguments.json {
            // Each command is printed as it is read, so that a long dump takes no more memory than a short one.
            let lead = if last_frame.is_none() { r#"{"commands": ["# } else { "," };
            write!(out, "{lead}\n{}", command_json(frame, &text))?;
        } else {
            if last_frame != Some(frame) {
                writeln!(out, "# frame {frame}")?;
            }
            print_command(&mut out, &text)?;
        }
        last_frame = Some(frame);
    }
    if arguments.json {
        writeln!(out, "\n]}}")?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// The margin has the index of each word, which is how findings name a place.
fn print_command(out: &mut impl Write, text: &CommandText) -> io::Result<()> {
    for shader in &text.shaders {
        writeln!(out, "# the {} shader that those writes upload", shader.unit)?;
        shader.assembly.lines().try_for_each(|line| writeln!(out, "{:7}  {line}", ""))?;
    }
    writeln!(out, "{}", text.statement)?;
    for list in &text.lists {
        let place = list.address.map(|address| format!(" at {address:#010x}")).unwrap_or_default();
        writeln!(out, "# {} words{place}", list.words.len())?;
        for (word, text) in &list.lines {
            writeln!(out, "{:>7}  {text}", word.map(|word| word.to_string()).unwrap_or_default())?;
        }
    }
    Ok(())
}

fn command_json(frame: u64, text: &CommandText) -> Value {
    let lists: Vec<_> = text.lists.iter().map(list_json).collect();
    json!({ "frame": frame, "statement": text.statement, "lists": lists, "shaders": shaders_json(&text.shaders) })
}

fn list_json(list: &ListText) -> Value {
    let writes: Vec<_> = list::writes(&list.words).map(write_json).collect();
    json!({ "address": list.address, "words": list.words.len(), "writes": writes, "shaders": shaders_json(&list.shaders) })
}

fn shaders_json(shaders: &[ShaderText]) -> Value {
    shaders
        .iter()
        .map(|shader| json!({ "unit": shader.unit, "word": shader.word, "assembly": shader.assembly }))
        .collect()
}

/// Only the fields that the byte mask lets through are given.
fn write_json(list::Write { word, register: id, mask, value, .. }: list::Write) -> Value {
    let instance = register::by_id(id);
    let fields = instance.iter().flat_map(|instance| instance.register.fields);
    let fields: Map<_, _> = fields
        .filter(|field| field.mask() & list::mask_bits(mask) != 0)
        .map(|field| (field.name.to_ascii_lowercase(), field_json(FieldValue::of(field, value))))
        .collect();
    let name = instance.map(|instance| instance.to_string());
    json!({ "word": word, "register": id, "name": name, "mask": mask, "value": value, "fields": fields })
}

fn field_json(value: FieldValue) -> Value {
    match value {
        FieldValue::Flag(is_on) => is_on.into(),
        FieldValue::Integer(number) => number.into(),
        FieldValue::Bits(bits) => bits.into(),
        FieldValue::Float(number, _) if number.is_finite() => number.into(),
        other => other.to_string().into(),
    }
}
