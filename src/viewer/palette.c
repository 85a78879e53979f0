#include "viewer/palette.h"

#include <stdlib.h>
#include <string.h>

enum { LEVELS = 64, BINS = LEVELS * LEVELS * LEVELS };

/* The pixels that are alike in each channel's top six bits. */
typedef struct bin {
    uint32_t key;
    float count, sum[3];
} bin;

typedef struct box {
    bin *bins;
    size_t count;
    double mean[3], error; /* the squared error along `axis`, which is its worst */
    int axis;
} box;

static uint32_t key_of(const uint8_t *pixel) {
    return (uint32_t)(pixel[0] >> 2) << 12 | (uint32_t)(pixel[1] >> 2) << 6 | pixel[2] >> 2;
}

static box box_of(bin *bins, size_t count) {
    box made = {.bins = bins, .count = count};
    for (int axis = 0; axis < 3; axis++) {
        double pixels = 0;
        double sum = 0;
        double squares = 0;
        for (size_t i = 0; i < count; i++) {
            pixels += bins[i].count;
            sum += bins[i].sum[axis];
            squares += (double)bins[i].sum[axis] * bins[i].sum[axis] / bins[i].count;
        }
        made.mean[axis] = sum / pixels;
        double error = squares - sum * made.mean[axis];
        if (count > 1 && error > made.error) {
            made.error = error;
            made.axis = axis;
        }
    }
    return made;
}

/* Moves the bins under the mean to the front, and counts them. */
static size_t partition(const box *whole) {
    size_t under = 0;
    for (size_t i = 0; i < whole->count; i++) {
        bin moved = whole->bins[i];
        if (moved.sum[whole->axis] >= whole->mean[whole->axis] * moved.count) continue;
        whole->bins[i] = whole->bins[under];
        whole->bins[under++] = moved;
    }
    return under;
}

static size_t cut_boxes(box boxes[BK_PALETTE_COLORS]) {
    size_t count = 1;
    while (count < BK_PALETTE_COLORS) {
        box *worst = boxes;
        for (size_t i = 1; i < count; i++)
            if (boxes[i].error > worst->error) worst = &boxes[i];
        if (worst->error <= 0) break;
        size_t under = partition(worst);
        if (under == 0 || under == worst->count) {
            worst->error = 0;
            continue;
        }
        boxes[count++] = box_of(worst->bins + under, worst->count - under);
        *worst = box_of(worst->bins, under);
    }
    return count;
}

/* `places` gets each used key's bin, counted from 1. */
static size_t fill_bins(const uint8_t *rgb, size_t pixels, uint32_t *places, bin *bins) {
    uint32_t count = 0;
    for (const uint8_t *pixel = rgb; pixel < rgb + pixels * 3; pixel += 3) {
        uint32_t key = key_of(pixel);
        if (!places[key]) places[key] = ++count;
        bin *found = &bins[places[key] - 1];
        found->key = key;
        /* A sample this large is plenty, and floats still add it up exactly. */
        if (found->count >= 1 << 16) continue;
        found->count++;
        for (int axis = 0; axis < 3; axis++) found->sum[axis] += (float)pixel[axis];
    }
    return count;
}

bool bk_reduce_colors(const uint8_t *rgb, size_t pixels, uint8_t palette[BK_PALETTE_COLORS][3],
                      uint8_t *indices) {
    uint32_t *places = calloc(BINS, sizeof *places);
    bin *bins = calloc(BINS, sizeof *bins);
    bool enough = places && bins;
    memset(palette, 0, sizeof *palette * BK_PALETTE_COLORS);
    if (enough && pixels > 0) {
        box boxes[BK_PALETTE_COLORS] = {box_of(bins, fill_bins(rgb, pixels, places, bins))};
        size_t count = cut_boxes(boxes);
        for (uint32_t i = 0; i < count; i++) {
            for (int k = 0; k < 3; k++)
                palette[i][k] = (uint8_t)(unsigned)(boxes[i].mean[k] + 0.499);
            for (size_t k = 0; k < boxes[i].count; k++) places[boxes[i].bins[k].key] = i;
        }
        for (size_t i = 0; i < pixels; i++) indices[i] = (uint8_t)places[key_of(rgb + 3 * i)];
    }
    free(places);
    free(bins);
    return enough;
}
