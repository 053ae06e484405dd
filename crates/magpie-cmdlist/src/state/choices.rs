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
    ($($(#[$meta:meta])* $name:ident = $register:ident::$field:ident { $($choice:ident),+ $(,)? })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the enum's own comment covers its choices")]
        pub enum $name {
            $($choice = number(register::$register::$field, stringify!($choice))),+
        }

        impl $name {
            /// Every choice.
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
    DepthFormat = depthbuffer_format::FORMAT { D16, D24, D24S8 }
    /// Which triangles are dropped. Front faces run counter-clockwise.
    Culling = faceculling_config::MODE { None, Front, Back }
    /// Which side of the scissor box is kept.
    Scissor = scissortest_mode::MODE { Off, Outside, Inside }
    /// How a fragment's value must compare with the stored or reference one.
    Comparison = stencil_test::FUNCTION { Never, Always, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual }
    /// The same for the early depth test.
    EarlyComparison = earlydepth_func::FUNCTION { GreaterEqual, Greater, LessEqual, Less }
    /// What happens to a stencil value.
    StencilAction = stencil_op::PASS { Keep, Zero, Replace, Increment, Decrement, Invert, IncrementWrap, DecrementWrap }
    /// What fragments write: colour, the density of gas, or a shadow map.
    FragmentMode = color_operation::MODE { Color, Gas, Shadow }
    /// How the weighted source and destination are joined.
    BlendEquation = blend_func::RGB_EQUATION { Add, Subtract, ReverseSubtract, Min, Max }
    /// The weight of the source or the destination.
    BlendFactor = blend_func::RGB_SOURCE {
        Zero, One, SrcColor, OneMinusSrcColor, DstColor, OneMinusDstColor, SrcAlpha, OneMinusSrcAlpha, DstAlpha,
        OneMinusDstAlpha, ConstantColor, OneMinusConstantColor, ConstantAlpha, OneMinusConstantAlpha, SrcAlphaSaturate,
    }
    /// A function of the source's and the destination's bits, as in OpenGL. `ALL` is in the order of the drawing
    /// modes, 0 to 15.
    LogicOperation = logic_op::OPERATION {
        Clear, And, AndReverse, Copy, AndInverted, Noop, Xor, Or, Nor, Equivalent, Invert, OrReverse, CopyInverted,
        OrInverted, Nand, Set,
    }
    /// How unit 0 takes its coordinates. The other units are always flat.
    TextureMode = texunit_param::MODE { Flat, Cube, Shadow, Projection, ShadowCube }
    /// How texels or mip levels are mixed.
    Filter = texunit_param::MAG_FILTER { Nearest, Linear }
    /// What lies beyond a texture's edge.
    Wrap = texunit_param::WRAP_S { ClampToEdge, ClampToBorder, Repeat, Mirror }
    /// Where a combiner's input comes from. `Primary` is the vertex colour, and `Texture3` is procedural.
    Source = texenv_source::RGB0 {
        Primary, FragmentPrimary, FragmentSecondary, Texture0, Texture1, Texture2, Texture3, PreviousBuffer, Constant,
        Previous,
    }
    /// The part of an input that a combiner's colour half takes.
    ColorOperand = texenv_operand::RGB0 {
        Color, OneMinusColor, Alpha, OneMinusAlpha, Red, OneMinusRed, Green, OneMinusGreen, Blue, OneMinusBlue,
    }
    /// The part that its alpha half takes.
    AlphaOperand = texenv_operand::ALPHA0 {
        Alpha, OneMinusAlpha, Red, OneMinusRed, Green, OneMinusGreen, Blue, OneMinusBlue,
    }
    /// What a combiner does with its inputs.
    Combine = texenv_combiner::RGB {
        Replace, Modulate, Add, AddSigned, Interpolate, Subtract, Dot3Rgb, Dot3Rgba, MultiplyAdd, AddMultiply,
    }
    /// What a combiner's result is multiplied by.
    CombinerScale = texenv_scale::RGB { X1, X2, X4 }
    /// The type and the number of an attribute's components.
    AttributeFormat = attribbuffers_format_low::ATTRIBUTE0 {
        I8x1, I8x2, I8x3, I8x4, U8x1, U8x2, U8x3, U8x4, I16x1, I16x2, I16x3, I16x4, F32x1, F32x2, F32x3, F32x4,
    }
    /// The type of an index.
    IndexFormat = indexbuffer_config::FORMAT { U8, U16 }
    /// How vertices form triangles. With `Geometry`, a geometry shader decides.
    Primitive = primitive_config::MODE { Triangles, Strip, Fan, Geometry }
    /// What one component of a shader's output means.
    Semantic = sh_outmap_o::X {
        PositionX, PositionY, PositionZ, PositionW, QuaternionX, QuaternionY, QuaternionZ, QuaternionW, ColorR, ColorG,
        ColorB, ColorA, Texcoord0U, Texcoord0V, Texcoord0W, Texcoord1U, Texcoord1V, Texcoord2U, Texcoord2V, ViewX,
        ViewY, ViewZ, Unused,
    }
}
