/* The loops of motion_loops.h for any processor: a block is one row, and a vector is one word. */
#include "runtime/motion.h"

static inline uint32_t bk_one_row_load(const int32_t *from) {
    return (uint32_t)*from;
}

static inline void bk_one_row_store(int32_t *to, uint32_t value) {
    *to = (int32_t)value;
}

static inline uint32_t bk_one_row_all(uint32_t value) {
    return value;
}

static inline uint32_t bk_one_row_signs(uint32_t value) {
    return 0U - (value >> 31);
}

static inline uint32_t bk_one_row_scale(uint32_t x, uint32_t fraction) {
    return (x >> 16) * fraction + (((x & 0xFFFFU) * fraction + BK_ONE / 2) >> 16);
}

static inline uint32_t bk_one_row_saturate(uint32_t sum, uint32_t added) {
    return (uint32_t)bk_num_add((int32_t)(sum - added), (int32_t)added);
}

/* bk_polar does the work of both of these. */
static inline uint32_t bk_one_row_magnitudes(uint32_t angle) {
    return angle;
}

static inline void bk_one_row_polar(uint32_t unit, uint32_t angle, uint32_t length, uint32_t *x,
                                    uint32_t *y) {
    int32_t vector[2];
    (void)unit;
    bk_polar((int32_t)angle, (int32_t)length, vector);
    *x = (uint32_t)vector[0];
    *y = (uint32_t)vector[1];
}

static inline uint32_t lesser_word(uint32_t a, uint32_t b) {
    return (int32_t)a < (int32_t)b ? a : b;
}

static inline uint32_t greater_word(uint32_t a, uint32_t b) {
    return (int32_t)a > (int32_t)b ? a : b;
}

#define v_int int32_t
#define v_uint uint32_t
#define BK_INLINE static inline
#define BK_LANES 1
#define BK_TARGET
#define BK_V(name) bk_one_row_##name
#define BK_SIGN_BITS(v) ((v) >> 31)
#define BK_MIN(a, b) lesser_word(a, b)
#define BK_MAX(a, b) greater_word(a, b)
#define BK_ABS(v) bk_magnitude((int32_t)(v))
#include "runtime/motion_loops.h"
