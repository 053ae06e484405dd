//! What a shader's output can mean. Each is the code of its first component, and the other components follow.

use magpie_pica::register::choices::Semantic;

pub const POSITION: u8 = Semantic::PositionX as u8;
pub const QUATERNION: u8 = Semantic::QuaternionX as u8;
pub const COLOR: u8 = Semantic::ColorR as u8;
pub const TEXCOORD: [u8; 3] = [Semantic::Texcoord0U as u8, Semantic::Texcoord1U as u8, Semantic::Texcoord2U as u8];
pub const TEXCOORD0_W: u8 = Semantic::Texcoord0W as u8;
pub const VIEW: u8 = Semantic::ViewX as u8;
/// The codes up to the last that means anything.
pub const COUNT: usize = Semantic::Texcoord2V as usize + 1;
