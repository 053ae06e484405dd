//! The 38 formats that OGRE names.

use texpresso::Format as Dxt;

use super::Number::{self, Float, Unsigned};
use super::{Encoding, Layout, PixelFormat};

const fn array(letters: &str, number: Number, bytes: u8) -> Encoding {
    Encoding::Linear(Layout::array(letters, number, bytes))
}

const fn packed(notation: &str) -> Encoding {
    Encoding::Linear(Layout::packed(notation))
}

macro_rules! formats {
    ($($code:literal $name:ident $encoding:expr;)*) => {
        impl PixelFormat {
            $(
                #[doc = concat!("`PF_", stringify!($name), "`")]
                pub const $name: Self = Self($code);
            )*
        }

        pub const FORMATS: &[(PixelFormat, &str, Encoding)] =
            &[$((PixelFormat::$name, concat!("PF_", stringify!($name)), $encoding)),*];
    };
}

// Files hold these codes, so they never change.
formats! {
    1 BYTE_RGB array("RGB", Unsigned, 1);
    2 BYTE_BGR array("BGR", Unsigned, 1);
    3 BYTE_BGRA array("BGRA", Unsigned, 1);
    4 BYTE_RGBA array("RGBA", Unsigned, 1);
    5 BYTE_L array("L", Unsigned, 1);
    6 BYTE_LA array("LA", Unsigned, 1);
    7 BYTE_A array("A", Unsigned, 1);
    8 SHORT_RGBA array("RGBA", Unsigned, 2);
    9 FLOAT16_R array("R", Float, 2);
    10 FLOAT16_RGB array("RGB", Float, 2);
    11 FLOAT16_RGBA array("RGBA", Float, 2);
    12 FLOAT32_R array("R", Float, 4);
    13 FLOAT32_RGB array("RGB", Float, 4);
    14 FLOAT32_RGBA array("RGBA", Float, 4);
    15 L8 packed("L8");
    16 A8 packed("A8");
    17 A4L4 packed("A4L4");
    18 R3G3B2 packed("R3G3B2");
    19 L16 packed("L16");
    20 R5G6B5 packed("R5G6B5");
    21 B5G6R5 packed("B5G6R5");
    22 A4R4G4B4 packed("A4R4G4B4");
    23 A1R5G5B5 packed("A1R5G5B5");
    24 R8G8B8 packed("R8G8B8");
    25 B8G8R8 packed("B8G8R8");
    26 A8R8G8B8 packed("A8R8G8B8");
    27 A8B8G8R8 packed("A8B8G8R8");
    28 B8G8R8A8 packed("B8G8R8A8");
    29 R8G8B8A8 packed("R8G8B8A8");
    30 X8R8G8B8 packed("X8R8G8B8");
    31 X8B8G8R8 packed("X8B8G8R8");
    32 A2R10G10B10 packed("A2R10G10B10");
    33 A2B10G10R10 packed("A2B10G10R10");
    34 DXT1 Encoding::Dxt(Dxt::Bc1);
    35 DXT2 Encoding::Dxt(Dxt::Bc2);
    36 DXT3 Encoding::Dxt(Dxt::Bc2);
    37 DXT4 Encoding::Dxt(Dxt::Bc3);
    38 DXT5 Encoding::Dxt(Dxt::Bc3);
}
