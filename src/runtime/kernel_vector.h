/* The scalar kernel, a block of rows at a time. It has no include guard: each vector kernel
 * includes it, having defined
 *
 *     BK_LANES     rows in a block (a vector's lanes, not actors'); it divides BK_BLOCK_ROWS
 *     BK_TARGET    the attributes of its functions
 *     BK_V(name)   the name with the kernel's prefix
 *
 * and these, on the vectors v_int and v_uint:
 *
 *     BK_SIGN_BITS(v)         each lane's sign, the first lane's lowest
 *     BK_MIN(a, b)            signed, as is BK_MAX
 *     BK_ABS(v)
 *     BK_HIGH_PRODUCTS(a, b)  the top halves of the unsigned products of each 16 bits
 *
 * It may also have quicker ways to do those below. motion_loops.h undefines them all.
 */
#include "runtime/watch.h"

/* In each lane, a if the sign is negative and else b. */
#ifndef BK_BY_SIGN
#define BK_BY_SIGN(sign, a, b) ((b) ^ (((a) ^ (b)) & BK_V(signs)(sign)))
#endif

/* v with the sign of a times b. Where either of those is 0, so is v. */
#ifndef BK_WITH_SIGNS
#define BK_WITH_SIGNS(v, a, b) BK_BY_SIGN((a) ^ (b), -(v), v)
#endif

/* A bit for each lane in which a > b or c > d, signed. */
#ifndef BK_EITHER_GREATER
#define BK_EITHER_GREATER(a, b, c, d)                                                              \
    BK_SIGN_BITS(((v_int)(a) > (v_int)(b)) | ((v_int)(c) > (v_int)(d)))
#endif

#define BK_EVERY_LANE ((1U << BK_LANES) - 1)

#define v_int BK_V(int)
#define v_uint BK_V(uint)
#define v_pair BK_V(pair)
#define v_folded BK_V(folded)
#define v_box BK_V(box)
#define v_view BK_V(view)
#define BK_INLINE BK_TARGET __attribute__((always_inline)) static inline

typedef int32_t v_int __attribute__((vector_size(4 * BK_LANES), aligned(4), may_alias));
typedef uint32_t v_uint __attribute__((vector_size(4 * BK_LANES), aligned(4), may_alias));

/* A box, shifted by 2^31: only signed comparisons are cheap everywhere. */
typedef struct v_box {
    uint32_t left, top;
    int32_t width, height;
} v_box;

/* A loop's own copy of what it reads, which no store can change. */
typedef struct v_view {
    bk_columns columns;
    const int32_t *values;
    v_box box, watched;
    bool watching;
} v_view;

BK_INLINE v_box BK_V(shift)(bk_box box) {
    const uint32_t half = 1U << 31;
    v_box shifted = {box.left ^ half, box.top ^ half, (int32_t)(box.width ^ half),
                     (int32_t)(box.height ^ half)};
    return shifted;
}

BK_INLINE v_uint BK_V(load)(const int32_t *from) {
    return *(const v_uint *)from;
}

BK_INLINE void BK_V(store)(int32_t *to, v_uint value) {
    *(v_uint *)to = value;
}

BK_INLINE v_uint BK_V(all)(uint32_t value) {
    return (v_uint){0} + value;
}

BK_INLINE v_uint BK_V(signs)(v_uint value) {
    return (v_uint)((v_int)value >> 31);
}

/* A bit for each lane, as are the results of the blocks below. */
BK_INLINE uint32_t BK_V(outside)(const v_box *box, v_uint x, v_uint y) {
    return BK_EITHER_GREATER(x - box->left, BK_V(all)((uint32_t)box->width), y - box->top,
                             BK_V(all)((uint32_t)box->height));
}

/* Does a block of rows, and gives those to list. */
typedef uint32_t BK_V(block)(const v_view *view, size_t row);

/* Lists rows from the highest bit down. */
BK_INLINE uint32_t *BK_V(list)(uint32_t *listed, uint32_t row, uint32_t bits) {
    while (bits != 0) {
        uint32_t lane = 31U - (uint32_t)__builtin_clz(bits);
        *listed++ = row + lane;
        bits ^= 1U << lane;
    }
    return listed;
}

/* For loops that may harmlessly take in the rows around their own. */
BK_INLINE uint32_t BK_V(run)(const v_view *view, bk_scan *scan, BK_V(block) * block) {
    const size_t first = scan->first;
    size_t row = (scan->end + BK_BLOCK_ROWS - 1) / BK_BLOCK_ROWS * BK_BLOCK_ROWS;
    uint32_t wanted = 0xFFFFU >> (row - scan->end);
    uint32_t *listed = scan->rows;
    do {
        row -= BK_BLOCK_ROWS;
        uint32_t bits = 0;
#pragma GCC unroll 4
        for (size_t lane = 0; lane < BK_BLOCK_ROWS; lane += BK_LANES)
            bits |= block(view, row + lane) << lane;
        bits &= wanted;
        wanted = 0xFFFFU;
        if (__builtin_expect(bits == 0, 1)) continue;
        if (row < first) bits &= UINT32_MAX << (first - row);
        listed = BK_V(list)(listed, (uint32_t)row, bits);
        if (listed > scan->rows + BK_SCAN_ROWS - BK_BLOCK_ROWS) break;
    } while (row > first);
    scan->end = (uint32_t)(row > first ? row : first);
    return (uint32_t)(listed - scan->rows);
}

BK_INLINE void BK_V(place)(const v_view *view, size_t row, v_uint x, v_uint y) {
    BK_V(store)(view->columns.x + row, x);
    BK_V(store)(view->columns.y + row, y);
    if (!view->watching) return;
    uint32_t distant = BK_V(outside)(&view->watched, x, y);
    unsigned char *marks = bk_marks(&view->columns) + row / 8;
    if (BK_LANES < 8) distant = (*marks & 0xF0U >> row % 8) | distant << row % 8;
    marks[0] = (unsigned char)distant;
    if (BK_LANES > 8) marks[1] = (unsigned char)(distant >> 8);
}

BK_INLINE uint32_t BK_V(move_block)(const v_view *view, size_t row) {
    const bk_columns *columns = &view->columns;
    v_uint x = BK_V(load)(columns->x + row) + BK_V(load)(columns->vx + row);
    v_uint y = BK_V(load)(columns->y + row) + BK_V(load)(columns->vy + row);
    BK_V(place)(view, row, x, y);
    return BK_V(outside)(&view->box, x, y);
}

BK_INLINE v_uint BK_V(scale)(v_uint x, v_uint fraction) {
    return (x >> 16) * fraction + (((x & 0xFFFFU) * fraction + BK_ONE / 2) >> 16);
}

typedef struct v_pair {
    v_uint x, y;
} v_pair;

/* An angle as its distance `u` from the nearest axis, and the square `w` of that. `upright` is
 * negative if the axis is the vertical one. */
typedef struct v_folded {
    v_uint u, w, upright;
} v_folded;

BK_INLINE v_folded BK_V(fold)(v_uint angle) {
    v_uint shifted = angle + BK_EIGHTH_TURN;
    v_uint u = BK_ABS((shifted & (BK_QUARTER_TURN - 1)) - BK_EIGHTH_TURN);
    u = BK_MIN(u, BK_V(all)(BK_EIGHTH_TURN - 1));
    v_uint short_u = u >> 13;
    v_folded folded = {u, short_u * short_u + short_u, shifted + shifted};
    return folded;
}

/* The magnitudes of the cosine and the sine. The low half of a lane has the sine's series, and the
 * high half the cosine's. */
BK_INLINE v_pair BK_V(sum_series)(v_folded angle) {
    v_uint u = angle.u, short_u = u >> 13;
    v_uint w = angle.w, short_w = w >> 16;
    v_uint both_w = short_w | (w & 0xFFFF0000U);

    v_uint series = BK_HIGH_PRODUCTS(both_w, BK_V(all)(BK_SIN_5 | (uint32_t)BK_COS_6 << 16));
    series = BK_HIGH_PRODUCTS(both_w, (BK_SIN_3 | (uint32_t)BK_COS_4 << 16) - series);
    series += BK_SIN_1 | (uint32_t)BK_COS_2 << 16;
    v_uint sine = (u - (u >> 3) - (short_u * (series & 0xFFFFU) >> 5) + (1U << 12)) >> 13;
    v_uint cosine = (w >> 2) + (w >> 4) - (short_w * (series >> 16) >> 5);
    cosine = BK_ONE - ((cosine + BK_ONE / 2) >> 16);

    v_pair unit = {BK_BY_SIGN(angle.upright, sine, cosine),
                   BK_BY_SIGN(angle.upright, cosine, sine)};
    return unit;
}

BK_INLINE v_pair BK_V(magnitudes)(v_uint angle) {
    return BK_V(sum_series)(BK_V(fold)(angle));
}

/* The rest of bk_polar, for a speed. */
BK_INLINE void BK_V(polar)(v_pair unit, v_uint angle, v_uint length, v_uint *x, v_uint *y) {
    v_uint size = BK_ABS(length);
    v_uint across = BK_V(scale)(size, unit.x), down = BK_V(scale)(size, unit.y);
    *x = BK_WITH_SIGNS(across, angle + BK_QUARTER_TURN, length);
    *y = BK_WITH_SIGNS(down, angle, length);
}

/* Mends a sum that wrapped. */
BK_INLINE v_uint BK_V(saturate)(v_uint sum, v_uint added) {
    v_uint wrapped = BK_V(signs)(((sum - added) ^ sum) & (added ^ sum));
    return (sum & ~wrapped) | ((BK_V(signs)(added) ^ INT32_MAX) & wrapped);
}

BK_INLINE void BK_V(add_step)(int32_t *values, v_uint step, bool is_speed) {
    v_uint after = BK_V(load)(values) + step;
    if (is_speed)
        after = BK_MAX(BK_MIN(after, BK_V(all)(BK_SPEED_LIMIT)), BK_V(all)(0U - BK_SPEED_LIMIT));
    BK_V(store)(values, after);
}

/* Gives the rows whose change has no frames left. */
BK_INLINE uint32_t BK_V(advance)(int32_t *values, int32_t *change, size_t stride, v_uint live,
                                 bool is_speed) {
    v_uint left = BK_V(load)(change + BK_CHANGE_LEFT * stride);
    v_uint active = (v_uint)(left != 0) & live;
    if (BK_SIGN_BITS(active) == 0) return BK_EVERY_LANE;
    v_uint fraction = BK_V(load)(change + BK_CHANGE_FRACTION * stride);
    v_uint step =
        BK_V(load)(change + BK_CHANGE_STEP * stride) - (v_uint)(fraction * left < fraction);
    BK_V(add_step)(values, step & active, is_speed);
    left += active & (v_uint)(left != BK_FOREVER);
    BK_V(store)(change + BK_CHANGE_LEFT * stride, left);
    return BK_SIGN_BITS(left == 0);
}

/* Gives the rows that land outside the box. */
BK_INLINE uint32_t BK_V(fly)(const v_view *view, size_t row, v_uint vx, v_uint vy) {
    v_uint x = BK_V(load)(view->columns.x + row) + vx, y = BK_V(load)(view->columns.y + row) + vy;
    uint32_t outside = BK_V(outside)(&view->box, x, y);
    if (BK_UNLIKELY(outside != 0)) { /* as is any that wrapped */
        x = BK_V(saturate)(x, vx);
        y = BK_V(saturate)(y, vy);
    }
    BK_V(place)(view, row, x, y);
    return outside;
}

/* Only the lanes set in `live` are steered rows. */
BK_INLINE uint32_t BK_V(steer_block)(const v_view *view, size_t row, v_uint live) {
    const bk_columns *columns = &view->columns;
    size_t stride = columns->stride;
    size_t gap = BK_CHANGE_COLUMNS * stride;
    int32_t *change = columns->changes + row;
    v_uint vx, vy, angle = BK_V(load)(columns->angle + row);
    BK_V(polar)(BK_V(magnitudes)(angle), angle, BK_V(load)(columns->speed + row), &vx, &vy);
    uint32_t ended = BK_V(advance)(columns->angle + row, change, stride, live, false) &
                     BK_V(advance)(columns->speed + row, change + gap, stride, live, true);
    if (columns->drift) {
        int32_t *drift = columns->drift + row;
        vx += BK_V(load)(drift);
        vy += BK_V(load)(drift + stride);
        ended &= BK_V(advance)(drift, change + 2 * gap, stride, live, true) &
                 BK_V(advance)(drift + stride, change + 3 * gap, stride, live, true);
    }
    return (ended | BK_V(fly)(view, row, vx & live, vy & live)) & BK_SIGN_BITS(live);
}

BK_INLINE uint32_t BK_V(find_block)(const v_view *view, size_t row) {
    return BK_EVERY_LANE ^ BK_V(outside)(&view->box, BK_V(load)(view->columns.x + row),
                                         BK_V(load)(view->columns.y + row));
}

BK_INLINE uint32_t BK_V(find_value_block)(const v_view *view, size_t row) {
    v_int distance = (v_int)(BK_V(load)(view->values + row) - view->box.left);
    return BK_EVERY_LANE ^ BK_SIGN_BITS(distance > view->box.width);
}

BK_INLINE v_view BK_V(view_of)(const bk_pool *pool, const bk_scan *scan, bool watching) {
    v_view view = {
        .columns = bk_columns_of(pool), .box = BK_V(shift)(scan->box), .watching = watching};
    view.watched = BK_V(shift)(bk_watched_box(&view.columns));
    return view;
}

BK_TARGET BK_NEVER_INLINE uint32_t BK_V(move_watching)(const bk_pool *pool, bk_scan *scan) {
    const v_view view = BK_V(view_of)(pool, scan, true);
    return BK_V(run)(&view, scan, BK_V(move_block));
}

BK_TARGET static uint32_t BK_V(move)(const bk_pool *pool, bk_scan *scan) {
    if (pool->words[BK_POOL_WATCHING]) return BK_V(move_watching)(pool, scan);
    const v_view view = BK_V(view_of)(pool, scan, false);
    return BK_V(run)(&view, scan, BK_V(move_block));
}

enum { BK_V(TURNS) = 1, BK_V(SPEEDS) = 2 };

/* Whether all rows of a block turn for ever, or speed up for ever, or both, as `changes` says; and
 * have no other change. Those have no fractions, and nothing to count. */
BK_INLINE bool BK_V(is_steady)(const bk_columns *columns, size_t row, uint32_t changes) {
    const int32_t *turn = columns->changes + row,
                  *push = turn + BK_CHANGE_COLUMNS * columns->stride;
    v_uint other = (BK_V(load)(turn) ^ (changes & BK_V(TURNS) ? BK_FOREVER : 0U)) |
                   (BK_V(load)(push) ^ (changes & BK_V(SPEEDS) ? BK_FOREVER : 0U));
    return !BK_EITHER_GREATER(other, BK_V(all)(0), other, BK_V(all)(0));
}

/* The changes of the whole block before a row if it is steady, or else 0. */
BK_INLINE uint32_t BK_V(steady_changes)(const bk_columns *columns, size_t row) {
    const int32_t *left = columns->changes + row - 1;
    uint32_t changes =
        (*left == BK_FOREVER ? BK_V(TURNS) : 0U) |
        (left[BK_CHANGE_COLUMNS * columns->stride] == BK_FOREVER ? BK_V(SPEEDS) : 0U);
    bool is_steady =
        changes && !columns->drift && BK_V(is_steady)(columns, row - BK_LANES, changes);
    return is_steady ? changes : 0;
}

/* Does steady blocks, from the scan's end down, and lists rows after the first `count`.
 * A sine is a long chain, so each block's angles are folded two turns early and its series summed
 * one turn early, beside other work. Before the first row, that reads the columns of velocities. */
BK_INLINE uint32_t BK_V(steer_steadily)(const bk_pool *pool, bk_scan *scan, uint32_t count,
                                        uint32_t changes) {
    const v_view view = BK_V(view_of)(pool, scan, pool->words[BK_POOL_WATCHING] != 0);
    const bk_columns *columns = &view.columns;
    const int32_t *turn = columns->changes + BK_CHANGE_STEP * columns->stride;
    const int32_t *push = turn + BK_CHANGE_COLUMNS * columns->stride;
    uint32_t *listed = scan->rows + count;
    size_t row = scan->end;
    v_pair next = BK_V(magnitudes)(BK_V(load)(columns->angle + row - BK_LANES));
    v_folded after_next = BK_V(fold)(BK_V(load)(columns->angle + row - BK_LANES - BK_LANES));
    while (row > 0 && BK_V(is_steady)(columns, row - BK_LANES, changes)) {
        row -= BK_LANES;
        v_pair unit = next;
        next = BK_V(sum_series)(after_next);
        after_next = BK_V(fold)(BK_V(load)(columns->angle + row - BK_LANES - BK_LANES));
        v_uint vx, vy;
        BK_V(polar)
        (unit, BK_V(load)(columns->angle + row), BK_V(load)(columns->speed + row), &vx, &vy);
        if (changes & BK_V(TURNS))
            BK_V(add_step)(columns->angle + row, BK_V(load)(turn + row), false);
        if (changes & BK_V(SPEEDS))
            BK_V(add_step)(columns->speed + row, BK_V(load)(push + row), true);
        uint32_t outside = BK_V(fly)(&view, row, vx, vy);
        if (BK_LIKELY(outside == 0)) continue;
        listed = BK_V(list)(listed, (uint32_t)row, outside);
        if (listed > scan->rows + BK_SCAN_ROWS - BK_LANES) break;
    }
    scan->end = (uint32_t)row;
    return (uint32_t)(listed - scan->rows);
}

BK_TARGET BK_NEVER_INLINE uint32_t BK_V(steer_steady_rows)(const bk_pool *pool, bk_scan *scan,
                                                           uint32_t count, uint32_t changes) {
    if (changes == BK_V(TURNS)) return BK_V(steer_steadily)(pool, scan, count, BK_V(TURNS));
    if (changes == BK_V(SPEEDS)) return BK_V(steer_steadily)(pool, scan, count, BK_V(SPEEDS));
    return BK_V(steer_steadily)(pool, scan, count, BK_V(TURNS) | BK_V(SPEEDS));
}

BK_TARGET static uint32_t BK_V(steer)(const bk_pool *pool, bk_scan *scan) {
    static const int32_t lanes[BK_BLOCK_ROWS] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                 8, 9, 10, 11, 12, 13, 14, 15};
    const v_view view = BK_V(view_of)(pool, scan, pool->words[BK_POOL_WATCHING] != 0);
    size_t row = (scan->end + BK_LANES - 1) / BK_LANES * BK_LANES;
    v_uint live = (v_uint)((v_int)BK_V(load)(lanes) < (int32_t)(scan->end + BK_LANES - row));
    uint32_t *listed = scan->rows, changes = 0;
    do {
        row -= BK_LANES;
        listed = BK_V(list)(listed, (uint32_t)row, BK_V(steer_block)(&view, row, live));
        live = BK_V(all)(UINT32_MAX);
    } while (row > 0 && listed <= scan->rows + BK_SCAN_ROWS - BK_LANES &&
             !(changes = BK_V(steady_changes)(&view.columns, row)));
    scan->end = (uint32_t)row;
    uint32_t count = (uint32_t)(listed - scan->rows);
    return changes ? BK_V(steer_steady_rows)(pool, scan, count, changes) : count;
}

/* The box is as in a v_box, but made of vectors, which takes fewer instructions. */
BK_TARGET static uint32_t BK_V(coast)(int32_t *header, size_t stride, const bk_bounds *bounds) {
    const uint32_t count = (uint32_t)header[BK_POOL_COUNT], half = 1U << 31;
    const v_uint left = BK_V(all)((uint32_t)bounds->left) ^ half;
    const v_uint top = BK_V(all)((uint32_t)bounds->top) ^ half;
    const v_uint width = BK_V(all)((uint32_t)bounds->right) - left;
    const v_uint height = BK_V(all)((uint32_t)bounds->bottom) - top;
    const int32_t *const first = header + BK_POOL_HEADER + (uint32_t)header[BK_POOL_STEERED];
    int32_t *end =
        header + BK_POOL_HEADER + (count + BK_BLOCK_ROWS - 1) / BK_BLOCK_ROWS * BK_BLOCK_ROWS;
    for (uint32_t wanted = 0xFFFFU >> (0U - count) % BK_BLOCK_ROWS; end > first;
         end -= BK_BLOCK_ROWS, wanted = 0xFFFFU) {
        v_pair to[BK_BLOCK_ROWS / BK_LANES];
        uint32_t leaving = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < BK_BLOCK_ROWS / BK_LANES; i++) {
            const int32_t *x = end - BK_BLOCK_ROWS + i * BK_LANES;
            to[i].x = BK_V(load)(x) + BK_V(load)(x + BK_COLUMN_VX * stride);
            to[i].y = BK_V(load)(x + stride) + BK_V(load)(x + BK_COLUMN_VY * stride);
            leaving |= BK_EITHER_GREATER(to[i].x - left, width, to[i].y - top, height)
                       << i * BK_LANES;
        }
        if (BK_UNLIKELY(leaving & wanted)) {
            const uint32_t rows = (uint32_t)(end - header) - BK_POOL_HEADER;
            return rows < count ? rows : count;
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < BK_BLOCK_ROWS / BK_LANES; i++) {
            BK_V(store)(end - BK_BLOCK_ROWS + i * BK_LANES, to[i].x);
            BK_V(store)(end - BK_BLOCK_ROWS + i * BK_LANES + stride, to[i].y);
        }
    }
    return (uint32_t)header[BK_POOL_STEERED];
}

BK_TARGET static uint32_t BK_V(find)(const bk_pool *pool, bk_scan *scan) {
    const v_view view = BK_V(view_of)(pool, scan, false);
    return BK_V(run)(&view, scan, BK_V(find_block));
}

BK_TARGET static uint32_t BK_V(find_value)(const int32_t *column, bk_scan *scan) {
    const v_view view = {.values = column, .box = BK_V(shift)(scan->box)};
    return BK_V(run)(&view, scan, BK_V(find_value_block));
}

BK_TARGET static void BK_V(copy)(int32_t *to, const int32_t *from, uint32_t words) {
    if (words < BK_LANES) {
        bk_scalar_loops.copy(to, from, words);
        return;
    }
    /* The first and last vectors may overlap the rest, whose stores are aligned. */
    BK_V(store)(to, BK_V(load)(from));
    size_t last = words - BK_LANES;
    for (size_t i = BK_LANES - (uintptr_t)to / 4 % BK_LANES; i < last; i += BK_LANES)
        BK_V(store)(to + i, BK_V(load)(from + i));
    BK_V(store)(to + last, BK_V(load)(from + last));
}

const bk_kernel_loops BK_V(loops) = {BK_V(move), BK_V(steer), BK_V(find), BK_V(find_value),
                                     BK_V(copy), true,        BK_V(coast)};

#include "runtime/motion_loops.h"
