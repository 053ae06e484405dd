//! An enum for each field that holds one of several choices. The builder, the emulator and scripts all use these.
//!
//! ```
//! use magpie_pica::register::choices::{Choice, StencilAction};
//! use magpie_pica::register::stencil_op;
//!
//! let word = stencil_op::PASS.encode(StencilAction::IncrementWrap.code());
//! assert_eq!(stencil_op::PASS.choice(word), Some(StencilAction::IncrementWrap));
//! assert_eq!(StencilAction::IncrementWrap.name(), "increment_wrap");
//! ```

/// One of the enums of this module. A code that no variant has is reserved.
pub trait Choice: Copy + 'static {
    /// The name of each code, or an empty one if it is reserved.
    const NAMES: &[&str];
    /// Whether none of the codes that its field can hold is reserved.
    const FILLS_ITS_FIELD: bool;

    /// The choice with this code, unless it is reserved.
    fn from_code(code: u32) -> Option<Self>;

    /// The value that selects it in a register.
    fn code(self) -> u32;

    /// Its name in scripts and listings.
    fn name(self) -> &'static str {
        Self::NAMES[self.code() as usize]
    }
}

/// Declares enums whose variants are written `Variant = code "name"`.
macro_rules! choices {
    ($($(#[$meta:meta])* $choice:ident { $($variant:ident = $code:literal $name:literal,)+ })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "the enum's own comment covers its choices")]
        pub enum $choice {
            $($variant = $code),+
        }

        impl $choice {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            /// The kind of the fields that hold one.
            pub const KIND: $crate::register::Kind = $crate::register::Kind::Choice(<Self as super::Choice>::NAMES);
        }

        impl super::Choice for $choice {
            const NAMES: &[&str] = &{
                let mut names = [""; super::greatest(&[$($code),+]) + 1];
                $(names[$code] = $name;)+
                names
            };
            const FILLS_ITS_FIELD: bool = Self::ALL.len() == Self::NAMES.len().next_power_of_two();

            #[inline]
            fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)+
                    _ => None,
                }
            }

            #[inline]
            fn code(self) -> u32 {
                self as u32
            }
        }
    )+};
}

const fn greatest(codes: &[usize]) -> usize {
    let [first, rest @ ..] = codes else { return 0 };
    let of_rest = greatest(rest);
    if *first > of_rest { *first } else { of_rest }
}

mod external;
mod framebuffer;
mod geometry;
mod lighting;
mod rasterizer;
mod texturing;

pub use external::*;
pub use framebuffer::*;
pub use geometry::*;
pub use lighting::*;
pub use rasterizer::*;
pub use texturing::*;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::register::{self, Kind, external};

    #[test]
    fn a_reserved_code_has_no_choice_and_no_name() {
        assert_eq!(
            [0, 1, 2, 3].map(Scissor::from_code),
            [Some(Scissor::Off), Some(Scissor::Outside), None, Some(Scissor::Inside)]
        );
        assert_eq!(Scissor::NAMES, ["off", "outside", "", "inside"]);
    }

    #[test]
    fn every_choice_fits_its_field() {
        for field in register::all().chain(external::all()).flat_map(|register| register.fields) {
            if let Kind::Choice(names) = field.kind {
                assert!(names.len() <= 1 << field.width, "{}", field.name);
            }
        }
    }
}
