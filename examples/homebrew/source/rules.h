// The game's rules: a paddle slides between two walls.
#pragma once

enum { FIELD_WIDTH = 400, WALL_WIDTH = 16, PADDLE_WIDTH = 64, PADDLE_SPEED = 6 };
enum { LEFTMOST = WALL_WIDTH, RIGHTMOST = FIELD_WIDTH - WALL_WIDTH - PADDLE_WIDTH };

// Where the paddle is one frame later. `direction` is -1, 0 or 1.
static inline int slide(int x, int direction) {
    x += direction * PADDLE_SPEED;
    return x < LEFTMOST ? LEFTMOST : x > RIGHTMOST ? RIGHTMOST : x;
}
