/*
 * Writes one frame of a 3DS homebrew program as a Magpie dump (.mgd). MIT licence.
 *
 * THIS FILE HAS NOT BEEN RUN ON A CONSOLE. It is tested only on a PC, through Magpie's host layer.
 *
 * Add it to the program, and link with -Wl,--wrap=gspSubmitGxCommand,--wrap=gspPresentBuffer. Make both calls from the
 * thread that draws, while the GPU is idle. With citro3d, that is just after C3D_FrameBegin:
 *
 *     magpie_capture_end();
 *     if (hidKeysDown() & KEY_SELECT) magpie_capture_begin("sdmc:/frame.mgd");
 */

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Begins a dump. Is false if one is under way, or if the file or memory is lacking. */
bool magpie_capture_begin(const char *path);
/* Ends the dump that is under way. Is true if there was one and it is whole; only then is its file replaced. */
bool magpie_capture_end(void);

/* From libctru. */
extern uint32_t __ctru_linear_heap, __ctru_linear_heap_size;
uint32_t osConvertVirtToPhys(const void *address);
int32_t GSPGPU_FlushDataCache(const void *address, uint32_t size);
int32_t __real_gspSubmitGxCommand(const uint32_t command[8]);
bool __real_gspPresentBuffer(unsigned, unsigned, const void *, const void *, uint32_t, uint32_t);

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* ---- The file, as docs/mgd.md specifies it ---- */

enum { END = 0, LOAD = 1, WRITE = 3, PRESET = 4, END_FRAME = 7 };

static FILE *file;
static char final_path[256], draft_path[sizeof final_path + 8];
static bool has_failed;
/* libctru submits most commands from its event thread, whose stack is too small for file output. */
static __thread bool is_drawing_thread;
static uint8_t block[0xFFFF];
static uint32_t block_size, checksum, checksum_table[256];

/* Writes the block as one deflate block that is not compressed. */
static void write_block(void) {
    if (!is_drawing_thread) {
        has_failed = true;
    } else if (block_size > 0) {
        for (uint32_t i = 0; i < block_size; i++) checksum = checksum_table[(checksum ^ block[i]) & 255] ^ checksum >> 8;
        const uint32_t header[] = {block_size + 5, block_size, ~checksum}, lengths = ~block_size << 16 | block_size;
        fwrite(header, sizeof header, 1, file);
        fputc(1, file);
        fwrite(&lengths, sizeof lengths, 1, file);
        fwrite(block, block_size, 1, file);
    }
    block_size = 0;
}

static void put_bytes(const void *bytes, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        if (block_size == sizeof block) write_block();
        block[block_size++] = ((const uint8_t *)bytes)[i];
    }
}

#define PUT(...) put_bytes((const uint32_t[]){__VA_ARGS__}, sizeof(const uint32_t[]){__VA_ARGS__})

static void put_load(uint32_t address, const void *bytes, uint32_t size) {
    PUT(LOAD, address, 0, size);
    put_bytes(bytes, size);
}

/* ---- Memory ---- */

enum { VRAM_ADDRESS = 0x1F000000, VRAM_SIZE = 0x600000, CELL_BYTES = 128 };

/* A hash tells what the dump has of a cell, and is 0 for zeros. The GPU may still be writing a cell that is its own. */
typedef struct { uint32_t hash; bool is_gpus; } Cell;

static Cell *heap_cells;
static bool has_put_memory;

static const void *pointer(uint32_t address) { return (const void *)(uintptr_t)address; }
static uint32_t physical(uint32_t address) { return osConvertVirtToPhys(pointer(address)); }

/* The words at a physical address, or null if they leave the linear heap and VRAM. */
static const uint32_t *words_at(uint32_t address, uint32_t size) {
    const uint32_t memories[][2] = {{__ctru_linear_heap, __ctru_linear_heap_size}, {VRAM_ADDRESS, VRAM_SIZE}};
    for (unsigned i = 0; i < COUNT(memories); i++) {
        const uint32_t offset = address - physical(memories[i][0]);
        if (offset < memories[i][1] && size <= memories[i][1] - offset) return pointer(memories[i][0] + offset);
    }
    return NULL;
}

static bool has_changed(const uint32_t *words, Cell *cell) {
    uint32_t hash = 0;
    for (unsigned i = 0; i < CELL_BYTES / 4; i++) hash = ((hash << 13 | hash >> 19) ^ words[i]) * 0x9E3779B1u;
    if (cell->is_gpus || cell->hash == hash) return false;
    cell->hash = hash;
    return true;
}

/* Loads each run of cells that have changed or, without `cells`, that are not zeros. */
static void put_changes(uint32_t start, uint32_t size, Cell *cells) {
    uint32_t run = start;
    for (uint32_t i = 0, at = start; i <= size / CELL_BYTES; i++, at += CELL_BYTES) {
        if (i < size / CELL_BYTES && has_changed(pointer(at), cells ? &cells[i] : &(Cell){0, false})) continue;
        if (run < at) put_load(physical(run), pointer(run), at - run);
        run = at + CELL_BYTES;
    }
}

/* VRAM is read only before the frame's first command, as the GPU may be drawing there afterwards. */
static void put_memory(void) {
    if (!has_put_memory) {
        GSPGPU_FlushDataCache(pointer(__ctru_linear_heap), __ctru_linear_heap_size);
        put_changes(VRAM_ADDRESS, VRAM_SIZE, NULL);
        has_put_memory = true;
    }
    put_changes(__ctru_linear_heap, __ctru_linear_heap_size, heap_cells);
    write_block();
}

static void leave_to_gpu(uint32_t address, uint32_t size) {
    const uint32_t start = address - __ctru_linear_heap, cells = __ctru_linear_heap_size / CELL_BYTES;
    for (uint32_t i = start / CELL_BYTES; i < cells && i * CELL_BYTES < start + size; i++) heap_cells[i].is_gpus = true;
}

/* ---- The GPU's state, which cannot be read back, so every list is followed from the program's start ---- */

enum {
    INTERNAL_REGISTERS = 0x10401000, REGISTER_COUNT = 0x300, FINALIZE = 0x010, GEOSTAGE_CONFIG = 0x229,
    CMDBUF_SIZE = 0x238, CMDBUF_ADDR = 0x23A, CMDBUF_JUMP = 0x23C, VSH_COM_MODE = 0x244,
    GSH_CODETRANSFER_END = 0x28F, VSH_CODETRANSFER_END = 0x2BF,
    IMMEDIATE_VERTICES = 15, MAX_JUMPS = 1 << 16
};
#define FLOAT32_UNIFORM 0x80000000u

typedef struct { uint32_t words[4]; uint8_t length; } Entry;
/* A table that is filled through data registers. The bits of `counter` in its index register count up. */
typedef struct { uint16_t index_register, data_register, data_registers, counter, size; Entry *entries; } Table;

static Entry code[2][4096], descriptors[2][128], uniforms[2][128], attributes[16];
static Entry lighting[8192], procedural[2048], fog[128], gas[16];
enum { VERTEX_CODE, VERTEX_DESCRIPTORS, GEOMETRY_CODE, GEOMETRY_DESCRIPTORS, UNIFORMS, ATTRIBUTES = UNIFORMS + 2 };
#define TABLE(index, data, count, counter, entries) {index, data, count, counter, COUNT(entries), entries}
static const Table tables[] = {
    TABLE(0x2CB, 0x2CC, 8, 0xFFF, code[0]),    TABLE(0x2D5, 0x2D6, 8, 0xFFF, descriptors[0]),
    TABLE(0x29B, 0x29C, 8, 0xFFF, code[1]),    TABLE(0x2A5, 0x2A6, 8, 0xFFF, descriptors[1]),
    TABLE(0x2C0, 0x2C1, 8, 0xFF, uniforms[0]), TABLE(0x290, 0x291, 8, 0xFF, uniforms[1]),
    TABLE(0x232, 0x233, 3, 0xF, attributes),   TABLE(0x1C5, 0x1C8, 8, 0xFF, lighting),
    TABLE(0x0AF, 0x0B0, 8, 0xFF, procedural),  TABLE(0x0E6, 0x0E8, 8, 0xFFFF, fog),
    TABLE(0x123, 0x124, 1, 0xFFFF, gas),
};
static Entry partial_entries[COUNT(tables)];
static uint32_t registers[REGISTER_COUNT];
static bool is_written[REGISTER_COUNT];

static void upload(unsigned number, uint32_t word) {
    const Table *table = &tables[number];
    uint32_t *index = &registers[table->index_register];
    const uint32_t at = *index % table->size;
    const bool is_vector = number >= UNIFORMS && number <= ATTRIBUTES;
    Entry *entry = &partial_entries[number];
    if (number == ATTRIBUTES && at == IMMEDIATE_VERTICES) return;
    entry->words[entry->length++] = word;
    if (is_vector && entry->length < (*index & FLOAT32_UNIFORM ? 4 : 3)) return;
    table->entries[at] = *entry;
    /* The geometry unit gets the vertex shader's code too, unless it is set apart. */
    const bool is_apart = (registers[VSH_COM_MODE] & 1) || (registers[GEOSTAGE_CONFIG] & 3) == 2;
    if (number < GEOMETRY_CODE && !is_apart) tables[number + GEOMETRY_CODE].entries[at] = *entry;
    entry->length = 0;
    *index = (*index & ~(uint32_t)table->counter) | ((*index + 1) & table->counter);
}

static void follow_write(uint32_t id, uint32_t value, uint32_t mask) {
    registers[id] = (registers[id] & ~mask) | (value & mask);
    is_written[id] = true;
    for (unsigned i = 0; i < COUNT(tables); i++) {
        if (id == tables[i].index_register) partial_entries[i].length = 0;
        if (id - tables[i].data_register < tables[i].data_registers) upload(i, registers[id]);
    }
}

/* Follows the list of a channel. Returns the channel that it jumps to, or -1. */
static int follow_list(int channel) {
    const uint32_t count = (registers[CMDBUF_SIZE + channel] & 0x1FFFFF) * 2;
    const uint32_t *words = words_at(registers[CMDBUF_ADDR + channel] << 3, count * 4);
    for (uint32_t at = 0, extra; words && at + 1 < count; at += 2 + extra + extra % 2) {
        const uint32_t header = words[at + 1], mask = ((header >> 16 & 15) * 0x204081 & 0x01010101) * 255;
        extra = header >> 20 & 255;
        for (uint32_t i = 0; mask && i <= extra && at + 1 + i < count; i++) {
            const uint32_t id = (header & 0xFFFF) + (header >> 31) * i, value = words[i ? at + 1 + i : at];
            if (id - CMDBUF_JUMP < 2) return (int)(id - CMDBUF_JUMP);
            if (id == FINALIZE && (value & mask)) return -1;
            if (id < REGISTER_COUNT) follow_write(id, value, mask);
        }
    }
    return -1;
}

static void put_internal(uint32_t id, uint32_t value) { PUT(WRITE, INTERNAL_REGISTERS + 4 * id, value); }

static void put_state(void) {
    put_internal(VSH_COM_MODE, 1);
    for (const Table *table = tables; table < tables + COUNT(tables); table++) {
        for (uint32_t at = 0; at < table->size; at++) {
            const Entry *entry = &table->entries[at];
            if (entry->length) put_internal(table->index_register, entry->length == 4 ? at | FLOAT32_UNIFORM : at);
            for (unsigned i = 0; i < entry->length; i++) put_internal(table->data_register, entry->words[i]);
        }
    }
    put_internal(VSH_CODETRANSFER_END, 1);
    put_internal(GSH_CODETRANSFER_END, 1);
    put_internal(VSH_COM_MODE, 0);
    for (uint32_t id = 0; id < REGISTER_COUNT; id++) {
        if (is_written[id]) PUT(PRESET, INTERNAL_REGISTERS + 4 * id, 1, registers[id]);
    }
}

/* ---- GX commands and screens, as the register writes that the system makes of them ---- */

enum { DMA, COMMAND_LIST, FILL, DISPLAY_TRANSFER, TEXTURE_COPY };
enum {
    EXTERNAL_REGISTERS = 0x10400000, FILL_START = 0x10, FILL_END = 0x14, FILL_VALUE = 0x18, FILL_CONTROL = 0x1C,
    NEXT_FILL = 0x10, SCREEN_SIZE = 0x45C, SCREEN_LEFT = 0x468, SCREEN_FORMAT = 0x470, SCREEN_SELECT = 0x478,
    SCREEN_STRIDE = 0x490, SCREEN_RIGHT = 0x494, NEXT_SCREEN = 0x100, STEREO_OR_DOUBLE_LINES = 0x60,
    TRANSFER_INPUT = 0xC00, TRANSFER_OUTPUT = 0xC04, TRANSFER_OUTPUT_SIZE = 0xC08, TRANSFER_INPUT_SIZE = 0xC0C,
    TRANSFER_FLAGS = 0xC10, TRANSFER_CONTROL = 0xC18, COPY_SIZE = 0xC20, COPY_INPUT_LINE = 0xC24,
    COPY_OUTPUT_LINE = 0xC28
};

typedef struct { uint32_t left, right, stride, mode; } Screen;

static Screen screens[2];

static void put_external(uint32_t offset, uint32_t value) { PUT(WRITE, EXTERNAL_REGISTERS + offset, value); }

static void put_fill(uint32_t unit, uint32_t start, uint32_t value, uint32_t end, uint32_t control) {
    if (!start) return;
    put_external(unit + FILL_START, physical(start) >> 3);
    put_external(unit + FILL_END, (physical(start) + end - start) >> 3);
    put_external(unit + FILL_VALUE, value);
    put_external(unit + FILL_CONTROL, control);
}

static void put_transfer(uint32_t source, uint32_t target, uint32_t flags, uint32_t target_size) {
    put_external(TRANSFER_INPUT, physical(source) >> 3);
    put_external(TRANSFER_OUTPUT, physical(target) >> 3);
    put_external(TRANSFER_FLAGS, flags);
    put_external(TRANSFER_CONTROL, 1);
    leave_to_gpu(target, target_size);
}

static void put_command(const uint32_t word[8]) {
    switch (word[0] & 255) {
    case DMA:
        put_load(physical(word[2]), pointer(word[1]), word[3]);
        leave_to_gpu(word[2], word[3]);
        break;
    case COMMAND_LIST:
        put_internal(CMDBUF_SIZE, word[2] >> 3);
        put_internal(CMDBUF_ADDR, physical(word[1]) >> 3);
        put_internal(CMDBUF_JUMP, 1);
        break;
    case FILL:
        put_fill(0, word[1], word[2], word[3], word[7] & 0xFFFF);
        put_fill(NEXT_FILL, word[4], word[5], word[6], word[7] >> 16);
        break;
    case DISPLAY_TRANSFER: {
        const uint32_t format = word[5] >> 12 & 7, pixels = (word[4] & 0xFFFF) * (word[4] >> 16) >> (word[5] >> 24 & 3);
        put_external(TRANSFER_INPUT_SIZE, word[3]);
        put_external(TRANSFER_OUTPUT_SIZE, word[4]);
        put_transfer(word[1], word[2], word[5], pixels * (format < 2 ? 4 - format : 2));
        break;
    }
    case TEXTURE_COPY: {
        const uint32_t line = (word[5] & 0xFFFF) * 16, gap = (word[5] >> 16) * 16;
        put_external(COPY_SIZE, word[3]);
        put_external(COPY_INPUT_LINE, word[4]);
        put_external(COPY_OUTPUT_LINE, word[5]);
        put_transfer(word[1], word[2], word[6], word[3] + (line && word[3] ? (word[3] - 1) / line * gap : 0));
        break;
    }
    }
}

static void put_screen(uint32_t offset, const Screen *screen) {
    const uint32_t rows = offset ? 320 : screen->mode & STEREO_OR_DOUBLE_LINES ? 400 : 800;
    put_external(offset + SCREEN_SIZE, rows << 16 | 240);
    put_external(offset + SCREEN_LEFT, screen->left);
    put_external(offset + SCREEN_RIGHT, screen->right ? screen->right : screen->left);
    put_external(offset + SCREEN_STRIDE, screen->stride);
    put_external(offset + SCREEN_FORMAT, screen->mode);
    put_external(offset + SCREEN_SELECT, 0);
}

int32_t __wrap_gspSubmitGxCommand(const uint32_t command[8]) {
    if (command && file) {
        if (is_drawing_thread) put_memory();
        put_command(command);
    }
    if (command && (command[0] & 255) == COMMAND_LIST) {
        registers[CMDBUF_ADDR] = physical(command[1]) >> 3;
        registers[CMDBUF_SIZE] = command[2] >> 3;
        for (int channel = 0, jumps = 0; channel >= 0 && jumps < MAX_JUMPS; jumps++) channel = follow_list(channel);
    }
    return __real_gspSubmitGxCommand(command);
}

bool __wrap_gspPresentBuffer(unsigned screen, unsigned swap, const void *left, const void *right, uint32_t stride,
                             uint32_t mode) {
    screens[screen & 1] = (Screen){osConvertVirtToPhys(left), osConvertVirtToPhys(right), stride, mode};
    return __real_gspPresentBuffer(screen, swap, left, right, stride, mode);
}

bool magpie_capture_begin(const char *path) {
    if (file || !path || (size_t)snprintf(final_path, sizeof final_path, "%s", path) >= sizeof final_path) return false;
    snprintf(draft_path, sizeof draft_path, "%s.draft", final_path);
    heap_cells = calloc(__ctru_linear_heap_size / CELL_BYTES, sizeof(Cell));
    if (!heap_cells || !(file = fopen(draft_path, "wb"))) {
        free(heap_cells);
        return false;
    }
    for (uint32_t byte = 0; byte < COUNT(checksum_table); byte++) {
        uint32_t remainder = byte;
        for (int bit = 0; bit < 8; bit++) remainder = remainder >> 1 ^ (remainder & 1) * 0xEDB88320;
        checksum_table[byte] = remainder;
    }
    checksum = UINT32_MAX;
    has_failed = has_put_memory = false;
    is_drawing_thread = true;
    fwrite("\x89MGD\r\n\x1A\n\1\0\0\0", 12, 1, file);
    put_state();
    write_block();
    return true;
}

bool magpie_capture_end(void) {
    if (!file || !is_drawing_thread) return false;
    put_memory();
    put_screen(0, &screens[0]);
    put_screen(NEXT_SCREEN, &screens[1]);
    PUT(END_FRAME, END);
    write_block();
    has_failed |= ferror(file) != 0;
    has_failed |= fclose(file) != 0;
    file = NULL;
    is_drawing_thread = false;
    free(heap_cells);
    if (!has_failed && rename(draft_path, final_path) == 0) return true;
    remove(draft_path);
    return false;
}
