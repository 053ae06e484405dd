//! Finding the programs that a list uploads.

use std::sync::Arc;

use magpie_pica::assembly::{Listing, assemble};
use magpie_pica::list::{Write, writes};
use magpie_pica::port::{Port, Unit};
use magpie_pica::shader::DESCRIPTORS;

/// Whether `register` takes part in uploading a program to either unit.
pub fn uploads_programs(register: u16) -> bool {
    let port = Port::fed_by(register).or(Port::indexed_by(register));
    matches!(port, Some(Port::Code(_) | Port::Descriptors(_))) || Unit::ALL.map(Unit::code_end).contains(&register)
}

/// Consecutive instructions that a list sends to a shader unit.
pub struct Upload {
    pub unit: Unit,
    /// The word that sets the origin or, if none does, the first instruction.
    pub word: usize,
    pub origin: u16,
    pub code: Vec<u32>,
    /// The unit's table when the next upload begins or the list ends, up to the last entry that was written.
    pub descriptors: Arc<Vec<u32>>,
    descriptors_sent: usize,
}

impl Upload {
    pub fn listing(&self) -> Listing<'_> {
        Listing::new(&self.code, &self.descriptors).at(self.origin)
    }

    /// The words that a `shader` block would give for this program.
    pub fn usual_words(&self) -> Vec<u32> {
        let mut words = Vec::new();
        self.unit.push_program(&mut words, self.origin, &self.code, self.sent());
        words
    }

    /// Assembly that gives exactly the code and the descriptors that were sent, if there is any.
    pub fn exact_text(&self) -> Option<String> {
        let text = format!("{:#}", Listing::new(&self.code, self.sent()).at(self.origin));
        let program = assemble(&text).ok()?;
        (program.code == self.code && program.descriptors == self.sent()).then_some(text)
    }

    fn sent(&self) -> &[u32] {
        &self.descriptors[..self.descriptors_sent.min(self.descriptors.len())]
    }
}

/// What a shader unit remembers from list to list.
#[derive(Default)]
struct Ports {
    code_index: u16,
    index_word: Option<usize>,
    descriptor_index: usize,
    descriptors: Arc<Vec<u32>>,
    open: Option<Upload>,
}

impl Ports {
    /// Returns the upload that this write ends.
    fn write(&mut self, unit: Unit, write: Write) -> Option<Upload> {
        let (code, descriptors) = (Port::Code(unit), Port::Descriptors(unit));
        if write.register == code.index_register() {
            self.code_index = code.index().decode(write.value) as u16;
            self.index_word = Some(write.word);
            return self.close();
        } else if code.data_registers().contains(&write.register) {
            let (word, origin) = (self.index_word.take().unwrap_or(write.word), self.code_index);
            let empty =
                || Upload { unit, word, origin, code: vec![], descriptors: Arc::default(), descriptors_sent: 0 };
            self.open.get_or_insert_with(empty).code.push(write.value);
            self.code_index = self.code_index.saturating_add(1);
        } else if write.register == descriptors.index_register() {
            self.descriptor_index = descriptors.index().decode(write.value) as usize;
        } else if descriptors.data_registers().contains(&write.register) && self.descriptor_index < DESCRIPTORS {
            let table = Arc::make_mut(&mut self.descriptors);
            table.resize(table.len().max(self.descriptor_index + 1), 0);
            table[self.descriptor_index] = write.value;
            self.descriptor_index += 1;
            self.open.iter_mut().for_each(|upload| upload.descriptors_sent += 1);
        }
        None
    }

    fn close(&mut self) -> Option<Upload> {
        self.open.take().map(|upload| Upload { descriptors: self.descriptors.clone(), ..upload })
    }
}

#[derive(Default)]
pub struct Shaders([Ports; 2]);

impl Shaders {
    /// The uploads in `words`, in the order that they begin.
    pub fn uploads(&mut self, words: &[u32]) -> Vec<Upload> {
        let mut uploads = Vec::new();
        for (ports, unit) in self.0.iter_mut().zip(Unit::ALL) {
            ports.index_word = None;
            uploads.extend(writes(words).filter_map(|write| ports.write(unit, write)));
            uploads.extend(ports.close());
        }
        uploads.sort_by_key(|upload| upload.word);
        uploads
    }
}
