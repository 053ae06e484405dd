//! The values that registers hold, read through the register table's fields.

use magpie_pica::register::choices::Choice;
use magpie_pica::register::{self, Field, Kind};

/// The registers that command lists write.
pub type Registers = Bank<{ register::COUNT }>;
/// The registers of the DMA unit and the screens.
pub type ExternalRegisters = Bank<{ register::external::COUNT }>;

/// One word for each register id.
#[derive(Clone)]
pub struct Bank<const COUNT: usize>(pub [u32; COUNT]);

impl<const COUNT: usize> Default for Bank<COUNT> {
    fn default() -> Self {
        Self([0; COUNT])
    }
}

impl<const COUNT: usize> Bank<COUNT> {
    /// Reads the fields of the `index`th texture unit, combiner stage, light or the like.
    #[inline(always)]
    pub fn instance(&self, index: usize) -> Instance<'_> {
        Instance { words: &self.0, index }
    }

    #[inline(always)]
    pub fn word(&self, id: u16) -> u32 {
        self.0[usize::from(id)]
    }

    #[inline(always)]
    pub fn get(&self, field: Field) -> u32 {
        self.instance(0).get(field)
    }

    #[inline(always)]
    pub fn flag(&self, field: Field) -> bool {
        self.instance(0).flag(field)
    }

    #[inline(always)]
    pub fn choice<C: Choice>(&self, field: Field) -> Option<C> {
        self.instance(0).choice(field)
    }

    #[inline(always)]
    pub fn chosen<C: Choice>(&self, field: Field) -> C {
        self.instance(0).chosen(field)
    }

    #[inline(always)]
    pub fn float(&self, field: Field) -> f32 {
        self.instance(0).float(field)
    }

    #[inline(always)]
    pub fn address(&self, field: Field) -> u32 {
        self.instance(0).address(field)
    }
}

/// One of the like units that a bank configures.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    words: &'a [u32],
    index: usize,
}

impl Instance<'_> {
    #[inline(always)]
    pub fn word(self, ids: &[u16]) -> u32 {
        self.words[usize::from(ids[self.index])]
    }

    #[inline(always)]
    pub fn get(self, field: Field) -> u32 {
        field.decode(self.word(field.ids))
    }

    #[inline(always)]
    pub fn flag(self, field: Field) -> bool {
        self.get(field) != 0
    }

    /// The field's choice, unless its code is reserved.
    #[inline(always)]
    pub fn choice<C: Choice>(self, field: Field) -> Option<C> {
        field.choice(self.word(field.ids))
    }

    /// The choice of a field that has no reserved codes. It does not compile for an enum with gaps.
    #[inline(always)]
    pub fn chosen<C: Choice>(self, field: Field) -> C {
        const { assert!(C::FILLS_ITS_FIELD) };
        self.choice(field).expect("every code of this field is a choice")
    }

    #[inline(always)]
    pub fn signed(self, field: Field) -> i32 {
        field.decode_signed(self.word(field.ids))
    }

    /// The value of a float field, or of an integer field as a float.
    #[inline(always)]
    pub fn float(self, field: Field) -> f32 {
        match field.kind {
            Kind::Float(format) => format.decode(self.get(field)),
            Kind::Signed => self.signed(field) as f32,
            _ => self.get(field) as f32,
        }
    }

    #[inline(always)]
    pub fn address(self, field: Field) -> u32 {
        self.get(field) << 3
    }
}
