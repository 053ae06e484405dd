//! Kinds of field that several registers share.

use super::Kind::{self, Choice, Float};
use crate::float;

pub const FLOAT16: Kind = Float(float::F16);
pub const FLOAT20: Kind = Float(float::F20);
pub const FLOAT24: Kind = Float(float::F24);
pub const FLOAT31: Kind = Float(float::F31);

pub const COMPARISON: Kind =
    Choice(&["never", "always", "equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]);
pub const STENCIL_ACTION: Kind =
    Choice(&["keep", "zero", "replace", "increment", "decrement", "invert", "increment_wrap", "decrement_wrap"]);
pub const BLEND_EQUATION: Kind = Choice(&["add", "subtract", "reverse_subtract", "min", "max"]);
pub const BLEND_FACTOR: Kind = Choice(&[
    "zero",
    "one",
    "src_color",
    "one_minus_src_color",
    "dst_color",
    "one_minus_dst_color",
    "src_alpha",
    "one_minus_src_alpha",
    "dst_alpha",
    "one_minus_dst_alpha",
    "constant_color",
    "one_minus_constant_color",
    "constant_alpha",
    "one_minus_constant_alpha",
    "src_alpha_saturate",
]);
pub const LOGIC_OPERATION: Kind = Choice(&[
    "clear",
    "and",
    "and_reverse",
    "copy",
    "set",
    "copy_inverted",
    "noop",
    "invert",
    "nand",
    "or",
    "nor",
    "xor",
    "equivalent",
    "and_inverted",
    "or_reverse",
    "or_inverted",
]);
pub const SEMANTIC: Kind = Choice(&[
    "position_x",
    "position_y",
    "position_z",
    "position_w",
    "quaternion_x",
    "quaternion_y",
    "quaternion_z",
    "quaternion_w",
    "color_r",
    "color_g",
    "color_b",
    "color_a",
    "texcoord0_u",
    "texcoord0_v",
    "texcoord1_u",
    "texcoord1_v",
    "texcoord0_w",
    "",
    "view_x",
    "view_y",
    "view_z",
    "",
    "texcoord2_u",
    "texcoord2_v",
    "",
    "",
    "",
    "",
    "",
    "",
    "",
    "unused",
]);
pub const WRAP: Kind = Choice(&[
    "clamp_to_edge",
    "clamp_to_border",
    "repeat",
    "mirror",
    "repeat_then_edge",
    "repeat_then_border",
    "repeat_6",
    "repeat_7",
]);
pub const FILTER: Kind = Choice(&["nearest", "linear"]);
pub const TEXTURE_FORMAT: Kind = Choice(&[
    "rgba8", "rgb8", "rgba5551", "rgb565", "rgba4", "la8", "hilo8", "l8", "a8", "la4", "l4", "a4", "etc1", "etc1a4",
]);
pub const TRANSFER_FORMAT: Kind = Choice(&["rgba8", "rgb8", "rgb565", "rgba5551", "rgba4"]);
pub const PROCTEX_CLAMP: Kind = Choice(&["zero", "edge", "repeat", "mirror", "pulse"]);
pub const PROCTEX_SHAPE: Kind = Choice(&["u", "u2", "v", "v2", "add", "add2", "sqrt2", "min", "max", "rmax"]);
pub const PROCTEX_SHIFT: Kind = Choice(&["none", "odd", "even"]);
pub const COMBINER_SOURCE: Kind = Choice(&[
    "primary",
    "fragment_primary",
    "fragment_secondary",
    "texture0",
    "texture1",
    "texture2",
    "texture3",
    "",
    "",
    "",
    "",
    "",
    "",
    "previous_buffer",
    "constant",
    "previous",
]);
pub const RGB_OPERAND: Kind = Choice(&[
    "color",
    "one_minus_color",
    "alpha",
    "one_minus_alpha",
    "red",
    "one_minus_red",
    "",
    "",
    "green",
    "one_minus_green",
    "",
    "",
    "blue",
    "one_minus_blue",
]);
pub const ALPHA_OPERAND: Kind =
    Choice(&["alpha", "one_minus_alpha", "red", "one_minus_red", "green", "one_minus_green", "blue", "one_minus_blue"]);
pub const COMBINER_FUNCTION: Kind = Choice(&[
    "replace",
    "modulate",
    "add",
    "add_signed",
    "interpolate",
    "subtract",
    "dot3_rgb",
    "dot3_rgba",
    "multiply_add",
    "add_multiply",
]);
pub const COMBINER_SCALE: Kind = Choice(&["x1", "x2", "x4"]);
pub const LUT_INPUT: Kind = Choice(&["normal_half", "view_half", "normal_view", "light_normal", "spot", "cos_phi"]);
pub const LUT_SCALE: Kind = Choice(&["x1", "x2", "x4", "x8", "", "", "quarter", "half"]);
pub const ATTRIBUTE_FORMAT: Kind = Choice(&[
    "i8x1", "u8x1", "i16x1", "f32x1", "i8x2", "u8x2", "i16x2", "f32x2", "i8x3", "u8x3", "i16x3", "f32x3", "i8x4",
    "u8x4", "i16x4", "f32x4",
]);
