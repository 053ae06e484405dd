//! Registers 0x140 to 0x1FF: fragment lighting.

registers! { LIGHTING:
    /// A light's first specular colour.
    State light_specular0 "LIGHT#_SPECULAR0" [0x140, 0x150, 0x160, 0x170, 0x180, 0x190, 0x1A0, 0x1B0] {
        BLUE 0..8 Number, GREEN 10..18 Number, RED 20..28 Number,
    }
    /// A light's second specular colour.
    State light_specular1 "LIGHT#_SPECULAR1" [0x141, 0x151, 0x161, 0x171, 0x181, 0x191, 0x1A1, 0x1B1] {
        BLUE 0..8 Number, GREEN 10..18 Number, RED 20..28 Number,
    }
    /// A light's diffuse colour.
    State light_diffuse "LIGHT#_DIFFUSE" [0x142, 0x152, 0x162, 0x172, 0x182, 0x192, 0x1A2, 0x1B2] {
        BLUE 0..8 Number, GREEN 10..18 Number, RED 20..28 Number,
    }
    /// A light's ambient colour.
    State light_ambient "LIGHT#_AMBIENT" [0x143, 0x153, 0x163, 0x173, 0x183, 0x193, 0x1A3, 0x1B3] {
        BLUE 0..8 Number, GREEN 10..18 Number, RED 20..28 Number,
    }
    /// A light's position or direction.
    State light_xy "LIGHT#_XY" [0x144, 0x154, 0x164, 0x174, 0x184, 0x194, 0x1A4, 0x1B4] {
        X 0..16 FLOAT16, Y 16..32 FLOAT16,
    }
    /// The rest of that vector.
    State light_z "LIGHT#_Z" [0x145, 0x155, 0x165, 0x175, 0x185, 0x195, 0x1A5, 0x1B5] { Z 0..16 FLOAT16 }
    /// A spotlight's direction, negated, in 2048ths.
    State light_spotdir_xy "LIGHT#_SPOTDIR_XY" [0x146, 0x156, 0x166, 0x176, 0x186, 0x196, 0x1A6, 0x1B6] {
        X 0..13 Signed, Y 16..29 Signed,
    }
    /// The rest of that vector.
    State light_spotdir_z "LIGHT#_SPOTDIR_Z" [0x147, 0x157, 0x167, 0x177, 0x187, 0x197, 0x1A7, 0x1B7] { Z 0..13 Signed }
    /// A light's kind.
    State light_config "LIGHT#_CONFIG" [0x149, 0x159, 0x169, 0x179, 0x189, 0x199, 0x1A9, 0x1B9] {
        DIRECTIONAL 0..1 Flag, TWO_SIDED 1..2 Flag, GEOMETRIC0 2..3 Flag, GEOMETRIC1 3..4 Flag,
    }
    /// What is added to a light's scaled distance.
    State light_attenuation_bias "LIGHT#_ATTENUATION_BIAS" [0x14A, 0x15A, 0x16A, 0x17A, 0x18A, 0x19A, 0x1AA, 0x1BA] {
        VALUE 0..20 FLOAT20,
    }
    /// What a light's distance is multiplied by.
    State light_attenuation_scale "LIGHT#_ATTENUATION_SCALE"
        [0x14B, 0x15B, 0x16B, 0x17B, 0x18B, 0x19B, 0x1AB, 0x1BB] { VALUE 0..20 FLOAT20 }
    /// The colour that the lights add to.
    State lighting_ambient "LIGHTING_AMBIENT" [0x1C0] { BLUE 0..8 Number, GREEN 10..18 Number, RED 20..28 Number }
    /// How many lights are on.
    State lighting_num_lights "LIGHTING_NUM_LIGHTS" [0x1C2] { COUNT_MINUS_1 0..3 Number }
    /// The tables in use, shadows and bump mapping.
    State lighting_config0 "LIGHTING_CONFIG0" [0x1C3] {
        SHADOW 0..1 Flag, FRESNEL_PRIMARY 2..3 Flag, FRESNEL_SECONDARY 3..4 Flag, LAYERS 4..8 LightingLayers::KIND,
        SHADOW_PRIMARY 16..17 Flag, SHADOW_SECONDARY 17..18 Flag, SHADOW_INVERT 18..19 Flag, SHADOW_ALPHA 19..20 Flag,
        BUMP_UNIT 22..24 Number, SHADOW_UNIT 24..26 Number, CLAMP_HIGHLIGHTS 27..28 Flag,
        BUMP_MODE 28..30 BumpMode::KIND, KEEP_BUMP_Z 30..31 Flag,
    }
    /// Switches parts of lighting off. The masks have a bit for each light.
    State lighting_config1 "LIGHTING_CONFIG1" [0x1C4] {
        NO_SHADOW 0..8 Bits, NO_SPOT 8..16 Bits, NO_D0 16..17 Flag, NO_D1 17..18 Flag, NO_FRESNEL 19..20 Flag,
        NO_BLUE 20..21 Flag, NO_GREEN 21..22 Flag, NO_RED 22..23 Flag, NO_DISTANCE 24..32 Bits,
    }
    /// Where the next lighting table entry goes.
    State lighting_lut_index "LIGHTING_LUT_INDEX" [0x1C5] {
        INDEX 0..8 Number, TABLE 8..13 LightingTable::KIND,
    }
    /// Switches fragment lighting off.
    State lighting_enable1 "LIGHTING_ENABLE1" [0x1C6] { DISABLE 0..1 Flag }
    /// Takes lighting table entries: a value in 4096ths, and a difference in 2048ths.
    Port lighting_lut_data "LIGHTING_LUT_DATA#" [0x1C8, 0x1C9, 0x1CA, 0x1CB, 0x1CC, 0x1CD, 0x1CE, 0x1CF] {
        VALUE 0..12 Number, DIFFERENCE 12..23 Number, FALLING 23..24 Flag,
    }
    /// Which tables take a signed input.
    State lighting_lutinput_abs "LIGHTING_LUTINPUT_ABS" [0x1D0] {
        D0 1..2 Flag, D1 5..6 Flag, SPOT 9..10 Flag, FRESNEL 13..14 Flag, BLUE 17..18 Flag, GREEN 21..22 Flag,
        RED 25..26 Flag,
    }
    /// The angle that indexes each table.
    State lighting_lutinput_select "LIGHTING_LUTINPUT_SELECT" [0x1D1] {
        D0 0..3 LookupInput::KIND, D1 4..7 LookupInput::KIND, SPOT 8..11 LookupInput::KIND,
        FRESNEL 12..15 LookupInput::KIND, BLUE 16..19 LookupInput::KIND, GREEN 20..23 LookupInput::KIND,
        RED 24..27 LookupInput::KIND,
    }
    /// What each table's result is multiplied by.
    State lighting_lutinput_scale "LIGHTING_LUTINPUT_SCALE" [0x1D2] {
        D0 0..3 LookupScale::KIND, D1 4..7 LookupScale::KIND, SPOT 8..11 LookupScale::KIND,
        FRESNEL 12..15 LookupScale::KIND, BLUE 16..19 LookupScale::KIND, GREEN 20..23 LookupScale::KIND,
        RED 24..27 LookupScale::KIND,
    }
    /// The light in each slot.
    State lighting_light_permutation "LIGHTING_LIGHT_PERMUTATION" [0x1D9] {
        SLOT0 0..3 Number, SLOT1 4..7 Number, SLOT2 8..11 Number, SLOT3 12..15 Number, SLOT4 16..19 Number,
        SLOT5 20..23 Number, SLOT6 24..27 Number, SLOT7 28..31 Number,
    }
}
