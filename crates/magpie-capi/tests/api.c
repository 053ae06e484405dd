// Uses the installed library as a host does, rightly and wrongly. Run it in an empty folder, with the path of cube.mgs.

#include <magpie.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define GIVES(status, call) EXPECT((call) == (status))
#define OK(call) GIVES(MAGPIE_OK, call)
#define SAYS(text) EXPECT(strstr(magpie_error_message(), text) != NULL)

#define FILL_START 0x10400010u
#define CUBE_TEXTURE 0x18200000u

typedef struct {
    uint8_t rgba[400 * 240 * 4];
} picture;

static const char *cube_path;
static picture cube, seen;

static void expect(bool holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "api.c:%d: %s\nlast message: %s\n", line, text, magpie_error_message());
        exit(1);
    }
}

static magpie_emulator *new_emulator(uint32_t flags) {
    const magpie_options options = {.size = sizeof options, .flags = flags};
    magpie_emulator *emulator;
    OK(magpie_emulator_new(&options, &emulator));
    return emulator;
}

static void replay(magpie_emulator *emulator, const char *path) {
    magpie_dump *dump;
    OK(magpie_dump_open(path, &dump));
    OK(magpie_dump_run_frame(dump, emulator));
    GIVES(MAGPIE_NONE, magpie_dump_run_frame(dump, emulator));
    magpie_dump_free(dump);
}

static void look(magpie_emulator *emulator, picture *out) {
    uint32_t width, height;
    OK(magpie_screen(emulator, MAGPIE_SCREEN_TOP, out, sizeof *out, &width, &height));
    EXPECT(width == 400 && height == 240);
}

static bool shows_cube(magpie_emulator *emulator) {
    look(emulator, &seen);
    return memcmp(&seen, &cube, sizeof cube) == 0;
}

static void a_recording_from_lent_memory_replays(void) {
    magpie_emulator *emulator = new_emulator(0), *other = new_emulator(0);
    uint8_t *vram = calloc(MAGPIE_VRAM_BYTES, 1);
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_lend_memory(emulator, MAGPIE_VRAM + 16, vram, 16));
    OK(magpie_lend_memory(emulator, MAGPIE_VRAM, vram, MAGPIE_VRAM_BYTES));
    GIVES(MAGPIE_GL_INVALID_OPERATION, magpie_stop_recording(emulator));
    GIVES(MAGPIE_ERROR_FILE, magpie_start_recording(emulator, "missing/cube.mgd"));
    SAYS("missing/cube.mgd");
    GIVES(MAGPIE_ERROR_FILE, magpie_start_recording(emulator, "."));
    OK(magpie_start_recording(emulator, "cube.mgd"));
    GIVES(MAGPIE_GL_INVALID_OPERATION, magpie_start_recording(emulator, "cube.mgd"));
    replay(emulator, cube_path);
    OK(magpie_stop_recording(emulator));
    look(emulator, &cube);
    EXPECT(memcmp(cube.rgba, "\x1c\x26\x36\xff", 4) == 0 && memcmp(vram, "\xff\x36\x26\x1c", 4) == 0);
    EXPECT(memcmp(cube.rgba, &cube.rgba[(120 * 400 + 200) * 4], 4) != 0);

    // A recording that is never stopped leaves the earlier file.
    OK(magpie_start_recording(emulator, "cube.mgd"));
    OK(magpie_memory_changed(emulator, CUBE_TEXTURE, 16));
    magpie_emulator_free(emulator);
    free(vram);
    OK(magpie_start_recording(other, "./cube.mgd"));
    replay(other, "cube.mgd");
    EXPECT(shows_cube(other));
    GIVES(MAGPIE_ERROR_FILE, magpie_stop_recording(other));
    SAYS("this emulator has replayed it");
    magpie_emulator_free(other);
}

static void a_state_is_restored_unless_it_is_damaged(void) {
    magpie_emulator *emulator = new_emulator(0), *other = new_emulator(0);
    replay(emulator, cube_path);
    size_t length = 0;
    GIVES(MAGPIE_ERROR_SHORT_BUFFER, magpie_save_state(emulator, NULL, 0, &length));
    uint8_t *state = malloc(length);
    GIVES(MAGPIE_ERROR_SHORT_BUFFER, magpie_save_state(emulator, state, length - 1, &length));
    OK(magpie_save_state(emulator, state, length, &length));
    OK(magpie_restore_state(other, state, length));
    state[length / 2] ^= 1;
    GIVES(MAGPIE_ERROR_STATE, magpie_restore_state(other, state, length));
    SAYS("damaged");
    EXPECT(shows_cube(other));
    uint32_t interrupt;
    OK(magpie_take_interrupt(other, &interrupt, NULL));
    EXPECT(interrupt == MAGPIE_INTERRUPT_PSC0);
    free(state);
    magpie_emulator_free(emulator);
    magpie_emulator_free(other);
}

static void a_thread_sends_events(void) {
    magpie_emulator *emulator = new_emulator(0);
    magpie_event event = {.size = sizeof event};
    GIVES(MAGPIE_NONE, magpie_take_event(emulator, 0, &event));
    OK(magpie_start_thread(emulator));
    GIVES(MAGPIE_GL_INVALID_OPERATION, magpie_start_thread(emulator));
    replay(emulator, cube_path);
    const uint32_t interrupts[] = {MAGPIE_INTERRUPT_PSC0, MAGPIE_INTERRUPT_PSC1, MAGPIE_INTERRUPT_P3D, MAGPIE_INTERRUPT_PPF};
    size_t count = 0;
    do {
        OK(magpie_take_event(emulator, 600000, &event));
        EXPECT(event.kind != MAGPIE_EVENT_INTERRUPT || (count < 4 && event.code == interrupts[count++]));
    } while (event.kind != MAGPIE_EVENT_FRAME);
    uint32_t width, height;
    OK(magpie_event_screen(emulator, MAGPIE_SCREEN_TOP, &seen, sizeof seen, &width, &height));
    EXPECT(count == 4 && memcmp(&seen, &cube, sizeof cube) == 0 && shows_cube(emulator));

    OK(magpie_run_list(emulator, 0x40, 16));
    OK(magpie_stop_thread(emulator));
    OK(magpie_take_event(emulator, 0, &event));
    EXPECT(event.kind == MAGPIE_EVENT_FINDING && shows_cube(emulator));
    OK(magpie_start_thread(emulator));
    magpie_emulator_free(emulator);
}

static void a_timed_interrupt_waits_for_the_clock(void) {
    magpie_emulator *emulator = new_emulator(MAGPIE_OPTION_TIMING);
    const uint32_t fill[] = {MAGPIE_VRAM >> 3, (MAGPIE_VRAM + 0x10000) >> 3, 0x01020304, 0x201};
    for (uint32_t index = 0; index < 4; index++) {
        OK(magpie_write_register(emulator, FILL_START + 4 * index, fill[index]));
    }
    uint32_t word, interrupt;
    uint64_t cycle, now, cost;
    OK(magpie_read_register(emulator, FILL_START, &word));
    EXPECT(word == fill[0]);
    OK(magpie_read_memory(emulator, MAGPIE_VRAM + 0xFFFC, &word, 4));
    EXPECT(memcmp(&word, "\4\3\2\1", 4) == 0);
    OK(magpie_advance(emulator, 10, NULL));
    GIVES(MAGPIE_NONE, magpie_take_interrupt(emulator, &interrupt, &cycle));
    OK(magpie_advance_to_interrupt(emulator, &interrupt, &cycle));
    OK(magpie_advance(emulator, 1, &now));
    OK(magpie_frame_cycles(emulator, &cost));
    EXPECT(interrupt == MAGPIE_INTERRUPT_PSC0 && cycle > 10 && now == cycle + 1 && cost >= cycle);
    GIVES(MAGPIE_NONE, magpie_advance_to_interrupt(emulator, &interrupt, NULL));
    magpie_emulator_free(emulator);
}

static void the_emulator_refuses_bad_arguments(void) {
    magpie_emulator *emulator = new_emulator(0), *refused = NULL;
    uint32_t word = 0, width = 0, height = 0;
    uint64_t cycles;
    magpie_dump *dump;
    GIVES(MAGPIE_ERROR_NULL, magpie_emulator_new(NULL, NULL));
    GIVES(MAGPIE_ERROR_SHORT_BUFFER, magpie_emulator_new(&(magpie_options){0}, &refused));
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_emulator_new(&(magpie_options){sizeof(magpie_options), 1000, 0}, &refused));
    GIVES(MAGPIE_GL_INVALID_ENUM, magpie_emulator_new(&(magpie_options){sizeof(magpie_options), 0, 2}, &refused));
    EXPECT(refused == NULL);
    GIVES(MAGPIE_ERROR_NULL, magpie_end_frame(NULL));
    SAYS("`emulator` is null");
    GIVES(MAGPIE_ERROR_NULL, magpie_read_memory(emulator, MAGPIE_VRAM, NULL, 4));
    GIVES(MAGPIE_ERROR_NULL, magpie_write_memory(emulator, MAGPIE_VRAM, NULL, 4));
    GIVES(MAGPIE_ERROR_NULL, magpie_lend_memory(emulator, MAGPIE_VRAM, NULL, 4));
    GIVES(MAGPIE_ERROR_NULL, magpie_run_words(emulator, NULL, 2));
    GIVES(MAGPIE_ERROR_NULL, magpie_submit(emulator, NULL, 1));
    GIVES(MAGPIE_ERROR_NULL, magpie_take_finding(emulator, NULL));
    GIVES(MAGPIE_ERROR_NULL, magpie_start_recording(emulator, NULL));
    GIVES(MAGPIE_ERROR_NULL, magpie_dump_run_frame(NULL, emulator));
    OK(magpie_write_memory(emulator, MAGPIE_VRAM, NULL, 0));
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_write_memory(emulator, MAGPIE_VRAM + MAGPIE_VRAM_BYTES - 2, &word, 4));
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_read_memory(emulator, MAGPIE_FCRAM, &word, SIZE_MAX));
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_run_words(emulator, &word, SIZE_MAX));
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_read_register(emulator, FILL_START + 1, &word));
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_write_register(emulator, 0, 0));
    GIVES(MAGPIE_GL_INVALID_OPERATION, magpie_frame_cycles(emulator, &cycles));
    GIVES(MAGPIE_ERROR_STATE, magpie_restore_state(emulator, NULL, 0));
    GIVES(MAGPIE_ERROR_FILE, magpie_dump_open("missing.mgd", &dump));
    SAYS("missing.mgd");
    GIVES(MAGPIE_GL_INVALID_ENUM, magpie_screen(emulator, 3, &seen, sizeof seen, &width, &height));
    GIVES(MAGPIE_NONE, magpie_screen(emulator, MAGPIE_SCREEN_TOP, &seen, sizeof seen, &width, &height));

    magpie_finding finding = {.size = sizeof finding};
    GIVES(MAGPIE_NONE, magpie_take_finding(emulator, &finding));
    OK(magpie_run_list(emulator, 0x40, 16));
    OK(magpie_take_finding(emulator, &finding));
    EXPECT(strcmp(finding.code, "address-outside-memory") == 0 && finding.severity == MAGPIE_SEVERITY_ERROR);
    EXPECT(finding.size == sizeof finding && finding.draw == -1 && strstr(finding.line, finding.message));

    replay(emulator, cube_path);
    GIVES(MAGPIE_ERROR_SHORT_BUFFER, magpie_screen(emulator, MAGPIE_SCREEN_TOP, &word, 4, &width, &height));
    EXPECT(width == 400 && height == 240 && word == 0);
    magpie_emulator_free(emulator);
    magpie_emulator_free(NULL);
}

static void the_builder_gives_gl_errors(void) {
    const uint32_t from = MAGPIE_FCRAM, to = MAGPIE_VRAM;
    const float corners[12] = {0, 0, 0, 9, 0, 0, 0, 9, 0};
    magpie_context *context;
    uint64_t list;
    uint32_t format;
    int32_t value;
    OK(magpie_context_new(&context));
    OK(magpie_create_list(context, 64, 3, &list));
    GIVES(MAGPIE_GL_ERROR_8074_DMP, magpie_block_copy(context, from, 0, 0, to, 0, 0, 16));
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_bind_list(context, list + 1));
    OK(magpie_bind_list(context, list));
    GIVES(MAGPIE_GL_ERROR_8075_DMP, magpie_block_copy(context, from + 8, 0, 0, to, 0, 0, 16));
    GIVES(MAGPIE_GL_ERROR_8076_DMP, magpie_block_copy(context, from, 0, 0, to, 0, 0, -16));
    GIVES(MAGPIE_GL_ERROR_8077_DMP, magpie_block_copy(context, from, 0, 16, to, 0, 0, 16));
    SAYS("GL_ERROR_8077_DMP");

    GIVES(MAGPIE_GL_INVALID_ENUM, magpie_pixel_storei(context, 0x0CF6, 1));
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_pixel_storei(context, MAGPIE_GL_PACK_ALIGNMENT, 3));
    OK(magpie_pixel_storef(context, MAGPIE_GL_UNPACK_SKIP_ROWS, 2.6f));
    OK(magpie_get_pixel_store(context, MAGPIE_GL_UNPACK_SKIP_ROWS, &value));
    EXPECT(value == 3);

    GIVES(MAGPIE_GL_INVALID_ENUM, magpie_pixel_format("PF_PLAID", &format));
    SAYS("PF_PLAID");
    GIVES(MAGPIE_GL_INVALID_OPERATION, magpie_pixel_format_gl(0x1908, 0x8363, &format));
    OK(magpie_pixel_format_gl(0x1908, 0x1401, &format));
    GIVES(MAGPIE_GL_INVALID_ENUM, magpie_convert_pixels(context, from, 0, to, format, 8, 8));
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_convert_pixels(context, from, format, to, format, UINT32_MAX, UINT32_MAX));

    const uint32_t both = MAGPIE_VERTEX_COLOR | MAGPIE_VERTEX_INTENSITY;
    GIVES(MAGPIE_ERROR_NULL, magpie_triangular_strip(context, NULL, 3, NULL));
    GIVES(MAGPIE_ERROR_NULL, magpie_triangular_strip_with_data(context, corners, 3, NULL, 0, 0, MAGPIE_FACET_NORMAL));
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_triangular_strip(context, corners, SIZE_MAX / 2, NULL));
    GIVES(MAGPIE_GL_INVALID_ENUM, magpie_triangular_strip_with_data(context, corners, 3, NULL, 0, 128, 0));
    GIVES(MAGPIE_GL_INVALID_OPERATION, magpie_triangular_strip_with_data(context, corners, 1, NULL, 4, both, 0));
    GIVES(MAGPIE_GL_OUT_OF_MEMORY, magpie_triangular_strip(context, corners, 3, NULL));
    magpie_strip_state state = {.size = sizeof state};
    OK(magpie_default_strip_state(&state));
    state.light_count = 17;
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_set_strip_state(context, &state));

    OK(magpie_clear_color(context, 0));
    OK(magpie_clear_depth(context, 1, 0));
    GIVES(MAGPIE_GL_ERROR_8074_DMP, magpie_block_copy(context, from, 0, 0, to, 0, 0, 16));
    OK(magpie_delete_list(context, list));
    GIVES(MAGPIE_GL_INVALID_VALUE, magpie_delete_list(context, list));
    GIVES(MAGPIE_GL_ERROR_8074_DMP, magpie_clear_color(context, 0));
    magpie_context_free(context);
}

static void a_nearer_lit_strip_hides_a_later_one(void) {
    magpie_emulator *emulator = new_emulator(0);
    magpie_context *context;
    uint64_t list;
    OK(magpie_context_new(&context));
    OK(magpie_create_list(context, 1 << 16, 16, &list));
    OK(magpie_bind_list(context, list));
    const magpie_target target = {sizeof target, MAGPIE_VRAM + 0x1000, 8, 8, 0, MAGPIE_VRAM + 0x2000, 3};
    OK(magpie_set_target(context, &target));
    OK(magpie_set_depth_test(context, true, 6, true));
    magpie_strip_state state = {.size = sizeof state};
    OK(magpie_default_strip_state(&state));
    state.light_count = 1;
    for (int strip = 0; strip < 2; strip++) {
        const float z = 100.0f * strip, corners[] = {0, 0, z, 16, 0, z, 0, 16, z};
        state.lights[0] = (magpie_light){MAGPIE_LIGHT_AMBIENT, {1 - strip, strip, 0}, {0}};
        OK(magpie_set_strip_state(context, &state));
        OK(magpie_triangular_strip(context, corners, 3, NULL));
    }
    OK(magpie_submit(emulator, context, list));
    uint8_t pixel[4];
    OK(magpie_read_memory(emulator, target.address, pixel, sizeof pixel));
    EXPECT(memcmp(pixel, "\xff\0\0\xff", 4) == 0);
    magpie_context_free(context);
    magpie_emulator_free(emulator);
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    cube_path = argv[1];
    a_recording_from_lent_memory_replays();
    a_state_is_restored_unless_it_is_damaged();
    a_thread_sends_events();
    a_timed_interrupt_waits_for_the_clock();
    the_emulator_refuses_bad_arguments();
    the_builder_gives_gl_errors();
    a_nearer_lit_strip_hides_a_later_one();
    return 0;
}
