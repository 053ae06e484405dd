//! Reads the attributes of 16 vertices from their arrays, into a shader's inputs.

use super::layout::{Attribute, Element, Layout};
use crate::base::memory::Memory;
use crate::base::simd::*;
use crate::render::geometry::fault::{Fault, Faults};
use crate::render::geometry::shader::{Machine, Shader, float24};

/// One load for each vertex fetches this much.
const QUAD_BYTES: usize = size_of::<Quad>();

impl Layout {
    /// Puts from 1 to 16 vertices in the shader's inputs.
    pub fn load(
        &self,
        level: Level,
        memory: &Memory,
        numbers: &[u32],
        shader: &Shader,
        machine: &mut Machine,
        faults: &mut Faults,
    ) {
        // Lanes past the last vertex repeat the first.
        let mut padded;
        let numbers = match numbers.first_chunk() {
            Some(whole) => whole,
            None => {
                padded = [numbers[0]; LANES];
                padded[..numbers.len()].copy_from_slice(numbers);
                &padded
            }
        };
        dispatch!(level, simd => {
            let mut reader = Reader::new(simd, memory, numbers);
            for (index, attribute) in self.attributes().iter().enumerate().take(shader.input_count) {
                let input = machine.input(shader.input_register(index));
                match *attribute {
                    Attribute::Fixed(value) => *input = each!(at => Lanes::filled(value[at])),
                    Attribute::Array { address, stride, element, components } => {
                        let (words, is_inside) = reader.read(simd, address, stride, components * element.bytes());
                        convert(words, element, components, input);
                        if !is_inside {
                            faults.note(Fault::ArrayOutsideMemory { attribute: index as u8 });
                        }
                    }
                }
            }
        });
    }
}

/// Reads the arrays for one batch. Small attributes lie side by side, so one load often fetches the next few as well.
struct Reader<'a> {
    memory: &'a Memory,
    /// The vertices' numbers.
    numbers: &'a [u32; LANES],
    greatest_number: u32,
    /// Where the `words` came from.
    latest: Option<Array>,
    words: [Lanes; 4],
}

#[derive(Clone, Copy)]
struct Array {
    address: u32,
    stride: u32,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, memory: &'a Memory, numbers: &'a [u32; LANES]) -> Self {
        let greatest_number = Words::load_array_ref(simd, numbers).reduce_max();
        Self { memory, numbers, greatest_number, latest: None, words: Default::default() }
    }

    /// The `size` bytes of each vertex, and then anything. A vertex outside memory reads as zero, and gives false.
    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, address: u32, stride: u32, size: u32) -> ([Words<S>; 4], bool) {
        if let Some(latest) = self.latest
            && let Some(offset) = address.checked_sub(latest.address)
            && stride == latest.stride
            && offset % 4 == 0
            && offset <= QUAD_BYTES as u32 - size
        {
            return (each!(at => self.words[(offset as usize / 4 + at) % 4].words(simd)), true);
        }
        let array = self.memory.from(address);
        // A stride has eight bits, and saying so lets the compiler see that nothing overflows.
        let start = |number: u32| usize::try_from(u64::from(number) * u64::from(stride as u8)).unwrap_or(usize::MAX);
        // Only near the end of memory is there not a whole quad to read.
        let last_start = array.len().checked_sub(QUAD_BYTES).filter(|&last| start(self.greatest_number) <= last);
        let Some(last_start) = last_start else {
            let (quads, is_inside) = read_what_exists(array, self.numbers.map(start), size as usize);
            return (gathered!(gather_quads, simd, lane => quads[lane]), is_inside);
        };
        // The limit changes nothing. Sixteen bounds checks in its place would leave no registers for the loads.
        let read = |start: usize| quad(&array[start.min(last_start)..][..QUAD_BYTES]);
        let words = gathered!(gather_quads, simd, lane => read(start(self.numbers[lane])));
        self.latest = Some(Array { address, stride });
        self.words = each!(at => Lanes::of(words[at]));
        (words, true)
    }
}

/// Turns the stored `words` of an attribute into floats.
#[inline(always)]
fn convert<S: Simd>(words: [Words<S>; 4], element: Element, components: u32, input: &mut [Lanes; 4]) {
    let values = match element {
        Element::I8 => each!(at => to_floats(signed_bits(words[0], at as u32 * 8, 8))),
        Element::U8 => each!(at => to_floats(words[0] >> (at as u32 * 8) & 0xFF)),
        Element::I16 => each!(at => to_floats(signed_bits(words[at / 2], at as u32 % 2 * 16, 16))),
        Element::F32 => each!(at => float24::round(words[at].bitcast())),
    };
    *input = each!(at => Lanes::of(values[at]));
    // What the array leaves out comes from (0, 0, 0, 1) (measured: citra-emu/citra pull 963).
    each!(at in [1, 2, 3] => if at >= components as usize {
        input[at] = Lanes::filled(if at == 3 { 1.0 } else { 0.0 });
    });
}

/// Up to 16 bytes as words.
#[inline(always)]
fn quad(bytes: &[u8]) -> Quad {
    let mut whole = [[0; 4]; 4];
    whole.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
    whole.map(u32::from_le_bytes)
}

/// The `size` bytes at each start or, if they are not all there, zeros and false.
#[cold]
fn read_what_exists(array: &[u8], starts: [usize; LANES], size: usize) -> ([Quad; LANES], bool) {
    let found = starts.map(|start| array.get(start..).and_then(|rest| rest.get(..size)));
    (found.map(|bytes| quad(bytes.unwrap_or_default())), found.iter().all(Option::is_some))
}
