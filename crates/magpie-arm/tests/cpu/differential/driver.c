// A Linux program that reads cases from standard input, runs each, and writes its outcome to standard output.
//
// Every case ends in a signal, since its code is surrounded by undefined instructions. The handler finds all the
// registers in its context, and starts the next case by changing that context and returning.

#include <stdint.h>

enum { PAGE_WORDS = 1024, PAGE_BYTES = 4096, CODE_WORDS = 4, ENTRY_WORD = PAGE_WORDS - 16 };
enum { EXIT = 1, READ = 3, WRITE = 4, MPROTECT = 125, SIGACTION = 174, SIGALTSTACK = 186, MMAP = 192, SET_TLS = 0xF0005 };
enum { READ_WRITE = 3, READ_EXECUTE = 5, FIXED_PRIVATE_ANONYMOUS = 0x32, WITH_INFO_ON_OWN_STACK = 0x08000004 };

static uint32_t *const code = (uint32_t *)0x00100000;
static uint32_t *const data = (uint32_t *)0x00101000;

struct Core {
    uint32_t r[16], cpsr;
};

struct Vfp {
    uint32_t s[32];
};

struct Registers {
    struct Core core;
    struct Vfp vfp;
    uint32_t fpscr;
};

struct Case {
    struct Registers registers;
    uint32_t code[CODE_WORDS], data_seed;
};

struct Outcome {
    struct Registers registers;
    uint32_t signal, address, data_digest;
};

// Linux's siginfo_t and ucontext_t.
struct SignalInfo {
    uint32_t signal, error, cause, address;
};

struct Context {
    uint32_t header[8];
    struct Core core;
    uint32_t fault_address, signal_mask[32], vfp_header[2];
    struct Vfp vfp, upper_vfp;
    uint32_t fpscr;
};

// The compiler copies structures with this.
void *memcpy(void *to, const void *from, unsigned length) {
    for (unsigned i = 0; i < length / 4; i++) ((volatile uint32_t *)to)[i] = ((const uint32_t *)from)[i];
    return to;
}

static int32_t system_call(uint32_t number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d) {
    register uintptr_t r0 __asm__("r0") = a, r1 __asm__("r1") = b, r2 __asm__("r2") = c, r3 __asm__("r3") = d;
    register uint32_t r4 __asm__("r4") = -1, r5 __asm__("r5") = 0, r7 __asm__("r7") = number;
    __asm__ volatile("svc 0" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5), "r"(r7) : "memory");
    return r0;
}

static void report(const struct SignalInfo *info, const struct Context *context) {
    uint32_t digest = 0x811C9DC5;
    for (int i = 0; i < PAGE_WORDS; i++) {
        digest = (digest ^ data[i]) * 0x01000193;
        digest = digest << 13 | digest >> 19;
    }
    struct Outcome outcome = {{context->core, context->vfp, context->fpscr}, info->signal, info->address, digest};
    system_call(WRITE, 1, (uintptr_t)&outcome, sizeof outcome, 0);
}

static void start(const struct Case *next, struct Context *context) {
    system_call(MPROTECT, (uintptr_t)code, PAGE_BYTES, READ_WRITE, 0);
    memcpy(code + ENTRY_WORD, next->code, sizeof next->code);
    system_call(MPROTECT, (uintptr_t)code, PAGE_BYTES, READ_EXECUTE, 0);

    uint32_t state = next->data_seed;
    for (int i = 0; i < PAGE_WORDS; i++) {
        state = state * 1664525 + 1013904223;
        data[i] = state >> 31 == 0 ? (uintptr_t)code + (state >> 8 & 0x7FD) : state << 16 | state >> 16;
    }
    context->core = next->registers.core;
    context->vfp = next->registers.vfp;
    context->fpscr = next->registers.fpscr;
    __asm__ volatile("clrex; mcr p15, 0, %0, c13, c0, 2" : : "r"(0));
}

static void on_signal(int signal, struct SignalInfo *info, struct Context *context) {
    static int cases_started;
    static struct Case next;
    (void)signal;
    if (cases_started++ > 0) report(info, context);
    if (system_call(READ, 0, (uintptr_t)&next, sizeof next, 0) != sizeof next) system_call(EXIT, 0, 0, 0, 0);
    start(&next, context);
}

void _start(void) {
    static uint64_t stack[4096];
    static const uintptr_t own_stack[3] = {(uintptr_t)stack, 0, sizeof stack};
    static const uintptr_t action[5] = {(uintptr_t)on_signal, WITH_INFO_ON_OWN_STACK};
    static const int signals[4] = {4, 5, 7, 11};

    system_call(MMAP, (uintptr_t)code, 2 * PAGE_BYTES, READ_WRITE, FIXED_PRIVATE_ANONYMOUS);
    for (int i = 0; i < PAGE_WORDS; i++) code[i] = 0xE7FFDEFE;
    system_call(SET_TLS, 0x12345678, 0, 0, 0);
    system_call(SIGALTSTACK, (uintptr_t)own_stack, 0, 0, 0);
    for (int i = 0; i < 4; i++) system_call(SIGACTION, signals[i], (uintptr_t)action, 0, 8);
    __builtin_trap();
}
