#include "console.h"

/* rom.ld gives these their addresses. */
extern volatile uint16_t vdp_data, vdp_control;
extern volatile uint8_t sound_chip, pad_data, pad_control;

enum { SPRITE_TABLE = 0xF000, SCROLL_TABLE = 0xFC00, MAP_COLUMNS = 64, MAX_SPRITES = 80 };
enum { MODE_REGISTER = 1, MODE_ON = 0x54, DMA_REGISTERS = 19, IN_VERTICAL_BLANK = 8 };
enum { SPRITE_ORIGIN = 128, SILENT = 15 };

/* The VDP's code for what a write goes to. */
enum { TO_VIDEO = 0x01, TO_COLORS = 0x03, TO_VERTICAL_SCROLL = 0x05, BY_DMA = 0x20 };

typedef struct sprite {
    uint16_t y, size_and_next, look, x;
} sprite;

static sprite sprites[MAX_SPRITES];
static uint16_t sprite_count;
static uint8_t quietness = SILENT;

static void set_register(uint16_t number, uint32_t value) {
    vdp_control = (uint16_t)(0x8000U | (uint32_t)number << 8 | (value & 0xFF));
}

static void write_at(uint16_t code, uint16_t address) {
    vdp_control = (uint16_t)(code << 14 | (address & 0x3FFF));
    /* On a console, the word that starts a DMA must come from RAM. */
    volatile uint16_t second = (uint16_t)((code & 0x3C) << 2 | address >> 14);
    vdp_control = second;
}

static void copy_to_video(uint16_t address, const void *from, uint16_t words) {
    uint32_t source = (uint32_t)(uintptr_t)from >> 1;
    set_register(DMA_REGISTERS, words);
    set_register(DMA_REGISTERS + 1, words >> 8);
    set_register(DMA_REGISTERS + 2, source);
    set_register(DMA_REGISTERS + 3, source >> 8);
    set_register(DMA_REGISTERS + 4, source >> 16 & 0x7F);
    __asm__ volatile("" ::: "memory"); /* the VDP is about to read what we have stored */
    write_at(TO_VIDEO | BY_DMA, address);
}

void start_console(void) {
    static const uint8_t registers[DMA_REGISTERS] = {
        [0] = 0x04,             /* all the colours */
        [MODE_REGISTER] = 0x14, /* Mega Drive mode with DMA, and the screen off */
        [2] = FRONT_PLANE >> 10,
        [4] = BACK_PLANE >> 13,
        [5] = SPRITE_TABLE >> 9,
        [12] = 0x81, /* 320 pixels wide */
        [13] = SCROLL_TABLE >> 10,
        [15] = 2,   /* each write moves on a word */
        [16] = 0x01 /* maps are 64 by 32 */
    };
    for (int i = 0; i < DMA_REGISTERS; i++) set_register((uint16_t)i, registers[i]);
    write_at(TO_VIDEO, 0);
    for (int i = 0; i < 0x8000; i++) vdp_data = 0;
    for (int channel = 0; channel < 4; channel++)
        sound_chip = (uint8_t)(0x90 | channel << 5 | SILENT);
    pad_control = 0x40;
}

void switch_screen_on(void) {
    set_register(MODE_REGISTER, MODE_ON);
}

void load_colors(uint16_t first, const uint16_t *colors, uint16_t count) {
    write_at(TO_COLORS, (uint16_t)(first * 2));
    while (count--) vdp_data = *colors++;
}

void load_tiles(uint16_t first, const uint32_t *tiles, uint16_t count) {
    copy_to_video((uint16_t)(first * TILE_LONGS * 4), tiles, (uint16_t)(count * TILE_LONGS * 2));
}

void move_to_cell(plane map, uint16_t column, uint16_t row) {
    write_at(TO_VIDEO, (uint16_t)((int)map + (row * MAP_COLUMNS + column) * 2));
}

void put_cell(uint16_t cell) {
    vdp_data = cell;
}

void add_sprite(int16_t x, int16_t y, uint16_t tiles, uint16_t look) {
    static const uint16_t sizes[] = {0, 0x000, 0x500, 0xA00, 0xF00};
    if (sprite_count == MAX_SPRITES) return;
    sprite *added = &sprites[sprite_count++];
    int16_t corner = (int16_t)(SPRITE_ORIGIN - tiles * 4);
    added->y = (uint16_t)(y + corner);
    added->size_and_next = sizes[tiles] | sprite_count;
    added->look = look;
    added->x = (uint16_t)(x + corner);
}

void show_frame(int16_t x, int16_t y) {
    if (sprite_count == 0) add_sprite(-8, -8, 1, 0); /* the list cannot be empty */
    sprites[sprite_count - 1].size_and_next &= 0xFF00;
    while (vdp_control & IN_VERTICAL_BLANK) {
    }
    while (!(vdp_control & IN_VERTICAL_BLANK)) {
    }
    copy_to_video(SPRITE_TABLE, sprites, (uint16_t)(sprite_count * sizeof(sprite) / 2));
    sprite_count = 0;
    write_at(TO_VIDEO, SCROLL_TABLE + 2);
    vdp_data = (uint16_t)x;
    write_at(TO_VERTICAL_SCROLL, 0);
    vdp_data = 0;
    vdp_data = (uint16_t)-y;
    if (quietness < SILENT) sound_chip = 0x90 | ++quietness;
}

static uint8_t read_half_of_pad(uint8_t half) {
    pad_data = half;
    __asm__ volatile("nop; nop"); /* the pad needs a moment to switch */
    return (uint8_t)~pad_data;
}

uint16_t read_pad(void) {
    uint16_t cross_b_c = read_half_of_pad(0x40) & 0x3F;
    return (uint16_t)(cross_b_c | (read_half_of_pad(0) & 0x30) << 2);
}

void play_tone(uint16_t period) {
    sound_chip = (uint8_t)(0x80 | (period & 15));
    sound_chip = (uint8_t)(period >> 4 & 0x3F);
    quietness = 2;
}
