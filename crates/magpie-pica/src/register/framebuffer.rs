//! Registers 0x100 to 0x13F: fragment tests, blending and the render buffers.

registers! { FRAMEBUFFER:
    /// What fragments do to the colour buffer.
    State color_operation "COLOR_OPERATION" [0x100] {
        MODE 0..2 FragmentMode::KIND, BLEND 8..9 Flag,
    }
    /// The blend equations and factors.
    State blend_func "BLEND_FUNC" [0x101] {
        RGB_EQUATION 0..3 BlendEquation::KIND, ALPHA_EQUATION 8..11 BlendEquation::KIND,
        RGB_SOURCE 16..20 BlendFactor::KIND, RGB_DESTINATION 20..24 BlendFactor::KIND,
        ALPHA_SOURCE 24..28 BlendFactor::KIND, ALPHA_DESTINATION 28..32 BlendFactor::KIND,
    }
    /// The operation used when blending is off.
    State logic_op "LOGIC_OP" [0x102] { OPERATION 0..4 LogicOperation::KIND }
    /// The blend constant.
    State blend_color "BLEND_COLOR" [0x103] {
        RED 0..8 Number, GREEN 8..16 Number, BLUE 16..24 Number, ALPHA 24..32 Number,
    }
    /// The alpha test.
    State fragop_alpha_test "FRAGOP_ALPHA_TEST" [0x104] {
        ENABLE 0..1 Flag, FUNCTION 4..7 Comparison::KIND, REFERENCE 8..16 Number,
    }
    /// The stencil test.
    State stencil_test "STENCIL_TEST" [0x105] {
        ENABLE 0..1 Flag, FUNCTION 4..7 Comparison::KIND, WRITE_MASK 8..16 Bits, REFERENCE 16..24 Number,
        COMPARE_MASK 24..32 Bits,
    }
    /// What each outcome does to the stencil value.
    State stencil_op "STENCIL_OP" [0x106] {
        FAIL 0..3 StencilAction::KIND, DEPTH_FAIL 4..7 StencilAction::KIND, PASS 8..11 StencilAction::KIND,
    }
    /// The depth test, and the write masks.
    State depth_color_mask "DEPTH_COLOR_MASK" [0x107] {
        DEPTH_TEST 0..1 Flag, FUNCTION 4..7 Comparison::KIND, RED 8..9 Flag, GREEN 9..10 Flag, BLUE 10..11 Flag,
        ALPHA 11..12 Flag, DEPTH_WRITE 12..13 Flag,
    }
    /// Empties the framebuffer cache without writing it.
    Trigger framebuffer_invalidate "FRAMEBUFFER_INVALIDATE" [0x110] { START 0..1 Flag }
    /// Writes the framebuffer cache to memory.
    Trigger framebuffer_flush "FRAMEBUFFER_FLUSH" [0x111] { START 0..1 Flag }
    /// Allows reads of the colour buffer.
    State colorbuffer_read "COLORBUFFER_READ" [0x112] { ALLOW 0..4 Bits }
    /// Allows writes to the colour buffer.
    State colorbuffer_write "COLORBUFFER_WRITE" [0x113] { ALLOW 0..4 Bits }
    /// Allows reads of the depth and stencil buffer.
    State depthbuffer_read "DEPTHBUFFER_READ" [0x114] { ALLOW 0..2 Bits }
    /// Allows writes to the depth and stencil buffer.
    State depthbuffer_write "DEPTHBUFFER_WRITE" [0x115] { ALLOW 0..2 Bits }
    /// The depth buffer's format.
    State depthbuffer_format "DEPTHBUFFER_FORMAT" [0x116] { FORMAT 0..2 DepthFormat::KIND }
    /// The colour buffer's format.
    State colorbuffer_format "COLORBUFFER_FORMAT" [0x117] {
        PIXEL_SIZE 0..2 PixelSize::KIND, FORMAT 16..19 COLOR_FORMAT,
    }
    /// The framebuffer's switch for the early depth test.
    State earlydepth_test2 "EARLYDEPTH_TEST2" [0x118] { ENABLE 0..1 Flag }
    /// Lays the render buffers out in 32×32 blocks.
    State framebuffer_block32 "FRAMEBUFFER_BLOCK32" [0x11B] { ENABLE 0..1 Flag }
    /// The depth buffer's address.
    State depthbuffer_loc "DEPTHBUFFER_LOC" [0x11C] { ADDRESS 0..28 Address }
    /// The colour buffer's address.
    State colorbuffer_loc "COLORBUFFER_LOC" [0x11D] { ADDRESS 0..28 Address }
    /// The render buffers' size. With `FLIP`, as is usual, the last row in memory has Y = 0.
    State framebuffer_dim "FRAMEBUFFER_DIM" [0x11E] {
        WIDTH 0..11 Number, HEIGHT_MINUS_1 12..22 Number, FLIP 24..25 Flag,
    }
    /// Gas shading across the screen.
    State gas_light_xy "GAS_LIGHT_XY" [0x120] { MIN 0..8 Number, MAX 8..16 Number, ATTENUATION 16..24 Number }
    /// Gas shading along the view.
    State gas_light_z "GAS_LIGHT_Z" [0x121] { MIN 0..8 Number, MAX 8..16 Number, ATTENUATION 16..24 Number }
    /// The light's share along the view, and what indexes the gas colours.
    State gas_light_z_color "GAS_LIGHT_Z_COLOR" [0x122] {
        DIRECTION 0..8 Number, INPUT 8..9 GasInput::KIND,
    }
    /// Where the next gas table entry goes.
    State gas_lut_index "GAS_LUT_INDEX" [0x123] { INDEX 0..16 Number }
    /// Takes eight colour differences, then eight colours.
    Port gas_lut_data "GAS_LUT_DATA" [0x124] { RED 0..8 Number, GREEN 8..16 Number, BLUE 16..24 Number }
    /// The greatest density of gas that has been drawn. citro3d writes 0 before it draws any.
    State gas_accmax_feedback "GAS_ACCMAX_FEEDBACK" [0x125] { VALUE 0..16 Number }
    /// How gas thins near a surface, in 256ths, and its depth test.
    State gas_deltaz_depth "GAS_DELTAZ_DEPTH" [0x126] {
        DELTA_Z 0..24 Number, FUNCTION 24..26 GasComparison::KIND,
    }
    /// How a shadow's edge softens with distance.
    State fragop_shadow "FRAGOP_SHADOW" [0x130] { CONSTANT 0..16 FLOAT16, LINEAR 16..32 FLOAT16 }
}
