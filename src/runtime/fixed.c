#include "runtime/fixed.h"

enum { ROOT_HALF = 46341 };

const uint32_t bk_arctangents[130] = {
    0,         5340245,   10679838,  16018129,  21354465,  26688200,  32018685,  37345276,
    42667331,  47984212,  53295284,  58599915,  63897482,  69187361,  74468939,  79741605,
    85004756,  90257796,  95500135,  100731191, 105950391, 111157167, 116350962, 121531227,
    126697423, 131849018, 136985493, 142106335, 147211045, 152299132, 157370116, 162423527,
    167458907, 172475810, 177473799, 182452450, 187411349, 192350096, 197268300, 202165583,
    207041579, 211895933, 216728303, 221538359, 226325781, 231090262, 235831508, 240549235,
    245243172, 249913059, 254558647, 259179700, 263775993, 268347313, 272893455, 277414230,
    281909457, 286378966, 290822599, 295240206, 299631651, 303996806, 308335554, 312647786,
    316933406, 321192324, 325424463, 329629752, 333808132, 337959550, 342083962, 346181336,
    350251643, 354294865, 358310992, 362300021, 366261957, 370196809, 374104599, 377985350,
    381839095, 385665872, 389465727, 393238710, 396984877, 400704291, 404397019, 408063135,
    411702716, 415315845, 418902610, 422463104, 425997422, 429505665, 432987938, 436444350,
    439875013, 443280042, 446659557, 450013680, 453342536, 456646255, 459924966, 463178803,
    466407904, 469612406, 472792449, 475948178, 479079736, 482187271, 485270931, 488330866,
    491367227, 494380167, 497369841, 500336404, 503280012, 506200824, 509098996, 511974689,
    514828063, 517659277, 520468494, 523255875, 526021581, 528765775, 531488619, 534190278,
    536870912, 539530686};

int32_t bk_mul_div(int32_t a, int32_t b, int32_t c) {
    return bk_saturate(bk_wide_mul(a, b) / c);
}

int32_t bk_num_div(int32_t a, int32_t b) {
    return bk_saturate((int64_t)a * BK_ONE / b);
}

/* Rounded to nearest. x is under 3 * 2^62. */
static uint32_t square_root(uint64_t x) {
#if defined(__GNUC__) && UINTPTR_MAX > UINT32_MAX
    /* Newton's method, from above, where dividing is quick. Its first step is only shifts. */
    if (x == 0) return 0;
    const int half = (64 - __builtin_clzll(x)) / 2;
    uint64_t root = (((uint64_t)1 << half) + (x >> half)) / 2;
    while (root > UINT32_MAX || root * root > x) root = (root + x / root) / 2;
    x -= root * root;
#else
    uint64_t root = 0;
    uint64_t bit = (uint64_t)1 << 62;
    while (bit > x) bit >>= 2;
    for (; bit != 0; bit >>= 2) {
        uint64_t trial = root + bit;
        uint64_t fits = x >= trial ? UINT64_MAX : 0;
        x -= trial & fits;
        root = (root >> 1) + (bit & fits);
    }
#endif
    return (uint32_t)root + (x > root);
}

int32_t bk_num_sqrt(int32_t x) {
    return x <= 0 ? 0 : (int32_t)square_root((uint64_t)x << 16);
}

/* x * fraction / 2^16, to nearest. The fraction is at most 2^16. */
BK_ALWAYS_INLINE uint32_t scale(uint32_t x, uint32_t fraction) {
    if (fraction == BK_ONE) return x;
    return bk_short_mul(x >> 16, fraction) +
           ((bk_short_mul(x & 0xFFFFU, fraction) + BK_ONE / 2) >> 16);
}

/* The magnitudes of an angle's cosine and sine. */
BK_ALWAYS_INLINE void unit_magnitudes(uint32_t angle, uint32_t *across, uint32_t *down) {
    uint32_t shifted = angle + BK_EIGHTH_TURN;
    uint32_t u = bk_magnitude((int32_t)(shifted & (BK_QUARTER_TURN - 1)) - BK_EIGHTH_TURN);
    u -= u >> 29;
    uint32_t short_u = u >> 13;
    uint32_t w = bk_short_mul(short_u, short_u) + short_u;
    uint32_t short_w = w >> 16;

    uint32_t sine = BK_SIN_3 - (bk_short_mul(short_w, BK_SIN_5) >> 16);
    sine = BK_SIN_1 + (bk_short_mul(short_w, sine) >> 16);
    sine = (u - (u >> 3) - (bk_short_mul(short_u, sine) >> 5) + (1U << 12)) >> 13;

    uint32_t cosine = BK_COS_4 - (bk_short_mul(short_w, BK_COS_6) >> 16);
    cosine = BK_COS_2 + (bk_short_mul(short_w, cosine) >> 16);
    cosine = (w >> 2) + (w >> 4) - (bk_short_mul(short_w, cosine) >> 5);
    cosine = BK_ONE - ((cosine + BK_ONE / 2) >> 16);

    bool upright = (shifted & BK_QUARTER_TURN) != 0;
    *across = upright ? sine : cosine;
    *down = upright ? cosine : sine;
}

/* The magnitude with the sign of `sign`. */
BK_ALWAYS_INLINE int32_t with_sign(uint32_t magnitude, int32_t sign) {
    return (int32_t)(sign < 0 ? 0 - magnitude : magnitude);
}

int32_t bk_sin(int32_t angle) {
    int32_t vector[2];
    bk_polar(angle, BK_ONE, vector);
    return vector[1];
}

int32_t bk_cos(int32_t angle) {
    return bk_sin(bk_wrap_add(angle, BK_QUARTER_TURN));
}

/* How far a length goes across and down at an angle, in the high and the low word. */
BK_HOT BK_NEVER_INLINE uint64_t slanted_magnitudes(uint32_t angle, uint32_t size) {
    uint32_t across, down;
    unit_magnitudes(angle, &across, &down);
    return (uint64_t)scale(size, across) << 32 | scale(size, down);
}

BK_HOT void bk_polar_apart(int32_t angle, int32_t length, int32_t *x, int32_t *y) {
    uint32_t size = bk_magnitude(length);
    if (size > INT32_MAX) size = INT32_MAX;
    uint32_t across = angle & BK_QUARTER_TURN ? 0 : size;
    uint32_t down = size - across;
    /* The eight compass points are common, and need no series. */
    if (angle & (BK_EIGHTH_TURN - 1)) {
        uint64_t both = slanted_magnitudes((uint32_t)angle, size);
        across = (uint32_t)(both >> 32);
        down = (uint32_t)both;
    } else if (angle & BK_EIGHTH_TURN) {
        across = down = scale(size, ROOT_HALF);
    }
    *x = with_sign(across, bk_wrap_add(angle, BK_QUARTER_TURN) ^ length);
    *y = with_sign(down, angle ^ length);
}

BK_HOT int32_t bk_direction(int32_t x, int32_t y) {
    uint32_t rise = 0, run = 0;
    bk_fold_into_octant(x, y, &rise, &run);
    uint32_t slope = rise ? bk_slope(rise, run) : 0;
    const uint32_t *entry = bk_arctangents + (slope >> 16);
    return bk_unfold_octant(x, y, bk_arctangent(slope, entry[0], entry[1], entry[2]));
}

static uint64_t square(int32_t x) {
#ifdef __m68k__
    /* Three short products, where the general routine takes four and minds the signs. */
    const uint32_t low = bk_magnitude(x), high = low >> 16;
    const uint32_t least = bk_short_mul(low, low);
    const uint32_t middle = bk_short_mul(low, high) + (least >> 17);
    return (uint64_t)(bk_short_mul(high, high) + (middle >> 15)) << 32 |
           (middle << 17 | (least & 0x1FFFFU));
#else
    return (uint64_t)bk_wide_mul(x, x);
#endif
}

static uint64_t sum_of_squares(int32_t x, int32_t y, int32_t z) {
    uint64_t sum = square(x) + square(y);
    return z == 0 ? sum : sum + square(z);
}

int32_t bk_length(int32_t x, int32_t y, int32_t z) {
    return bk_saturate(square_root(sum_of_squares(x, y, z)));
}

bool bk_shorter(int32_t x, int32_t y, int32_t z, int32_t limit) {
    if (!bk_is_in_square(x, y, limit)) return false;
    return sum_of_squares(x, y, z) < square(limit);
}
