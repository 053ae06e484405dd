//! The choices of the fragment tests, blending and the render buffers.

choices! {
    /// What fragments write: colour, the density of gas, or a shadow map.
    FragmentMode {
        Color = 0 "color",
        Gas = 1 "gas",
        Shadow = 3 "shadow",
    }
    /// How the weighted source and destination are joined.
    BlendEquation {
        Add = 0 "add",
        Subtract = 1 "subtract",
        ReverseSubtract = 2 "reverse_subtract",
        Min = 3 "min",
        Max = 4 "max",
    }
    /// The weight of the source or the destination.
    BlendFactor {
        Zero = 0 "zero",
        One = 1 "one",
        SrcColor = 2 "src_color",
        OneMinusSrcColor = 3 "one_minus_src_color",
        DstColor = 4 "dst_color",
        OneMinusDstColor = 5 "one_minus_dst_color",
        SrcAlpha = 6 "src_alpha",
        OneMinusSrcAlpha = 7 "one_minus_src_alpha",
        DstAlpha = 8 "dst_alpha",
        OneMinusDstAlpha = 9 "one_minus_dst_alpha",
        ConstantColor = 10 "constant_color",
        OneMinusConstantColor = 11 "one_minus_constant_color",
        ConstantAlpha = 12 "constant_alpha",
        OneMinusConstantAlpha = 13 "one_minus_constant_alpha",
        SrcAlphaSaturate = 14 "src_alpha_saturate",
    }
    /// A function of the source's and the destination's bits, as in OpenGL. `ALL` is in the order of the drawing
    /// modes, 0 to 15.
    LogicOperation {
        Clear = 0 "clear",
        And = 1 "and",
        AndReverse = 2 "and_reverse",
        Copy = 3 "copy",
        AndInverted = 13 "and_inverted",
        Noop = 6 "noop",
        Xor = 11 "xor",
        Or = 9 "or",
        Nor = 10 "nor",
        Equivalent = 12 "equivalent",
        Invert = 7 "invert",
        OrReverse = 14 "or_reverse",
        CopyInverted = 5 "copy_inverted",
        OrInverted = 15 "or_inverted",
        Nand = 8 "nand",
        Set = 4 "set",
    }
    /// How a fragment's value must compare with the stored or reference one.
    Comparison {
        Never = 0 "never",
        Always = 1 "always",
        Equal = 2 "equal",
        NotEqual = 3 "not_equal",
        Less = 4 "less",
        LessEqual = 5 "less_equal",
        Greater = 6 "greater",
        GreaterEqual = 7 "greater_equal",
    }
    /// What happens to a stencil value.
    StencilAction {
        Keep = 0 "keep",
        Zero = 1 "zero",
        Replace = 2 "replace",
        Increment = 3 "increment",
        Decrement = 4 "decrement",
        Invert = 5 "invert",
        IncrementWrap = 6 "increment_wrap",
        DecrementWrap = 7 "decrement_wrap",
    }
    /// The bits of depth and of stencil in a depth buffer.
    DepthFormat {
        D16 = 0 "d16",
        D24 = 2 "d24",
        D24S8 = 3 "d24s8",
    }
    /// The size of a pixel in the colour buffer.
    PixelSize {
        Bits16 = 0 "bits16",
        Bits24 = 1 "bits24",
        Bits32 = 2 "bits32",
    }
    /// What picks the colour of gas.
    GasInput {
        Density = 0 "density",
        Light = 1 "light",
    }
    /// The depth test of gas.
    GasComparison {
        Never = 0 "never",
        Always = 1 "always",
        Greater = 2 "greater",
        Less = 3 "less",
    }
}

impl DepthFormat {
    /// The size of a pixel, with its stencil.
    pub const fn bytes_per_pixel(self) -> usize {
        match self {
            Self::D16 => 2,
            Self::D24 => 3,
            Self::D24S8 => 4,
        }
    }

    /// The stored value of a depth of 1.
    pub const fn greatest_depth(self) -> u32 {
        match self {
            Self::D16 => 0xFFFF,
            Self::D24 | Self::D24S8 => 0xFF_FFFF,
        }
    }
}
