//! The three kinds of draw (documented: 3dbrew, GPU/Programming Guide).
//!
//! Each writes its registers in citro3d's order. The order matters: while `GEOSTAGE_CONFIG2` says that a draw is under
//! way, the chip may mishandle a write to most other registers (documented: 3dbrew and gbatek).

use alloc::vec::Vec;

use magpie_pica::port::IMMEDIATE_VERTICES;
use magpie_pica::register::{self as table, restart_primitive};

use crate::check::{aligned, in_memory, within};
use crate::encoder::{Encoder, set};
use crate::state::{ATTRIBUTE_REGISTERS, AttributeFormat, IndexFormat, MAX_INPUTS, Primitive};
use crate::{CommandList, Error};

impl Encoder {
    fn begin_primitive(&mut self, primitive: Primitive) -> Result<(), Error> {
        set!(self, primitive_config { MODE: primitive });
        self.write(restart_primitive::ID, 1);
        Ok(())
    }

    /// Runs `draw` outside configuration mode.
    fn drawing(&mut self, draw: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        set!(self, start_draw_func0 { CONFIGURING: false });
        draw(self)?;
        set!(self, start_draw_func0 { CONFIGURING: true });
        Ok(())
    }

    /// The same for vertices that come in order.
    fn drawing_unindexed(&mut self, draw: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        set!(self, geostage_config2 { ARRAYS: true });
        self.drawing(draw)?;
        set!(self, geostage_config2 { ARRAYS: false });
        self.clear_vertex_cache();
        Ok(())
    }

    /// A draw that has no indices still needs this write.
    fn no_indices(&mut self) -> Result<(), Error> {
        set!(self, indexbuffer_config { OFFSET: 0, FORMAT: IndexFormat::U16 });
        Ok(())
    }

    fn clear_vertex_cache(&mut self) {
        self.write(table::vtx_func::ID, 1);
    }

    fn trigger(&mut self, id: u16) -> Result<(), Error> {
        self.write(id, 1);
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
            out.begin_primitive(primitive)?;
            out.no_indices()?;
            out.drawing_unindexed(|out| {
                set!(out, fixedattrib_index { INDEX: IMMEDIATE_VERTICES });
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
    /// Whether a texture lies in one of the buffers that are being drawn to.
    fn samples_target(&self) -> bool {
        let mut buffers = self.progress.target.iter().flat_map(|target| target.buffers());
        buffers.any(|(_, address, size)| {
            self.progress.textures.iter().flatten().any(|&[first, last]| first < address + size && address <= last)
        })
    }

    /// Checks the target, and empties the caches that may no longer agree with memory.
    pub(crate) fn prepare_draw(&mut self) -> Result<(), Error> {
        self.require_buffers()?;
        if self.progress.drawn && self.samples_target() {
            self.out.write(table::framebuffer_flush::ID, 1);
            (self.progress.drawn, self.progress.framebuffer_fresh, self.progress.textures_fresh) =
                (false, false, false);
        }
        if !self.progress.framebuffer_fresh && !self.progress.drawn {
            self.out.write(table::framebuffer_invalidate::ID, 1);
        }
        if !self.progress.textures_fresh {
            set!(self.out, texunit_config { CLEAR_CACHE: true });
        }
        (self.progress.framebuffer_fresh, self.progress.textures_fresh) = (true, true);
        Ok(())
    }

    /// A draw of no vertices is left out, because it is reported to hang a console.
    fn draw(&mut self, is_empty: bool, write: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        if is_empty {
            return Ok(());
        }
        self.record(|list| {
            list.require_shader()?;
            list.prepare_draw()?;
            list.progress.drawn = true;
            write(list)
        })
    }

    /// Draws `count` vertices from the arrays, beginning with the one numbered `first`.
    ///
    /// # Errors
    /// For every kind of draw, `GL_INVALID_OPERATION` if it cannot work: there is no shader, or a strip has replaced it;
    /// the shader's code shows a mistake that hangs a console, such as an output that it never writes; a test is on
    /// that the target has no buffer for; or the draw reads arrays and there are none.
    pub fn draw_arrays(&mut self, primitive: Primitive, first: u32, count: u32) -> Result<(), Error> {
        self.draw(count == 0, |list| {
            list.require_attributes()?;
            list.require_vertices(u64::from(first) + u64::from(count))?;
            let out = &mut list.out;
            out.begin_primitive(primitive)?;
            out.no_indices()?;
            set!(out, numvertices { COUNT: count });
            set!(out, vertex_offset { FIRST: first });
            out.drawing_unindexed(|out| out.trigger(table::drawarrays::ID))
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
        self.draw(count == 0, |list| {
            list.require_attributes()?;
            let out = &mut list.out;
            let index_bytes: u32 = if format == IndexFormat::U8 { 1 } else { 2 };
            in_memory("the array of indices", address, u64::from(index_bytes) * u64::from(count))?;
            aligned("the array of indices", address, index_bytes)?;
            let offset = out.array_offset("the array of indices", address)?;
            // Indexed triangles are a geometry primitive with a switch of their own.
            let is_triangles = primitive == Primitive::Triangles;
            out.begin_primitive(if is_triangles { Primitive::Geometry } else { primitive })?;
            set!(out, indexbuffer_config { OFFSET: offset, FORMAT: format });
            set!(out, numvertices { COUNT: count });
            set!(out, vertex_offset { FIRST: 0 });
            if is_triangles {
                out.triangle_elements(true)?;
            }
            out.drawing(|out| out.trigger(table::drawelements::ID))?;
            if is_triangles {
                out.triangle_elements(false)?;
            }
            out.clear_vertex_cache();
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
        self.draw(vertices.is_empty(), |list| {
            within("the number of an immediate vertex's inputs", N, 1..=MAX_INPUTS)?;
            list.note_borrowed_attributes();
            let registers: [u8; N] = core::array::from_fn(|register| register as u8);
            list.out.immediate(primitive, &registers, |out| {
                vertices.as_flattened().iter().try_for_each(|&value| out.attribute_value(value))
            })
        })
    }
}
