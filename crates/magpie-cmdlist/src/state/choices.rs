//! Enums for the fields that hold one of several choices. Their numbers come from the register table.

use magpie_pica::register::{self, Field, Kind};

use crate::encoder::Value;

/// The number of the choice of `field` that is called `name`, but for letter case and underscores.
const fn number(field: Field, name: &str) -> isize {
    let Kind::Choice(choices) = field.kind else { panic!("the field holds no choice") };
    let mut number = 0;
    while !same_letters(choices[number].as_bytes(), name.as_bytes()) {
        number += 1;
    }
    number as isize
}

const fn same_letters(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([b'_', left @ ..], right) => same_letters(left, right),
        ([a, left @ ..], [b, right @ ..]) => a.eq_ignore_ascii_case(b) && same_letters(left, right),
        _ => left.is_empty() && right.is_empty(),
    }
}

macro_rules! choices {
    ($($(#[$meta:meta])* $visibility:vis $name:ident = $register:ident::$field:ident { $($choice:ident),+ $(,)? })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the enum's own comment covers its choices")]
        $visibility enum $name {
            $($choice = number(register::$register::$field, stringify!($choice))),+
        }

        impl $name {
            /// Every choice.
            #[allow(dead_code, reason = "the private enums have no use for it")]
            pub const ALL: &[Self] = &[$(Self::$choice),+];
        }

        impl Value for $name {
            fn bits(self, field: Field) -> Option<u32> {
                (self as u32).bits(field)
            }
        }
    )+};
}

choices! {
    /// The bits of depth and of stencil in a depth buffer.
    pub DepthFormat = depthbuffer_format::FORMAT { D16, D24, D24S8 }
    /// Which triangles are dropped. Front faces run counter-clockwise.
    pub Culling = faceculling_config::MODE { None, Front, Back }
    /// Which side of the scissor box is kept.
    pub Scissor = scissortest_mode::MODE { Off, Outside, Inside }
    /// How a fragment's value must compare with the stored or reference one.
    pub Comparison = stencil_test::FUNCTION { Never, Always, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual }
    /// The same for the early depth test.
    pub EarlyComparison = earlydepth_func::FUNCTION { GreaterEqual, Greater, LessEqual, Less }
    /// What happens to a stencil value.
    pub StencilAction = stencil_op::PASS { Keep, Zero, Replace, Increment, Decrement, Invert, IncrementWrap, DecrementWrap }
    /// What fragments write: colour, the density of gas, or a shadow map.
    pub FragmentMode = color_operation::MODE { Color, Gas, Shadow }
    /// How the weighted source and destination are joined.
    pub BlendEquation = blend_func::RGB_EQUATION { Add, Subtract, ReverseSubtract, Min, Max }
    /// The weight of the source or the destination.
    pub BlendFactor = blend_func::RGB_SOURCE {
        Zero, One, SrcColor, OneMinusSrcColor, DstColor, OneMinusDstColor, SrcAlpha, OneMinusSrcAlpha, DstAlpha,
        OneMinusDstAlpha, ConstantColor, OneMinusConstantColor, ConstantAlpha, OneMinusConstantAlpha, SrcAlphaSaturate,
    }
    /// A function of the source's and the destination's bits, as in OpenGL. `ALL` is in the order of the drawing
    /// modes, 0 to 15.
    pub LogicOperation = logic_op::OPERATION {
        Clear, And, AndReverse, Copy, AndInverted, Noop, Xor, Or, Nor, Equivalent, Invert, OrReverse, CopyInverted,
        OrInverted, Nand, Set,
    }
    /// How unit 0 takes its coordinates. The other units are always flat.
    pub TextureMode = texunit_param::MODE { Flat, Cube, Shadow, Projection, ShadowCube }
    /// How texels or mip levels are mixed.
    pub Filter = texunit_param::MAG_FILTER { Nearest, Linear }
    /// What lies beyond a texture's edge.
    pub Wrap = texunit_param::WRAP_S { ClampToEdge, ClampToBorder, Repeat, Mirror }
    /// Where a combiner's input comes from. `Primary` is the vertex colour, and `Texture3` is procedural.
    pub Source = texenv_source::RGB0 {
        Primary, FragmentPrimary, FragmentSecondary, Texture0, Texture1, Texture2, Texture3, PreviousBuffer, Constant,
        Previous,
    }
    /// The part of an input that a combiner's colour half takes.
    pub ColorOperand = texenv_operand::RGB0 {
        Color, OneMinusColor, Alpha, OneMinusAlpha, Red, OneMinusRed, Green, OneMinusGreen, Blue, OneMinusBlue,
    }
    /// The part that its alpha half takes.
    pub AlphaOperand = texenv_operand::ALPHA0 {
        Alpha, OneMinusAlpha, Red, OneMinusRed, Green, OneMinusGreen, Blue, OneMinusBlue,
    }
    /// What a combiner does with its inputs.
    pub Combine = texenv_combiner::RGB {
        Replace, Modulate, Add, AddSigned, Interpolate, Subtract, Dot3Rgb, Dot3Rgba, MultiplyAdd, AddMultiply,
    }
    /// What a combiner's result is multiplied by.
    pub CombinerScale = texenv_scale::RGB { X1, X2, X4 }
    /// The type and the number of an attribute's components.
    pub AttributeFormat = attribbuffers_format_low::ATTRIBUTE0 {
        I8x1, I8x2, I8x3, I8x4, U8x1, U8x2, U8x3, U8x4, I16x1, I16x2, I16x3, I16x4, F32x1, F32x2, F32x3, F32x4,
    }
    /// The type of an index.
    pub IndexFormat = indexbuffer_config::FORMAT { U8, U16 }
    /// How vertices form triangles. With `Geometry`, a geometry shader decides.
    pub Primitive = primitive_config::MODE { Triangles, Strip, Fan, Geometry }
    /// What one component of a shader's output means.
    pub Semantic = sh_outmap_o::X {
        PositionX, PositionY, PositionZ, PositionW, QuaternionX, QuaternionY, QuaternionZ, QuaternionW, ColorR, ColorG,
        ColorB, ColorA, Texcoord0U, Texcoord0V, Texcoord0W, Texcoord1U, Texcoord1V, Texcoord2U, Texcoord2V, ViewX,
        ViewY, ViewZ, Unused,
    }
    /// The cosine that indexes a lighting table: between two of the normal, the view, the light and the vector
    /// halfway; between the light and a spotlight's axis; or between the tangent and the projected half vector.
    pub LookupInput = lighting_lutinput_select::D0 { NormalHalf, ViewHalf, NormalView, LightNormal, Spot, CosPhi }
    /// What a lighting table's result is multiplied by.
    pub LookupScale = lighting_lutinput_scale::D0 { Quarter, Half, X1, X2, X4, X8 }
    /// Which of a surface's vectors a bump texture gives.
    pub BumpMode = lighting_config0::BUMP_MODE { Off, Normal, Tangent }
    /// What picks the colour of gas.
    pub GasInput = gas_light_z_color::INPUT { Density, Light }
    /// What a procedural coordinate becomes beyond 1.
    pub ProceduralClamp = texunit3_proctex0::CLAMP_U { Zero, Edge, Repeat, Mirror, Pulse }
    /// Which repeats of a procedural texture move.
    pub ProceduralShift = texunit3_proctex0::SHIFT_U { None, Odd, Even }
    /// A function of u and v. A 2 squares them; `Add` is their mean, `Sqrt2` their length, `Rmax` the mean of those.
    pub ProceduralShape = texunit3_proctex0::RGB_SHAPE { U, U2, V, V2, Add, Add2, Sqrt2, Min, Max, Rmax }
    /// How a procedural texture's colours are mixed, and then its mip levels.
    pub ProceduralFilter = texunit3_proctex4::FILTER_MODE {
        Nearest, Linear, NearestMipNearest, LinearMipNearest, NearestMipLinear, LinearMipLinear,
    }
    pub(crate) ProceduralTable = proctex_lut::TABLE { Noise, RgbMap, AlphaMap, Color, ColorDifference }
    pub(crate) FogMode = texenv_update_buffer::FOG_MODE { Off, Fog, Gas }
    pub(crate) GeometryStage = geostage_config::GEOMETRY_SHADER { Off, On }
    pub(crate) GeometryInput = gsh_misc0::MODE { Point, Variable, Fixed }
    pub(crate) GasComparison = gas_deltaz_depth::FUNCTION { Never, Always, Greater, Less }
}
