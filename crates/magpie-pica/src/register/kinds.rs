//! Kinds of field that several registers share, and that have no enum in this crate.

use super::Kind::{self, Choice, Float};
use crate::float;

pub const FLOAT16: Kind = Float(float::F16);
pub const FLOAT20: Kind = Float(float::F20);
pub const FLOAT24: Kind = Float(float::F24);
pub const FLOAT31: Kind = Float(float::F31);

// The enums of pixel formats are in `magpie-pixel`, with the code that decodes them.
pub const TEXTURE_FORMAT: Kind = Choice(&[
    "rgba8", "rgb8", "rgba5551", "rgb565", "rgba4", "la8", "hilo8", "l8", "a8", "la4", "l4", "a4", "etc1", "etc1a4",
]);
pub const COLOR_FORMAT: Kind = Choice(&["rgba8", "rgb8", "rgba5551", "rgb565", "rgba4"]);
pub const TRANSFER_FORMAT: Kind = Choice(&["rgba8", "rgb8", "rgb565", "rgba5551", "rgba4"]);
