/* Copies bullets into an array of floats, as a renderer's instance buffer wants them:
 *
 *     const bk_float_column columns[] = {{BK_FIELD_X, BK_AS_NUM}, {BK_FIELD_Y, BK_AS_NUM},
 *                                        {BK_FIELD_ANGLE, BK_AS_RADIANS}};
 *     uint32_t count = bk_copy_bullets(&fight, index, columns, 3, 1.0F, buffer, 3, most_bullets);
 *
 * The runtime itself has no floats, so all of this is in the header, on top of the public calls.
 * It uses <math.h>. */
#ifndef BOSSKIT_FLOATS_H
#define BOSSKIT_FLOATS_H

#include "bosskit.h"

#include <math.h>

/** How a word becomes a float. */
typedef enum bk_float_unit {
    BK_AS_NUM,
    BK_AS_INT,     /**< Also a bool or an enum. A float holds those up to 2^24 exactly. */
    BK_AS_RADIANS, /**< An angle, from -pi up to pi. */
    BK_AS_COSINE,  /**< Of an angle, as is the next. */
    BK_AS_SINE,
    BK_AS_RED, /**< Of a colour, from 0 to 1, as are the next three. */
    BK_AS_GREEN,
    BK_AS_BLUE,
    BK_AS_ALPHA
} bk_float_unit;

/** What one of each bullet's floats holds. With BK_NO_FIELD, that float is left as it is. */
typedef struct bk_float_column {
    int32_t field; /**< A bk_bullet_field, or one from bk_find_bullet_field. */
    bk_float_unit unit;
} bk_float_column;

/** One word as a float. */
static inline float bk_word_as_float(int32_t word, bk_float_unit unit) {
    const float radians_per_step = 6.2831853F / 4294967296.0F;
    switch (unit) {
    case BK_AS_NUM: return (float)word / 65536.0F;
    case BK_AS_INT: return (float)word;
    case BK_AS_RADIANS: return (float)word * radians_per_step;
    case BK_AS_COSINE: return cosf((float)word * radians_per_step);
    case BK_AS_SINE: return sinf((float)word * radians_per_step);
    default: return (float)((uint32_t)word >> (8 * (BK_AS_ALPHA - unit) & 31) & 255U) / 255.0F;
    }
}

/** Writes `column_count` floats for each bullet of the kind at `index`, a bullet every `stride`
 * floats, for at most `capacity` bullets. Returns how many it wrote.
 *
 * `blend` is for drawing between frames. In a `tracked` kind, x and y are that far from where the
 * bullet was before the last step (0) to where it is now (1). */
static inline uint32_t bk_copy_bullets(const bk_fight *fight, uint32_t index,
                                       const bk_float_column *columns, uint32_t column_count,
                                       float blend, float *floats, uint32_t stride,
                                       uint32_t capacity) {
    enum { ROWS_AT_ONCE = 256 };
    int32_t words[ROWS_AT_ONCE];
    bk_bullet_kind kind;
    if (!columns || !floats || stride < column_count || !bk_describe_bullets(fight, index, &kind))
        return 0;
    const uint32_t count = kind.count < capacity ? kind.count : capacity;
    for (uint32_t first = 0; first < count; first += ROWS_AT_ONCE) {
        const uint32_t wanted =
            count - first < ROWS_AT_ONCE ? count - first : (uint32_t)ROWS_AT_ONCE;
        for (uint32_t c = 0; c < column_count; c++) {
            const int32_t field = columns[c].field;
            const bk_float_unit unit = columns[c].unit;
            float *to = floats + (size_t)first * stride + c;
            const uint32_t rows = bk_read_bullets(fight, index, field, first, wanted, words);
            for (size_t i = 0; i < rows; i++) to[i * stride] = bk_word_as_float(words[i], unit);
            if (blend >= 1.0F || (field != BK_FIELD_X && field != BK_FIELD_Y)) continue;
            const int32_t *before = bk_bullet_column(
                fight, index, field == BK_FIELD_X ? BK_FIELD_PREVIOUS_X : BK_FIELD_PREVIOUS_Y);
            for (size_t i = 0; before && i < rows; i++) {
                const float from = bk_word_as_float(before[first + i], unit);
                to[i * stride] = from + (to[i * stride] - from) * blend;
            }
        }
    }
    return count;
}

#endif
