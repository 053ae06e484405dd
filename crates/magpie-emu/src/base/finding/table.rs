//! The table of codes, which also gives `magpie explain` and `docs/findings.md` their words.

use super::code::{Entry, Harm};

macro_rules! codes {
    ($($code:ident $name:literal $harm:ident { rule: $rule:literal, $($column:ident: $text:literal,)* })*) => {
        /// A kind of mistake. It displays as its stable name, and parses from it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $rule] $code,)*
        }

        impl Code {
            /// Every code, by topic.
            pub const ALL: &[Self] = &[$(Self::$code),*];

            pub(super) fn entry(self) -> &'static Entry {
                static ENTRIES: &[Entry] =
                    &[$(Entry { name: $name, harm: Harm::$harm, rule: $rule, $($column: $text),* }),*];
                &ENTRIES[self as usize]
            }
        }
    };
}

codes! {
    MissingFinalize "missing-finalize" Hang {
        rule: "A submitted list ends without a write of a value other than zero to FINALIZE.",
        effect: "the GPU never raises its interrupt, and the program waits for ever",
        remedy: "end the list with a write of 0x12345678 to FINALIZE, within the size that is submitted",
        example: "list {\n  FRAMEBUFFER_FLUSH start\n  FINALIZE 0\n}",
        source: "3dbrew, GPU/Internal Registers; GBATEK, GPUREG_IRQ_REQ",
    }
    FinalizeDropped "finalize-dropped" Hang {
        rule: "A list's size is no multiple of 16 bytes, and FINALIZE lies in the bytes past the last multiple.",
        effect: "those bytes are dropped, so the GPU never raises its interrupt",
        remedy: "pad the list to 16 bytes with a second FINALIZE",
        example: "load 0x20000000 list {\n  FINALIZE 0x12345678\n}\nrun_list 0x20000000 8",
        source: "3dbrew, GPU/Internal Registers; GBATEK, GPUREG_CMDBUF_SIZE",
    }
    EndlessJump "endless-jump" Hang {
        rule: "A list's jumps form a cycle, or run over 16,777,216 words.",
        effect: "the GPU never reaches FINALIZE, and hangs",
        remedy: "make the last list of the chain end with FINALIZE",
        example: "load 0x20000000 list {\n  CMDBUF_ADDR0 address=0x20000000\n  CMDBUF_SIZE0 4\n  CMDBUF_JUMP0 1\n  \
            FINALIZE 0x12345678\n}\nrun_list 0x20000000 32",
        source: "3dbrew, GPU/Internal Registers",
    }
    CommandsAfterFinalize "commands-after-finalize" Risk {
        rule: "Commands other than padding follow FINALIZE in a list.",
        effect: "they never run",
        remedy: "move FINALIZE to the end of the list, or submit the rest as a list of its own",
        example: "FINALIZE 0x12345678\nDRAWARRAYS 1",
        source: "3dbrew, GPU/Internal Registers",
    }
    NanInUse "nan-in-use" Hang {
        rule: "At a draw, a float register that is in use holds a NaN, or a vertex's position is NaN while a uniform \
            or an attribute from the list is.",
        effect: "the GPU can hang",
        remedy: "look for a division of zero by zero or an unset value, often in a matrix or the viewport",
        example: "VIEWPORT_WIDTH 0x7fffff\nDRAWARRAYS 1",
        source: "3dbrew, GPU/Internal Registers",
    }
    NanPosition "nan-position" Risk {
        rule: "A shader gives a vertex a position with a NaN that comes from a vertex array, or from arithmetic.",
        effect: "the result is not documented, and the GPU may hang",
        remedy: "look for unset vertex data, or for an infinity that is subtracted from another",
        example: "rcp r0, c0  # c0 is zero\nadd o0, r0, -r0",
        source: "3dbrew, GPU/Internal Registers, which speaks only of NaNs in commands",
    }
    DrawInConfigurationMode "draw-in-configuration-mode" WrongResult {
        rule: "A draw starts while START_DRAW_FUNC0 selects configuration mode.",
        effect: "the draw is not rendered properly",
        remedy: "write 0 to START_DRAW_FUNC0 just before the draw, and 1 just after it",
        example: "START_DRAW_FUNC0 configuring\nDRAWARRAYS 1",
        source: "3dbrew, GPU/Internal Registers",
    }
    EmptyDraw "empty-draw" Risk {
        rule: "A draw of arrays or of indices has no vertices.",
        effect: "it is reported to hang, though emulators skip it",
        remedy: "leave the draw out when there is nothing to draw",
        example: "NUMVERTICES count=0\nDRAWARRAYS 1",
        source: "A comment in the source of one homebrew game; no document covers it",
    }
    ReservedValue "reserved-value" Risk {
        rule: "A register field that a draw, a transfer or a screen uses holds a value that no document defines.",
        effect: "the result is not documented, and may differ from Magpie's",
        remedy: "use one of the values in docs/registers.md",
        example: "TEXENV0_SOURCE rgb0=7\nDRAWARRAYS 1",
        source: "3dbrew, GPU/Internal Registers and GPU/External Registers",
    }
    DrawTooLarge "draw-too-large" Risk {
        rule: "A draw is past one of Magpie's limits: 1,048,576 vertices, 128 MiB of triangles, or 67,108,864 \
            shader steps.",
        effect: "the draw takes several frames, and Magpie leaves out all or part of it",
        remedy: "check the vertex count, or split the draw",
        example: "NUMVERTICES count=0xffffffff\nDRAWARRAYS 1",
        source: "Magpie's own limits",
    }
    AddressOutsideMemory "address-outside-memory" Hang {
        rule: "A list, a vertex or index array, a texture, a render buffer, a transfer, a load or a screen lies \
            wholly or partly outside VRAM and FCRAM.",
        effect: "the GPU hangs, or shows garbage",
        remedy: "give the GPU physical addresses (osConvertVirtToPhys) of memory from linearAlloc or vramAlloc, \
            and check the size",
        example: "run_list 0x14000000 4096",
        source: "3dbrew, Memory layout; LumaTeam/Luma3DS pull 781",
    }
    BufferOutsideVram "buffer-outside-vram" Risk {
        rule: "A draw uses a colour or depth buffer that lies in FCRAM.",
        effect: "pixels are lost",
        remedy: "allocate render buffers, and textures that are drawn to, with vramAlloc",
        example: "COLORBUFFER_LOC address=0x20000000\nDRAWARRAYS 1",
        source: "devkitPro/citro3d issue 40",
    }
    BuffersOverlap "buffers-overlap" Risk {
        rule: "A draw uses a colour buffer and a depth buffer that share memory.",
        effect: "each overwrites the other",
        remedy: "give each buffer width × height × the bytes of its own format",
        example: "COLORBUFFER_LOC address=0x18000000\nDEPTHBUFFER_LOC address=0x18000400\nDRAWARRAYS 1",
        source: "citra-emu/citra pull 2834",
    }
    MissingFlush "missing-flush" Risk {
        rule: "Drawn pixels are not flushed before their buffer is read, invalidated or swapped for another.",
        effect: "the last pixels stay in the framebuffer cache, and are lost",
        remedy: "write 1 to FRAMEBUFFER_FLUSH after the last draw to a buffer",
        example: "DRAWARRAYS 1\nFRAMEBUFFER_INVALIDATE start",
        source: "3dbrew, GPU/Internal Registers, GPUREG_FRAMEBUFFER_FLUSH",
    }
    MissingInvalidate "missing-invalidate" Risk {
        rule: "A render buffer is changed by a fill, a transfer or the CPU, and is drawn to again before the \
            framebuffer cache is invalidated.",
        effect: "old pixels come back from the cache",
        remedy: "write 1 to FRAMEBUFFER_INVALIDATE before the first draw after the change",
        example: "fill 0x18000000 384000 0\nlist {\n  DRAWARRAYS 1\n  FINALIZE 0x12345678\n}",
        source: "3dbrew, GPU/Internal Registers, GPUREG_FRAMEBUFFER_INVALIDATE",
    }
    StaleTextureCache "stale-texture-cache" Risk {
        rule: "A texture that was sampled is replaced, and is sampled again before the texture cache is cleared.",
        effect: "old texels are drawn",
        remedy: "set clear_cache in TEXUNIT_CONFIG before the draw; with citro3d, bind the texture again",
        example: "load 0x20100000 hex ff0000ff  # the bound texture\nlist {\n  DRAWARRAYS 1\n  FINALIZE 0x12345678\n}",
        source: "devkitPro/citro3d issue 71",
    }
    OutputNotWritten "output-not-written" Hang {
        rule: "For some vertex, a shader does not write a component that the output map names.",
        effect: "the GPU hangs",
        remedy: "write every mapped component on every path, or map it as unused",
        example: "mov o1.xyz, v1  # all of o1 is mapped\nend",
        source: "3dbrew, GPU/Pitfalls",
    }
    OutputWrittenTwice "output-written-twice" Hang {
        rule: "For some vertex, a shader writes a component that the output map names more than once.",
        effect: "the GPU hangs",
        remedy: "build the value in a temporary register, and write the output once",
        example: "mov o1, v1\nmov o1.w, c0",
        source: "3dbrew, GPU/Pitfalls",
    }
    ConsecutiveMova "consecutive-mova" Hang {
        rule: "Two MOVA instructions run one after the other.",
        effect: "the GPU hangs",
        remedy: "put a NOP between them, or set both components with one MOVA",
        example: "mova a0.x, v1\nmova a0.y, v2",
        source: "3dbrew, GPU/Pitfalls; picasso's manual",
    }
    TwoInputs "two-inputs" WrongResult {
        rule: "One instruction reads two different input registers.",
        effect: "the instruction gives a wrong result",
        remedy: "move one of the inputs to a temporary register first",
        example: "add r0, v0, v1",
        source: "devkitPro/picasso issue 6",
    }
    BreakOutsideLoop "break-outside-loop" Hang {
        rule: "BREAK, or a BREAKC that is taken, runs when no loop is open.",
        effect: "the GPU hangs",
        remedy: "break only inside a loop; leave other code with a jump",
        example: "break\nend",
        source: "3dbrew, GPU/Shader Instruction Set",
    }
    EndlessShader "endless-shader" Hang {
        rule: "A shader runs over 1,048,576 instructions for one vertex without reaching END.",
        effect: "the GPU hangs",
        remedy: "make sure that each backward jump is left for every vertex",
        example: "again:\njmpu !b0, again",
        source: "3dbrew, GPU/Shader Instruction Set",
    }
    ShaderPastCode "shader-past-code" Risk {
        rule: "A shader runs past the code that was uploaded, without END.",
        effect: "it runs whatever the program memory holds",
        remedy: "end every path with END, and check the entry point",
        example: "shader vertex {\n  mov o0, v0\n}",
        source: "devkitPro/picasso issue 34",
    }
    ShaderStackOverflow "shader-stack-overflow" Risk {
        rule: "A shader nests more than 4 calls, 4 loops or 8 ifs.",
        effect: "the oldest entry is lost, so the shader does not return to it",
        remedy: "nest less deeply, by inlining a procedure or joining conditions",
        example: ".proc fourth  # reached through four calls\n  call fifth\n.end",
        source: "3dbrew, GPU/Shader Instruction Set",
    }
    UndefinedOpcode "undefined-opcode" Risk {
        rule: "A shader runs an instruction that no document defines, or a vertex shader runs EMIT.",
        effect: "the result is not documented",
        remedy: "check the entry point, and that the whole program is uploaded",
        example: ".word 0x40000000",
        source: "3dbrew, GPU/Shader Instruction Set",
    }
    VertexShaderTooLong "vertex-shader-too-long" Risk {
        rule: "A vertex shader can reach an instruction past the 512th.",
        effect: "the vertex units are thought to hold only 512 instructions, and libctru sends no more",
        remedy: "put vertex shaders first in a .shbin, and keep them within 512 instructions",
        example: "VSH_ENTRYPOINT word=512",
        source: "libctru, source/gpu/shaderProgram.c; 3dbrew, GPU/Shader Instruction Set",
    }
    GeometryCodeLeftBehind "geometry-code-left-behind" Hang {
        rule: "The geometry shader is switched off, and the fourth shader unit does not hold the vertex program \
            that a draw runs.",
        effect: "that unit runs vertices with the geometry shader's code, and the GPU hangs",
        remedy: "send the vertex program again after clearing GEOSTAGE_CONFIG and VSH_COM_MODE",
        example: "GEOSTAGE_CONFIG geometry_shader=off\nVSH_COM_MODE 0\nDRAWARRAYS 1",
        source: "devkitPro/citro3d commit 46117ec",
    }
    StrideMismatch "stride-mismatch" Hang {
        rule: "A vertex buffer's stride differs from the size of its attributes and padding entries.",
        effect: "the GPU hangs, or draws nothing",
        remedy: "make the stride the size of a vertex, and cover unused bytes with padding entries",
        example: "ATTRIBBUFFERS_FORMAT_LOW attribute0=f32x3\nATTRIBBUFFER0_CONFIG2 stride=16 count=1",
        source: "3dbrew, GPU/Pitfalls",
    }
    AttributeCountMismatch "attribute-count-mismatch" Risk {
        rule: "The attribute loader and the vertex shader's unit disagree on the number of attributes.",
        effect: "the shader gets wrong inputs",
        remedy: "give ATTRIBBUFFERS_FORMAT_HIGH, VSH_NUM_ATTR and VSH_INPUTBUFFER_CONFIG the same count",
        example: "ATTRIBBUFFERS_FORMAT_HIGH count_minus_1=1\nVSH_NUM_ATTR count_minus_1=2",
        source: "3dbrew, GPU/Internal Registers, GPUREG_VSH_NUM_ATTR",
    }
    OutputCountMismatch "output-count-mismatch" Risk {
        rule: "A shader's output mask and the registers that count its outputs disagree.",
        effect: "later stages get wrong outputs",
        remedy: "set VSH_OUTMAP_TOTAL1 and 2, SH_OUTMAP_TOTAL and PRIMITIVE_CONFIG from the bits of the mask",
        example: "VSH_OUTMAP_MASK outputs=0x7\nVSH_OUTMAP_TOTAL1 count_minus_1=1",
        source: "3dbrew, GPU/Internal Registers, GPUREG_VSH_OUTMAP_TOTAL1",
    }
    TextureSize "texture-size" Risk {
        rule: "A side of a sampled texture is no power of two from 8 to 1024.",
        effect: "the result is not documented, and citro3d refuses such a texture",
        remedy: "pad the image to a power of two, and scale its coordinates",
        example: "TEXUNIT0_DIM width=96 height=64",
        source: "citro3d, source/texture.c",
    }
    MipmapTooSmall "mipmap-too-small" Risk {
        rule: "A sampled texture's mip levels reach below 8×8.",
        effect: "distant surfaces show garbage",
        remedy: "lower max_level, so that the shorter side of the last level is 8",
        example: "TEXUNIT0_DIM width=64 height=64\nTEXUNIT0_LOD max_level=4",
        source: "isledecomp/isle-portable pull 878",
    }
    TextureNeverWritten "texture-never-written" Risk {
        rule: "A sampled texture lies in VRAM that nothing has written.",
        effect: "the draw samples whatever VRAM held",
        remedy: "copy the texture to VRAM, and let the copy finish before the draw",
        example: "TEXUNIT0_ADDR1 address=0x18500000  # no copy goes there\nDRAWARRAYS 1",
        source: "devkitPro/citro3d issue 72",
    }
    CubeFaceOrder "cube-face-order" WrongResult {
        rule: "A cube map's first face is not the lowest in memory, or not in the same 32 MiB, so that the \
            address of another face cannot be expressed.",
        effect: "some faces are garbage",
        remedy: "allocate the six faces as one block, with the first face lowest",
        example: "TEXUNIT0_ADDR1 address=0x20105000\nTEXUNIT0_ADDR2 address=0x20104000",
        source: "devkitPro/citro3d issue 69",
    }
    L4TextureInVram "l4-texture-in-vram" Hang {
        rule: "An L4 texture in VRAM is bound to unit 1. Other units and other 4-bit formats are unconfirmed, \
            and are not reported.",
        effect: "the GPU hangs, sooner or later",
        remedy: "keep the texture in FCRAM, or use another unit or format",
        example: "TEXUNIT1_TYPE format=l4\nTEXUNIT1_ADDR address=0x18200000",
        source: "3dbrew, GPU/Pitfalls, revision 23703",
    }
    FillOutsideVram "fill-outside-vram" Risk {
        rule: "A fill lies wholly or partly outside VRAM.",
        effect: "the fill reports that it is done, and writes nothing there",
        remedy: "clear FCRAM with the CPU, or move the buffer to VRAM",
        example: "write FILL0_START address=0x20000000\nwrite FILL0_END address=0x20001000\nwrite FILL0_CONTROL busy",
        source: "3dbrew, GPU/External Registers",
    }
    FillEndsBeforeStart "fill-ends-before-start" Risk {
        rule: "A fill's end lies before its start.",
        effect: "the system refuses the fill, and no interrupt comes",
        remedy: "give the address after the buffer as the end, not the buffer's size",
        example: "write FILL0_START address=0x18001000\nwrite FILL0_END address=0x18000000\nwrite FILL0_CONTROL busy",
        source: "3dbrew, GSP Shared Memory",
    }
    TransferFormats "transfer-formats" Hang {
        rule: "A display transfer has formats that the engine cannot convert. RGBA8 converts to any format, \
            RGB8 only to itself, and 16-bit formats only to each other.",
        effect: "the transfer never finishes",
        remedy: "render to RGBA8, or give the output a format of the input's size",
        example: "write TRANSFER_FLAGS input_format=rgb565 output_format=rgb8",
        source: "3dbrew, GPU/External Registers; GBATEK, GPU_MEMCOPY_FLAGS",
    }
    TransferFormatsDisputed "transfer-formats-disputed" Risk {
        rule: "A display transfer from rows to tiles narrows RGBA8, or widens a 16-bit format to RGBA8. The sources \
            disagree: GBATEK allows only the first, and KYGX only the second.",
        effect: "the transfer may never finish",
        remedy: "tile the image in the format that it has, or convert it with the CPU",
        example: "write TRANSFER_FLAGS to_tiled input_format=rgba8 output_format=rgb565",
        source: "GBATEK, GPU_MEMCOPY_FLAGS; kynex7510/KYGX, DisplayTransfer.h",
    }
    TransferTooSmall "transfer-too-small" Hang {
        rule: "A display transfer is narrower than 64 pixels, or has under 16 rows from tiles to rows, or under \
            32 from tiles to tiles.",
        effect: "the transfer never finishes",
        remedy: "convert small images with the CPU, or pad them",
        example: "write TRANSFER_OUTPUT_SIZE width=32 height=32",
        source: "3dbrew, GPU/External Registers; xerpi/sf2dlib issue 41",
    }
    TransferAlignment "transfer-alignment" Hang {
        rule: "A display transfer's width is not aligned. From tiles to rows it is a multiple of 8 pixels, or of 16 \
            from RGB8, and so is half of it in a downscale. From tiles to tiles it is a multiple of 64, or of 128 \
            from a 16-bit format. In 32×32 blocks, both sides are multiples of 32.",
        effect: "the transfer can hang, or gives garbage",
        remedy: "pad the image's width",
        example: "write TRANSFER_FLAGS input_format=rgb8 output_format=rgb8\nwrite TRANSFER_OUTPUT_SIZE width=72 \
            height=64",
        source: "kynex7510/KYGX, DisplayTransfer.h; GBATEK, GPU_MEMCOPY_DISPLAY_SIZE; 3dbrew, GPU/External Registers",
    }
    TransferEnlarges "transfer-enlarges" Risk {
        rule: "A display transfer's output is wider or higher than its input.",
        effect: "the output is garbage",
        remedy: "give the output at most the input's size; the engine only shrinks",
        example: "write TRANSFER_INPUT_SIZE width=240 height=320\nwrite TRANSFER_OUTPUT_SIZE width=240 height=400",
        source: "3dbrew, GPU/External Registers",
    }
    MissingCropFlag "missing-crop-flag" Risk {
        rule: "A display transfer's output is narrower than its input, or a texture copy has a gap, and \
            TRANSFER_FLAGS lacks crop.",
        effect: "the rows of the output are misaligned",
        remedy: "set crop (bit 2) in TRANSFER_FLAGS",
        example: "write TRANSFER_INPUT_SIZE width=256 height=400\nwrite TRANSFER_OUTPUT_SIZE width=240 \
            height=400\nwrite TRANSFER_FLAGS output_format=rgb8",
        source: "3dbrew, GPU/External Registers",
    }
    CopyTooSmall "copy-too-small" Hang {
        rule: "A texture copy moves under 16 bytes, or under 192 with a gap.",
        effect: "the copy never finishes",
        remedy: "copy more at once, or use the CPU",
        example: "block_copy 0x20000000 32 32 0x18000000 0 0 128",
        source: "3dbrew, GPU/External Registers; citra-emu/citra pull 2809",
    }
    CopyZeroWidth "copy-zero-width" Hang {
        rule: "A side of a texture copy has a gap and a line width of 0.",
        effect: "the copy never finishes",
        remedy: "give the side a line width, or a gap of 0",
        example: "write COPY_OUTPUT_LINE width_div_16=0 gap_div_16=4",
        source: "3dbrew, GPU/External Registers; citra-emu/citra pull 2809",
    }
    MisalignedAddress "misaligned-address" WrongResult {
        rule: "An address of a texture copy, a display transfer or a fill is not aligned to 16 bytes.",
        effect: "the unit works from the 16-byte boundary below it",
        remedy: "align the buffer to 16 bytes",
        example: "write TRANSFER_INPUT address=0x20000008",
        source: "citra-emu/citra issue 1336; GBATEK, GPU_MEMCOPY_SRC_ADDR",
    }
    ScreenFormatMismatch "screen-format-mismatch" Risk {
        rule: "A screen reads its framebuffer in another format than the display transfer wrote.",
        effect: "the screen shows noise",
        remedy: "give gfxSetScreenFormat and the transfer's output the same format",
        example: "transfer 0x18000000 rgba8 0x20300000 rgb8 240 400\nshow top 0x20300000 rgb565",
        source: "ProPaint/openairstrike, docs/3ds-port.md",
    }
}
