//! The three kinds of draw (documented: 3dbrew, GPU/Programming Guide).

use alloc::vec::Vec;

use magpie_pica::map::is_memory;
use magpie_pica::register::{self as table, restart_primitive};

use crate::encoder::{Encoder, require, set};
use crate::state::{ATTRIBUTE_REGISTERS, AttributeFormat, IndexFormat, Primitive};
use crate::{CommandList, Error};

/// The fixed attribute that stands for immediate vertices.
const IMMEDIATE: u8 = 15;

impl Encoder {
    /// Runs `draw` outside configuration mode.
    fn drawing(
        &mut self,
        primitive: Primitive,
        draw: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        set!(self, primitive_config { MODE: primitive });
        self.write(restart_primitive::ID, 1);
        set!(self, start_draw_func0 { CONFIGURING: false });
        draw(self)?;
        set!(self, start_draw_func0 { CONFIGURING: true });
        self.write(table::vtx_func::ID, 1);
        Ok(())
    }

    fn unindexed(
        &mut self,
        primitive: Primitive,
        draw: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        set!(self, indexbuffer_config { OFFSET: 0, FORMAT: IndexFormat::U16 });
        set!(self, geostage_config2 { ARRAYS: true });
        self.drawing(primitive, draw)?;
        set!(self, geostage_config2 { ARRAYS: false });
        Ok(())
    }

    /// Draws the vertices that `send` gives, each with a value for these input `registers`.
    pub(crate) fn immediate(
        &mut self,
        primitive: Primitive,
        registers: &[u8],
        send: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let inputs: Vec<_> = registers.iter().map(|&register| (register, AttributeFormat::F32x4)).collect();
        self.preserving(&ATTRIBUTE_REGISTERS, |out| {
            out.attributes(&inputs, inputs.len())?;
            out.unindexed(primitive, |out| {
                set!(out, fixedattrib_index { INDEX: IMMEDIATE });
                send(out)
            })
        })
    }

    fn triangle_elements(&mut self, on: bool) -> Result<(), Error> {
        set!(self, geostage_config { TRIANGLE_ELEMENTS: on });
        set!(self, geostage_config2 { TRIANGLE_ELEMENTS: on });
        Ok(())
    }
}

impl CommandList {
    /// Empties the caches that may no longer agree with memory.
    pub(crate) fn prepare_draw(&mut self) -> Result<(), Error> {
        if !self.progress.framebuffer_fresh && !self.progress.drawn {
            self.out.write(table::framebuffer_invalidate::ID, 1);
        }
        if !self.progress.textures_fresh {
            set!(self.out, texunit_config { CLEAR_CACHE: true });
        }
        (self.progress.framebuffer_fresh, self.progress.textures_fresh, self.progress.drawn) = (true, true, true);
        Ok(())
    }

    /// A draw of no vertices is left out, because it is reported to hang a console.
    fn draw(&mut self, is_empty: bool, write: impl FnOnce(&mut Encoder) -> Result<(), Error>) -> Result<(), Error> {
        if is_empty {
            return Ok(());
        }
        self.record(|list| {
            Error::InvalidOperation.unless(!list.progress.strip_shader)?;
            list.prepare_draw()?;
            write(&mut list.out)
        })
    }

    /// Draws `count` vertices from the arrays, beginning with the one numbered `first`.
    ///
    /// # Errors
    /// For every kind of draw, `GL_INVALID_OPERATION` if no shader has been set since the last strip.
    pub fn draw_arrays(&mut self, primitive: Primitive, first: u32, count: u32) -> Result<(), Error> {
        self.draw(count == 0, |out| {
            out.require_vertices(u64::from(first) + u64::from(count))?;
            set!(out, numvertices { COUNT: count });
            set!(out, vertex_offset { FIRST: first });
            out.unindexed(primitive, |out| {
                out.write(table::drawarrays::ID, 1);
                Ok(())
            })
        })
    }

    /// Draws the vertices that `count` indices at `address` name.
    pub fn draw_elements(
        &mut self,
        primitive: Primitive,
        address: u32,
        format: IndexFormat,
        count: u32,
    ) -> Result<(), Error> {
        self.draw(count == 0, |out| {
            let index_bytes = if format == IndexFormat::U8 { 1 } else { 2 };
            require(
                is_memory(address, u64::from(index_bytes) * u64::from(count)) && address.is_multiple_of(index_bytes),
            )?;
            set!(out, indexbuffer_config { OFFSET: address.wrapping_sub(out.array_base()), FORMAT: format });
            set!(out, numvertices { COUNT: count });
            set!(out, vertex_offset { FIRST: 0 });
            // Indexed triangles are a geometry primitive with a switch of their own.
            let triangles = primitive == Primitive::Triangles;
            out.triangle_elements(triangles)?;
            out.drawing(if triangles { Primitive::Geometry } else { primitive }, |out| {
                out.write(table::drawelements::ID, 1);
                Ok(())
            })?;
            out.triangle_elements(false)?;
            // citro3d ends an indexed draw so. The reason is not documented.
            (0..2).for_each(|_| out.write_bytes(table::primitive_config::ID, 0b1000, 0));
            Ok(())
        })
    }

    /// Draws vertices that the list itself holds. Each has values for the input registers from `v0` on.
    pub fn draw_immediate<const N: usize>(
        &mut self,
        primitive: Primitive,
        vertices: &[[[f32; 4]; N]],
    ) -> Result<(), Error> {
        self.draw(vertices.is_empty(), |out| {
            let registers: [u8; N] = core::array::from_fn(|register| register as u8);
            out.immediate(primitive, &registers, |out| {
                vertices.as_flattened().iter().try_for_each(|&value| out.attribute_value(value))
            })
        })
    }
}
