//! The commands that bring a replay to this GPU's state, apart from memory.

use magpie_cmdlist::{Command, PixelSetting, StoreParameter};
use magpie_pica::float::pack_vector;
use magpie_pica::list::{push_end, push_writes};
use magpie_pica::map::{EXTERNAL_REGISTERS, INTERNAL_REGISTERS};
use magpie_pica::port::{Port, Unit};
use magpie_pica::register::{lighting_lut_index, proctex_lut, sh_floatuniform_config, vsh_com_mode};

use crate::api::emulator::Emulator;
use crate::processor::{Processor, procedural_table_length};

/// The uploads that `replayed` lacks, and then every register and pixel-store parameter.
pub fn commands(emulator: &Emulator, replayed: &Processor) -> Vec<Command> {
    let processor = &emulator.engine.processor;
    let mut list = Vec::new();
    // Otherwise the geometry unit would get the vertex shader's code too.
    push_writes(&mut list, vsh_com_mode::ID, &[vsh_com_mode::SEPARATE.mask()]);
    for unit in Unit::ALL {
        let [own, known] = [processor, replayed].map(|processor| &processor.units[unit as usize]);
        if (own.code(), own.descriptors()) != (known.code(), known.descriptors()) {
            let descriptors = up_to_last_difference(own.descriptors(), known.descriptors());
            unit.push_program(&mut list, 0, own.code(), descriptors);
        }
    }
    for (own, known) in uploads(processor).zip(uploads(replayed)) {
        if own.words != known.words {
            own.port.push_upload(&mut list, own.index, &own.words);
        }
    }
    push_end(&mut list);
    // The registers come last, because the uploads change some.
    let mut commands = vec![
        Command::RunWords(list.into()),
        Command::PresetRegisters { address: EXTERNAL_REGISTERS.start, values: emulator.external.0.into() },
        Command::PresetRegisters { address: INTERNAL_REGISTERS.start, values: processor.registers.0.into() },
    ];
    let setting = |&parameter| PixelSetting { parameter, value: emulator.pixel_store.get(parameter) };
    commands.extend(StoreParameter::ALL.iter().map(setting).map(Command::PixelStore));
    commands
}

fn up_to_last_difference<'a>(own: &'a [u32], known: &[u32]) -> &'a [u32] {
    let last = own.iter().zip(known).rposition(|(own, known)| own != known);
    &own[..last.map_or(0, |last| last + 1)]
}

/// The words that fill one table, or one unit's uniforms.
struct Upload {
    port: Port,
    /// The value of the port's index register.
    index: u32,
    words: Vec<u32>,
}

/// All that the ports have taken but code and descriptors, always in the same order.
fn uploads(processor: &Processor) -> impl Iterator<Item = Upload> {
    let tables = &processor.tables;
    let uniforms = Unit::ALL.map(|unit| {
        let vectors = processor.units[unit as usize].uniforms().iter();
        let words = vectors.flat_map(|vector| vector.iter().rev()).map(|float| float.to_bits()).collect();
        Upload { port: Port::Uniforms(unit), index: sh_floatuniform_config::FLOAT32.mask(), words }
    });
    let lighting = (0..).zip(&tables.lighting).map(|(number, table)| Upload {
        port: Port::LightingTables,
        index: lighting_lut_index::TABLE.encode(number),
        words: table.to_vec(),
    });
    let procedural = (0..).zip(&tables.procedural).map(|(number, table)| Upload {
        port: Port::ProceduralTables,
        index: proctex_lut::TABLE.encode(number),
        words: table[..procedural_table_length(number)].to_vec(),
    });
    let attributes = processor.fixed_attributes.into_iter().flat_map(pack_vector).collect();
    let others = [
        Upload { port: Port::Attributes, index: 0, words: attributes },
        Upload { port: Port::FogTable, index: 0, words: tables.fog.to_vec() },
        Upload { port: Port::GasTable, index: 0, words: tables.gas.to_vec() },
    ];
    uniforms.into_iter().chain(lighting).chain(procedural).chain(others)
}
