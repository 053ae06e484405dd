//! Declares the structs that setters take.

/// Declares a struct with public fields, a constructor that takes the fields in parentheses (or else `Default`), and
/// for each other field a default and a method that replaces it.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        $name:ident $(($($(#[$required_meta:meta])* $required:ident: $required_type:ty),+ $(,)?))? {
            $($(#[$field_meta:meta])* $field:ident: $type:ty = $default:expr),* $(,)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($($(#[$required_meta])* pub $required: $required_type,)+)?
            $(
                $(#[$field_meta])*
                #[doc = concat!("\n\nDefault: `", stringify!($default), "`.")]
                pub $field: $type,
            )*
        }

        impl $name {
            $(
                #[doc = concat!("The same with another [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
                #[must_use]
                pub fn $field(mut self, $field: $type) -> Self {
                    self.$field = $field;
                    self
                }
            )*
        }

        $crate::settings::settings!(@make $name ($($($required: $required_type),+)?) { $($field: $default),* });
    };
    (@make $name:ident () { $($field:ident: $default:expr),* }) => {
        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }
    };
    (@make $name:ident ($($required:ident: $type:ty),+) { $($field:ident: $default:expr),* }) => {
        impl $name {
            /// These values, with the default for every other field.
            pub fn new($($required: $type),+) -> Self {
                Self { $($required,)+ $($field: $default),* }
            }
        }
    };
}
pub(crate) use settings;
