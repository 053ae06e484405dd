//! A compiled shader as picasso source.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use magpie_pica::assembly::{Listing, Program};
use magpie_pica::interface::Interface;
use magpie_pica::shbin;
use serde_json::{Value, json};

use crate::output;

/// Far more than the largest program and all of its declarations take.
const MOST_BYTES: u64 = 16 << 20;

/// The program in the file, if it is a `.shbin`. A pipe is left unread, for the reader of dumps.
pub fn read(path: &Path) -> Result<Option<Program>> {
    let mut bytes = Vec::new();
    let Some(Ok(mut file)) = path.is_file().then(|| File::open(path)) else { return Ok(None) };
    let mut read = || {
        file.by_ref().take(shbin::MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes != shbin::MAGIC {
            return Ok(None);
        }
        file.by_ref().take(MOST_BYTES).read_to_end(&mut bytes)?;
        anyhow::Ok(Some(shbin::read(&bytes)?))
    };
    read().with_context(|| path.display().to_string())
}

/// Each shader's declarations, and then the code that they share.
pub fn print(program: &Program, as_json: bool) -> Result<()> {
    let entries: Vec<_> = program.interfaces.iter().map(|interface| interface.entry).collect();
    let assembly = Listing::new(&program.code, &program.descriptors).with_entries(&entries).to_string();
    if as_json {
        let shaders: Vec<_> = program.interfaces.iter().map(shader_json).collect();
        return output::print_json(&json!({ "shaders": shaders, "assembly": assembly }));
    }
    for (index, interface) in program.interfaces.iter().enumerate() {
        output::print(format_args!("; shader {index}, a {} shader\n{interface}", unit(interface)))?;
    }
    output::print(assembly.trim_end())
}

fn unit(interface: &Interface) -> &'static str {
    if interface.geometry.is_some() { "geometry" } else { "vertex" }
}

fn shader_json(interface: &Interface) -> Value {
    let uniforms = interface.uniforms.iter().map(|uniform| {
        let register = format!("{}{}", uniform.bank.letter(), uniform.first);
        json!({ "name": uniform.name, "register": register, "count": uniform.count })
    });
    json!({
        "unit": unit(interface),
        "entry": interface.entry,
        "uniforms": uniforms.collect::<Vec<_>>(),
        "declarations": interface.to_string(),
    })
}
