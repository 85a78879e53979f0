/* The map as pixels. */
#include "dodge/dodge.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_SIDE = 2048 };

typedef struct color {
    uint8_t red, green, blue;
} color;

static const color safe_color = {72, 220, 150}, unknown_color = {110, 110, 110};
static const color hit_at_once = {24, 10, 44}, hit_at_last = {200, 70, 90};
static const color white = {255, 255, 255}, black = {0, 0, 0}, yellow = {255, 220, 60};

typedef struct canvas {
    bk_dodge_picture *picture;
    double scale; /* pixels for each step of a 16.16 number */
} canvas;

static void put_pixel(const canvas *c, long x, long y, color paint) {
    if (x < 0 || y < 0 || x >= (long)c->picture->width || y >= (long)c->picture->height) return;
    uint8_t *pixel = c->picture->rgb + ((size_t)y * c->picture->width + (size_t)x) * 3;
    pixel[0] = paint.red;
    pixel[1] = paint.green;
    pixel[2] = paint.blue;
}

static uint8_t blend(uint8_t from, uint8_t to, double share) {
    return (uint8_t)lround(from + (to - from) * share);
}

/* A spot that time did not allow for takes the colour of the coarser one that covers it. It is
 * never painted safe on that word alone. */
static color color_of(const bk_standing_map *map, uint32_t column, uint32_t row, uint32_t frames) {
    uint32_t hit = map->first_hit[(size_t)row * map->columns + column];
    if (hit == BK_NEVER_HIT) return safe_color;
    for (uint32_t stride = 2; hit == BK_NOT_TRIED && stride <= 16; stride *= 2)
        hit =
            map->first_hit[(size_t)(row - row % stride) * map->columns + column - column % stride];
    if (hit >= BK_NOT_TRIED) return unknown_color;
    double share = (double)hit / frames;
    return (color){blend(hit_at_once.red, hit_at_last.red, share),
                   blend(hit_at_once.green, hit_at_last.green, share),
                   blend(hit_at_once.blue, hit_at_last.blue, share)};
}

static uint32_t spot_under(const canvas *c, uint32_t pixel, int32_t spacing, uint32_t count) {
    uint32_t index = (uint32_t)((pixel + 0.5) / c->scale / spacing);
    return index < count ? index : count - 1;
}

static void paint_dot(const canvas *c, double x, double y, double radius, color paint) {
    for (long row = lround(y - radius) - 1; row <= lround(y + radius); row++)
        for (long column = lround(x - radius) - 1; column <= lround(x + radius); column++)
            if (hypot((double)column + 0.5 - x, (double)row + 0.5 - y) <= radius)
                put_pixel(c, column, row, paint);
}

static void paint_marker(const canvas *c, bk_spot at, double radius, color paint) {
    paint_dot(c, at.x * c->scale, at.y * c->scale, radius + 1.2, black);
    paint_dot(c, at.x * c->scale, at.y * c->scale, radius, paint);
}

static void paint_course(const canvas *c, const bk_dodge_result *result, double radius,
                         color paint) {
    bk_spot from = result->start;
    for (uint32_t frame = 0; frame < result->course.frames; frame++) {
        bk_spot to = result->course.spots[frame];
        double x = ((double)to.x - from.x) * c->scale, y = ((double)to.y - from.y) * c->scale;
        long steps = lround(ceil(hypot(x, y) * 2));
        for (long i = 1; i <= steps; i++)
            paint_dot(c, from.x * c->scale + x * (double)i / (double)steps,
                      from.y * c->scale + y * (double)i / (double)steps, radius, paint);
        from = to;
    }
}

bool bk_paint_dodge_map(const bk_program *program, const bk_dodge_def *def,
                        const bk_dodge_result *result, bk_dodge_picture *picture) {
    const bk_standing_map *map = &result->map;
    canvas c = {picture, fmin(1.0 / 65536, LONGEST_SIDE / fmax(result->field.x, result->field.y))};
    picture->width = (uint32_t)ceil(result->field.x * c.scale);
    picture->height = (uint32_t)ceil(result->field.y * c.scale);
    picture->rgb = malloc((size_t)picture->width * picture->height * 3);
    if (!picture->rgb) return false;
    for (uint32_t y = 0; y < picture->height; y++)
        for (uint32_t x = 0; x < picture->width; x++)
            put_pixel(&c, (long)x, (long)y,
                      color_of(map, spot_under(&c, x, map->spacing, map->columns),
                               spot_under(&c, y, map->spacing, map->rows), def->frames));
    paint_course(&c, result, 1.9, black);
    paint_course(&c, result, 0.9, white);
    for (uint32_t frame = program->image->rate; frame <= result->course.frames;
         frame += program->image->rate)
        paint_marker(&c, result->course.spots[frame - 1], 2.2, white);
    paint_marker(&c, result->start, 4, yellow);
    return true;
}
