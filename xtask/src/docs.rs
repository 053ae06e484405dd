//! The register reference.

use anyhow::Result;
use magpie_pica::map::external_address;
use magpie_pica::register::{self, Field, Instance, Kind, Register, Role, external};

use crate::generated::Mode;

const INTRODUCTION: &str = "\
# Registers

<!-- Generated from the register table in crates/magpie-pica by `cargo xtask docs`. -->

These are the names that [scripts](scripts.md) and `magpie disasm` use. The layouts are documented by 3dbrew
(GPU/Internal Registers and GPU/External Registers). Internal registers have libctru's names, without `GPUREG_`; the
names of external registers, fields and values are Magpie's.

A *trigger* starts something when it is written. A *port* appends each word to a table, a program or a vector. Every
other register holds state. A register with no table of fields takes one 32-bit value.
";

/// Each section of internal registers, with the id that it ends before.
const SECTIONS: [(&str, u16); 6] = [
    ("Rasterizer", 0x080),
    ("Textures, combiners and fog", 0x100),
    ("Framebuffer", 0x140),
    ("Lighting", 0x200),
    ("Vertices and draws", 0x280),
    ("Shaders", register::COUNT as u16),
];

pub fn run(mode: &Mode) -> Result<()> {
    let mut internal: Vec<_> = register::all().collect();
    internal.sort_by_key(|register| register.ids[0]);
    let mut internal = internal.into_iter().peekable();
    let mut page = String::from(INTRODUCTION);
    for (title, end) in SECTIONS {
        page += &format!("\n## {title}\n");
        while let Some(register) = internal.next_if(|register| register.ids[0] < end) {
            page += &entry(register, |id| format!("{id:#05x}"));
        }
    }
    page += "\n## External registers\n\nOnly the CPU writes these, at the addresses shown. Screen 0 is the top one.\n";
    page.extend(external::all().map(|register| entry(register, |id| format!("{:#010x}", external_address(id)))));
    mode.update("docs/registers.md", &page)
}

fn entry(register: &'static Register, place: fn(u16) -> String) -> String {
    let instances: Vec<Instance> = register.instances().collect();
    let title = match instances.as_slice() {
        [first, second] => format!("{first}, {second}"),
        [first, .., last] => format!("{first} to {last}"),
        _ => instances.iter().map(Instance::to_string).collect(),
    };
    let places: Vec<_> = register.ids.iter().map(|&id| format!("`{}`", place(id))).collect();
    let role = match register.role {
        Role::Trigger => " (trigger)",
        Role::Port => " (port)",
        _ => "",
    };
    let mut text = format!("\n### {title}\n\n{}{role}. {}\n", places.join(", "), register.summary);
    if !register.fields.is_empty() {
        text += "\n| Bits | Field | Values |\n|---|---|---|\n";
        text.extend(register.fields.iter().map(row));
    }
    text
}

fn row(field: &Field) -> String {
    let last = field.shift + field.width - 1;
    let bits = if field.width == 1 { last.to_string() } else { format!("{}–{last}", field.shift) };
    let largest = field.mask() >> field.shift;
    let values = match field.kind {
        Kind::Flag => "flag".into(),
        Kind::Signed => format!("{} to {}", -1 - i64::from(largest / 2), largest / 2),
        Kind::Bits => format!("0 to {largest:#x}"),
        Kind::Address => "a physical address, stored divided by 8".into(),
        Kind::Float(_) => format!("float{}", field.width),
        Kind::Choice(names) => {
            let named = names.iter().enumerate().filter(|(_, name)| !name.is_empty());
            named.map(|(value, name)| format!("{value} `{name}`")).collect::<Vec<_>>().join(", ")
        }
        _ => format!("0 to {largest}"),
    };
    format!("| {bits} | `{}` | {values} |\n", field.name.to_ascii_lowercase())
}
