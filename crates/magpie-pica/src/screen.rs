//! The sizes of the two screens (documented: 3dbrew, GPU/External Registers).
//!
//! The panels are mounted sideways, so a row in memory is a column of the picture.

/// The pixels in a row of either screen's framebuffer, which is the height of its picture.
pub const ROW_PIXELS: u32 = 240;
/// The rows of the top screen in wide mode, where each is half as wide.
pub const WIDE_ROWS: u32 = 2 * Panel::Top.rows();

/// One of the two screens. Its number is the instance of its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    /// 400 rows in memory.
    Top,
    /// 320 rows in memory.
    Bottom,
}

impl Panel {
    /// The rows of its framebuffer, which is the width of its picture.
    pub const fn rows(self) -> u32 {
        match self {
            Self::Top => 400,
            Self::Bottom => 320,
        }
    }
}
