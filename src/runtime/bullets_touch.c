/* Which bullets touch a circle: a kernel's box test, then an exact one for the few that pass. */
#include "runtime/kernel.h"

/* Turns an offset from a laser's start into the offset from its nearest point. */
static void offset_from_laser(int32_t angle, int32_t length, int32_t offset[2]) {
    int32_t unit[2];
    bk_polar(angle, BK_ONE, unit);
    int64_t along = bk_wide_mul(offset[0], unit[0]) + bk_wide_mul(offset[1], unit[1]);
    int32_t nearest[2];
    bk_polar(angle, bk_clamp(bk_saturate(along >> 16), 0, length), nearest);
    offset[0] = bk_num_sub(offset[0], nearest[0]);
    offset[1] = bk_num_sub(offset[1], nearest[1]);
}

static bool row_touches(const bk_pool *pool, const bk_columns *columns, uint32_t row, int32_t x,
                        int32_t y, int32_t reach) {
    const bk_bullet_type *type = pool->type;
    if (columns->vx[row] == BK_VANISHED) return false;
    if (type->warn > 0 && bk_wrap_sub(pool->now, columns->born[row]) < type->warn) return false;
    int32_t offset[2] = {bk_num_sub(x, columns->x[row]), bk_num_sub(y, columns->y[row])};
    if (type->length > 0) offset_from_laser(columns->angle[row], type->length, offset);
    return bk_shorter(offset[0], offset[1], 0, reach);
}

/* Acts on a touch, and returns whether it counts. */
static bool take_touch(const bk_columns *columns, uint32_t row, bk_touch how) {
    if (how == BK_TOUCH_ABSORB) bk_vanish_row(columns, row);
    if (how != BK_TOUCH_GRAZE) return true;
    if (!columns->grazed || columns->grazed[row]) return false;
    columns->grazed[row] = 1;
    return true;
}

uint32_t bk_pool_touch(const bk_pool *pool, bk_touch how, int32_t x, int32_t y, int32_t radius) {
    int32_t reach = bk_num_add(radius, pool->type->radius);
    if (pool->words[BK_POOL_COUNT] == 0 || reach <= 0) return 0;
    const bk_kernel_loops *loops = bk_loops_of(pool->kernel);
    const bk_columns columns = bk_columns_of(pool);
    uint32_t half = (uint32_t)bk_num_add(reach, pool->type->length > 0 ? pool->type->length : 0);
    bk_scan scan;
    scan.box.left = (uint32_t)x - half;
    scan.box.top = (uint32_t)y - half;
    scan.box.width = scan.box.height = 2 * half;
    scan.first = 0;
    uint32_t count = 0;
    for (scan.end = bk_row_count(&columns); scan.end > 0;) {
        uint32_t listed = loops->find(&columns, &scan);
        for (uint32_t i = 0; i < listed; i++) {
            if (row_touches(pool, &columns, scan.rows[i], x, y, reach))
                count += take_touch(&columns, scan.rows[i], how);
        }
    }
    return count;
}
