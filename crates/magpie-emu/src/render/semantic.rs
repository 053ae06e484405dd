//! What a shader's output can mean. Each is the number of its first component in the output map.

pub const POSITION: u8 = 0;
pub const QUATERNION: u8 = 4;
pub const COLOR: u8 = 8;
/// The u of each set of texture coordinates; its v follows.
pub const TEXCOORD: [u8; 3] = [12, 14, 22];
pub const TEXCOORD0_W: u8 = 16;
pub const VIEW: u8 = 18;
pub const COUNT: usize = 24;
