/* The loops for kinds with extras, a block of rows at a time. It has no include guard: it ends each
 * vector kernel, and motion_scalar.c includes it with blocks of one row. Being one text, it gives
 * the same bits at every width. It uses the macros of kernel_vector.h, and that file's load, store,
 * all, signs, scale, saturate, magnitudes and polar.
 *
 * A loop may take in the unused rows of the last block. motion.h says what each loop does. */
#include "runtime/motion.h"

#if BK_LANES == 1
#define BK_WHERE(condition) (0U - (uint32_t)(condition))
#else
#define BK_WHERE(condition) ((v_uint)(condition))
#endif

#define BK_EACH_BLOCK(row, pool)                                                                   \
    for (size_t row = 0, rows = (uint32_t)(pool)->words[BK_POOL_COUNT]; (row) < rows;              \
         (row) += BK_LANES)

BK_INLINE v_uint BK_V(choose)(v_uint mask, v_uint yes, v_uint no) {
    return (yes & mask) | (no & ~mask);
}

BK_INLINE v_uint BK_V(between)(v_uint value, v_uint low, v_uint high) {
    return BK_MAX(BK_MIN(value, high), low);
}

BK_INLINE v_uint BK_V(with_sign_of)(v_uint magnitude, v_uint value) {
    return (magnitude ^ BK_V(signs)(value)) - BK_V(signs)(value);
}

/* A signed value times a fraction of at most 1, rounded to nearest. */
BK_INLINE v_uint BK_V(share)(v_uint value, uint32_t part) {
    return BK_V(with_sign_of)(BK_V(scale)(BK_ABS(value), BK_V(all)(part)), value);
}

BK_INLINE v_uint BK_V(age)(const bk_columns *columns, size_t row, int32_t now) {
    return (uint32_t)now - BK_V(load)(columns->born + row);
}

/* The rows whose delay is over. */
BK_INLINE v_uint BK_V(released)(const bk_columns *columns, size_t row, int32_t now) {
    return ~BK_V(signs)(BK_V(age)(columns, row, now));
}

BK_INLINE void BK_V(vector_along)(v_uint angle, v_uint length, v_uint *x, v_uint *y) {
    BK_V(polar)(BK_V(magnitudes)(angle), angle, length, x, y);
}

BK_INLINE void BK_V(move_by)(int32_t *position, v_uint step) {
    BK_V(store)(position, BK_V(saturate)(BK_V(load)(position) + step, step));
}

/* Adds the drift to a block's own step, and moves those of its rows that are set in `going`. */
BK_INLINE void BK_V(finish_glide)(const bk_columns *columns, size_t row, uint32_t part,
                                  v_uint going, v_uint x, v_uint y) {
    if (columns->drift) {
        v_uint drift_x = BK_V(load)(columns->drift + row);
        v_uint drift_y = BK_V(load)(columns->drift + columns->stride + row);
        x += part == BK_ONE ? drift_x : BK_V(share)(drift_x, part);
        y += part == BK_ONE ? drift_y : BK_V(share)(drift_y, part);
    }
    BK_V(move_by)(columns->x + row, x & going);
    BK_V(move_by)(columns->y + row, y & going);
}

BK_TARGET static void BK_V(glide)(const bk_pool *pool, uint32_t part) {
    const bk_columns columns = bk_columns_of(pool);
    const int32_t now = pool->now;
    BK_EACH_BLOCK(row, pool) {
        v_uint x, y, speed = BK_V(load)(columns.speed + row);
        if (part != BK_ONE) speed = BK_V(share)(speed, part);
        BK_V(vector_along)(BK_V(load)(columns.angle + row), speed, &x, &y);
        BK_V(finish_glide)(&columns, row, part, BK_V(released)(&columns, row, now), x, y);
    }
}

/* The step is the new arm less the old one, so rounding never adds up to move the hub. */
BK_TARGET static void BK_V(orbit)(const bk_pool *pool, uint32_t part) {
    const bk_columns columns = bk_columns_of(pool);
    const int32_t now = pool->now;
    const int32_t *orbits = bk_extra_column(pool, BK_EXTRA_ORBIT);
    int32_t *reaches = bk_extra_column(pool, BK_EXTRA_REACH);
    BK_EACH_BLOCK(row, pool) {
        v_uint going = BK_V(released)(&columns, row, now);
        v_uint turn = BK_V(load)(orbits + row), speed = BK_V(load)(columns.speed + row);
        v_uint circling = BK_WHERE(turn != 0);
        if (part != BK_ONE) {
            turn = BK_V(share)(turn, part);
            speed = BK_V(share)(speed, part);
        }
        v_uint angle = BK_V(load)(columns.angle + row), reach = BK_V(load)(reaches + row);
        v_uint new_angle = angle + (turn & going);
        v_uint new_reach = BK_V(between)(reach + (speed & going), BK_V(all)(0U - BK_NEAR_LIMIT),
                                         BK_V(all)(BK_NEAR_LIMIT));
        v_uint x, y, old_x, old_y;
        BK_V(vector_along)(new_angle, BK_V(choose)(circling, new_reach, speed), &x, &y);
        BK_V(vector_along)(angle, reach & circling, &old_x, &old_y);
        BK_V(store)(columns.angle + row, new_angle);
        BK_V(store)(reaches + row, new_reach);
        BK_V(finish_glide)(&columns, row, part, going, x - old_x, y - old_y);
    }
}

/* The angle of a vector whose axes are under 2^29, to within 0.06 degrees. It turns the vector
 * toward the x axis by ever smaller angles whose tangents are powers of two (CORDIC), which takes
 * no division. `below` is set while the true y, of which only the size is kept, is negative. */
BK_INLINE v_uint BK_V(rough_direction)(v_uint x, v_uint y) {
    static const uint32_t turns[] = {536870912, 316933406, 167458907, 85004756, 42667331, 21354465,
                                     10679838,  5340245,   2670163,   1335087,  667544};
    v_uint angle = x & 0x80000000U;
    v_uint below = BK_V(signs)(x ^ y);
    x = BK_ABS(x);
    y = BK_ABS(y);
#if BK_LANES > 1
#pragma GCC unroll 11
#endif
    for (unsigned i = 0; i < sizeof turns / sizeof *turns; i++) {
        v_uint turned_y = y - (x >> i);
        angle += turns[i] ^ below;
        x += y >> i;
        y = BK_ABS(turned_y);
        below ^= BK_V(signs)(turned_y);
    }
    return angle;
}

BK_INLINE v_uint BK_V(eighth_of_gap)(const int32_t *to, const int32_t *from) {
    return (v_uint)((v_int)BK_V(load)(to) >> 3) - (v_uint)((v_int)BK_V(load)(from) >> 3);
}

BK_TARGET static void BK_V(home)(const bk_pool *pool) {
    const bk_columns columns = bk_columns_of(pool);
    const int32_t now = pool->now;
    const int32_t *rates = bk_extra_column(pool, BK_EXTRA_HOMING);
    const int32_t *ends = bk_extra_column(pool, BK_EXTRA_HOMING_END);
    const int32_t *sorts = bk_extra_column(pool, BK_EXTRA_TARGET);
    const int32_t *goal_x = sorts + BK_ANCHOR_X * columns.stride, *goal_y = goal_x + columns.stride;
    BK_EACH_BLOCK(row, pool) {
        v_uint age = BK_V(age)(&columns, row, now);
        v_uint homing = BK_WHERE((v_int)age < (v_int)BK_V(load)(ends + row)) & ~BK_V(signs)(age) &
                        BK_WHERE(BK_V(load)(sorts + row) != BK_ANCHOR_NONE);
        v_uint x = BK_V(eighth_of_gap)(goal_x + row, columns.x + row);
        v_uint y = BK_V(eighth_of_gap)(goal_y + row, columns.y + row);
        v_uint rate = BK_V(load)(rates + row) & homing & BK_WHERE((x | y) != 0);
        v_uint angle = BK_V(load)(columns.angle + row);
        v_uint turn = BK_V(rough_direction)(x, y) - angle;
        BK_V(store)(columns.angle + row, angle + BK_V(between)(turn, 0U - rate, rate));
    }
}

BK_TARGET static void BK_V(change)(const bk_pool *pool, int32_t *values, int32_t *change,
                                   int32_t low, int32_t high) {
    const bk_columns columns = bk_columns_of(pool);
    const int32_t now = pool->now;
    const int32_t *steps = change + BK_CHANGE_STEP * columns.stride;
    const int32_t *fractions = change + BK_CHANGE_FRACTION * columns.stride;
    BK_EACH_BLOCK(row, pool) {
        v_uint left = BK_V(load)(change + row);
        v_uint active = BK_WHERE(left != 0);
        if (BK_SIGN_BITS(active) == 0) continue;
        active &= BK_V(released)(&columns, row, now);
        v_uint fraction = BK_V(load)(fractions + row), before = BK_V(load)(values + row);
        v_uint after = before + BK_V(load)(steps + row) - BK_WHERE(fraction * left < fraction);
        after = BK_V(between)(after, BK_V(all)((uint32_t)low), BK_V(all)((uint32_t)high));
        BK_V(store)(values + row, BK_V(choose)(active, after, before));
        BK_V(store)(change + row, left + (active & BK_WHERE(left != BK_FOREVER)));
    }
}

/* Rounds toward 0, so that a value under drag arrives. */
BK_INLINE v_uint BK_V(shrunk)(v_uint value, v_uint kept) {
    v_uint size = BK_ABS(value);
    return BK_V(with_sign_of)((size >> 16) * kept + ((size & 0xFFFFU) * kept >> 16), value);
}

BK_TARGET static void BK_V(drag)(const bk_pool *pool) {
    const bk_columns columns = bk_columns_of(pool);
    const int32_t now = pool->now;
    const int32_t *drags = bk_extra_column(pool, BK_EXTRA_DRAG);
    const int32_t *cruises = bk_extra_column(pool, BK_EXTRA_CRUISE);
    BK_EACH_BLOCK(row, pool) {
        v_uint kept = BK_ONE - (BK_V(load)(drags + row) & BK_V(released)(&columns, row, now));
        v_uint cruise = BK_V(load)(cruises + row);
        v_uint gap = BK_V(load)(columns.speed + row) - cruise;
        BK_V(store)(columns.speed + row, cruise + BK_V(shrunk)(gap, kept));
        for (size_t axis = 0; columns.drift && axis < 2; axis++) {
            int32_t *drift = columns.drift + axis * columns.stride + row;
            BK_V(store)(drift, BK_V(shrunk)(BK_V(load)(drift), kept));
        }
    }
}

/* Runs `test` on each block of a scan, downward, and lists the rows whose lanes it sets. */
#define BK_LIST_ROWS(scan, row, test)                                                              \
    do {                                                                                           \
        size_t row = ((scan)->end + BK_LANES - 1) / BK_LANES * BK_LANES;                           \
        const size_t first = (scan)->first, end = (scan)->end;                                     \
        while ((row) > first && listed <= BK_SCAN_ROWS - BK_LANES) {                               \
            (row) -= BK_LANES;                                                                     \
            uint32_t bits = BK_SIGN_BITS(test);                                                    \
            for (size_t lane = BK_LANES; bits != 0 && lane-- > 0;)                                 \
                if (bits >> lane & 1 && (row) + lane - first < end - first)                        \
                    (scan)->rows[listed++] = (uint32_t)((row) + lane);                             \
        }                                                                                          \
        (scan)->end = (uint32_t)((row) > first ? (row) : first);                                   \
    } while (0)

/* A block of a column, or of the one value that stands for a column that the kind lacks. */
BK_INLINE v_uint BK_V(load_or)(const int32_t *column, size_t row, int32_t otherwise) {
    return column ? BK_V(load)(column + row) : BK_V(all)((uint32_t)otherwise);
}

BK_INLINE v_uint BK_V(is_done)(const bk_columns *columns, size_t row, const bk_box *box,
                               v_uint life, int32_t next_frame) {
    v_uint expired =
        BK_WHERE((v_int)BK_V(age)(columns, row, next_frame) >= (v_int)life) & BK_WHERE(life != 0);
    return expired | BK_WHERE(BK_V(load)(columns->vx + row) == (uint32_t)BK_VANISHED) |
           BK_WHERE(BK_V(load)(columns->x + row) - box->left > box->width) |
           BK_WHERE(BK_V(load)(columns->y + row) - box->top > box->height);
}

BK_TARGET static uint32_t BK_V(find_done)(const bk_pool *pool, bk_scan *scan) {
    const bk_columns columns = bk_columns_of(pool);
    const bk_box box = scan->box;
    const int32_t *lives = bk_extra_column(pool, BK_EXTRA_LIFE);
    const int32_t life = pool->type->life, next_frame = bk_wrap_add(pool->now, 1);
    uint32_t listed = 0;
    if (lives || life)
        BK_LIST_ROWS(
            scan, row,
            BK_V(is_done)(&columns, row, &box, BK_V(load_or)(lives, row, life), next_frame));
    else
        BK_LIST_ROWS(scan, row, BK_V(is_done)(&columns, row, &box, BK_V(all)(0), next_frame));
    return listed;
}

/* Works in eighths, with a little to spare for their rounding, so that no sum can overflow. */
BK_INLINE v_uint BK_V(is_near_on_axis)(const int32_t *position, const int32_t *previous, size_t row,
                                       int32_t center, v_uint size) {
    v_uint gap = (v_uint)((v_int)BK_V(load)(position + row) >> 3) - (uint32_t)(center >> 3);
    if (previous) size += BK_ABS(BK_V(eighth_of_gap)(position + row, previous + row));
    return BK_WHERE((v_int)BK_ABS(gap) <= (v_int)size);
}

BK_TARGET static uint32_t BK_V(find_near)(const bk_pool *pool, const int32_t *circle,
                                          bk_scan *scan) {
    const bk_columns columns = bk_columns_of(pool);
    const int32_t *radii = bk_extra_column(pool, BK_EXTRA_RADIUS);
    const int32_t *lengths = bk_extra_column(pool, BK_EXTRA_LENGTH);
    const bool swept = bk_extras_are(pool->type, BK_EXTRAS_SWEPT);
    const int32_t *from_x = swept ? bk_extra_column(pool, BK_EXTRA_PREVIOUS) : NULL;
    const int32_t *from_y = swept ? from_x + columns.stride : NULL;
    const int32_t radius = pool->type->radius, length = pool->type->length;
    const int32_t x = circle[0], y = circle[1];
    const uint32_t spare = (circle[2] > 0 ? (uint32_t)circle[2] >> 3 : 0) + 4096;
    uint32_t listed = 0;
    /* Twice the radius takes in the corners of a box. */
#define BK_SIZE                                                                                    \
    ((BK_V(load_or)(radii, row, radius) >> 2) + (BK_V(load_or)(lengths, row, length) >> 3) + spare)
    BK_LIST_ROWS(scan, row,
                 BK_V(is_near_on_axis)(columns.x, from_x, row, x, BK_SIZE) &
                     BK_V(is_near_on_axis)(columns.y, from_y, row, y, BK_SIZE));
#undef BK_SIZE
    return listed;
}

BK_INLINE v_uint BK_V(retarget_block)(int32_t *target, size_t stride, const int32_t *anchor) {
    v_uint sort = BK_V(load)(target);
    v_uint same = BK_WHERE(sort == (uint32_t)anchor[BK_ANCHOR_SORT]) &
                  BK_WHERE(BK_V(load)(target + stride) == (uint32_t)anchor[BK_ANCHOR_WHICH]);
    int32_t *x = target + BK_ANCHOR_X * stride, *y = target + BK_ANCHOR_Y * stride;
    const v_uint new_x = BK_V(all)((uint32_t)anchor[BK_ANCHOR_X]);
    const v_uint new_y = BK_V(all)((uint32_t)anchor[BK_ANCHOR_Y]);
    if (BK_SIGN_BITS(same) == (1U << BK_LANES) - 1) {
        BK_V(store)(x, new_x);
        BK_V(store)(y, new_y);
        return BK_V(all)(0);
    }
    BK_V(store)(x, BK_V(choose)(same, new_x, BK_V(load)(x)));
    BK_V(store)(y, BK_V(choose)(same, new_y, BK_V(load)(y)));
    return ~same & BK_WHERE((v_int)sort >= BK_ANCHOR_ACTOR);
}

BK_TARGET static uint32_t BK_V(retarget)(const bk_pool *pool, const int32_t *anchor,
                                         bk_scan *scan) {
    const int32_t kept[BK_ANCHOR_COLUMNS] = {anchor[0], anchor[1], anchor[2], anchor[3]};
    int32_t *targets = bk_extra_column(pool, BK_EXTRA_TARGET);
    const size_t stride = bk_column_stride(pool->type);
    uint32_t listed = 0;
    if (kept[BK_ANCHOR_SORT] < 0)
        BK_LIST_ROWS(scan, row, BK_WHERE((v_int)BK_V(load)(targets + row) >= BK_ANCHOR_ACTOR));
    else
        BK_LIST_ROWS(scan, row, BK_V(retarget_block)(targets + row, stride, kept));
    return listed;
}

const bk_motion_loops BK_V(motion) = {BK_V(glide),     BK_V(orbit),   BK_V(home),
                                      BK_V(change),    BK_V(drag),    BK_V(find_done),
                                      BK_V(find_near), BK_V(retarget)};

#undef BK_WHERE
#undef BK_EACH_BLOCK
#undef BK_LIST_ROWS

/* All that its includer defined, so that another kernel may follow in the same file. */
#undef v_int
#undef v_uint
#undef v_pair
#undef v_folded
#undef v_box
#undef v_view
#undef BK_INLINE
#undef BK_LANES
#undef BK_TARGET
#undef BK_V
#undef BK_SIGN_BITS
#undef BK_MIN
#undef BK_MAX
#undef BK_ABS
#undef BK_HIGH_PRODUCTS
#undef BK_BY_SIGN
#undef BK_WITH_SIGNS
#undef BK_EITHER_GREATER
#undef BK_EVERY_LANE
