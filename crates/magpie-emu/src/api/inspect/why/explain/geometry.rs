//! Draws that make no fragment.

use magpie_pica::register::*;

use super::{Evidence, Span, short};
use crate::api::inspect::triangles::{Position, position};
use crate::api::inspect::{Cause, Loss, MemoryContent};
use crate::render::geometry::vertex::Vertices;

impl Evidence<'_> {
    pub(super) fn without_fragments(&self) -> Loss {
        let Some(&(cause, _)) = self.counts.dropped.last() else { return self.without_triangles() };
        let triangles = &self.subject.triangles;
        let furthest = (0..triangles.count()).filter(|&number| triangles.cause_of(number) == cause);
        let positions: Vec<_> =
            furthest.clone().flat_map(|it| triangles.vertices(it).map(|it| position(&it))).collect();
        match cause {
            Cause::Degenerate => self.not_loaded().unwrap_or_else(|| self.degenerate(&positions)),
            Cause::Clipped => self.clipped(&positions),
            Cause::Culled => self.culled(),
            Cause::Viewport => self.off_target(),
            _ => self.too_small(furthest),
        }
    }

    /// Blames an array that nothing loaded, if there is one.
    pub(super) fn not_loaded(&self) -> Option<Loss> {
        let input = self.missing(MemoryContent::Indices).or_else(|| self.missing(MemoryContent::Vertices))?;
        let (name, start, end) = (input.content.name(), input.range.start, input.range.end);
        let ids = match input.content {
            MemoryContent::Indices => [attribbuffers_loc::ID, indexbuffer_config::ID],
            _ => [attribbuffers_loc::ID, attribbuffer_offset::ID],
        };
        Some(if input.exists {
            self.blame(
                Cause::NotLoaded,
                &ids,
                format!("its {name} lie at {start:#010x}..{end:#010x}, which nothing loaded, so they read as zeros"),
                "Load that memory with the list. In a program, check the array's address, the first vertex, the count \
                 and the indices' type, and fill and flush the array before the draw.",
            )
        } else {
            self.outside_memory(name, start, &ids)
        })
    }

    fn outside_memory(&self, name: &str, address: u32, ids: &[u16]) -> Loss {
        self.blame(
            Cause::NotLoaded,
            ids,
            format!("its {name} lie at {address:#010x}, which is outside the GPU's memory"),
            "Put the array in linear memory (linearAlloc), and give the GPU its physical address.",
        )
    }

    fn without_triangles(&self) -> Loss {
        let (draw, vertices) = (self.view.draw, self.counts.vertices);
        let was_asked_for_more = u64::from(self.registers().get(numvertices::COUNT)) > vertices;
        match &draw.vertices {
            // The engine empties an index array that leaves memory.
            Vertices::Indexed(indices) if was_asked_for_more => {
                self.outside_memory("indices", indices.address, &[attribbuffers_loc::ID, indexbuffer_config::ID])
            }
            Vertices::Consecutive { .. } if was_asked_for_more => self.blame(
                Cause::Degenerate,
                &[numvertices::ID],
                "it is past one of Magpie's limits, and was dropped",
                "`magpie check` names the limit.",
            ),
            _ if draw.geometry.is_some() && vertices > 0 => self.not_loaded().unwrap_or_else(|| {
                self.blame(
                    Cause::Degenerate,
                    &[gsh_misc0::ID, primitive_config::ID],
                    "its geometry shader emits no triangle",
                    "Check that the shader ends, that it is given a whole primitive, and that the `setemit` of a \
                     triangle's last vertex has the `prim` flag.",
                )
            }),
            _ if vertices < 3 => self.blame(
                Cause::Degenerate,
                &[numvertices::ID],
                format!("a triangle takes three vertices, and it has {vertices}"),
                "Give the draw the number of its vertices, and not that of its triangles.",
            ),
            _ => self.blame(
                Cause::Degenerate,
                &[sh_entrypoint::ID],
                "its vertex shader does not end, so it makes no triangle",
                "Upload a shader and set its entry point before the draw. `magpie check` says where it goes wrong.",
            ),
        }
    }

    fn degenerate(&self, positions: &[Position]) -> Loss {
        let blame = |ids: &[u16], message: String, remedy| self.blame(Cause::Degenerate, ids, message, remedy);
        if positions.as_flattened().iter().any(|axis| !axis.is_finite()) {
            return blame(
                &[],
                "the shader gives it positions that are infinite or not numbers".into(),
                "Look for a matrix that is not initialised, a projection whose near and far planes are the same, or \
                 an attribute with the wrong format.",
            );
        }
        let [first, ..] = *positions else { return self.without_triangles() };
        if positions.iter().any(|&other| other != first) {
            let message = format!("{} no area", self.triangles_text("has", "have"));
            return self.unset_in_shader(Cause::Degenerate, &message).unwrap_or_else(|| {
                blame(
                    &[attribbuffer_config2::ID, attribbuffers_format_low::ID],
                    message + ": the corners repeat, or lie on one line",
                    "Check the indices and the attributes' formats, and that no matrix scales an axis to zero.",
                )
            });
        }
        let message = format!("every vertex is at ({}) in clip space", first.map(short).join(", "));
        let mesh = self.view.mesh();
        if mesh.vertices.windows(2).all(|pair| pair[0].inputs == pair[1].inputs) {
            blame(
                &[attribbuffer_config2::ID, attribbuffers_format_high::ID, indexbuffer_config::ID],
                message + ", and all have the same attributes",
                "Check that the arrays are filled and bound, that their stride is not 0, and that the indices differ.",
            )
        } else if first == [1.0; 4] {
            blame(
                &[sh_outmap_total::ID, sh_outmap_o::ID, sh_outmap_mask::ID],
                message + ", which is what a position reads as when no output is mapped to it",
                "Declare an output of the shader as the position.",
            )
        } else if let Some(loss) = self.unset_in_shader(Cause::Degenerate, &message) {
            loss
        } else {
            blame(
                &[sh_attributes_permutation_low::ID],
                message + ", although their attributes differ",
                "Check that every matrix is uploaded to the uniforms that the shader reads, and that the position's \
                 attribute goes to the input register that it reads.",
            )
        }
    }

    fn culled(&self) -> Loss {
        let culls_front = self.registers().choice(faceculling_config::MODE) == Some(choices::Culling::Front);
        let (winding, side) = if culls_front { ("counter-clockwise", "front") } else { ("clockwise", "back") };
        let count = self.counts.dropped.last().map_or(0, |&(_, count)| count);
        let triangles = match count == self.counts.triangles {
            true => self.triangles_text("runs", "run"),
            false => "the triangles that are in view run".into(),
        };
        self.blame(
            Cause::Culled,
            &[faceculling_config::ID],
            format!("{triangles} {winding}, and {side} faces are culled"),
            "Reverse the order of each triangle's vertices, or cull the other side or none (C3D_CullFace). A matrix \
             that mirrors reverses the order too.",
        )
    }

    fn off_target(&self) -> Loss {
        let (registers, target) = (self.registers(), &self.view.target);
        let [width, height] = [viewport_width::VALUE, viewport_height::VALUE].map(|it| 2.0 * registers.float(it));
        let [x, y] = [viewport_xy::X, viewport_xy::Y].map(|field| registers.float(field));
        let ids = [viewport_width::ID, viewport_height::ID, viewport_xy::ID, framebuffer_dim::ID];
        let viewport = format!("its viewport is {}×{} at ({x}, {y})", short(width), short(height));
        let (message, remedy) = if target.width == 0 {
            ("its target is 0 pixels wide".into(), "Bind a render target before the draw (C3D_FrameDrawOn).")
        } else if width.abs() < 1.0 || height.abs() < 1.0 {
            (viewport + ", which holds no pixel", "Set the viewport (C3D_SetViewport). Its size is a float24.")
        } else {
            (
                format!("{viewport}, which puts it off the {}×{} target", target.width, target.height),
                "Put the viewport over the target. A screen's target lies on its side: it is 240 wide.",
            )
        };
        self.blame(Cause::Viewport, &ids, message, remedy)
    }

    fn too_small(&self, numbers: impl Iterator<Item = usize>) -> Loss {
        let corners: Vec<_> = numbers.flat_map(|number| self.subject.triangles.silhouette(number)).collect();
        // As the picture is shown, a row of memory is a column.
        let [height, width] = [0, 1].map(|axis| {
            let Span { least, most } = Span::of(corners.iter().map(|corner| corner[axis]));
            short(most - least)
        });
        self.blame(
            Cause::TooSmall,
            &[viewport_width::ID, viewport_height::ID],
            format!("it spans {width}×{height} pixels, and covers the centre of none"),
            "Check the units of its positions and the scale of its matrices. A strip's positions, like those under an \
             orthographic projection, are in pixels, and not from −1 to 1.",
        )
    }

    /// Such as `its triangle has` or `all 12 of its triangles have`.
    pub(super) fn triangles_text(&self, verb_for_one: &str, verb_for_several: &str) -> String {
        match self.counts.triangles {
            1 => format!("its triangle {verb_for_one}"),
            count => format!("all {count} of its triangles {verb_for_several}"),
        }
    }
}
