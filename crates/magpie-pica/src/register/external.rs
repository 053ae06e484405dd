//! The registers that only the CPU writes. An id counts words from 0x10400000, and the names are ours.
//!
//! Screen 0 is the top one.

registers! { EXTERNAL:
    /// Where a fill begins.
    State fill_start "FILL#_START" [0x004, 0x008] { ADDRESS 0..29 Address }
    /// Where it ends.
    State fill_end "FILL#_END" [0x005, 0x009] { ADDRESS 0..29 Address }
    /// What it repeats.
    State fill_value "FILL#_VALUE" [0x006, 0x00A] {}
    /// Starts a fill.
    Trigger fill_control "FILL#_CONTROL" [0x007, 0x00B] {
        BUSY 0..1 Flag, FINISHED 1..2 Flag, WIDTH 8..10 FillWidth::KIND,
    }
    /// Which units are busy.
    State status "STATUS" [0x00D] { FILL0 26..27 Flag, FILL1 27..28 Flag, TRANSFER 30..31 Flag, LIST 31..32 Flag }
    /// A framebuffer's size, as it lies in memory.
    State screen_size "SCREEN#_SIZE" [0x117, 0x157] { WIDTH 0..16 Number, HEIGHT 16..32 Number }
    /// The first framebuffer's address; in stereo, the left eye's.
    State screen_left_a "SCREEN#_LEFT_A" [0x11A, 0x15A] {}
    /// The second one's.
    State screen_left_b "SCREEN#_LEFT_B" [0x11B, 0x15B] {}
    /// A framebuffer's format. With neither flag, the top screen is wide.
    State screen_format "SCREEN#_FORMAT" [0x11C, 0x15C] {
        FORMAT 0..3 TRANSFER_FORMAT, STEREO 5..6 Flag, DOUBLE_LINES 6..7 Flag,
    }
    /// Which of the two framebuffers is shown.
    State screen_select "SCREEN#_SELECT" [0x11E, 0x15E] { SECOND 0..1 Flag }
    /// The bytes from one row to the next.
    State screen_stride "SCREEN#_STRIDE" [0x124, 0x164] { BYTES 0..32 Signed }
    /// The right eye's first framebuffer.
    State screen_right_a "SCREEN#_RIGHT_A" [0x125, 0x165] {}
    /// Its second.
    State screen_right_b "SCREEN#_RIGHT_B" [0x126, 0x166] {}
    /// What a transfer or a texture copy reads.
    State transfer_input "TRANSFER_INPUT" [0x300] { ADDRESS 0..29 Address }
    /// What it writes.
    State transfer_output "TRANSFER_OUTPUT" [0x301] { ADDRESS 0..29 Address }
    /// The output's size, before any downscale.
    State transfer_output_size "TRANSFER_OUTPUT_SIZE" [0x302] { WIDTH 0..16 Number, HEIGHT 16..32 Number }
    /// The input's size.
    State transfer_input_size "TRANSFER_INPUT_SIZE" [0x303] { WIDTH 0..16 Number, HEIGHT 16..32 Number }
    /// What a transfer does.
    State transfer_flags "TRANSFER_FLAGS" [0x304] {
        FLIP 0..1 Flag, TO_TILED 1..2 Flag, CROP 2..3 Flag, TEXTURE_COPY 3..4 Flag, KEEP_ORDER 5..6 Flag,
        INPUT_FORMAT 8..11 TRANSFER_FORMAT, OUTPUT_FORMAT 12..15 TRANSFER_FORMAT, BLOCK32 16..17 Flag,
        DOWNSCALE 24..26 Downscale::KIND,
    }
    /// Starts a transfer or a texture copy.
    Trigger transfer_control "TRANSFER_CONTROL" [0x306] { BUSY 0..1 Flag, FINISHED 8..9 Flag }
    /// The bytes that a texture copy moves.
    State copy_size "COPY_SIZE" [0x308] { BYTES 0..32 Number }
    /// The lines that it reads.
    State copy_input_line "COPY_INPUT_LINE" [0x309] { WIDTH_DIV_16 0..16 Number, GAP_DIV_16 16..32 Number }
    /// The lines that it writes.
    State copy_output_line "COPY_OUTPUT_LINE" [0x30A] { WIDTH_DIV_16 0..16 Number, GAP_DIV_16 16..32 Number }
}

/// The number of external registers.
pub const COUNT: usize = 0x400;

/// Every entry for the external registers.
pub fn all() -> impl Iterator<Item = &'static super::Register> {
    EXTERNAL.iter()
}

/// The external register at `id`, if it is in the table.
pub fn by_id(id: u16) -> Option<super::Instance> {
    all().flat_map(super::Register::instances).find(|instance| instance.id == id)
}
