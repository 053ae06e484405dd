//! Finding a register by its id.

use core::fmt;

use super::{Field, framebuffer, geometry, lighting, rasterizer, texturing};

/// What a write to a register does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It sets state for later work.
    State,
    /// It starts something.
    Trigger,
    /// It appends a word to a table, a program or a vector.
    Port,
}

/// An entry of the register table: one layout, at one id or several.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Register {
    /// libctru's name without `GPUREG_`. A `#` stands for the instance: its number or, before `SH`, V or G.
    pub name: &'static str,
    /// One sentence on its purpose.
    pub summary: &'static str,
    /// What a write does.
    pub role: Role,
    /// The id of each instance.
    pub ids: &'static [u16],
    /// The fields, from the lowest bit up.
    pub fields: &'static [Field],
    pub(crate) first_number: usize,
}

impl Register {
    /// Each instance, in order.
    pub fn instances(&'static self) -> impl Iterator<Item = Instance> {
        self.ids.iter().enumerate().map(move |(index, &id)| Instance { register: self, index, id })
    }
}

/// One register at one id. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instance {
    /// The table's entry.
    pub register: &'static Register,
    /// Which of the entry's instances this is.
    pub index: usize,
    /// The id.
    pub id: u16,
}

impl Instance {
    const UNIT_LETTERS: [&str; 2] = ["V", "G"];
}

impl fmt::Display for Instance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.register.name.split_once('#') {
            None => out.write_str(self.register.name),
            Some(("", after)) => write!(out, "{}{after}", Self::UNIT_LETTERS[self.index]),
            Some((before, after)) => write!(out, "{before}{}{after}", self.register.first_number + self.index),
        }
    }
}

const UNITS: [&[Register]; 5] =
    [rasterizer::RASTERIZER, texturing::TEXTURING, framebuffer::FRAMEBUFFER, lighting::LIGHTING, geometry::GEOMETRY];

/// Every entry for the internal registers, by unit.
pub fn all() -> impl Iterator<Item = &'static Register> {
    UNITS.into_iter().flatten()
}

/// The internal register at `id`, if it is documented.
pub fn by_id(id: u16) -> Option<Instance> {
    static INSTANCES: [Option<Instance>; super::COUNT] = index_by_id();
    *INSTANCES.get(usize::from(id))?
}

const fn index_by_id() -> [Option<Instance>; super::COUNT] {
    let mut instances = [None; super::COUNT];
    let mut units = UNITS.as_slice();
    while let [unit, later_units @ ..] = units {
        let mut registers = *unit;
        while let [register, later_registers @ ..] = registers {
            let mut index = 0;
            while index < register.ids.len() {
                let id = register.ids[index];
                assert!(instances[id as usize].is_none(), "two registers share an id");
                instances[id as usize] = Some(Instance { register, index, id });
                index += 1;
            }
            registers = later_registers;
        }
        units = later_units;
    }
    instances
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::collections::BTreeSet;
    use std::string::ToString;

    use super::*;

    #[test]
    fn every_register_has_an_id_and_a_name_of_its_own() {
        let mut names = BTreeSet::new();
        for instance in all().flat_map(Register::instances) {
            assert_eq!(by_id(instance.id), Some(instance));
            assert!(names.insert(instance.to_string()), "{instance}");
        }
        let name = |id| by_id(id).unwrap().to_string();
        assert_eq!([0x28A, 0x85].map(name), ["GSH_ENTRYPOINT", "TEXUNIT0_ADDR1"]);
    }

    #[test]
    fn fields_ascend_and_do_not_overlap() {
        for register in all().chain(super::super::external::all()) {
            let ordered = register.fields.windows(2).all(|pair| pair[0].shift + pair[0].width <= pair[1].shift);
            assert!(ordered, "{}", register.name);
        }
    }
}
