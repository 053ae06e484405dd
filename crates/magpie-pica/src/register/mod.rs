//! The register table: every documented register with its fields (3dbrew, GPU/Internal Registers and
//! GPU/External Registers).
//!
//! Each register is a module of constants, and each field that holds one of several [`choices`] has an enum. The same
//! entries can be listed, or found by id:
//!
//! ```
//! use magpie_pica::register::{self, texenv_combiner};
//!
//! assert_eq!(texenv_combiner::IDS[4], 0xF2);
//! assert_eq!(texenv_combiner::ALPHA.encode(1), 0x1_0000);
//! assert_eq!(register::by_id(0xF2).unwrap().to_string(), "TEXENV4_COMBINER");
//! ```

/// Declares a module for each register, and a table of them all. A `#` in a name stands for the instance.
macro_rules! registers {
    ($table:ident: $(
        #[doc = $summary:literal]
        $role:ident $module:ident $name:literal [$($id:expr),+] $(from $first:literal)? {
            $($field:ident $low:literal .. $end:literal $kind:expr),* $(,)?
        }
    )*) => {
        $(
            #[doc = $summary]
            pub mod $module {
                #[allow(unused_imports, reason = "not every register needs every name")]
                use crate::register::{Field, Kind::{Address, Bits, Flag, Number, Signed}, choices::*, kinds::*};

                /// The id of each instance.
                pub const IDS: &[u16] = &[$($id),+];
                /// The id of the first instance.
                pub const ID: u16 = IDS[0];
                $(
                    #[doc = concat!("Bits `", $low, "..", $end, "`.")]
                    pub const $field: Field =
                        Field { name: stringify!($field), ids: IDS, shift: $low, width: $end - $low, kind: $kind };
                )*
            }
        )*

        pub(crate) const $table: &[crate::register::Register] = &[$(crate::register::Register {
            name: $name,
            summary: $summary.trim_ascii(),
            role: crate::register::Role::$role,
            ids: $module::IDS,
            first_number: 0 $(+ $first)?,
            fields: &[$($module::$field),*],
        }),*];
    };
}

pub mod choices;
pub mod external;
mod field;
mod framebuffer;
mod geometry;
mod kinds;
mod lighting;
mod lookup;
mod rasterizer;
mod texturing;

pub use field::{Field, Kind};
pub use framebuffer::*;
pub use geometry::*;
pub use lighting::*;
pub use lookup::{Instance, Register, Role, all, by_id};
pub use rasterizer::*;
pub use texturing::*;

/// The number of internal registers.
pub const COUNT: usize = 0x300;
