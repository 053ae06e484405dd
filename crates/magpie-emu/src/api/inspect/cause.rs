//! The stages at which a draw can be lost.

use std::fmt;

/// The stage at which the last of a draw was lost. They are in the order of the pipeline, and display as their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// Its vertices or indices lie in memory that nothing loaded.
    NotLoaded,
    /// It has no triangles, or they have no area.
    Degenerate,
    /// Its triangles lie outside the clip volume or the user's plane.
    Clipped,
    /// Its triangles face away.
    Culled,
    /// Its viewport is empty, or puts it off the target.
    Viewport,
    /// Its triangles cover no pixel's centre.
    TooSmall,
    /// Its fragments fail the scissor test.
    Scissor,
    /// Its fragments fail the alpha test.
    AlphaTest,
    /// Its fragments fail the stencil test.
    StencilTest,
    /// Its fragments fail the depth test, or the early one.
    DepthTest,
    /// Its fragments all leave the combiners black or transparent.
    Combiner,
    /// Its colours are blended, or combined by logic, to black or to what was there.
    Blend,
    /// Colour writes are off.
    WriteMask,
    /// Its pixels are replaced before they reach a screen.
    Overwritten,
    /// Its pixels lie in a buffer that reaches no screen.
    NotShown,
}

impl Cause {
    /// A stable name, such as `depth-test`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotLoaded => "not-loaded",
            Self::Degenerate => "degenerate",
            Self::Clipped => "clipped",
            Self::Culled => "culled",
            Self::Viewport => "viewport",
            Self::TooSmall => "too-small",
            Self::Scissor => "scissor",
            Self::AlphaTest => "alpha-test",
            Self::StencilTest => "stencil-test",
            Self::DepthTest => "depth-test",
            Self::Combiner => "combiner",
            Self::Blend => "blend",
            Self::WriteMask => "write-mask",
            Self::Overwritten => "overwritten",
            Self::NotShown => "not-shown",
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}
