//! The uploads through data ports whose effect may still last.
//!
//! An upload is a write to an index register and the words after it. A later one with the same index and length
//! replaces every entry that it set, so only the latest of each is kept, and no table's layout needs to be known.

use std::collections::HashMap;

use magpie_cmdlist::Command;
use magpie_pica::list::Header;
use magpie_pica::map::internal_address;
use magpie_pica::register::*;

use crate::list::push_commands;

/// Each index register with its data ports.
const TABLES: [(u16, &[u16]); 11] = [
    (sh_codetransfer_config::IDS[0], vsh_codetransfer_data::IDS),
    (sh_codetransfer_config::IDS[1], gsh_codetransfer_data::IDS),
    (sh_opdescs_config::IDS[0], vsh_opdescs_data::IDS),
    (sh_opdescs_config::IDS[1], gsh_opdescs_data::IDS),
    (sh_floatuniform_config::IDS[0], vsh_floatuniform_data::IDS),
    (sh_floatuniform_config::IDS[1], gsh_floatuniform_data::IDS),
    (fixedattrib_index::ID, fixedattrib_data::IDS),
    (lighting_lut_index::ID, lighting_lut_data::IDS),
    (proctex_lut::ID, proctex_lut_data::IDS),
    (fog_lut_index::ID, fog_lut_data::IDS),
    (gas_lut_index::ID, gas_lut_data::IDS),
];

/// With this index, the port of the fixed attributes takes vertices to draw.
const IMMEDIATE_VERTICES: u32 = 15;
/// What libctru writes to end a list.
const END_OF_LIST: u32 = 0x1234_5678;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Target {
    table: usize,
    index: u32,
    /// The register that says whether the geometry unit gets the vertex shader's uploads too.
    sharing: u32,
}

#[derive(Clone)]
struct Upload {
    target: Target,
    /// Its place among all uploads.
    order: u64,
    words: Vec<u32>,
}

#[derive(Default)]
pub struct Uploads {
    open: [Option<Upload>; TABLES.len()],
    finished: HashMap<(Target, usize), Upload>,
    count: u64,
}

pub fn is_index(address: u32) -> bool {
    TABLES.iter().any(|&(index, _)| internal_address(index) == address)
}

impl Uploads {
    pub fn write(&mut self, id: u16, value: u32, sharing: u32) {
        let Some(table) = TABLES.iter().position(|(index, ports)| *index == id || ports.contains(&id)) else { return };
        let (index_register, is_index) = (TABLES[table].0, TABLES[table].0 == id);
        if is_index && let Some(upload) = self.open[table].take() {
            self.finished.insert((upload.target, upload.words.len()), upload);
        }
        let target = Target { table, index: if is_index { value } else { 0 }, sharing };
        let upload = self.open[table].get_or_insert(Upload { target, order: 0, words: Vec::new() });
        if upload.words.is_empty() {
            (upload.target.sharing, upload.order) = (sharing, self.count);
            self.count += 1;
        }
        let is_vertex = index_register == fixedattrib_index::ID
            && fixedattrib_index::INDEX.decode(upload.target.index) == IMMEDIATE_VERTICES;
        if !is_index && !is_vertex {
            upload.words.push(value);
        }
    }

    /// A list that repeats the uploads, in their order.
    pub fn list(&self) -> Option<Command> {
        let is_replaced = |upload: &Upload| {
            let open = self.open[upload.target.table].as_ref();
            upload.words.is_empty()
                || open.is_some_and(|open| open.target == upload.target && open.words.len() >= upload.words.len())
        };
        let mut uploads: Vec<&Upload> =
            self.finished.values().filter(|upload| !is_replaced(upload)).chain(self.open.iter().flatten()).collect();
        if uploads.is_empty() {
            return None;
        }
        uploads.sort_by_key(|upload| upload.order);
        let mut list = Vec::new();
        let mut send = |id, values: &[u32]| push_commands(&mut list, Header::new(id, 0xF, 0, false), values, 0);
        let mut sharing = 0;
        for &Upload { target, ref words, .. } in uploads {
            let (index_register, ports) = TABLES[target.table];
            if std::mem::replace(&mut sharing, target.sharing) != target.sharing {
                send(vsh_com_mode::ID, &[sharing]);
            }
            send(index_register, &[target.index]);
            send(ports[0], words);
            if let Some(unit) = sh_codetransfer_config::IDS.iter().position(|&id| id == index_register) {
                send(sh_codetransfer_end::IDS[unit], &[1]);
            }
        }
        // The end must lie in the last 16 bytes.
        let ends = if list.len().is_multiple_of(4) { 2 } else { 1 };
        list.extend([END_OF_LIST, Header::new(finalize::ID, 0xF, 0, false).0].repeat(ends));
        Some(Command::RunWords(list.into()))
    }
}
