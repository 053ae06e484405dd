//! Strips of triangles that are filled, edged or both, after Starbase's `triangular_strip`.
//!
//! ```
//! use magpie_cmdlist::CommandList;
//! use magpie_cmdlist::strip::{FacetFlags, Strip, StripState, VertexFlags, VertexFormat};
//!
//! let mut list = CommandList::default();
//! list.set_strip_state(StripState::default().fill_color([1.0, 0.5, 0.0]).edged(true))?;
//! list.triangular_strip(&Strip::new(&[20.0, 20.0, 0.0, 90.0, 20.0, 0.0, 20.0, 90.0, 0.0]))?;
//!
//! let shaded = VertexFormat::new(1, VertexFlags::VERTEX_INTENSITY, FacetFlags::empty());
//! let coordinates = [[120.0, 20.0, 0.0, 1.0], [190.0, 20.0, 0.0, 0.5], [120.0, 90.0, 0.0, 0.0]];
//! list.triangular_strip_with_data(&Strip::new(coordinates.as_flattened()), shaded)?;
//! # Ok::<(), magpie_cmdlist::Error>(())
//! ```

mod depth;
mod format;
mod lines;
mod pass;
mod read;
mod style;
mod vertex;
mod view;

use alloc::{vec, vec::Vec};

use depth::{DepthOrder, Layer, Plane};
pub use format::{FacetFlags, VertexFlags, VertexFormat};
use lines::{Edge, Facet};
use magpie_pica::register::texunit_config;
use pass::{Pass, Pen};
use read::read_vertices;
pub use style::{Deformation, InteriorStyle, LineType, StripLight, StripState};
use vertex::{Vertex, require_usable};
use view::View;

use crate::check::require;
use crate::encoder::{Encoder, set};
use crate::readiness::ShaderState;
use crate::state::{Culling, Primitive};
use crate::vector::{cross, dot, unit};
use crate::{CommandList, Error};

/// The words of a vertex's position, colour and texture coordinates.
const LEAST_VERTEX_WORDS: usize = 12;

/// The numbers of a strip. Each vertex forms a triangle with the two after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strip<'a> {
    coordinates: &'a [f32],
    facet_normals: &'a [f32],
}

impl<'a> Strip<'a> {
    /// For each vertex, its x, y and z and then the extra coordinates of the [`VertexFormat`].
    pub const fn new(coordinates: &'a [f32]) -> Self {
        Self { coordinates, facet_normals: &[] }
    }

    /// The same with an x, y and z for each triangle, which are read under [`FacetFlags::FACET_NORMAL`].
    #[must_use]
    pub const fn facet_normals(self, facet_normals: &'a [f32]) -> Self {
        Self { facet_normals, ..self }
    }
}

/// A strip that has been read, with the state that it is drawn in.
struct Drawing<'a> {
    state: &'a StripState,
    format: VertexFormat,
    vertices: Vec<Vertex>,
    facet_normals: &'a [[f32; 3]],
    view: View,
    order: DepthOrder,
    /// The plane of each triangle that is drawn. A strip that has no lines needs none.
    planes: Vec<Option<Plane>>,
}

impl Drawing<'_> {
    /// Whether a triangle's vertices run counter-clockwise from the front. Every second one is turned round.
    fn runs_counter_clockwise(&self, index: usize) -> bool {
        self.format.facet.contains(FacetFlags::COUNTER_CLOCKWISE) == index.is_multiple_of(2)
    }

    fn faces_viewer(&self, facet: &Facet) -> bool {
        let corners = facet.corners.each_ref().map(|corner| self.view.clip(corner.position));
        let [a, b, c] = corners.map(|[x, y, _, w]| [x, y, w]);
        let area = dot(a, cross(b, c));
        if self.runs_counter_clockwise(facet.index) { area > 0.0 } else { area < 0.0 }
    }

    fn has_flat_shading(&self) -> bool {
        !self.state.lights.is_empty() && !self.format.vertex.contains(VertexFlags::VERTEX_NORMAL)
    }

    /// The triangles that are not culled, each with its own normal where lights need one.
    fn facets(&self) -> Vec<Facet> {
        let facets = self.vertices.array_windows().enumerate().map(|(index, &corners)| Facet { index, corners });
        let shown = facets.filter(|facet| !self.state.cull_back_faces || self.faces_viewer(facet));
        shown.map(|facet| if self.has_flat_shading() { self.with_facet_normal(facet) } else { facet }).collect()
    }

    fn with_facet_normal(&self, Facet { index, corners }: Facet) -> Facet {
        let [a, b, c] = &corners;
        let [second, third] = if self.runs_counter_clockwise(index) { [b, c] } else { [c, b] };
        let computed = || unit(cross(unit(a.offset_to(second)), unit(a.offset_to(third))));
        let normal = self.facet_normals.get(index).copied().unwrap_or_else(computed);
        Facet { index, corners: corners.map(|corner| Vertex { normal, ..corner }) }
    }

    fn has_filled_interior(&self) -> bool {
        matches!(self.state.interior_style, InteriorStyle::Solid | InteriorStyle::Pattern { .. })
    }

    fn find_planes(&mut self, facets: &[Facet]) {
        self.planes = vec![None; self.vertices.len() - 2];
        for Facet { index, corners } in facets {
            let corners = corners.each_ref().map(|corner| self.view.clip(corner.position));
            self.planes[*index] = self.order.plane(&self.view, corners, self.state.line_width);
        }
    }

    fn interior_pass(&self, out: &Encoder) -> Result<Pass, Error> {
        let (has, lit) = (|flag| self.format.vertex.contains(flag), !self.state.lights.is_empty());
        let has_texture = out.field(texunit_config::ENABLE0) != 0;
        let is_pattern = matches!(self.state.interior_style, InteriorStyle::Pattern { .. });
        Error::InvalidOperation.unless(
            has_texture || !is_pattern,
            format_args!("the interior style is a pattern, and texture unit 0 has no texture"),
        )?;
        Ok(Pass {
            layer: Layer::Interior,
            lit,
            illuminated: lit && has(VertexFlags::ILLUMINATION),
            textured: has_texture && (is_pattern || has(VertexFlags::TEXTURE_MAP)),
            blended: has(VertexFlags::VERTEX_BLEND),
        })
    }

    fn write_interior(&self, out: &mut Encoder, facets: &[Facet]) -> Result<bool, Error> {
        let (pass, style) = (self.interior_pass(out)?, self.state.interior_style);
        let is_one_strip = !self.has_flat_shading() && facets.len() + 2 == self.vertices.len();
        let primitive =
            if !self.has_filled_interior() || is_one_strip { Primitive::Strip } else { Primitive::Triangles };
        let line = |pen: &mut Pen, Edge { numbers, ends: [from, to] }| pen.lie_on(numbers).line(from, to);
        pass.draw(out, self, primitive, |pen| match style {
            InteriorStyle::Outline => lines::edges(facets).try_for_each(|edge| line(pen, edge)),
            InteriorStyle::Point => lines::points(facets).try_for_each(|point| line(pen, point)),
            InteriorStyle::Hatch { direction: [x, y], spacing, crossed } => facets.iter().try_for_each(|facet| {
                let directions = &[[x, y], [-y, x]][..1 + usize::from(crossed)];
                directions.iter().try_for_each(|&direction| lines::hatch(pen, facet, direction, spacing))
            }),
            _ if is_one_strip => self.vertices.iter().try_for_each(|vertex| pen.vertex(vertex)),
            _ => facets.iter().flat_map(|facet| &facet.corners).try_for_each(|vertex| pen.vertex(vertex)),
        })
    }

    fn write_perimeter(&self, out: &mut Encoder, facets: &[Facet]) -> Result<bool, Error> {
        let state = self.state;
        Pass::PERIMETER.draw(out, self, Primitive::Strip, |pen| {
            lines::edges(facets).try_for_each(|Edge { numbers, ends }| {
                let ends = ends.map(|&end| Vertex { color: state.perimeter_color, opacity: 1.0, ..end });
                lines::dash(pen.lie_on(numbers), ends.each_ref(), state.perimeter_type, state.perimeter_repeat_length)
            })
        })
    }

    /// Says whether anything was drawn. Culling happens here and not in the chip, because a triangle's lines have to
    /// go with it.
    fn write(&mut self, out: &mut Encoder) -> Result<bool, Error> {
        let (facets, state) = (self.facets(), self.state);
        if facets.is_empty() {
            return Ok(false);
        }
        if state.edged || !self.has_filled_interior() {
            self.find_planes(&facets);
        }
        set!(out, faceculling_config { MODE: Culling::None });
        // The mask shares a byte with the switch for depth writes, which a bare list may not know.
        if out.current_color_mask() != state.write_enable {
            out.color_mask(state.write_enable)?;
        }
        let has_interior = state.interior_style != InteriorStyle::Hollow && self.write_interior(out, &facets)?;
        let has_perimeter = state.edged && self.write_perimeter(out, &facets)?;
        Ok(has_interior || has_perimeter)
    }
}

impl CommandList {
    /// The attributes that strips are drawn with.
    pub fn strip_state(&self) -> &StripState {
        &self.strip_state
    }

    /// Replaces them. This takes no room in the list.
    pub fn set_strip_state(&mut self, state: StripState) -> Result<(), Error> {
        state.validate()?;
        self.strip_state = state;
        Ok(())
    }

    /// Draws a strip in the state's vertex format.
    pub fn triangular_strip(&mut self, strip: &Strip) -> Result<(), Error> {
        self.triangular_strip_with_data(strip, self.strip_state.vertex_format)
    }

    /// Draws a strip in its own format. Fewer than three vertices draw nothing.
    ///
    /// A strip replaces the shader and its uniforms, and leaves every other setting as it was. The target, the tests,
    /// fog and the combiner stages after the first apply to it.
    ///
    /// # Errors
    /// `GL_INVALID_OPERATION` for colours together with intensities, a pattern with no texture on unit 0, or a test
    /// that the target has no buffer for.
    /// `GL_INVALID_VALUE` for fewer extra coordinates than the flags need, an incomplete vertex, too few facet normals,
    /// or a number that is NaN or beyond ±10⁹.
    pub fn triangular_strip_with_data(&mut self, strip: &Strip, format: VertexFormat) -> Result<(), Error> {
        let state = &self.strip_state.clone();
        format.validate(state.illumination_words)?;
        let triangles = format.split(strip.coordinates)?.len().saturating_sub(2);
        if triangles == 0 {
            return Ok(());
        }
        let normal_count = if format.facet.contains(FacetFlags::FACET_NORMAL) { triangles } else { 0 };
        let given = strip.facet_normals.as_chunks().0;
        require!(
            given.len() >= normal_count,
            "the strip has {triangles} triangles, and only {} facet normals",
            given.len()
        );
        let facet_normals = &given[..normal_count];
        require_usable("a facet normal", facet_normals.as_flattened())?;
        self.record(|list| {
            // A strip that cannot fit is refused before it is copied.
            list.out.require_room(triangles.saturating_mul(LEAST_VERTEX_WORDS))?;
            let vertices = read_vertices(format, strip.coordinates, state)?;
            let (view, order) = (View::new(&list.out, state.transform)?, DepthOrder::new(&list.out));
            if core::mem::replace(&mut list.progress.shader, ShaderState::Strip) != ShaderState::Strip {
                list.out.vertex_shader(&pass::shader())?;
            }
            list.prepare_draw()?;
            pass::write_uniforms(&mut list.out, state)?;
            let mut drawing = Drawing { state, format, vertices, facet_normals, view, order, planes: Vec::new() };
            list.note_borrowed_attributes();
            list.progress.drawn |= list.out.preserving(&pass::BORROWED_REGISTERS, |out| drawing.write(out))?;
            Ok(())
        })
    }
}
