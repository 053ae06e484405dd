//! The commands that bring another GPU to this one's state, apart from memory.

use magpie_cmdlist::{Capacity, Command, CommandList, Error, PixelSetting, StoreParameter};
use magpie_pica::float::pack_vector;
use magpie_pica::map::{EXTERNAL_REGISTERS, INTERNAL_REGISTERS};
use magpie_pica::register::*;

use crate::api::emulator::Emulator;
use crate::processor::Processor;
use crate::render::fragment::Tables;

/// The procedural tables that exist, with their lengths.
const PROCEDURAL_TABLES: [(usize, usize); 5] = [(0, 128), (2, 128), (3, 128), (4, 256), (5, 256)];

pub fn commands(emulator: &Emulator) -> Vec<Command> {
    let processor = &emulator.engine.processor;
    let mut list = CommandList::bare(Capacity::default());
    let uploaded = upload_shaders(&mut list, processor).and_then(|()| upload_tables(&mut list, &processor.tables));
    debug_assert!(uploaded.is_ok(), "every upload fits a list of the default capacity");
    let presets = [
        Command::PresetRegisters { address: EXTERNAL_REGISTERS.start, values: emulator.external.0.into() },
        Command::PresetRegisters { address: INTERNAL_REGISTERS.start, values: processor.registers.0.into() },
    ];
    let setting = |&parameter| PixelSetting { parameter, value: emulator.pixel_store.get(parameter) };
    let settings = StoreParameter::ALL.iter().map(setting).map(Command::PixelStore);
    list.commands().map(|command| command.into_owned()).chain(presets).chain(settings).collect()
}

fn upload(
    list: &mut CommandList,
    (index_register, index): (u16, u32),
    port: u16,
    words: impl IntoIterator<Item = u32>,
) -> Result<(), Error> {
    list.write_register(index_register, index)?;
    words.into_iter().try_for_each(|word| list.write_register(port, word))
}

fn upload_shaders(list: &mut CommandList, processor: &Processor) -> Result<(), Error> {
    let ports = [
        [vsh_codetransfer_data::IDS, vsh_opdescs_data::IDS, vsh_floatuniform_data::IDS],
        [gsh_codetransfer_data::IDS, gsh_opdescs_data::IDS, gsh_floatuniform_data::IDS],
    ];
    list.write_register(vsh_com_mode::ID, vsh_com_mode::SEPARATE.mask())?;
    for (number, (unit, [code, descriptors, uniforms])) in processor.units.iter().zip(ports).enumerate() {
        upload(list, (sh_codetransfer_config::IDS[number], 0), code[0], unit.code().iter().copied())?;
        list.write_register(sh_codetransfer_end::IDS[number], 1)?;
        upload(list, (sh_opdescs_config::IDS[number], 0), descriptors[0], *unit.descriptors())?;
        let words = unit.uniforms().iter().flat_map(|vector| vector.iter().rev()).map(|float| float.to_bits());
        upload(
            list,
            (sh_floatuniform_config::IDS[number], sh_floatuniform_config::FLOAT32.mask()),
            uniforms[0],
            words,
        )?;
    }
    let attributes = processor.fixed_attributes.into_iter().flat_map(pack_vector);
    upload(list, (fixedattrib_index::ID, 0), fixedattrib_data::IDS[0], attributes)
}

fn upload_tables(list: &mut CommandList, tables: &Tables) -> Result<(), Error> {
    for (number, table) in (0..).zip(&tables.lighting) {
        let index = lighting_lut_index::TABLE.encode(number);
        upload(list, (lighting_lut_index::ID, index), lighting_lut_data::IDS[0], **table)?;
    }
    for (number, length) in PROCEDURAL_TABLES {
        let (index, entries) = (proctex_lut::TABLE.encode(number as u32), &tables.procedural[number][..length]);
        upload(list, (proctex_lut::ID, index), proctex_lut_data::IDS[0], entries.iter().copied())?;
    }
    upload(list, (fog_lut_index::ID, 0), fog_lut_data::IDS[0], *tables.fog)?;
    upload(list, (gas_lut_index::ID, 0), gas_lut_data::IDS[0], *tables.gas)
}
