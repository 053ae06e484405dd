//! The twelve parameters of OpenGL 1.1's `glPixelStore`, which say how an image's rows lie in memory.

use core::fmt;
use core::str::FromStr;

use crate::Error;

macro_rules! parameters {
    ($($side:ident { $($variant:ident $code:literal $name:literal $short:ident($value:ty),)* })*) => {
        /// A pixel-store parameter. The value is OpenGL's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum StoreParameter {
            $($(#[doc = concat!("`", $name, "`")] $variant = $code,)*)*
        }

        impl StoreParameter {
            /// Every parameter.
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            /// OpenGL's name for the parameter.
            pub const fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant => $name,)*)*
                }
            }
        }

        $(
            #[doc = concat!("One of the six `", stringify!($side), "` parameters with a value of its own type.")]
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #[non_exhaustive]
            pub enum $side {
                $(#[doc = concat!("`", $name, "`")] $short($value),)*
            }

            impl From<$side> for PixelSetting {
                fn from(setting: $side) -> Self {
                    match setting {
                        $($side::$short(value) => Self { parameter: StoreParameter::$variant, value: value.into() },)*
                    }
                }
            }
        )*
    };
}

parameters! {
    Unpack {
        UnpackSwapBytes 0x0CF0 "GL_UNPACK_SWAP_BYTES" SwapBytes(bool),
        UnpackLsbFirst 0x0CF1 "GL_UNPACK_LSB_FIRST" LsbFirst(bool),
        UnpackRowLength 0x0CF2 "GL_UNPACK_ROW_LENGTH" RowLength(i32),
        UnpackSkipRows 0x0CF3 "GL_UNPACK_SKIP_ROWS" SkipRows(i32),
        UnpackSkipPixels 0x0CF4 "GL_UNPACK_SKIP_PIXELS" SkipPixels(i32),
        UnpackAlignment 0x0CF5 "GL_UNPACK_ALIGNMENT" Alignment(i32),
    }
    Pack {
        PackSwapBytes 0x0D00 "GL_PACK_SWAP_BYTES" SwapBytes(bool),
        PackLsbFirst 0x0D01 "GL_PACK_LSB_FIRST" LsbFirst(bool),
        PackRowLength 0x0D02 "GL_PACK_ROW_LENGTH" RowLength(i32),
        PackSkipRows 0x0D03 "GL_PACK_SKIP_ROWS" SkipRows(i32),
        PackSkipPixels 0x0D04 "GL_PACK_SKIP_PIXELS" SkipPixels(i32),
        PackAlignment 0x0D05 "GL_PACK_ALIGNMENT" Alignment(i32),
    }
}

/// The low four bits of a parameter's code, which are the same on both sides.
const SWAP_BYTES: usize = 0;
const LSB_FIRST: usize = 1;
const ALIGNMENT: usize = 5;

impl StoreParameter {
    /// OpenGL's enumerant.
    pub const fn code(self) -> u32 {
        self as u32
    }

    /// The parameter that has this enumerant.
    pub fn from_code(code: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|parameter| parameter.code() == code)
    }

    const fn side(self) -> usize {
        (self.code() >= Self::PackSwapBytes.code()) as usize
    }

    const fn slot(self) -> usize {
        self as usize & 0xF
    }

    const fn is_boolean(self) -> bool {
        matches!(self.slot(), SWAP_BYTES | LSB_FIRST)
    }
}

impl FromStr for StoreParameter {
    type Err = Error;

    /// Reads OpenGL's name, in either case.
    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|parameter| parameter.name().eq_ignore_ascii_case(text));
        found.copied().ok_or_else(|| {
            Error::InvalidEnum.because(format_args!(
                "`{text}` is no pixel-store parameter: they are GL_PACK_ or GL_UNPACK_ with SWAP_BYTES, LSB_FIRST, \
                 ROW_LENGTH, SKIP_ROWS, SKIP_PIXELS or ALIGNMENT"
            ))
        })
    }
}

impl fmt::Display for StoreParameter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// The arguments of `glPixelStorei`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelSetting {
    /// What to set.
    pub parameter: StoreParameter,
    /// Its value. For a flag, anything but 0 is true.
    pub value: i32,
}

impl PixelSetting {
    /// The arguments of `glPixelStoref`: a flag is false only at 0, and a number rounds to the nearest integer.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` for a number that no `i32` is near.
    pub fn from_float(parameter: StoreParameter, value: f32) -> Result<Self, Error> {
        if parameter.is_boolean() {
            return Ok(Self { parameter, value: (value != 0.0).into() });
        }
        let rounded = (f64::from(value) + 0.5f64.copysign(value.into())) as i64;
        let integer = i32::try_from(rounded).ok().filter(|_| !value.is_nan());
        let refusal = || Error::InvalidValue.because(format_args!("{parameter} is {value:?}, and must fit in 32 bits"));
        Ok(Self { parameter, value: integer.ok_or_else(refusal)? })
    }

    /// Checks the value.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` for a negative length or skip, or an alignment other than 1, 2, 4 or 8.
    pub fn validate(self) -> Result<(), Error> {
        let Self { parameter, value } = self;
        let (is_valid, rule) = match parameter.slot() {
            ALIGNMENT => (matches!(value, 1 | 2 | 4 | 8), "1, 2, 4 or 8"),
            _ => (parameter.is_boolean() || value >= 0, "0 or more"),
        };
        Error::InvalidValue.unless(is_valid, format_args!("{parameter} is {value}, and must be {rule}"))
    }
}

/// The values of all twelve parameters. The alignments start as 4, and the rest as 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelStore {
    sides: [[i32; 6]; 2],
}

impl Default for PixelStore {
    fn default() -> Self {
        Self { sides: [[0, 0, 0, 0, 0, 4]; 2] }
    }
}

impl PixelStore {
    /// Sets a parameter.
    ///
    /// # Errors
    /// Those of [`PixelSetting::validate`], which leave the state as it was.
    pub fn set(&mut self, setting: impl Into<PixelSetting>) -> Result<(), Error> {
        let setting @ PixelSetting { parameter, value } = setting.into();
        setting.validate()?;
        let stored = if parameter.is_boolean() { (value != 0).into() } else { value };
        self.sides[parameter.side()][parameter.slot()] = stored;
        Ok(())
    }

    /// A parameter's value. A flag is 0 or 1.
    pub fn get(&self, parameter: StoreParameter) -> i32 {
        self.sides[parameter.side()][parameter.slot()]
    }

    /// The same as a float.
    pub fn get_float(&self, parameter: StoreParameter) -> f32 {
        self.get(parameter) as f32
    }

    /// The unpack and the pack parameters.
    pub(crate) fn sides(&self) -> [Side; 2] {
        self.sides.map(|values| {
            let [swap_bytes, lsb_first, row_length, skip_rows, skip_pixels, alignment] =
                values.map(|value| value as u64);
            Side {
                swap_bytes: swap_bytes != 0,
                lsb_first: lsb_first != 0,
                row_length,
                skip_rows,
                skip_pixels,
                alignment,
            }
        })
    }
}

/// The six parameters for reading, or the six for writing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub swap_bytes: bool,
    pub lsb_first: bool,
    pub row_length: u64,
    pub skip_rows: u64,
    pub skip_pixels: u64,
    pub alignment: u64,
}

#[cfg(test)]
mod tests {
    use super::StoreParameter::*;
    use super::*;

    #[test]
    fn each_parameter_has_its_own_value_and_default() {
        for &changed in StoreParameter::ALL {
            let mut store = PixelStore::default();
            store.set(PixelSetting { parameter: changed, value: 1 }).unwrap();
            for &parameter in StoreParameter::ALL {
                let default = if parameter.name().ends_with("ALIGNMENT") { 4 } else { 0 };
                assert_eq!(store.get(parameter), if parameter == changed { 1 } else { default });
            }
        }
    }

    #[test]
    fn a_refused_value_changes_nothing() {
        let mut store = PixelStore::default();
        assert_eq!(store.set(Pack::Alignment(3)), Err(Error::InvalidValue));
        assert_eq!(store.set(Unpack::SkipRows(-1)), Err(Error::InvalidValue));
        assert_eq!(store, PixelStore::default());
        store.set(PixelSetting { parameter: PackLsbFirst, value: -256 }).unwrap();
        assert_eq!(store.get_float(PackLsbFirst), 1.0);
    }

    #[test]
    fn floats_round_but_flags_do_not() {
        let value = |parameter, float| PixelSetting::from_float(parameter, float).map(|setting| setting.value);
        assert_eq!([2.4, 2.5, -0.4, -0.6].map(|float| value(PackRowLength, float)), [2, 3, 0, -1].map(Ok));
        assert_eq!([0.1, -0.0].map(|float| value(UnpackSwapBytes, float)), [1, 0].map(Ok));
        assert_eq!([f32::NAN, 3e9].map(|float| value(PackSkipRows, float)), [const { Err(Error::InvalidValue) }; 2]);
    }
}
