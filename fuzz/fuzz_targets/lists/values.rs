//! Values that suit a register's field: mostly ones that keep a draw alive, and now and then any bits at all.

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use magpie_pica::map::{FCRAM, VRAM};
use magpie_pica::register::{Field, Kind};

/// The scene's buffers, vertices and indices, and places so near the end of memory that an image overhangs it.
const ADDRESSES: [u32; 8] = [
    VRAM.start,
    VRAM.start + 0x4000,
    VRAM.start + 0x8000,
    FCRAM.start,
    FCRAM.start + 0x1000,
    FCRAM.start + 0x2000,
    VRAM.end - 0x100,
    FCRAM.end - 0x100,
];

const SPECIAL_FLOATS: [f32; 8] = [0.0, -0.0, 1.0, -1.0, 1e-18, 1e18, f32::INFINITY, f32::NAN];

pub fn address(input: &mut Unstructured) -> Result<u32> {
    input.choose(&ADDRESSES).copied()
}

pub fn float(input: &mut Unstructured) -> Result<f32> {
    if input.ratio(1, 4)? {
        return input.choose(&SPECIAL_FLOATS).copied();
    }
    Ok(f32::from(input.arbitrary::<i8>()?) / 32.0)
}

/// The field's value, in its place in the register's word.
pub fn field(input: &mut Unstructured, field: Field) -> Result<u32> {
    let value = match field.kind {
        Kind::Address => address(input)? / 8,
        Kind::Float(format) => format.encode(float(input)?),
        // Wide numbers are sizes, counts and offsets. Large ones would make every run slow.
        Kind::Number if field.width > 8 => u32::from(input.arbitrary::<u8>()?),
        _ => input.int_in_range(0..=field.mask() >> field.shift)?,
    };
    Ok(field.encode(value))
}
