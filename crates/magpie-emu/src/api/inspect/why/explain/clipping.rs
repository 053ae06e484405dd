//! Draws that lie outside the clip volume: −w ≤ x ≤ w, −w ≤ y ≤ w and −w ≤ z ≤ 0.

use magpie_pica::register::{fragop_clip, fragop_clip_data};

use super::{Evidence, Span};
use crate::api::inspect::triangles::Position;
use crate::api::inspect::{Cause, Loss};

/// Under a perspective made for the PICA200, z/w never exceeds near ÷ (far − near), however far away a model is. Under
/// OpenGL's, it is near 1 for nearly all distances. A value below this one is taken for the first.
const JUST_TOO_FAR: f32 = 0.25;

impl Evidence<'_> {
    /// `positions` are the corners of the triangles that are clipped.
    pub(super) fn clipped(&self, positions: &[Position]) -> Loss {
        let blame = |message: String, remedy| self.blame(Cause::Clipped, &[], message, remedy);
        let w = Span::of(positions.iter().map(|&[.., w]| w));
        if w.single() == Some(0.0) {
            let message = "w is 0 at every vertex";
            return self.not_loaded().or_else(|| self.unset_in_shader(Cause::Clipped, message)).unwrap_or_else(|| {
                blame(
                    message.into(),
                    "Check that the shader writes the position's w, that a position's own w is 1, and that all four \
                     rows of each matrix are uploaded. Under a perspective projection, move the model away from z = 0.",
                )
            });
        }
        if w.most <= 0.0 {
            return blame(
                format!("it lies behind the camera: w is {w}"),
                "Move the model in front of the camera, which in right-handed coordinates looks towards negative z. \
                 Check the projection's handedness and the order of the matrices.",
            );
        }
        let in_front = || positions.iter().filter(|&&[.., w]| w > 0.0);
        let [x, y, z] = [0, 1, 2].map(|axis| Span::of(in_front().map(|position| position[axis] / position[3])));
        let is_just_too_far = w.single() != Some(1.0) && z.most < JUST_TOO_FAR;
        if let Some(loss) = self.off_one_side([x, y], positions) {
            loss
        } else if z.least >= 0.0 && z.most > 0.0 && z.most <= 1.0 && !is_just_too_far {
            blame(
                format!("all z lie in 0..w, which is OpenGL's range, and the PICA200 keeps −w..0: z/w is {z}"),
                "Use a projection made for the PICA200 (Mtx_PerspTilt, Mtx_OrthoTilt), or negate z. If it is one \
                 already, the model lies beyond its far plane.",
            )
        } else if z.least >= 0.0 && z.most > 0.0 {
            blame(
                format!("it lies beyond the far plane: z/w is {z}, and the PICA200 keeps −1 to 0"),
                "Move the model between the near and far planes, and use a projection made for the PICA200.",
            )
        } else if z.most < -1.0 {
            blame(
                format!("it lies before the near plane: z/w is {z}, and the PICA200 keeps −1 to 0"),
                "Move the model between the near and far planes, and use a projection made for the PICA200.",
            )
        } else if self.registers().flag(fragop_clip::ENABLE) {
            self.blame(
                Cause::Clipped,
                &[&[fragop_clip::ID], fragop_clip_data::IDS].concat(),
                "what is in view of it lies behind the user clip plane",
                "Switch the plane off, or negate it. It keeps the positions whose dot product with it is not negative.",
            )
        } else {
            blame(
                format!(
                    "{} outside the clip volume: x/w is {x}, y/w is {y} and z/w is {z}",
                    self.triangles_text("lies", "lie")
                ),
                "Check the matrices and their order. The volume is −1 to 1 in x/w and y/w, and −1 to 0 in z/w.",
            )
        }
    }

    /// `spans` are those of x/w and y/w.
    fn off_one_side(&self, spans: [Span<f32>; 2], positions: &[Position]) -> Option<Loss> {
        let axis = spans.iter().position(|span| span.least >= 1.0 || span.most <= -1.0)?;
        let (name, span) = (["x", "y"][axis], spans[axis]);
        // A target lies on its side: x runs up the picture and, with the usual flip, y runs to the left.
        let side = match (axis, span.least >= 1.0) {
            (0, true) => "above",
            (0, false) => "below",
            (_, is_positive) if is_positive == self.view.target.is_flipped => "to the left of",
            _ => "to the right of",
        };
        let [own, w] = [axis, 3].map(|axis| Span::of(positions.iter().map(|position| position[axis])));
        // Quotients say nothing to a reader where w passes through zero.
        if w.least <= 0.0 {
            return Some(self.blame(
                Cause::Clipped,
                &[],
                format!(
                    "it lies {side} the camera, and not in front of it: {name} is {own} and w is {w}, and only \
                     −w ≤ {name} ≤ w is in view"
                ),
                "Move the model away from the camera along the direction of view, which in right-handed coordinates \
                 is negative z, or turn the camera towards it.",
            ));
        }
        Some(self.blame(
            Cause::Clipped,
            &[],
            format!("it lies {side} the picture: {name}/w is {span}, and only −1 to 1 is in view"),
            "Check its position, and that the shader applies the projection, with its rows in the right order. The \
             screens lie on their side, so a projection for one is tilted (Mtx_PerspTilt, Mtx_OrthoTilt).",
        ))
    }
}
