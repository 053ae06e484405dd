/*
 * Drives the host layer as libctru would, and checks what comes back. `.ci/host` builds and runs it.
 *
 * Each frame draws two textured squares, and checks their pixels. The shader and most registers are sent only once.
 * The texture and the vertices change between lists, with no flush. A moves a square, X captures the frame and START
 * ends the program. An argument names something else to do instead, which is mostly a mistake.
 */

#define _DEFAULT_SOURCE

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

extern uint32_t __ctru_linear_heap;
int32_t gspInit(void);
int32_t gspSubmitGxCommand(const uint32_t command[8]);
bool gspPresentBuffer(unsigned, unsigned, const void *, const void *, uint32_t, uint32_t);
void gspSetEventCallback(int event, void (*callback)(void *), void *data, bool runs_once);
void gspWaitForEvent(int event, bool wants_next);
int32_t GSPGPU_SetLcdForceBlack(uint8_t is_black);
int32_t GSPGPU_WriteHWRegs(uint32_t offset, const uint32_t *values, uint8_t size);
int32_t GSPGPU_ReadHWRegs(uint32_t offset, uint32_t *values, uint8_t size);
uint32_t osConvertVirtToPhys(const void *address);
void LightLock_Lock(int32_t *lock);
void LightLock_Unlock(int32_t *lock);
uint64_t svcGetSystemTick(void);
uint64_t osGetTime(void);
void svcSleepThread(int64_t nanoseconds);
void *threadCreate(void (*entry)(void *), void *argument, size_t stack_size, int priority, int core, bool is_detached);
void svcBreak(int reason);
bool aptMainLoop(void);
void hidScanInput(void);
uint32_t hidKeysHeld(void);
uint32_t hidKeysDown(void);
bool magpie_capture_begin(const char *path);
bool magpie_capture_end(void);

#define CHECK(truth) ((truth) ? (void)0 : (fprintf(stderr, "line %d: not true: %s\n", __LINE__, #truth), exit(1)))
#define ADDRESS(pointer) ((uint32_t)(uintptr_t)(pointer))
#define SUBMIT(...) gspSubmitGxCommand((const uint32_t[8]){__VA_ARGS__})

enum { PSC0 = 0, VBLANK0 = 2, PPF = 4, P3D = 5, DMA = 6 };
enum { GX_DMA, GX_LIST, GX_FILL, GX_TRANSFER, GX_COPY };
enum { KEY_A = 1, KEY_START = 8, KEY_X = 1 << 10 };
enum { COLOR_BUFFER = 0x1F000000, SPARE_VRAM = 0x1F100000, PIXELS = 240 * 400, SIZE = 400 << 16 | 240 };
enum { BACKGROUND = 0x203040FF, RGBA8_TO_RGB8 = 0x1000, RAW_COPY = 8, TOP_2D_RGB8 = 0x141, FILL_WORDS = 0x201 };
/* Numbers in the GPU's 24-bit float. */
enum { HALF = 0x3E0000, ONE_HUNDRED_AND_TWENTY = 0x45E000, TWO_HUNDRED = 0x469000, MINUS_ONE = 0xBF0000 };

typedef struct {
    uint32_t list[256], second_list[64], texels[64], unread[0x40000];
    float vertices[8][4];
    uint8_t screens[2][PIXELS * 3];
} Heap;

static Heap *heap;
static uint32_t *cursor;
static int32_t queue_lock = 1;
static int lists_done, first_transfers;

/* libctru's GX queue defines this, and takes the lock under which it submits. */
void gxCmdQueueInterrupt(int event) {
    LightLock_Lock(&queue_lock);
    lists_done += event == P3D;
    LightLock_Unlock(&queue_lock);
}

static void count(void *counter) { ++*(int *)counter; }

static void put(uint32_t id, uint32_t value) {
    *cursor++ = value;
    *cursor++ = 0xF0000 | id;
}

/* A command whose byte mask is empty does nothing. */
static void put_padding(void) {
    *cursor++ = 0;
    *cursor++ = 0;
}

/* Ends a list with a write to FINALIZE or to a jump, which must end at a multiple of 16 bytes. Returns its size. */
static uint32_t end_list(const uint32_t *list, uint32_t id, uint32_t value) {
    if ((cursor - list) % 4 == 0) put_padding();
    put(id, value);
    return (uint32_t)(cursor - list) * 4;
}

static void run_list(void) {
    const uint32_t size = end_list(heap->list, 0x010, 0x12345678);
    const int before = lists_done;
    LightLock_Lock(&queue_lock);
    CHECK(SUBMIT(GX_LIST, ADDRESS(heap->list), size) == 0);
    CHECK(lists_done == before);
    LightLock_Unlock(&queue_lock);
    CHECK(lists_done == before + 1);
    gspWaitForEvent(P3D, false);
    cursor = heap->list;
}

static void put_shader(void) {
    static const uint32_t writes[][2] = {
        /* add o0, c0, v0; mov o1, v1; end */
        {0x2CB, 0}, {0x2CC, 0x00020000}, {0x2CC, 0x4C201000}, {0x2CC, 0x88000000}, {0x2BF, 1},
        {0x2D5, 0}, {0x2D6, 0x0006C36F}, {0x2BA, 0x7FFF0000},
        /* c0 = (0, 0, -0.5, 1), as w, z, y and x */
        {0x2C0, 0x80000000}, {0x2C1, 0x3F800000}, {0x2C1, 0xBF000000}, {0x2C1, 0}, {0x2C1, 0},
        /* Two inputs, and two outputs: the position and a texture coordinate */
        {0x2B9, 0xA0000001}, {0x242, 1}, {0x2BB, 0x10}, {0x2BD, 3}, {0x24A, 1}, {0x251, 1}, {0x04F, 2},
        {0x050, 0x03020100}, {0x051, 0x1F1F0D0C}, {0x064, 1}, {0x06F, 0x101},
    };
    for (size_t i = 0; i < sizeof writes / sizeof *writes; i++) put(writes[i][0], writes[i][1]);
}

static void put_pipeline(void) {
    const uint32_t writes[][2] = {
        /* The colour buffer and the viewport */
        {0x11D, osConvertVirtToPhys((void *)COLOR_BUFFER) >> 3}, {0x11E, 0x0118F0F0}, {0x06E, 0x0118F0F0},
        {0x117, 2}, {0x112, 15}, {0x113, 15}, {0x107, 0xF00}, {0x100, 0xE40100}, {0x101, 0x01010000},
        {0x041, ONE_HUNDRED_AND_TWENTY}, {0x042, 0x38111110}, {0x043, TWO_HUNDRED}, {0x044, 0x3747AE14},
        {0x04D, MINUS_ONE}, {0x06D, 1},
        /* An RGBA8 texture of 8 by 8, which the combiners pass on */
        {0x082, 0x80008}, {0x085, osConvertVirtToPhys(heap->texels) >> 3}, {0x0C0, 0x30003}, {0x0C8, 0xF000F},
        {0x0D0, 0xF000F}, {0x0D8, 0xF000F}, {0x0F0, 0xF000F}, {0x0F8, 0xF000F},
        /* A strip of four vertices, with a position in an array and a fixed texture coordinate */
        {0x200, osConvertVirtToPhys(heap->vertices) >> 3}, {0x201, 0xF}, {0x202, 0x10020000}, {0x205, 0x10100000},
        {0x232, 1}, {0x233, 0}, {0x234, HALF >> 8}, {0x235, HALF}, {0x228, 4}, {0x25E, 0x101},
    };
    for (size_t i = 0; i < sizeof writes / sizeof *writes; i++) put(writes[i][0], writes[i][1]);
}

/* The shader lies in a second list that the first jumps to. */
static void set_up_gpu(void) {
    cursor = heap->second_list;
    put_shader();
    const uint32_t size = end_list(heap->second_list, 0x010, 0x12345678);
    cursor = heap->list;
    put_pipeline();
    put(0x23B, osConvertVirtToPhys(heap->second_list) >> 3);
    put(0x239, size >> 3);
    CHECK(SUBMIT(GX_LIST, ADDRESS(heap->list), end_list(heap->list, 0x23D, 1)) == 0);
    gspWaitForEvent(P3D, true);
    cursor = heap->list;
}

/* Draws a square from `start` to `start` + 0.5, where the screen's width goes from -1 to 1. */
static void draw_square(float start, uint32_t color) {
    static const uint32_t writes[][2] = {
        {0x110, 1}, {0x080, 0x11001}, {0x25F, 1}, {0x253, 1}, {0x245, 0}, {0x22E, 1}, {0x245, 1}, {0x253, 0},
        {0x231, 1}, {0x111, 1},
    };
    for (int i = 0; i < 64; i++) heap->texels[i] = color;
    for (int i = 0; i < 4; i++) {
        memcpy(heap->vertices[i], (float[]){i % 2 * 0.8f - 0.4f, start + i / 2 * 0.5f, 0, 0}, sizeof *heap->vertices);
    }
    for (size_t i = 0; i < sizeof writes / sizeof *writes; i++) put(writes[i][0], writes[i][1]);
    run_list();
}

static uint32_t pixel(const uint8_t *screen, float position) {
    const uint8_t *blue = screen + 3 * (240 * (int)(200 - 200 * position) + 120);
    return (uint32_t)blue[2] << 24 | blue[1] << 16 | blue[0] << 8 | 255;
}

static void draw_frame(unsigned frame, bool is_moved) {
    uint8_t *screen = heap->screens[frame % 2];
    const uint32_t first = 0xFF8000FF + frame * 0x2000, second = 0x0080FFFF + frame * 0x20000000;
    CHECK(SUBMIT(GX_FILL, COLOR_BUFFER, BACKGROUND, COLOR_BUFFER + PIXELS * 4, 0, 0, 0, FILL_WORDS) == 0);
    gspWaitForEvent(PSC0, false);
    draw_square(-0.9f, first);
    draw_square(is_moved ? 0.4f : -0.25f, second);
    CHECK(SUBMIT(GX_TRANSFER, COLOR_BUFFER, ADDRESS(screen), SIZE, SIZE, RGBA8_TO_RGB8) == 0);
    gspWaitForEvent(PPF, false);
    CHECK(pixel(screen, -0.65f) == first);
    CHECK(pixel(screen, 0) == (is_moved ? BACKGROUND : second));
    CHECK(pixel(screen, 0.65f) == (is_moved ? second : BACKGROUND));
    gspPresentBuffer(0, frame % 2, screen, screen, 240 * 3, TOP_2D_RGB8);
    printf("frame %u%s\n", frame, is_moved ? " moved" : "");
}

static void check_copies_and_registers(void) {
    uint32_t value = 0x1234;
    heap->texels[1] = 0xC0FFEE;
    CHECK(SUBMIT(GX_DMA, ADDRESS(heap->texels), SPARE_VRAM, 64) == 0);
    gspWaitForEvent(DMA, false);
    CHECK(SUBMIT(GX_COPY, SPARE_VRAM, ADDRESS(heap->texels + 16), 64, 0, 0, RAW_COPY) == 0);
    gspWaitForEvent(PPF, false);
    CHECK(heap->texels[17] == 0xC0FFEE);
    CHECK(GSPGPU_WriteHWRegs(0x400018, &value, 4) == 0);
    value = 0;
    CHECK(GSPGPU_ReadHWRegs(0x400018, &value, 4) == 0 && value == 0x1234);
    CHECK(osConvertVirtToPhys(&value) == 0);
}

static void present(void) { gspPresentBuffer(0, 0, heap->screens, heap->screens, 240 * 3, TOP_2D_RGB8); }

/* Every function of time reads the one clock, and a sleep moves it without taking any time. */
static void check_clock(void) {
    const time_t year_2020 = 1577836800;
    struct timeval date;
    struct timespec uptime;
    CHECK(time(NULL) == year_2020);
    sleep(1000);
    usleep(500000);
    CHECK(gettimeofday(&date, NULL) == 0 && date.tv_sec == year_2020 + 1000 && date.tv_usec / 1000 == 500);
    CHECK(clock_gettime(CLOCK_MONOTONIC, &uptime) == 0 && uptime.tv_sec == 1000);
    CHECK(clock() / CLOCKS_PER_SEC == 1000 && osGetTime() == 3786825600000 + 1000500);
}

/* Scans the buttons in every fourth frame only. */
static void scan_slowly(void) {
    for (unsigned frame = 0; aptMainLoop(); frame++) {
        present();
        if (frame % 4 != 0) continue;
        hidScanInput();
        if (hidKeysDown() & KEY_A) printf("A in frame %u\n", frame);
    }
}

/* Only a sanitiser notices this. */
static void overrun(const char *text) {
    char *volatile copy = malloc(strlen(text));
    strcpy(copy, text);
    free(copy);
}

/* Presents two frames, or as many as it may, and then crashes. */
static void crash(const char *how) {
    for (int frame = 0; frame < 2 && aptMainLoop(); frame++) present();
    aptMainLoop();
    if (!strcmp(how, "abort")) abort();
    if (!strcmp(how, "overrun")) overrun(how);
    if (!strcmp(how, "kill")) raise(SIGKILL);
    *(volatile int *)(uintptr_t)osConvertVirtToPhys(how) = 1;
}

static void *sleep_briefly(void *unused) {
    svcSleepThread(1000);
    return unused;
}

static void start_thread(void) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, sleep_briefly, NULL) == 0);
    pthread_join(thread, NULL);
}

static void make_mistake(const char *name) {
    if (!strcmp(name, "clock")) check_clock();
    if (!strcmp(name, "slow")) scan_slowly();
    if (!strncmp(name, "crash-", 6)) crash(name + 6);
    if (!strcmp(name, "pthread")) start_thread();
    if (!strcmp(name, "thread")) threadCreate(count, &lists_done, 4096, 0x30, -2, false);
    if (!strcmp(name, "hang")) {
        cursor = heap->list;
        put_padding();
        put_padding();
        SUBMIT(GX_LIST, ADDRESS(heap->list), 16);
    }
    if (!strcmp(name, "arguments")) {
        uint32_t value = 0;
        CHECK(gspSubmitGxCommand(NULL) < 0 && SUBMIT(9) < 0 && SUBMIT(GX_LIST, 0x1000, 16) < 0);
        CHECK(SUBMIT(GX_DMA, ADDRESS(heap), 0x1F5FFFFF, 2) < 0);
        CHECK(GSPGPU_WriteHWRegs(0x400018, NULL, 4) < 0 && GSPGPU_ReadHWRegs(0x500000, &value, 4) < 0);
    }
    if (!strcmp(name, "fill")) SUBMIT(GX_FILL, ADDRESS(heap->list), 0, ADDRESS(heap->list + 64), 0, 0, 0, FILL_WORDS);
    if (!strcmp(name, "wait")) gspWaitForEvent(P3D, false);
    if (!strcmp(name, "break")) svcBreak(0);
    for (int times = 0; times < 2 && !strcmp(name, "lock"); times++) LightLock_Lock(&queue_lock);
    while (!strcmp(name, "endless")) present();
}

int main(int argument_count, char **arguments) {
    heap = (Heap *)(uintptr_t)__ctru_linear_heap;
    CHECK(gspInit() == 0);
    GSPGPU_SetLcdForceBlack(0);
    if (argument_count > 1) {
        make_mistake(arguments[1]);
        return 0;
    }
    for (size_t i = 0; i < sizeof heap->unread / 4; i++) heap->unread[i] = (uint32_t)rand();
    gspSetEventCallback(PPF, count, &first_transfers, true);
    check_copies_and_registers();
    set_up_gpu();
    for (unsigned frame = 0; aptMainLoop(); frame++) {
        hidScanInput();
        if (hidKeysDown() & KEY_START) break;
        const uint64_t start = svcGetSystemTick();
        if (hidKeysDown() & KEY_X) CHECK(magpie_capture_begin("captured.mgd"));
        draw_frame(frame, hidKeysHeld() & KEY_A);
        CHECK(magpie_capture_end() == ((hidKeysDown() & KEY_X) != 0));
        gspWaitForEvent(VBLANK0, true);
        CHECK(svcGetSystemTick() - start > 4000000);
    }
    CHECK(first_transfers == 1);
    return 0;
}
