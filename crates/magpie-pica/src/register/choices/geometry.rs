//! The choices of vertex arrays and draws.

choices! {
    /// The type and the number of an attribute's components.
    AttributeFormat {
        I8x1 = 0 "i8x1",
        I8x2 = 4 "i8x2",
        I8x3 = 8 "i8x3",
        I8x4 = 12 "i8x4",
        U8x1 = 1 "u8x1",
        U8x2 = 5 "u8x2",
        U8x3 = 9 "u8x3",
        U8x4 = 13 "u8x4",
        I16x1 = 2 "i16x1",
        I16x2 = 6 "i16x2",
        I16x3 = 10 "i16x3",
        I16x4 = 14 "i16x4",
        F32x1 = 3 "f32x1",
        F32x2 = 7 "f32x2",
        F32x3 = 11 "f32x3",
        F32x4 = 15 "f32x4",
    }
    /// The type of an index.
    IndexFormat {
        U8 = 0 "u8",
        U16 = 1 "u16",
    }
    /// Whether a geometry shader runs.
    GeometryStage {
        Off = 0 "off",
        On = 2 "on",
    }
    /// How vertices reach a geometry shader: in its input registers, or in its uniforms in varying or equal numbers.
    GeometryInput {
        Point = 0 "point",
        Variable = 1 "variable",
        Fixed = 2 "fixed",
    }
    /// How vertices form triangles. With `Geometry`, a geometry shader decides.
    Primitive {
        Triangles = 0 "triangles",
        Strip = 1 "strip",
        Fan = 2 "fan",
        Geometry = 3 "geometry",
    }
}

impl AttributeFormat {
    /// The size of one component, which is also its alignment.
    pub const fn component_bytes(self) -> u32 {
        use AttributeFormat::*;
        match self {
            I8x1 | I8x2 | I8x3 | I8x4 | U8x1 | U8x2 | U8x3 | U8x4 => 1,
            I16x1 | I16x2 | I16x3 | I16x4 => 2,
            F32x1 | F32x2 | F32x3 | F32x4 => 4,
        }
    }

    /// The number of components. A code has the type in its low two bits, and this number less 1 above them.
    pub const fn components(self) -> u32 {
        (self as u32 >> 2) + 1
    }
}
