/* The little of the Mega Drive that the game uses: tiles, sprites, a pad and one tone. */
#ifndef CONSOLE_H
#define CONSOLE_H

#include <stdint.h>

enum { SCREEN_COLUMNS = 40, SCREEN_ROWS = 28, TILE_LONGS = 8 };

/* Where each map of tiles is in video memory. The front one does not scroll. */
typedef enum plane { FRONT_PLANE = 0xC000, BACK_PLANE = 0xE000 } plane;

/* A cell of a map, or a sprite's look, is a tile's number with these. */
#define PALETTE(number) ((number) << 13)
enum { IN_FRONT = 0x8000 };

enum {
    PAD_UP = 1,
    PAD_DOWN = 2,
    PAD_LEFT = 4,
    PAD_RIGHT = 8,
    PAD_FIRE = 16 | 32 | 64, /* B, C or A */
    PAD_START = 128
};

/** Clears video memory and leaves the screen off. */
void start_console(void);
void switch_screen_on(void);

void load_colors(uint16_t first, const uint16_t *colors, uint16_t count);

/** By DMA, so the tiles must not cross a 128 KB boundary. With the screen on, call it just after
 * show_frame. */
void load_tiles(uint16_t first, const uint32_t *tiles, uint16_t count);

/** Chooses where put_cell writes. Each cell moves it one to the right. */
void move_to_cell(plane map, uint16_t column, uint16_t row);
void put_cell(uint16_t cell);

/** Adds a square sprite, `tiles` wide, around a point. Earlier ones cover later ones. */
void add_sprite(int16_t x, int16_t y, uint16_t tiles, uint16_t look);

/** Waits for the vertical blank, then shows the sprites added since the last call and puts the
 * back plane's corner at x, y. */
void show_frame(int16_t x, int16_t y);

uint16_t read_pad(void);

/** Starts a tone that fades out. A longer period is lower. */
void play_tone(uint16_t period);

#endif
