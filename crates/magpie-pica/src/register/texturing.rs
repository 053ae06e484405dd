//! Registers 0x080 to 0x0FF: texture units, combiners and fog.

registers! { TEXTURING:
    /// Switches the texture units on, and clears their cache.
    State texunit_config "TEXUNIT_CONFIG" [0x080] {
        ENABLE0 0..1 Flag, ENABLE1 1..2 Flag, ENABLE2 2..3 Flag, UNIT3_COORDINATES 8..10 Number, ENABLE3 10..11 Flag,
        UNIT2_USES_TEXCOORD1 13..14 Flag, CLEAR_CACHE 16..17 Flag,
    }
    /// The colour outside a texture that clamps to its border.
    State texunit_border_color "TEXUNIT#_BORDER_COLOR" [0x081, 0x091, 0x099] {
        RED 0..8 Number, GREEN 8..16 Number, BLUE 16..24 Number, ALPHA 24..32 Number,
    }
    /// A texture's size.
    State texunit_dim "TEXUNIT#_DIM" [0x082, 0x092, 0x09A] { HEIGHT 0..11 Number, WIDTH 16..27 Number }
    /// A texture's filters and wrapping. Only unit 0 has a mode.
    State texunit_param "TEXUNIT#_PARAM" [0x083, 0x093, 0x09B] {
        MAG_FILTER 1..2 Filter::KIND, MIN_FILTER 2..3 Filter::KIND, ETC1 4..6 Number, WRAP_T 8..11 Wrap::KIND,
        WRAP_S 12..15 Wrap::KIND, SHADOW 20..21 Flag, MIP_FILTER 24..25 Filter::KIND, MODE 28..31 TextureMode::KIND,
    }
    /// A texture's mip levels, and their bias in 256ths.
    State texunit_lod "TEXUNIT#_LOD" [0x084, 0x094, 0x09C] {
        BIAS 0..13 Signed, MAX_LEVEL 16..20 Number, MIN_LEVEL 24..28 Number,
    }
    /// Unit 0's texture, or its cube faces. Later faces share the first one's top six bits.
    State texunit0_addr "TEXUNIT0_ADDR#" [0x085, 0x086, 0x087, 0x088, 0x089, 0x08A] from 1 { ADDRESS 0..28 Address }
    /// How a shadow texture is compared.
    State texunit0_shadow "TEXUNIT0_SHADOW" [0x08B] { ORTHOGRAPHIC 0..1 Flag, BIAS 1..24 Bits }
    /// A texture's format.
    State texunit_type "TEXUNIT#_TYPE" [0x08E, 0x096, 0x09E] { FORMAT 0..4 TEXTURE_FORMAT }
    /// Switches fragment lighting on.
    State lighting_enable0 "LIGHTING_ENABLE0" [0x08F] { ENABLE 0..1 Flag }
    /// The texture of unit 1 or 2.
    State texunit_addr "TEXUNIT#_ADDR" [0x095, 0x09D] from 1 { ADDRESS 0..28 Address }
    /// The procedural texture's repeats and shapes.
    State texunit3_proctex0 "TEXUNIT3_PROCTEX0" [0x0A8] {
        CLAMP_U 0..3 ProceduralClamp::KIND, CLAMP_V 3..6 ProceduralClamp::KIND, RGB_SHAPE 6..10 ProceduralShape::KIND,
        ALPHA_SHAPE 10..14 ProceduralShape::KIND, SEPARATE_ALPHA 14..15 Flag, NOISE 15..16 Flag,
        SHIFT_U 16..18 ProceduralShift::KIND, SHIFT_V 18..20 ProceduralShift::KIND, BIAS_LOW 20..28 Bits,
    }
    /// The noise along u or v. The amplitude is in 4096ths.
    State texunit3_noise "TEXUNIT3_PROCTEX#" [0x0A9, 0x0AA] from 1 { AMPLITUDE 0..16 Signed, PHASE 16..32 FLOAT16 }
    /// The noise's frequencies.
    State texunit3_proctex3 "TEXUNIT3_PROCTEX3" [0x0AB] { FREQUENCY_U 0..16 FLOAT16, FREQUENCY_V 16..32 FLOAT16 }
    /// How the procedural texture's colour table is filtered.
    State texunit3_proctex4 "TEXUNIT3_PROCTEX4" [0x0AC] {
        FILTER_MODE 0..3 ProceduralFilter::KIND, MIN_LEVEL 3..7 Number, MAX_LEVEL 7..11 Number, WIDTH 11..19 Number,
        BIAS_HIGH 19..27 Bits,
    }
    /// Where the first four levels begin in the colour table.
    State texunit3_proctex5 "TEXUNIT3_PROCTEX5" [0x0AD] {
        LEVEL0 0..8 Number, LEVEL1 8..16 Number, LEVEL2 16..24 Number, LEVEL3 24..32 Number,
    }
    /// Where the next procedural table entry goes.
    State proctex_lut "PROCTEX_LUT" [0x0AF] {
        INDEX 0..8 Number, TABLE 8..12 ProceduralTable::KIND,
    }
    /// Takes procedural table entries.
    Port proctex_lut_data "PROCTEX_LUT_DATA#" [0x0B0, 0x0B1, 0x0B2, 0x0B3, 0x0B4, 0x0B5, 0x0B6, 0x0B7] {}
    /// A combiner stage's inputs.
    State texenv_source "TEXENV#_SOURCE" [0x0C0, 0x0C8, 0x0D0, 0x0D8, 0x0F0, 0x0F8] {
        RGB0 0..4 Source::KIND, RGB1 4..8 Source::KIND, RGB2 8..12 Source::KIND, ALPHA0 16..20 Source::KIND,
        ALPHA1 20..24 Source::KIND, ALPHA2 24..28 Source::KIND,
    }
    /// The part of each input that a stage takes.
    State texenv_operand "TEXENV#_OPERAND" [0x0C1, 0x0C9, 0x0D1, 0x0D9, 0x0F1, 0x0F9] {
        RGB0 0..4 ColorOperand::KIND, RGB1 4..8 ColorOperand::KIND, RGB2 8..12 ColorOperand::KIND,
        ALPHA0 12..15 AlphaOperand::KIND, ALPHA1 16..19 AlphaOperand::KIND, ALPHA2 20..23 AlphaOperand::KIND,
    }
    /// A stage's functions.
    State texenv_combiner "TEXENV#_COMBINER" [0x0C2, 0x0CA, 0x0D2, 0x0DA, 0x0F2, 0x0FA] {
        RGB 0..4 Combine::KIND, ALPHA 16..20 Combine::KIND,
    }
    /// A stage's constant.
    State texenv_color "TEXENV#_COLOR" [0x0C3, 0x0CB, 0x0D3, 0x0DB, 0x0F3, 0x0FB] {
        RED 0..8 Number, GREEN 8..16 Number, BLUE 16..24 Number, ALPHA 24..32 Number,
    }
    /// What a stage's result is multiplied by.
    State texenv_scale "TEXENV#_SCALE" [0x0C4, 0x0CC, 0x0D4, 0x0DC, 0x0F4, 0x0FC] {
        RGB 0..2 CombinerScale::KIND, ALPHA 16..18 CombinerScale::KIND,
    }
    /// The fog mode, and which of the first four stages write the combiner buffer.
    State texenv_update_buffer "TEXENV_UPDATE_BUFFER" [0x0E0] {
        FOG_MODE 0..3 FogMode::KIND, DEPTH_DENSITY 3..4 Flag, RGB_STAGES 8..12 Bits, ALPHA_STAGES 12..16 Bits,
        FLIP_Z 16..17 Flag,
    }
    /// The colour of fog.
    State fog_color "FOG_COLOR" [0x0E1] { RED 0..8 Number, GREEN 8..16 Number, BLUE 16..24 Number }
    /// How fast gas becomes opaque.
    State gas_attenuation "GAS_ATTENUATION" [0x0E4] { VALUE 0..16 FLOAT16 }
    /// One over the greatest density of gas.
    State gas_accmax "GAS_ACCMAX" [0x0E5] { VALUE 0..16 FLOAT16 }
    /// Where the next fog table entry goes.
    State fog_lut_index "FOG_LUT_INDEX" [0x0E6] { INDEX 0..16 Number }
    /// Takes fog table entries, in 2048ths.
    Port fog_lut_data "FOG_LUT_DATA#" [0x0E8, 0x0E9, 0x0EA, 0x0EB, 0x0EC, 0x0ED, 0x0EE, 0x0EF] {
        DIFFERENCE 0..13 Signed, VALUE 13..24 Number,
    }
    /// The combiner buffer's first value.
    State texenv_buffer_color "TEXENV_BUFFER_COLOR" [0x0FD] {
        RED 0..8 Number, GREEN 8..16 Number, BLUE 16..24 Number, ALPHA 24..32 Number,
    }
}
