//! Draws whose fragments pass, and leave nothing to see.
//!
//! Black text on a light page shows perfectly well. Black therefore counts as lost only on a dark background, or where
//! something that is off or unset has made it.

use magpie_pica::register::choices::{BlendEquation, BlendFactor, Choice, LogicOperation, Source};
use magpie_pica::register::*;

use super::{Evidence, Span};
use crate::api::inspect::blank::is_dark;
use crate::api::inspect::variant::{STAGES, TEXTURE_SWITCHES};
use crate::api::inspect::why::fragments::tests_of;
use crate::api::inspect::why::repaint::Repainter;
use crate::api::inspect::{Cause, Loss, MemoryContent};
use crate::render::color::{ALPHA, RGB};
use crate::render::semantic;

const COLOR_MASKS: [Field; 3] = [depth_color_mask::RED, depth_color_mask::GREEN, depth_color_mask::BLUE];

impl Evidence<'_> {
    pub(super) fn without_color(&self, repainter: &mut Repainter) -> Option<Loss> {
        let (registers, fragments) = (self.registers(), self.fragments);
        if self.view.target.color.is_none() {
            return Some(self.without_buffer());
        }
        let masked = COLOR_MASKS.iter().filter(|&&channel| !registers.flag(channel)).count();
        if !registers.flag(colorbuffer_write::ALLOW) || (masked == COLOR_MASKS.len() && registers.draws_colors()) {
            return Some(self.masked("colour writes are off"));
        }
        if !registers.draws_colors() {
            let remedy = "To draw colours, set the fragment mode back (C3D_FragOpMode).";
            let message = "it draws a shadow map or gas, and changes none of its pixels";
            return (self.counts.written == 0)
                .then(|| self.blame(Cause::Blend, &[color_operation::ID], message, remedy));
        }
        let colored = fragments.passed_pixels().filter(|&at| fragments.colors(at));
        if colored.clone().any(|at| fragments.after.colors()[at] & RGB != 0) {
            return self.same_as_background();
        }
        let is_unchanged = colored.clone().next().is_none();
        let is_unseen = colored.clone().all(|at| is_dark(self.subject.before.colors()[at]));

        let sources = repainter.fragments(self.view, self.subject, &tests_of(self.view));
        let channels = fragments.passed_pixels().fold(0, |all, at| all | sources.colors()[at]);
        let (is_black, is_transparent) = (channels & RGB == 0, channels & ALPHA == 0);
        if is_black || (is_transparent && is_unchanged) {
            let shade = match (is_black, is_transparent) {
                (true, true) => "black and transparent",
                (true, false) => "black",
                (false, _) => "transparent",
            };
            let message = format!("every fragment leaves the combiners {shade}");
            if is_unseen || is_transparent {
                Some(self.unset_input(&message).unwrap_or_else(|| self.combined(message)))
            } else {
                // Black vertices ask for black, whatever else the combiners read.
                self.unset_input(&message).filter(|_| !self.vertex_colors_lack(0..3))
            }
        } else if masked > 0 && !self.drops_source() {
            is_unseen.then(|| self.masked("the channels that it would change are masked off"))
        } else {
            // A solid colour has been turned black, which nobody asks for.
            let is_blackened =
                colored.clone().any(|at| [RGB, ALPHA].iter().all(|mask| sources.colors()[at] & mask != 0));
            (is_unseen || is_blackened || self.drops_source()).then(|| self.blended(is_unchanged))
        }
    }

    /// Blames the colour of a draw that lies on a plain background of just that colour.
    ///
    /// A draw that fills all its rows is a background itself, and one that repeats an uncleared picture shows too.
    fn same_as_background(&self) -> Option<Loss> {
        let (before, after) = (self.subject.before.colors(), self.fragments.after.colors());
        let color = after[self.fragments.passed_pixels().next()?] & RGB;
        let rows = self.fragments.after.rows_in(&self.view.target);
        let is_background = self.fragments.passed_pixels().count() >= rows * self.view.target.width as usize;
        // A canvas is padded with zeros below the target's last row.
        let is_plain = |colors: &[u32]| {
            colors.iter().filter(|&&it| it & RGB == color).count() >= rows * self.view.target.stored_size()[0]
        };
        (!is_background && is_plain(after) && is_plain(before)).then(|| {
            self.blame(
                Cause::Blend,
                &self.working_stages(),
                format!("it paints #{:06x} on a background of the same colour", color >> 8),
                "Give the draw another colour, or clear to another.",
            )
        })
    }

    fn without_buffer(&self) -> Loss {
        let address = self.registers().address(colorbuffer_loc::ADDRESS);
        self.blame(
            Cause::NotShown,
            &[colorbuffer_loc::ID, colorbuffer_format::ID],
            format!("it has no colour buffer: the one at {address:#010x} is outside memory, or has no valid format"),
            "Bind a render target before the draw (C3D_FrameDrawOn), by its physical address.",
        )
    }

    fn masked(&self, message: &str) -> Loss {
        self.blame(
            Cause::WriteMask,
            &[depth_color_mask::ID, colorbuffer_write::ID],
            message,
            "Switch colour writes on (GPU_WRITE_ALL in C3D_DepthTest), unless the draw is meant to write only depth, \
             stencil or alpha.",
        )
    }

    /// Whether the draw reads its vertices' colours, and `channels` of them are zero everywhere.
    fn vertex_colors_lack(&self, channels: std::ops::Range<usize>) -> bool {
        let triangles = &self.subject.triangles;
        let mut vertices = (0..triangles.count()).flat_map(|number| triangles.vertices(number));
        vertices.all(|vertex| vertex[usize::from(semantic::COLOR)..][channels.clone()].iter().all(|&it| it == 0.0))
    }

    /// Blames the array of the vertices' colours, if nothing loaded it.
    pub(super) fn colors_not_loaded(&self) -> Option<Loss> {
        self.not_loaded().filter(|_| self.vertex_colors_lack(0..3))
    }

    /// The combiners' source registers, for the stages that do more than pass the colour on.
    fn working_stages(&self) -> Vec<u16> {
        let passes_on = |stage: usize| {
            let own = self.registers().instance(stage);
            let sources = [texenv_source::RGB0, texenv_source::ALPHA0].map(|field| own.choice(field));
            sources == [Some(Source::Previous); 2] && own.word(texenv_combiner::IDS) == 0
        };
        let stages = (0..STAGES).filter(|&stage| !passes_on(stage));
        stages.flat_map(|stage| [texenv_source::IDS[stage], texenv_combiner::IDS[stage]]).collect()
    }

    /// Blames an input of the combiners that is off or was never given, if there is one.
    fn unset_input(&self, message: &str) -> Option<Loss> {
        let plan = &self.view.draw.plan.fragment;
        let blame = |ids: &[u16], reason: String, remedy| {
            let ids = [ids, &self.working_stages()].concat();
            Some(self.blame(Cause::Combiner, &ids, format!("{message}: {reason}"), remedy))
        };
        let is_sampled = |unit: usize| plan.samplers.get(unit).map_or(plan.procedural.is_some(), Option::is_some);
        if let Some(unit) = (0..TEXTURE_SWITCHES.len()).find(|&unit| plan.reads_texture[unit] && !is_sampled(unit)) {
            let state = if self.registers().flag(TEXTURE_SWITCHES[unit]) { "has no valid texture" } else { "is off" };
            return blame(
                &[texunit_config::ID],
                format!("they read texture unit {unit}, which {state}"),
                "Bind a texture to that unit (C3D_TexBind), or give the stage another source (C3D_TexEnvSrc).",
            );
        }
        if plan.combiner.reads_lighting() && plan.lighting.is_none() {
            return blame(
                &[lighting_enable0::ID, lighting_enable1::ID],
                "they read the lit colour, and lighting is off".into(),
                "Switch lighting on (C3D_LightEnvBind), or read the vertices' colour: GPU_PRIMARY_COLOR, and not \
                 GPU_FRAGMENT_PRIMARY_COLOR.",
            );
        }
        if let Some(texture) = self.missing(MemoryContent::Texture) {
            let place = if texture.exists { "which nothing loaded" } else { "which is outside the GPU's memory" };
            return blame(
                &[],
                format!("they read a texture at {:#010x}, {place}", texture.range.start),
                "Load that memory with the list. In a program, upload the texture and flush it before the draw.",
            );
        }
        self.colors_not_loaded()
    }

    fn combined(&self, message: String) -> Loss {
        let plan = &self.view.draw.plan.fragment;
        let mut ids = self.working_stages();
        let (reason, remedy) = if self.vertex_colors_lack(0..3) {
            (": its vertices' colour is black", "Give the vertices a colour, and check that the shader outputs it.")
        } else if self.vertex_colors_lack(3..4) {
            (": its vertices' alpha is 0", "Give the vertices an alpha of 1, and check that the shader outputs it.")
        } else if ids.is_empty() {
            ids.push(texenv_source::ID);
            (": every stage passes on the one before", "Give the first stage a source (C3D_TexEnvSrc).")
        } else if plan.lighting.is_some() {
            (", with lighting on", "Check the material, that a light is on and faces it, and the shader's normals.")
        } else if plan.fog.is_some() {
            ids.extend([texenv_update_buffer::ID, fog_color::ID]);
            (", with fog on", "Check the fog's table: where it is 0, only the fog's colour is left.")
        } else if self.samples_one_texel() {
            ids.push(sh_outattr_mode::ID);
            (
                ": all its vertices have the same texture coordinates",
                "Give the vertices texture coordinates, and check that the shader outputs them.",
            )
        } else if plan.samplers.iter().any(Option::is_some) {
            ("", "Check the texture and the coordinates that sample it. `magpie pixel` shows each input and stage.")
        } else {
            let stages = (0..STAGES).filter(|&stage| ids.contains(&texenv_source::IDS[stage]));
            ids.extend(stages.map(|stage| texenv_color::IDS[stage]).collect::<Vec<_>>());
            ("", "Check each stage's sources and constant colour. `magpie pixel` shows the result of each stage.")
        };
        self.blame(Cause::Combiner, &ids, message + reason, remedy)
    }

    fn samples_one_texel(&self) -> bool {
        let triangles = &self.subject.triangles;
        let vertices = (0..triangles.count()).flat_map(|number| triangles.vertices(number));
        let coordinates = vertices.map(|vertex| [0, 1].map(|axis| vertex[usize::from(semantic::TEXCOORD[0]) + axis]));
        let is_constant = |axis: usize| Span::of(coordinates.clone().map(|pair| pair[axis])).single().is_some();
        self.view.draw.plan.fragment.samplers[0].is_some() && is_constant(0) && is_constant(1)
    }

    /// Whether blending or logic is set as it is at power-on, when it gives zero whatever the colours.
    fn drops_source(&self) -> bool {
        let registers = self.registers();
        if registers.flag(color_operation::BLEND) {
            let factors = [blend_func::RGB_SOURCE, blend_func::RGB_DESTINATION].map(|field| registers.choice(field));
            factors == [Some(BlendFactor::Zero); 2]
        } else {
            registers.choice(logic_op::OPERATION) == Some(LogicOperation::Clear)
        }
    }

    fn blended(&self, is_unchanged: bool) -> Loss {
        let registers = self.registers();
        let result = if is_unchanged { "leaves every pixel as it was" } else { "makes every pixel black" };
        if !registers.flag(color_operation::BLEND) {
            let name = registers.chosen::<LogicOperation>(logic_op::OPERATION).name();
            return self.blame(
                Cause::Blend,
                &[color_operation::ID, logic_op::ID],
                format!("blending is off, and the logic operation `{name}` {result}"),
                "Switch blending on (C3D_AlphaBlend), or set the logic operation to GPU_LOGICOP_COPY.",
            );
        }
        let [source, destination] = [blend_func::RGB_SOURCE, blend_func::RGB_DESTINATION]
            .map(|field| registers.choice::<BlendFactor>(field).map_or("reserved", Choice::name));
        let equation = registers.choice::<BlendEquation>(blend_func::RGB_EQUATION);
        if let Some(equation) = equation.filter(|&equation| equation != BlendEquation::Add).map(Choice::name) {
            return self.blame(
                Cause::Blend,
                &[blend_func::ID, blend_color::ID],
                format!("blending by the equation `{equation}`, with `{source}` and `{destination}`, {result}"),
                "Set the blend equation to GPU_BLEND_ADD (C3D_AlphaBlend), and check the factors.",
            );
        }
        self.blame(
            Cause::Blend,
            &[blend_func::ID, blend_color::ID],
            format!("blending with the factors `{source}` and `{destination}` {result}"),
            "Set the blend function (C3D_AlphaBlend). GPU_ONE and GPU_ZERO draw opaquely, and GPU_SRC_ALPHA and \
             GPU_ONE_MINUS_SRC_ALPHA by the fragment's alpha.",
        )
    }
}
