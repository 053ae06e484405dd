//! The choices of the texture units, the combiners and fog.

choices! {
    /// How unit 0 takes its coordinates. The other units are always flat.
    TextureMode {
        Flat = 0 "flat",
        Cube = 1 "cube",
        Shadow = 2 "shadow",
        Projection = 3 "projection",
        ShadowCube = 4 "shadow_cube",
        Disabled = 5 "disabled",
    }
    /// How texels or mip levels are mixed.
    Filter {
        Nearest = 0 "nearest",
        Linear = 1 "linear",
    }
    /// What lies beyond a texture's edge. The last four are undocumented (measured: citra-emu/citra pulls 2703 and
    /// 2743): two repeat below zero and clamp above one, and two just repeat.
    Wrap {
        ClampToEdge = 0 "clamp_to_edge",
        ClampToBorder = 1 "clamp_to_border",
        Repeat = 2 "repeat",
        Mirror = 3 "mirror",
        RepeatThenEdge = 4 "repeat_then_edge",
        RepeatThenBorder = 5 "repeat_then_border",
        Repeat6 = 6 "repeat_6",
        Repeat7 = 7 "repeat_7",
    }
    /// What a procedural coordinate becomes beyond 1.
    ProceduralClamp {
        Zero = 0 "zero",
        Edge = 1 "edge",
        Repeat = 2 "repeat",
        Mirror = 3 "mirror",
        Pulse = 4 "pulse",
    }
    /// Which repeats of a procedural texture move.
    ProceduralShift {
        None = 0 "none",
        Odd = 1 "odd",
        Even = 2 "even",
    }
    /// A function of u and v. A 2 squares them; `Add` is their mean, `Sqrt2` their length, `Rmax` the mean of those.
    ProceduralShape {
        U = 0 "u",
        U2 = 1 "u2",
        V = 2 "v",
        V2 = 3 "v2",
        Add = 4 "add",
        Add2 = 5 "add2",
        Sqrt2 = 6 "sqrt2",
        Min = 7 "min",
        Max = 8 "max",
        Rmax = 9 "rmax",
    }
    /// How a procedural texture's colours are mixed, and then its mip levels.
    ProceduralFilter {
        Nearest = 0 "nearest",
        Linear = 1 "linear",
        NearestMipNearest = 2 "nearest_mip_nearest",
        LinearMipNearest = 3 "linear_mip_nearest",
        NearestMipLinear = 4 "nearest_mip_linear",
        LinearMipLinear = 5 "linear_mip_linear",
    }
    /// One of the procedural texture's tables.
    ProceduralTable {
        Noise = 0 "noise",
        RgbMap = 2 "rgb_map",
        AlphaMap = 3 "alpha_map",
        Color = 4 "color",
        ColorDifference = 5 "color_difference",
    }
    /// Where a combiner's input comes from. `Primary` is the vertex colour, and `Texture3` is procedural.
    Source {
        Primary = 0 "primary",
        FragmentPrimary = 1 "fragment_primary",
        FragmentSecondary = 2 "fragment_secondary",
        Texture0 = 3 "texture0",
        Texture1 = 4 "texture1",
        Texture2 = 5 "texture2",
        Texture3 = 6 "texture3",
        PreviousBuffer = 13 "previous_buffer",
        Constant = 14 "constant",
        Previous = 15 "previous",
    }
    /// The part of an input that a combiner's colour half takes.
    ColorOperand {
        Color = 0 "color",
        OneMinusColor = 1 "one_minus_color",
        Alpha = 2 "alpha",
        OneMinusAlpha = 3 "one_minus_alpha",
        Red = 4 "red",
        OneMinusRed = 5 "one_minus_red",
        Green = 8 "green",
        OneMinusGreen = 9 "one_minus_green",
        Blue = 12 "blue",
        OneMinusBlue = 13 "one_minus_blue",
    }
    /// The part of an input that a combiner's alpha half takes.
    AlphaOperand {
        Alpha = 0 "alpha",
        OneMinusAlpha = 1 "one_minus_alpha",
        Red = 2 "red",
        OneMinusRed = 3 "one_minus_red",
        Green = 4 "green",
        OneMinusGreen = 5 "one_minus_green",
        Blue = 6 "blue",
        OneMinusBlue = 7 "one_minus_blue",
    }
    /// What a combiner does with its inputs.
    Combine {
        Replace = 0 "replace",
        Modulate = 1 "modulate",
        Add = 2 "add",
        AddSigned = 3 "add_signed",
        Interpolate = 4 "interpolate",
        Subtract = 5 "subtract",
        Dot3Rgb = 6 "dot3_rgb",
        Dot3Rgba = 7 "dot3_rgba",
        MultiplyAdd = 8 "multiply_add",
        AddMultiply = 9 "add_multiply",
    }
    /// What a combiner's result is multiplied by.
    CombinerScale {
        X1 = 0 "x1",
        X2 = 1 "x2",
        X4 = 2 "x4",
    }
    /// What follows the combiners.
    FogMode {
        Off = 0 "off",
        Fog = 5 "fog",
        Gas = 7 "gas",
    }
}

impl TextureMode {
    /// Whether the texture has six faces.
    pub const fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::ShadowCube)
    }
}

impl Combine {
    /// How many of a stage's three inputs it reads.
    pub const fn argument_count(self) -> usize {
        match self {
            Self::Replace => 1,
            Self::Modulate | Self::Add | Self::AddSigned | Self::Subtract | Self::Dot3Rgb | Self::Dot3Rgba => 2,
            Self::Interpolate | Self::MultiplyAdd | Self::AddMultiply => 3,
        }
    }
}
