//! Registers 0x000 to 0x07F: the end of a list, and the rasterizer.

registers! { RASTERIZER:
    /// Ends the list and raises the interrupt, if the value is not zero.
    Trigger finalize "FINALIZE" [0x010] {}
    /// Which triangles are dropped. Front faces run counter-clockwise.
    State faceculling_config "FACECULLING_CONFIG" [0x040] { MODE 0..2 Culling::KIND }
    /// Half of the viewport's width.
    State viewport_width "VIEWPORT_WIDTH" [0x041] { VALUE 0..24 FLOAT24 }
    /// Two over the viewport's width.
    State viewport_invw "VIEWPORT_INVW" [0x042] { VALUE 1..32 FLOAT31 }
    /// Half of the viewport's height.
    State viewport_height "VIEWPORT_HEIGHT" [0x043] { VALUE 0..24 FLOAT24 }
    /// Two over the viewport's height.
    State viewport_invh "VIEWPORT_INVH" [0x044] { VALUE 1..32 FLOAT31 }
    /// Switches the user clip plane on.
    State fragop_clip "FRAGOP_CLIP" [0x047] { ENABLE 0..1 Flag }
    /// The user clip plane's x, y, z and w.
    State fragop_clip_data "FRAGOP_CLIP_DATA#" [0x048, 0x049, 0x04A, 0x04B] { VALUE 0..24 FLOAT24 }
    /// What z/w is multiplied by to give depth.
    State depthmap_scale "DEPTHMAP_SCALE" [0x04D] { VALUE 0..24 FLOAT24 }
    /// What is then added.
    State depthmap_offset "DEPTHMAP_OFFSET" [0x04E] { VALUE 0..24 FLOAT24 }
    /// How many output-map slots are in use.
    State sh_outmap_total "SH_OUTMAP_TOTAL" [0x04F] { COUNT 0..3 Number }
    /// The meaning of each component of a shader output.
    State sh_outmap_o "SH_OUTMAP_O#" [0x050, 0x051, 0x052, 0x053, 0x054, 0x055, 0x056] {
        X 0..5 Semantic::KIND, Y 8..13 Semantic::KIND, Z 16..21 Semantic::KIND, W 24..29 Semantic::KIND,
    }
    /// The early depth test's comparison.
    State earlydepth_func "EARLYDEPTH_FUNC" [0x061] {
        FUNCTION 0..2 EarlyComparison::KIND,
    }
    /// The rasterizer's switch for the early depth test.
    State earlydepth_test1 "EARLYDEPTH_TEST1" [0x062] { ENABLE 0..1 Flag }
    /// Clears the early depth buffer.
    Trigger earlydepth_clear "EARLYDEPTH_CLEAR" [0x063] { START 0..1 Flag }
    /// Whether the shader outputs texture coordinates.
    State sh_outattr_mode "SH_OUTATTR_MODE" [0x064] { TEXCOORDS 0..1 Flag }
    /// Which side of the scissor box is kept.
    State scissortest_mode "SCISSORTEST_MODE" [0x065] { MODE 0..2 Scissor::KIND }
    /// The scissor box's first pixel.
    State scissortest_pos "SCISSORTEST_POS" [0x066] { X 0..10 Number, Y 16..26 Number }
    /// The scissor box's last pixel.
    State scissortest_dim "SCISSORTEST_DIM" [0x067] { X 0..10 Number, Y 16..26 Number }
    /// The viewport's corner.
    State viewport_xy "VIEWPORT_XY" [0x068] { X 0..10 Signed, Y 16..26 Signed }
    /// The value that clears the early depth buffer.
    State earlydepth_data "EARLYDEPTH_DATA" [0x06A] { DEPTH 0..24 Bits }
    /// Selects a z buffer; without it, depth is multiplied by w.
    State depthmap_enable "DEPTHMAP_ENABLE" [0x06D] { Z_BUFFER 0..1 Flag }
    /// The rasterizer's copy of the render buffers' size.
    State renderbuf_dim "RENDERBUF_DIM" [0x06E] { WIDTH 0..11 Number, HEIGHT_MINUS_1 12..22 Number, FLIP 24..25 Flag }
    /// Which interpolators are clocked.
    State sh_outattr_clock "SH_OUTATTR_CLOCK" [0x06F] {
        POSITION_Z 0..1 Flag, COLOR 1..2 Flag, TEXCOORD0 8..9 Flag, TEXCOORD1 9..10 Flag, TEXCOORD2 10..11 Flag,
        TEXCOORD0_W 16..17 Flag, LIGHTING 24..25 Flag,
    }
}
