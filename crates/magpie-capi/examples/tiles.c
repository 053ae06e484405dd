// Uploads part of an image as a texture, copies that, draws strips, and writes the top screen as a PPM picture.
//
//     cc tiles.c $(pkg-config --cflags --libs magpie) -o tiles && ./tiles tiles.ppm

#include <magpie.h>
#include <stdio.h>
#include <stdlib.h>

#define SHEET MAGPIE_FCRAM
#define SCREEN (MAGPIE_FCRAM + 0x100000)
#define TILE (MAGPIE_VRAM + 0x200000)
#define COPY (TILE + 0x1000)

static void check(magpie_status status) {
    if (status != MAGPIE_OK) {
        fprintf(stderr, "error: %s\n", magpie_error_message());
        exit(1);
    }
}

// The sheet is two tiles wide. Pixel store picks the right one, and a block copy moves it to its place.
static void upload_tile(magpie_context *context) {
    uint8_t sheet[8][16][3] = {{{0}}};
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 8; x++) {
            sheet[y][8 + x][0] = (uint8_t)(255 - 24 * y);
            sheet[y][8 + x][1] = (uint8_t)(64 + 24 * x);
            sheet[y][8 + x][2] = (x + y) % 2 ? 160 : 64;
        }
    }
    uint32_t rows, tiled;
    check(magpie_pixel_format("GL_RGB:GL_UNSIGNED_BYTE", &rows));
    check(magpie_pixel_format("PICA_RGBA8", &tiled));
    check(magpie_load(context, SHEET, sheet, sizeof sheet));
    check(magpie_pixel_storei(context, MAGPIE_GL_UNPACK_ROW_LENGTH, 16));
    check(magpie_pixel_storei(context, MAGPIE_GL_UNPACK_SKIP_PIXELS, 8));
    check(magpie_convert_pixels(context, SHEET, rows, TILE, tiled, 8, 8));
    check(magpie_block_copy(context, TILE, 0, 0, COPY, 0, 0, 8 * 8 * 4));
}

static void draw(magpie_context *context) {
    check(magpie_clear_color(context, 0x182038FF));

    const float square[][5] = {{40, 56, 0, 0, 1}, {168, 56, 0, 1, 1}, {40, 184, 0, 0, 0}, {168, 184, 0, 1, 0}};
    const magpie_texture texture = {.size = sizeof texture, .address = COPY, .width = 8, .height = 8};
    check(magpie_set_texture(context, 0, &texture));
    check(magpie_triangular_strip_with_data(context, square[0], 4, NULL, 2, MAGPIE_VERTEX_TEXTURE_MAP, 0));

    const float zigzag[][3] = {{200, 184, 0}, {232, 56, 0}, {264, 184, 0}, {296, 56, 0}, {328, 184, 0}, {360, 56, 0}};
    magpie_strip_state state = {.size = sizeof state};
    check(magpie_default_strip_state(&state));
    state.fill_color[0] = 0;
    state.fill_color[1] = 0.6f;
    state.flags = MAGPIE_STRIP_EDGED;
    state.line_width = 2;
    check(magpie_set_strip_state(context, &state));
    check(magpie_triangular_strip(context, zigzag[0], 6, NULL));

    check(magpie_present(context, MAGPIE_SCREEN_TOP, SCREEN));
}

static bool write_picture(magpie_emulator *emulator, const char *path) {
    static uint8_t rgba[MAGPIE_MAX_SCREEN_BYTES];
    uint32_t width, height;
    check(magpie_screen(emulator, MAGPIE_SCREEN_TOP, rgba, sizeof rgba, &width, &height));
    FILE *file = fopen(path, "wb");
    if (!file) {
        return false;
    }
    fprintf(file, "P6\n%u %u\n255\n", (unsigned)width, (unsigned)height);
    for (uint32_t pixel = 0; pixel < width * height; pixel++) {
        fwrite(&rgba[4 * pixel], 1, 3, file);
    }
    bool is_whole = !ferror(file);
    return fclose(file) == 0 && is_whole;
}

int main(int argc, char **argv) {
    magpie_context *context;
    uint64_t list;
    check(magpie_context_new(&context));
    check(magpie_create_list(context, 1 << 16, 32, &list));
    check(magpie_bind_list(context, list));
    upload_tile(context);
    draw(context);

    magpie_emulator *emulator;
    check(magpie_emulator_new(NULL, &emulator));
    check(magpie_submit(emulator, context, list));
    check(magpie_end_frame(emulator));

    /* Magpie draws a picture even where a console would hang, so a test must look at the findings too. */
    bool has_error = false;
    magpie_finding finding = {.size = sizeof finding};
    while (magpie_take_finding(emulator, &finding) == MAGPIE_OK) {
        fprintf(stderr, "%s\n", finding.line);
        has_error |= finding.severity == MAGPIE_SEVERITY_ERROR;
    }
    const char *path = argc > 1 ? argv[1] : "tiles.ppm";
    bool is_written = write_picture(emulator, path);
    if (!is_written) {
        perror(path);
    }
    magpie_emulator_free(emulator);
    magpie_context_free(context);
    return has_error || !is_written;
}
