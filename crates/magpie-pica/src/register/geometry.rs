//! Registers 0x200 to 0x2FF: vertex arrays, draws, jumps and the shader units.
//!
//! Instance 0 of a `#SH` register is the vertex shader's, and instance 1 the geometry shader's.

registers! { GEOMETRY:
    /// The address that vertex and index arrays are relative to. Its lowest bit is ignored.
    State attribbuffers_loc "ATTRIBBUFFERS_LOC" [0x200] { ADDRESS 0..29 Address }
    /// The types of attributes 0 to 7.
    State attribbuffers_format_low "ATTRIBBUFFERS_FORMAT_LOW" [0x201] {
        ATTRIBUTE0 0..4 AttributeFormat::KIND, ATTRIBUTE1 4..8 AttributeFormat::KIND,
        ATTRIBUTE2 8..12 AttributeFormat::KIND, ATTRIBUTE3 12..16 AttributeFormat::KIND,
        ATTRIBUTE4 16..20 AttributeFormat::KIND, ATTRIBUTE5 20..24 AttributeFormat::KIND,
        ATTRIBUTE6 24..28 AttributeFormat::KIND, ATTRIBUTE7 28..32 AttributeFormat::KIND,
    }
    /// The types of attributes 8 to 11, the fixed attributes, and the count.
    State attribbuffers_format_high "ATTRIBBUFFERS_FORMAT_HIGH" [0x202] {
        ATTRIBUTE8 0..4 AttributeFormat::KIND, ATTRIBUTE9 4..8 AttributeFormat::KIND,
        ATTRIBUTE10 8..12 AttributeFormat::KIND, ATTRIBUTE11 12..16 AttributeFormat::KIND, FIXED 16..28 Bits,
        COUNT_MINUS_1 28..32 Number,
    }
    /// Where a vertex array begins.
    State attribbuffer_offset "ATTRIBBUFFER#_OFFSET"
        [0x203, 0x206, 0x209, 0x20C, 0x20F, 0x212, 0x215, 0x218, 0x21B, 0x21E, 0x221, 0x224] { OFFSET 0..28 Bits }
    /// An array's first entries: an attribute, or 12 to 15 for 4 to 16 bytes of padding.
    State attribbuffer_config1 "ATTRIBBUFFER#_CONFIG1"
        [0x204, 0x207, 0x20A, 0x20D, 0x210, 0x213, 0x216, 0x219, 0x21C, 0x21F, 0x222, 0x225] {
        ENTRY0 0..4 Number, ENTRY1 4..8 Number, ENTRY2 8..12 Number, ENTRY3 12..16 Number, ENTRY4 16..20 Number,
        ENTRY5 20..24 Number, ENTRY6 24..28 Number, ENTRY7 28..32 Number,
    }
    /// An array's last entries, its stride and its number of entries.
    State attribbuffer_config2 "ATTRIBBUFFER#_CONFIG2"
        [0x205, 0x208, 0x20B, 0x20E, 0x211, 0x214, 0x217, 0x21A, 0x21D, 0x220, 0x223, 0x226] {
        ENTRY8 0..4 Number, ENTRY9 4..8 Number, ENTRY10 8..12 Number, ENTRY11 12..16 Number, STRIDE 16..24 Number,
        COUNT 28..32 Number,
    }
    /// Where the indices begin, and their size.
    State indexbuffer_config "INDEXBUFFER_CONFIG" [0x227] { OFFSET 0..28 Bits, FORMAT 31..32 IndexFormat::KIND }
    /// How many vertices a draw has.
    State numvertices "NUMVERTICES" [0x228] { COUNT 0..32 Number }
    /// Switches the geometry shader on.
    State geostage_config "GEOSTAGE_CONFIG" [0x229] {
        GEOMETRY_SHADER 0..2 GeometryStage::KIND, TRIANGLE_ELEMENTS 8..9 Flag, VARIABLE_SIZE 31..32 Flag,
    }
    /// The first vertex of a draw without indices.
    State vertex_offset "VERTEX_OFFSET" [0x22A] { FIRST 0..32 Number }
    /// Configures the cache of shaded vertices.
    State post_vertex_cache_num "POST_VERTEX_CACHE_NUM" [0x22D] { ENTRIES 0..8 Bits }
    /// Draws consecutive vertices.
    Trigger drawarrays "DRAWARRAYS" [0x22E] {}
    /// Draws indexed vertices.
    Trigger drawelements "DRAWELEMENTS" [0x22F] {}
    /// Clears the cache of shaded vertices.
    Trigger vtx_func "VTX_FUNC" [0x231] {}
    /// The fixed attribute to set, or 15 for immediate vertices.
    State fixedattrib_index "FIXEDATTRIB_INDEX" [0x232] { INDEX 0..4 Number }
    /// Takes attributes, as three words each.
    Port fixedattrib_data "FIXEDATTRIB_DATA#" [0x233, 0x234, 0x235] {}
    /// The size of a list to jump to.
    State cmdbuf_size "CMDBUF_SIZE#" [0x238, 0x239] { SIZE_DIV_8 0..21 Number }
    /// The address of a list to jump to.
    State cmdbuf_addr "CMDBUF_ADDR#" [0x23A, 0x23B] { ADDRESS 0..29 Address }
    /// Continues with that list.
    Trigger cmdbuf_jump "CMDBUF_JUMP#" [0x23C, 0x23D] {}
    /// How many attributes make a vertex.
    State vsh_num_attr "VSH_NUM_ATTR" [0x242] { COUNT_MINUS_1 0..4 Number }
    /// Stops vertex shader uploads from reaching the geometry unit too.
    State vsh_com_mode "VSH_COM_MODE" [0x244] { SEPARATE 0..1 Flag }
    /// Selects configuration mode, in which nothing may be drawn.
    State start_draw_func0 "START_DRAW_FUNC0" [0x245] { CONFIGURING 0..1 Flag }
    /// How many outputs the vertex shader has.
    State vsh_outmap_total "VSH_OUTMAP_TOTAL#" [0x24A, 0x251] from 1 { COUNT_MINUS_1 0..4 Number }
    /// How vertices reach the geometry shader.
    State gsh_misc0 "GSH_MISC0" [0x252] {
        MODE 0..2 GeometryInput::KIND, VERTICES_MINUS_1 8..12 Number, STRIDE_MINUS_1 12..16 Number,
        FIRST_UNIFORM 16..24 Number, TO_UNIFORMS 24..25 Flag,
    }
    /// The kind of draw that follows.
    State geostage_config2 "GEOSTAGE_CONFIG2" [0x253] { ARRAYS 0..1 Flag, TRIANGLE_ELEMENTS 8..9 Flag }
    /// How many vertices of a variable-size primitive keep all their outputs.
    State gsh_misc1 "GSH_MISC1" [0x254] { FULL_VERTICES_MINUS_1 0..5 Number }
    /// How vertices form triangles.
    State primitive_config "PRIMITIVE_CONFIG" [0x25E] {
        OUTPUTS_MINUS_1 0..4 Number, MODE 8..10 Primitive::KIND,
    }
    /// Forgets the vertices of an unfinished strip or fan.
    Trigger restart_primitive "RESTART_PRIMITIVE" [0x25F] { START 0..1 Flag }
    /// A shader's boolean uniforms.
    State sh_booluniform "#SH_BOOLUNIFORM" [0x2B0, 0x280] { BITS 0..16 Bits }
    /// A vertex shader loop: its repeats, its counter's start and its step.
    State vsh_intuniform_i "VSH_INTUNIFORM_I#" [0x2B1, 0x2B2, 0x2B3, 0x2B4] {
        X 0..8 Number, Y 8..16 Number, Z 16..24 Number, W 24..32 Number,
    }
    /// A geometry shader loop: its repeats, its counter's start and its step.
    State gsh_intuniform_i "GSH_INTUNIFORM_I#" [0x281, 0x282, 0x283, 0x284] {
        X 0..8 Number, Y 8..16 Number, Z 16..24 Number, W 24..32 Number,
    }
    /// How many inputs a shader has.
    State sh_inputbuffer_config "#SH_INPUTBUFFER_CONFIG" [0x2B9, 0x289] {
        COUNT_MINUS_1 0..4 Number, TO_UNIFORMS 8..16 Number, MODE 24..32 Bits,
    }
    /// Where a shader begins.
    State sh_entrypoint "#SH_ENTRYPOINT" [0x2BA, 0x28A] { WORD 0..16 Number }
    /// The input registers of attributes 0 to 7.
    State sh_attributes_permutation_low "#SH_ATTRIBUTES_PERMUTATION_LOW" [0x2BB, 0x28B] {
        ATTRIBUTE0 0..4 Number, ATTRIBUTE1 4..8 Number, ATTRIBUTE2 8..12 Number, ATTRIBUTE3 12..16 Number,
        ATTRIBUTE4 16..20 Number, ATTRIBUTE5 20..24 Number, ATTRIBUTE6 24..28 Number, ATTRIBUTE7 28..32 Number,
    }
    /// The input registers of attributes 8 to 15.
    State sh_attributes_permutation_high "#SH_ATTRIBUTES_PERMUTATION_HIGH" [0x2BC, 0x28C] {
        ATTRIBUTE8 0..4 Number, ATTRIBUTE9 4..8 Number, ATTRIBUTE10 8..12 Number, ATTRIBUTE11 12..16 Number,
        ATTRIBUTE12 16..20 Number, ATTRIBUTE13 20..24 Number, ATTRIBUTE14 24..28 Number, ATTRIBUTE15 28..32 Number,
    }
    /// Which output registers a shader has.
    State sh_outmap_mask "#SH_OUTMAP_MASK" [0x2BD, 0x28D] { OUTPUTS 0..16 Bits }
    /// Ends an upload of code.
    Trigger sh_codetransfer_end "#SH_CODETRANSFER_END" [0x2BF, 0x28F] {}
    /// Where the next float uniform goes, and whether it comes as float32.
    State sh_floatuniform_config "#SH_FLOATUNIFORM_CONFIG" [0x2C0, 0x290] { INDEX 0..8 Number, FLOAT32 31..32 Flag }
    /// Where the next instruction goes.
    State sh_codetransfer_config "#SH_CODETRANSFER_CONFIG" [0x2CB, 0x29B] { INDEX 0..12 Number }
    /// Where the next operand descriptor goes.
    State sh_opdescs_config "#SH_OPDESCS_CONFIG" [0x2D5, 0x2A5] { INDEX 0..12 Number }
    /// Takes the vertex shader's float uniforms, w first.
    Port vsh_floatuniform_data "VSH_FLOATUNIFORM_DATA#" [0x2C1, 0x2C2, 0x2C3, 0x2C4, 0x2C5, 0x2C6, 0x2C7, 0x2C8] {}
    /// Takes the vertex shader's instructions.
    Port vsh_codetransfer_data "VSH_CODETRANSFER_DATA#" [0x2CC, 0x2CD, 0x2CE, 0x2CF, 0x2D0, 0x2D1, 0x2D2, 0x2D3] {}
    /// Takes the vertex shader's operand descriptors.
    Port vsh_opdescs_data "VSH_OPDESCS_DATA#" [0x2D6, 0x2D7, 0x2D8, 0x2D9, 0x2DA, 0x2DB, 0x2DC, 0x2DD] {}
    /// Takes the geometry shader's float uniforms, w first.
    Port gsh_floatuniform_data "GSH_FLOATUNIFORM_DATA#" [0x291, 0x292, 0x293, 0x294, 0x295, 0x296, 0x297, 0x298] {}
    /// Takes the geometry shader's instructions.
    Port gsh_codetransfer_data "GSH_CODETRANSFER_DATA#" [0x29C, 0x29D, 0x29E, 0x29F, 0x2A0, 0x2A1, 0x2A2, 0x2A3] {}
    /// Takes the geometry shader's operand descriptors.
    Port gsh_opdescs_data "GSH_OPDESCS_DATA#" [0x2A6, 0x2A7, 0x2A8, 0x2A9, 0x2AA, 0x2AB, 0x2AC, 0x2AD] {}
}
