// Magpie: an emulator of the Nintendo 3DS GPU, and a builder for its command lists. MIT licence.
// `cargo xtask header` generates this file.
//
// - A function that can fail returns a magpie_status, and magpie_error_message() then says why.
// - A null pointer is refused, unless the function says otherwise or its length is 0. Any other pointer must be
//   aligned, valid for its length, and clear of the call's other arguments. No pointer is kept unless that is said.
// - A struct that begins with `size` may grow. Set `size` to its sizeof before each call, and zero the rest.
// - A handle may move between threads, and is used by one at a time. Handles share nothing.
// - Addresses are the console's physical ones.

#ifndef MAGPIE_H
#define MAGPIE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Whether the bytes of each of the source's components are reversed.
#define MAGPIE_GL_UNPACK_SWAP_BYTES 3312

// Whether a source bitmap's first pixel is a byte's lowest bit.
#define MAGPIE_GL_UNPACK_LSB_FIRST 3313

// The pixels in a row of the source, or 0 for the width.
#define MAGPIE_GL_UNPACK_ROW_LENGTH 3314

// The rows of the source to skip.
#define MAGPIE_GL_UNPACK_SKIP_ROWS 3315

// The pixels to skip in each row of the source.
#define MAGPIE_GL_UNPACK_SKIP_PIXELS 3316

// What the source's rows are aligned to: 1, 2, 4 or 8 bytes.
#define MAGPIE_GL_UNPACK_ALIGNMENT 3317

// Whether the bytes of each of the target's components are reversed.
#define MAGPIE_GL_PACK_SWAP_BYTES 3328

// Whether a target bitmap's first pixel is a byte's lowest bit.
#define MAGPIE_GL_PACK_LSB_FIRST 3329

// The pixels in a row of the target, or 0 for the width.
#define MAGPIE_GL_PACK_ROW_LENGTH 3330

// The rows of the target to skip.
#define MAGPIE_GL_PACK_SKIP_ROWS 3331

// The pixels to skip in each row of the target.
#define MAGPIE_GL_PACK_SKIP_PIXELS 3332

// What the target's rows are aligned to: 1, 2, 4 or 8 bytes.
#define MAGPIE_GL_PACK_ALIGNMENT 3333

// All of each triangle is drawn.
#define MAGPIE_INTERIOR_SOLID 0

// None of it is.
#define MAGPIE_INTERIOR_HOLLOW 1

// All of it is, with texture unit 0 laid over x and y.
#define MAGPIE_INTERIOR_PATTERN 2

// Parallel lines are.
#define MAGPIE_INTERIOR_HATCH 3

// Two sets of lines at right angles are.
#define MAGPIE_INTERIOR_CROSS_HATCH 4

// Its edges are.
#define MAGPIE_INTERIOR_OUTLINE 5

// Its vertices are.
#define MAGPIE_INTERIOR_POINT 6

// Draws each triangle's perimeter too.
#define MAGPIE_STRIP_EDGED 1

// Drops the triangles that are seen from behind.
#define MAGPIE_STRIP_CULL_BACK_FACES 2

// Uses `transform`. Without it, x and y are pixels from the top left of the screen, and z runs from -1024 to 1024.
#define MAGPIE_STRIP_TRANSFORM 4

// Deforms by the imaginary part of the product, and not the real one.
#define MAGPIE_STRIP_DEFORM_IMAGINARY 8

// A light that reaches every surface alike.
#define MAGPIE_LIGHT_AMBIENT 0

// One that shines from far away.
#define MAGPIE_LIGHT_DIRECTIONAL 1

// One that shines from a point.
#define MAGPIE_LIGHT_POSITIONAL 2

// A vertex has red, green and blue. The data of these flags follows x, y and z, in the order of the flags.
#define MAGPIE_VERTEX_COLOR 1

// It has one number that multiplies the fill colour. This does not go with MAGPIE_VERTEX_COLOR.
#define MAGPIE_VERTEX_INTENSITY 2

// It has a normal's x, y and z.
#define MAGPIE_VERTEX_NORMAL 4

// It has the u and v of texture unit 0.
#define MAGPIE_VERTEX_TEXTURE_MAP 8

// It has an opacity.
#define MAGPIE_VERTEX_BLEND 16

// It has a complex displacement: real x, y and z, then imaginary ones.
#define MAGPIE_VERTEX_DEFORMATION 32

// It has words of four-bit factors for the lights, each stored as a float's bits.
#define MAGPIE_VERTEX_ILLUMINATION 64

// Each triangle has a normal.
#define MAGPIE_FACET_NORMAL 1

// Seen from the front, the first triangle runs clockwise. This is also so with neither flag.
#define MAGPIE_FACET_CLOCKWISE 2

// It runs counter-clockwise.
#define MAGPIE_FACET_COUNTER_CLOCKWISE 4

// The most threads that can be asked for. An emulator renders on at most 32 of them.
#define MAGPIE_MAX_THREADS 256

// An option: work out what each job would cost a console, so that interrupts come when a console's would.
#define MAGPIE_OPTION_TIMING 1

// The first fill unit has finished. The numbers are those of libctru's GSPGPU_Event.
#define MAGPIE_INTERRUPT_PSC0 0

// The second has.
#define MAGPIE_INTERRUPT_PSC1 1

// A display transfer or a texture copy has.
#define MAGPIE_INTERRUPT_PPF 4

// A command list has.
#define MAGPIE_INTERRUPT_P3D 5

// Worth knowing, and harmless.
#define MAGPIE_SEVERITY_NOTE 0

// Likely to spoil a picture.
#define MAGPIE_SEVERITY_WARNING 1

// A hang, a result that is certainly wrong, or work that Magpie has left out.
#define MAGPIE_SEVERITY_ERROR 2

// The first address of video memory.
#define MAGPIE_VRAM 402653184

// Its size.
#define MAGPIE_VRAM_BYTES 6291456

// The first address of main memory.
#define MAGPIE_FCRAM 536870912

// Its size.
#define MAGPIE_FCRAM_BYTES 268435456

// The top screen; in stereo, the left eye.
#define MAGPIE_SCREEN_TOP 0

// The right eye, which only stereo has.
#define MAGPIE_SCREEN_TOP_RIGHT 1

// The bottom screen.
#define MAGPIE_SCREEN_BOTTOM 2

// Room for any screen: 800 by 240 pixels.
#define MAGPIE_MAX_SCREEN_BYTES 768000

// A unit has finished. `code` is a MAGPIE_INTERRUPT_*, and `number` is the cycle.
#define MAGPIE_EVENT_INTERRUPT 1

// There is a new finding for magpie_take_finding. `number` counts the commands before its own.
#define MAGPIE_EVENT_FINDING 2

// Frame `number` has ended, and magpie_event_screen has its pictures.
#define MAGPIE_EVENT_FRAME 3

// A command was refused. `code` is its magpie_status, and `number` counts the commands before it.
#define MAGPIE_EVENT_REFUSED 4

// The events that wait hold 128 MiB, so later ones are dropped until half of that is taken. Commands still run.
#define MAGPIE_EVENT_OVERFLOW 5

// Command lists by name. A call that takes a context and no name goes to the bound list, and if it is refused it
// changes nothing. With no list bound, or a full request queue, it gives MAGPIE_GL_ERROR_8074_DMP.
typedef struct magpie_context magpie_context;

// An open dump.
typedef struct magpie_dump magpie_dump;

// A GPU with its memory.
typedef struct magpie_emulator magpie_emulator;

// MAGPIE_OK, or why a call did nothing. Later versions may add codes.
typedef uint32_t magpie_status;

// A light for strips. It lies in an array, so it does not grow.
typedef struct {
    // A MAGPIE_LIGHT_*.
    uint32_t kind;
    // Its red, green and blue.
    float color[3];
    // The way to it, or its position.
    float place[3];
} magpie_light;

// The attributes that strips are drawn with. Begin with magpie_default_strip_state. Colours run from 0 to 1.
typedef struct {
    // This struct's sizeof.
    uint32_t size;
    // MAGPIE_STRIP_* bits.
    uint32_t flags;
    // For magpie_triangular_strip: how many numbers follow each x, y and z.
    uint32_t extra_coordinates;
    // For the same: MAGPIE_VERTEX_* bits.
    uint32_t vertex_flags;
    // For the same: MAGPIE_FACET_* bits.
    uint32_t facet_flags;
    // The rows of a matrix to clip space.
    float transform[4][4];
    // The colour of vertices that have none.
    float fill_color[3];
    // A MAGPIE_INTERIOR_*.
    uint32_t interior_style;
    // The x and y at which a pattern's u and v are 1.
    float pattern_size[2];
    // The direction of a hatch's lines.
    float hatch_direction[2];
    // The distance between them.
    float hatch_spacing;
    // The perimeter's colour.
    float perimeter_color[3];
    // 0 for solid, 1 dash, 2 dot, 3 dash-dot, 4 dash-dot-dot, 5 long dash, 6 centre dash or 7 centre dash-dash.
    uint32_t perimeter_type;
    // The length after which its marks repeat.
    float perimeter_repeat_length;
    // The width of lines and points, in pixels.
    float line_width;
    // How new pixels join old ones: OpenGL's logic operations in their order, from 0 to 15. 3 copies.
    uint32_t drawing_mode;
    // Bits 0 to 3 let red, green, blue and alpha be written.
    uint32_t write_enable;
    // How many words of illumination factors a vertex has, up to 2.
    uint32_t illumination_words;
    // The real and imaginary parts of the factor that displacements are multiplied by.
    float deformation[2];
    // How many lights shine. With none, colours are drawn as they are.
    uint32_t light_count;
    // The lights.
    magpie_light lights[16];
} magpie_strip_state;

// The render buffers. A new list draws to 240 by 400 RGBA8 pixels at the start of VRAM, with D24S8 at its middle.
typedef struct {
    // This struct's sizeof.
    uint32_t size;
    // Where the colour buffer begins.
    uint32_t address;
    // A multiple of 8, up to 1024. Screens are mounted on their sides, so theirs is 240.
    uint32_t width;
    // The same.
    uint32_t height;
    // A GPU_COLORBUF: 0 for RGBA8, 1 RGB8, 2 RGBA5551, 3 RGB565 or 4 RGBA4.
    uint32_t format;
    // Where the depth buffer begins, or 0 for none.
    uint32_t depth_address;
    // A GPU_DEPTHBUF: 0 for D16, 2 D24 or 3 D24S8.
    uint32_t depth_format;
} magpie_target;

// A tiled image in memory, and how it is sampled.
typedef struct {
    // This struct's sizeof.
    uint32_t size;
    // Where it begins.
    uint32_t address;
    // A power of two from 8 to 1024.
    uint32_t width;
    // The same.
    uint32_t height;
    // A GPU_TEXCOLOR, from 0 for RGBA8 to 13 for ETC1A4.
    uint32_t format;
    // Where texels are larger than pixels: 0 for the nearest, or 1 for linear.
    uint32_t magnify;
    // Where they are smaller.
    uint32_t minify;
    // Along s and along t: 0 clamps to the edge, 1 clamps to the border, 2 repeats and 3 mirrors.
    uint32_t wrap[2];
} magpie_texture;

// How an emulator uses the host. No option changes a pixel.
typedef struct {
    // This struct's sizeof.
    uint32_t size;
    // How many threads render. With 0 or 1 it is the caller's.
    uint32_t threads;
    // MAGPIE_OPTION_* bits.
    uint32_t flags;
} magpie_options;

// A mistake in a program's commands, with where it first happened. A place that it does not have is -1.
typedef struct {
    // This struct's sizeof.
    uint32_t size;
    // A MAGPIE_SEVERITY_*.
    uint32_t severity;
    // 1 if a console would hang, and otherwise 0.
    uint64_t hangs;
    // How often it happened.
    uint64_t count;
    // The frame, from 0.
    uint64_t frame;
    // The command given to the emulator, from 0.
    uint64_t command;
    // The address of the list that was running.
    int64_t list;
    // The word of that list.
    int64_t word;
    // The draw, from 0 over all frames.
    int64_t draw;
    // The kind of mistake, by a name that never changes, such as "missing-finalize".
    const char *code;
    // The register or instruction involved, or "".
    const char *subject;
    // What was wrong.
    const char *message;
    // What a console would do.
    const char *effect;
    // How to put it right.
    const char *remedy;
    // The severity, the code, the message and the place, as one line to print.
    const char *line;
} magpie_finding;

// Something that has happened on an emulator's thread.
typedef struct {
    // This struct's sizeof.
    uint32_t size;
    // A MAGPIE_EVENT_*. Skip a kind that you do not know.
    uint32_t kind;
    // See the kind.
    uint64_t code;
    // See the kind.
    uint64_t number;
} magpie_event;

// The call has done its work.
#define MAGPIE_OK 0

// There is nothing to give: no more findings, interrupts, events or frames, or the screen is not in use.
#define MAGPIE_NONE 1

// A pointer is null.
#define MAGPIE_ERROR_NULL 2

// A buffer, or the `size` of a struct, is too small.
#define MAGPIE_ERROR_SHORT_BUFFER 3

// A file cannot be read or written, or is damaged.
#define MAGPIE_ERROR_FILE 4

// A saved state is refused.
#define MAGPIE_ERROR_STATE 5

// A fault in Magpie itself, or the system has no thread to give. Free the handle that was in use.
#define MAGPIE_ERROR_INTERNAL 6

// There is no such parameter, format or choice.
#define MAGPIE_GL_INVALID_ENUM 1280

// A value is out of range, or reaches outside the GPU's memory.
#define MAGPIE_GL_INVALID_VALUE 1281

// Formats, settings or calls do not go together.
#define MAGPIE_GL_INVALID_OPERATION 1282

// The bound list's buffer has no room left.
#define MAGPIE_GL_OUT_OF_MEMORY 1285

// No list is bound, or its request queue is full.
#define MAGPIE_GL_ERROR_8074_DMP 32884

// An address is not aligned to 16 bytes.
#define MAGPIE_GL_ERROR_8075_DMP 32885

// A block copy's total size is negative or no multiple of 16.
#define MAGPIE_GL_ERROR_8076_DMP 32886

// A block copy's unit or interval is not valid.
#define MAGPIE_GL_ERROR_8077_DMP 32887

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.2.0".
const char *magpie_version(void);

// Makes a context with no lists.
magpie_status magpie_context_new(magpie_context **context);

// Frees a context and its lists. Null does nothing.
void magpie_context_free(magpie_context *context);

// Adds an empty list with room for `bytes` of 3D commands and for `requests`, and gives its name, which is never 0.
// Each run of 3D commands is one request, and so is every call that queues other work.
magpie_status magpie_create_list(magpie_context *context, uint32_t bytes, uint32_t requests, uint64_t *list);

// Makes a list the bound one. With 0, none is.
magpie_status magpie_bind_list(magpie_context *context, uint64_t list);

// Deletes a list. If it was bound, none is.
magpie_status magpie_delete_list(magpie_context *context, uint64_t list);

// Queues a write of bytes to the GPU's memory. The list keeps a copy.
magpie_status magpie_load(magpie_context *context, uint32_t address, const void *bytes, size_t length);

// Adds a write to the internal register with this id, such as libctru's GPUREG_*. Bit n of `mask` lets byte n through.
magpie_status magpie_add_write(magpie_context *context, uint16_t id, uint8_t mask, uint32_t value);

// Sets a MAGPIE_GL_UNPACK_* or MAGPIE_GL_PACK_* parameter, as glPixelStorei does.
magpie_status magpie_pixel_storei(magpie_context *context, uint32_t name, int32_t value);

// The same, as glPixelStoref does.
magpie_status magpie_pixel_storef(magpie_context *context, uint32_t name, float value);

// A pixel-store parameter, as the bound list has set it.
magpie_status magpie_get_pixel_store(magpie_context *context, uint32_t name, int32_t *value);

// The number of a pixel format such as "PF_R5G6B5", "GL_RGB:GL_UNSIGNED_BYTE" or "PICA_ETC1". It never changes.
magpie_status magpie_pixel_format(const char *name, uint32_t *format);

// The same for an OpenGL format and type.
magpie_status magpie_pixel_format_gl(uint32_t gl_format, uint32_t gl_type, uint32_t *format);

// Queues a conversion, which reads under the unpack parameters and writes under the pack ones. To a PICA_* format it
// is a texture upload, and from one it is a framebuffer read.
magpie_status magpie_convert_pixels(magpie_context *context,
                                    uint32_t source,
                                    uint32_t source_format,
                                    uint32_t target,
                                    uint32_t target_format,
                                    uint32_t width,
                                    uint32_t height);

// Queues a block copy, as nngxAddBlockImageCopyCommand does. On each side, `unit` bytes are used and `interval` bytes
// are skipped, until `total` bytes have been copied.
magpie_status magpie_block_copy(magpie_context *context,
                                uint32_t source,
                                int32_t source_unit,
                                int32_t source_interval,
                                uint32_t target,
                                int32_t target_unit,
                                int32_t target_interval,
                                int32_t total);

// Fills `state` with the attributes of a new list.
magpie_status magpie_default_strip_state(magpie_strip_state *state);

// Replaces the attributes of the bound list's strips. This takes no room in the list.
magpie_status magpie_set_strip_state(magpie_context *context, const magpie_strip_state *state);

// Draws a strip in the vertex format of the strip state. Each vertex has x, y, z and its extra coordinates, and forms
// a triangle with the two after it. Under MAGPIE_FACET_NORMAL, `facet_normals` has x, y and z for each triangle.
magpie_status magpie_triangular_strip(magpie_context *context,
                                      const float *coordinates,
                                      size_t vertices,
                                      const float *facet_normals);

// The same in a format of its own, with MAGPIE_VERTEX_* and MAGPIE_FACET_* flags.
magpie_status magpie_triangular_strip_with_data(magpie_context *context,
                                                const float *coordinates,
                                                size_t vertices,
                                                const float *facet_normals,
                                                uint32_t extra_coordinates,
                                                uint32_t vertex_flags,
                                                uint32_t facet_flags);

// Draws to `target` from now on, with a viewport that covers it.
magpie_status magpie_set_target(magpie_context *context, const magpie_target *target);

// Fills the colour buffer, which must lie in VRAM, with 0xRRGGBBAA.
magpie_status magpie_clear_color(magpie_context *context, uint32_t rgba);

// Fills the depth buffer, which must lie in VRAM, with a depth from 0 to 1 and a stencil value.
magpie_status magpie_clear_depth(magpie_context *context, float depth, uint8_t stencil);

// Sets the depth test, and whether depth is written. `function` is a GPU_TESTFUNC: 0 for never, 1 always, 2 equal,
// 3 not equal, 4 less, 5 less or equal, 6 greater or 7 greater or equal. Nearer is greater.
magpie_status magpie_set_depth_test(magpie_context *context, bool enabled, uint32_t function, bool write);

// Binds a texture to one of the units 0 to 2. Null switches the unit off. Strips sample unit 0.
magpie_status magpie_set_texture(magpie_context *context, uint32_t unit, const magpie_texture *texture);

// Transfers the target to an RGB8 framebuffer at `address`, and shows it on MAGPIE_SCREEN_TOP or MAGPIE_SCREEN_BOTTOM.
magpie_status magpie_present(magpie_context *context, uint32_t screen, uint32_t address);

// Makes a GPU with zeroed memory. `options` may be null.
magpie_status magpie_emulator_new(const magpie_options *options, magpie_emulator **emulator);

// Waits for an emulator's thread, discards a recording that was not stopped, and frees it. Null does nothing.
void magpie_emulator_free(magpie_emulator *emulator);

// Runs a command list that lies in the GPU's memory. What would hang a console becomes a finding.
magpie_status magpie_run_list(magpie_emulator *emulator, uint32_t address, uint32_t bytes);

// Runs a command list that lies in the host's memory, and has under 16 MiB.
magpie_status magpie_run_words(magpie_emulator *emulator, const uint32_t *words, size_t count);

// Runs a list from the builder, up to the first command that is refused. The list stays as it is.
magpie_status magpie_submit(magpie_emulator *emulator, const magpie_context *context, uint64_t list);

// Ends a frame: the screens show their framebuffers.
magpie_status magpie_end_frame(magpie_emulator *emulator);

// Takes the earliest MAGPIE_INTERRUPT_* whose time has come, with that time, or gives MAGPIE_NONE. `cycle` may be null.
// Without MAGPIE_OPTION_TIMING, work takes no time.
magpie_status magpie_take_interrupt(magpie_emulator *emulator, uint32_t *interrupt, uint64_t *cycle);

// The same, after letting the clock run to that interrupt. If none will ever come, no time passes.
magpie_status magpie_advance_to_interrupt(magpie_emulator *emulator, uint32_t *interrupt, uint64_t *cycle);

// Lets cycles of the GPU's 268 MHz clock pass, and gives the time. `now` may be null.
magpie_status magpie_advance(magpie_emulator *emulator, uint64_t cycles, uint64_t *now);

// What the frame that the last command was in would cost a console so far, with the overhead of its system, or
// UINT64_MAX if it would hang or is past Magpie's limits. It needs MAGPIE_OPTION_TIMING.
magpie_status magpie_frame_cycles(magpie_emulator *emulator, uint64_t *cycles);

// Opens a dump in any form that `magpie run` reads.
magpie_status magpie_dump_open(const char *path, magpie_dump **dump);

// Runs the dump's commands up to the end of its next frame, or of the dump. If none are left it gives MAGPIE_NONE.
magpie_status magpie_dump_run_frame(magpie_dump *dump, magpie_emulator *emulator);

// Closes a dump. Null does nothing.
void magpie_dump_free(magpie_dump *dump);

// Takes the earliest finding, or gives MAGPIE_NONE. Its strings last until the next is taken or the emulator is freed.
magpie_status magpie_take_finding(magpie_emulator *emulator, magpie_finding *finding);

// Copies bytes from the GPU's memory.
magpie_status magpie_read_memory(magpie_emulator *emulator, uint32_t address, void *bytes, size_t length);

// Copies bytes to the GPU's memory.
magpie_status magpie_write_memory(magpie_emulator *emulator, uint32_t address, const void *bytes, size_t length);

// Uses the host's bytes as the memory that begins at `address`, which is MAGPIE_VRAM or MAGPIE_FCRAM.
//
// They may be fewer than the console has. They must be initialised, be lent only once, and last until others are lent
// in their place or the emulator is freed. The host may use them between calls, unless the emulator's thread has
// commands queued.
magpie_status magpie_lend_memory(magpie_emulator *emulator, uint32_t address, void *memory, size_t length);

// Says that the host has written lent memory, so that textures there are decoded anew.
magpie_status magpie_memory_changed(magpie_emulator *emulator, uint32_t address, size_t length);

// Reads an external register, from 0x10400000, or an internal one, from 0x10401000.
magpie_status magpie_read_register(magpie_emulator *emulator, uint32_t address, uint32_t *value);

// Writes an external, internal or LCD register, and runs whatever that starts.
magpie_status magpie_write_register(magpie_emulator *emulator, uint32_t address, uint32_t value);

// Saves the whole machine. `length` gets the bytes that this takes, even if `capacity` is too small, so a call with no
// buffer measures the state.
magpie_status magpie_save_state(magpie_emulator *emulator, void *state, size_t capacity, size_t *length);

// Goes back to a saved state. One that is foreign, damaged, too new or too large for lent memory changes nothing.
magpie_status magpie_restore_state(magpie_emulator *emulator, const void *state, size_t length);

// Begins to record a .mgd dump: the state now, then each command, with only the memory that the GPU reads.
// Begin between frames. The file appears at magpie_stop_recording.
magpie_status magpie_start_recording(magpie_emulator *emulator, const char *path);

// Ends the recording. If any write has failed, this says so, and an earlier file of that name stays as it was.
// A recording never replaces a read-only file, or a dump that the emulator has replayed.
magpie_status magpie_stop_recording(magpie_emulator *emulator);

// Copies what a MAGPIE_SCREEN_* shows now: upright, in rows from the top, with red, green, blue and alpha bytes.
// `width` and `height` are set even if `capacity` is too small. A screen that is not in use gives MAGPIE_NONE.
// A colour buffer never stands in for a screen, so present it first, as magpie_present does.
magpie_status magpie_screen(magpie_emulator *emulator,
                            uint32_t screen,
                            void *rgba,
                            size_t capacity,
                            uint32_t *width,
                            uint32_t *height);

// The same, as of the last MAGPIE_EVENT_FRAME that was taken. It does not wait for the emulator's thread.
magpie_status magpie_event_screen(magpie_emulator *emulator,
                                  uint32_t screen,
                                  void *rgba,
                                  size_t capacity,
                                  uint32_t *width,
                                  uint32_t *height);

// Moves the emulator to a thread of its own. From then on, magpie_run_list, magpie_run_words, magpie_submit,
// magpie_end_frame and magpie_dump_run_frame only queue their commands, and what comes of those arrives as events.
// Any other call that needs the emulator first waits for the queue.
magpie_status magpie_start_thread(magpie_emulator *emulator);

// Waits for the queued commands, and ends the thread if there is one. Its events stay until another is started.
magpie_status magpie_stop_thread(magpie_emulator *emulator);

// Takes the next event, or gives MAGPIE_NONE if none comes in time. Events wait, up to MAGPIE_EVENT_OVERFLOW.
magpie_status magpie_take_event(magpie_emulator *emulator, uint32_t timeout_milliseconds, magpie_event *event);

// Why this thread's last call that did not return MAGPIE_OK did not. The text lasts until the next such call.
const char *magpie_error_message(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MAGPIE_H */
