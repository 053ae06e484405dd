// The start of a brick-breaking game. LEFT and RIGHT move the paddle, and START exits.

#include "draw.h"
#include "input.h"
#include "rules.h"

enum { BRICK_WIDTH = 46, BRICK_HEIGHT = 14, GAP = 2 };
static const u32 NIGHT = 0x101830FF, STONE = 0x606880FF, WHITE = 0xFFFFFFFF;
static const u32 ROW_COLORS[] = {0xE05050FF, 0xE0A040FF, 0x50C070FF, 0x4090E0FF};

static void draw_box(int x, int y, int width, int height, u32 color) {
    draw_rectangle(x, y, width, height, color, color);
}

static void draw_field(int paddle) {
    begin_screen(TOP, PLAIN, NIGHT);
    use_texture(NULL);
    draw_box(0, 0, WALL_WIDTH, 240, STONE);
    draw_box(FIELD_WIDTH - WALL_WIDTH, 0, WALL_WIDTH, 240, STONE);
    for (u32 row = 0; row < COUNT(ROW_COLORS); row++) {
        for (int x = WALL_WIDTH; x < FIELD_WIDTH - WALL_WIDTH; x += BRICK_WIDTH) {
            draw_box(x + GAP / 2, 24 + row * BRICK_HEIGHT, BRICK_WIDTH - GAP, BRICK_HEIGHT - GAP, ROW_COLORS[row]);
        }
    }
    draw_box(paddle, 216, PADDLE_WIDTH, 8, WHITE);
    end_screen();
}

int main(int, char **) {
    start_graphics();
    int paddle = (LEFTMOST + RIGHTMOST) / 2;
    for (Input input = read_input(); !(input.pressed & START); input = read_input()) {
        if (input.held & LEFT) paddle = slide(paddle, -1);
        if (input.held & RIGHT) paddle = slide(paddle, 1);
        draw_field(paddle);
        wait_for_blank();
    }
    return 0;
}
