// Kinds of code that games spend their time in. -DWORKLOAD=name picks one, whose result goes to standard output.

#include <stdint.h>

#define SEPARATE __attribute__((noipa))

static uint32_t seed = 1;

static uint32_t random_word(void) {
    seed = seed * 1664525 + 1013904223;
    return seed >> 8;
}

// A loop that does next to nothing, as when a program polls.
uint32_t waiting(void) {
    volatile uint32_t count = 0;
    while (count < 80000000) count++;
    return count;
}

static SEPARATE int is_before(const uint32_t *a, const uint32_t *b) {
    return *a < *b;
}

static void quicksort(uint32_t *first, uint32_t *last) {
    if (first >= last) return;
    uint32_t pivot = *last, *boundary = first;
    for (uint32_t *next = first; next < last; next++) {
        if (!is_before(next, &pivot)) continue;
        uint32_t moved = *boundary;
        *boundary++ = *next;
        *next = moved;
    }
    *last = *boundary;
    *boundary = pivot;
    quicksort(first, boundary - 1);
    quicksort(boundary + 1, last);
}

// Calls, and branches that cannot be predicted.
uint32_t sorting(void) {
    static uint32_t values[10000];
    uint32_t sum = 0;
    for (int round = 0; round < 120; round++) {
        for (int i = 0; i < 10000; i++) values[i] = random_word();
        quicksort(values, values + 9999);
        sum += values[round];
    }
    return sum;
}

// Bytes, shifts and a table, as in a decompressor.
uint32_t checksum(void) {
    static uint32_t table[256];
    static uint8_t bytes[65536];
    for (int i = 0; i < 256; i++) table[i] = random_word();
    for (int i = 0; i < 65536; i++) bytes[i] = random_word();
    uint32_t sum = 0;
    for (int round = 0; round < 800; round++) {
        for (int i = 0; i < 65536; i++) sum = table[(sum ^ bytes[i]) & 0xFF] ^ sum >> 8;
    }
    return sum;
}

// Blending a sprite into a framebuffer.
uint32_t blending(void) {
    static uint8_t sprite[64 * 64][4], screen[400][240][3];
    for (int i = 0; i < 64 * 64 * 4; i++) sprite[i / 4][i % 4] = random_word();
    for (int round = 0; round < 2400; round++) {
        for (int i = 0; i < 64 * 64; i++) {
            uint8_t *from = sprite[i], *to = screen[round % 300 + i / 64][round % 170 + i % 64];
            for (int c = 0; c < 3; c++) to[c] = (from[c] * from[3] + to[c] * (255 - from[3])) / 255;
        }
    }
    return screen[100][100][0] << 8 | screen[200][120][1];
}

// Particles that fall towards a point.
#define PARTICLES(name, real, square_root)                                                                  \
    uint32_t name(void) {                                                                                   \
        static real place[500][3], speed[500][3];                                                           \
        for (int i = 0; i < 1500; i++) place[i / 3][i % 3] = (int)(random_word() % 200) - 100;              \
        for (int i = 0; i < 500 * 6000; i++) {                                                              \
            real *p = place[i % 500], *v = speed[i % 500];                                                  \
            real pull = 1 / square_root(p[0] * p[0] + p[1] * p[1] + p[2] * p[2] + 1);                       \
            for (int c = 0; c < 3; c++) p[c] += v[c] -= p[c] * pull;                                        \
            if (p[1] < -50) v[1] = -v[1];                                                                   \
        }                                                                                                   \
        return (int)(1000 * place[7][0]);                                                                   \
    }

PARTICLES(singles, float, __builtin_sqrtf)
PARTICLES(doubles, double, __builtin_sqrt)

static void system_call(uint32_t number, uint32_t a, const void *b, uint32_t c) {
    register uint32_t r0 __asm__("r0") = a, r2 __asm__("r2") = c, r7 __asm__("r7") = number;
    register const void *r1 __asm__("r1") = b;
    __asm__ volatile("svc 0" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r7) : "memory");
}

// The linker puts this section first.
__attribute__((section(".text.unlikely"))) void _start(void) {
    enum { EXIT = 1, WRITE = 4 };
    uint32_t result = WORKLOAD();
    system_call(WRITE, 1, &result, sizeof result);
    system_call(EXIT, 0, 0, 0);
}
