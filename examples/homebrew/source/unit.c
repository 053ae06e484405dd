// Unit tests of the rules. They run on the emulated CPU, and the exit status is the number of failures.

#include "base.h"
#include "rules.h"

static int failures;

static void expect(const char *name, int actual, int expected) {
    print("%s: %s\n", name, actual == expected ? "ok" : "FAILED");
    failures += actual != expected;
}

int main(int, char **) {
    expect("the paddle slides", slide(100, 1), 106);
    expect("the left wall stops it", slide(18, -1), 16);
    expect("the right wall stops it", slide(318, 1), 320);
    return failures;
}
