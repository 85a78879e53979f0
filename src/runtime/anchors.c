#include "runtime/anchors.h"

#include "runtime/actors.h"
#include "runtime/motion.h"
#include "runtime/tracks.h"

int32_t bk_bullet_of_handle(const bk_machine *m, int32_t handle) {
    uint32_t kind = (uint32_t)handle & ((1U << bk_id_shift(m->bullet_count)) - 1);
    if (handle <= 0 || kind >= m->bullet_count) return -1;
    bk_pool pool = bk_pool_of(m, kind);
    int32_t row = bk_row_of_id(&pool, handle);
    return row < 0 ? -1 : (int32_t)(kind << BK_ROW_BITS) | row;
}

static int32_t postpone_track(void *context, const bk_machine *m, const bk_track_visit *visit) {
    int32_t wake = m->heap[visit->track + BK_TRACK_WAKE];
    if (wake == BK_NEVER) return wake;
    return bk_clamp(bk_num_add(wake, *(const int32_t *)context), m->world->now + 1, BK_NEVER);
}

void bk_delay_act(bk_machine *m, const bk_pool *pool, uint32_t row, int32_t frames) {
    const int32_t *owners = bk_columns_of(pool).owner;
    uint32_t actor = owners ? (uint32_t)owners[row] : 0;
    if (!actor || actor >= m->heap_limit || !m->heap[actor + BK_ACTOR_HANDLE]) return;
    bk_retime_tracks(m, actor, postpone_track, &frames);
    /* A turn that comes too early does no harm, but one that is now wanted sooner must be set. */
    if (frames < 0) bk_wake(m, actor, m->world->now + 1);
}

/* Fills in where an anchor's actor or bullet is. False if it is gone. */
static bool locate_anchor(const bk_machine *m, int32_t anchor[BK_ANCHOR_COLUMNS]) {
    if (anchor[BK_ANCHOR_SORT] == BK_ANCHOR_ACTOR) {
        uint32_t actor = bk_record_of(m, (uint32_t)anchor[BK_ANCHOR_WHICH]);
        if (actor) bk_copy_words(anchor + BK_ANCHOR_X, m->heap + actor + BK_ACTOR_POS, 2);
        return actor != 0;
    }
    int32_t bullet = bk_bullet_of_handle(m, anchor[BK_ANCHOR_WHICH]);
    if (bullet < 0) return false;
    bk_pool pool = bk_pool_of(m, (uint32_t)bullet >> BK_ROW_BITS);
    return bk_pool_locate(&pool, (uint32_t)bullet & BK_ROW_MASK, anchor + BK_ANCHOR_X);
}

static void clear_anchor(int32_t *anchor, size_t stride) {
    for (size_t i = 0; i < BK_ANCHOR_COLUMNS; i++) anchor[i * stride] = 0;
}

/* ---- Parents. A bullet moves as far as its parent has since it last looked, so to carry it
 * twice is the same as to carry it once. ---- */

BK_ALWAYS_INLINE void move_with_parent(int32_t *x, int32_t *parent, size_t stride,
                                       const int32_t *anchor) {
    int32_t *seen_x = parent + BK_ANCHOR_X * stride, *seen_y = seen_x + stride;
    x[0] = bk_wrap_add(x[0], bk_wrap_sub(anchor[BK_ANCHOR_X], *seen_x));
    x[stride] = bk_wrap_add(x[stride], bk_wrap_sub(anchor[BK_ANCHOR_Y], *seen_y));
    *seen_x = anchor[BK_ANCHOR_X];
    *seen_y = anchor[BK_ANCHOR_Y];
}

/* Carries one bullet, whose parent has itself been carried. Leaves in `anchor` the parent that it
 * found, if any. */
static void carry_row(const bk_machine *m, const bk_pool *pool, uint32_t row, int32_t *anchor) {
    const bk_columns columns = bk_columns_of(pool);
    int32_t *parent = bk_extra_column(pool, BK_EXTRA_PARENT) + row;
    anchor[BK_ANCHOR_SORT] = parent[0];
    anchor[BK_ANCHOR_WHICH] = parent[columns.stride];
    if (parent[0] == BK_ANCHOR_NONE) return;
    if (locate_anchor(m, anchor)) {
        move_with_parent(columns.x + row, parent, columns.stride, anchor);
        return;
    }
    anchor[BK_ANCHOR_SORT] = BK_ANCHOR_NONE;
    clear_anchor(parent, columns.stride);
    if (!bk_extras_are(pool->type, BK_EXTRAS_OUTLIVES_PARENT)) bk_vanish_row(&columns, row);
}

/* The column that marks the bullets which carry_ancestors has met in this step; or NULL. */
static int32_t *visits_of(const bk_pool *pool) {
    int32_t *parents = bk_extra_column(pool, BK_EXTRA_PARENT);
    return parents ? parents + BK_ANCHOR_COLUMNS * (size_t)bk_column_stride(pool->type) : NULL;
}

/* Carries a bullet and its ancestors, the eldest first. A chain may be of any length, so in place
 * of a stack each bullet's mark holds the way back down: its child, plus 2. */
static void carry_ancestors(const bk_machine *m, int32_t bullet) {
    int32_t child = -1;
    while (bullet >= 0) {
        bk_pool pool = bk_pool_of(m, (uint32_t)bullet >> BK_ROW_BITS);
        uint32_t row = (uint32_t)bullet & BK_ROW_MASK;
        int32_t *visits = visits_of(&pool);
        if (!visits || visits[row] != 0) break;
        visits[row] = child + 2;
        child = bullet;
        const int32_t *parent = bk_extra_column(&pool, BK_EXTRA_PARENT) + row;
        bullet = parent[0] == BK_ANCHOR_BULLET
                     ? bk_bullet_of_handle(m, parent[bk_column_stride(pool.type)])
                     : -1;
    }
    while (child >= 0) {
        int32_t anchor[BK_ANCHOR_COLUMNS];
        bk_pool pool = bk_pool_of(m, (uint32_t)child >> BK_ROW_BITS);
        carry_row(m, &pool, (uint32_t)child & BK_ROW_MASK, anchor);
        child = visits_of(&pool)[(uint32_t)child & BK_ROW_MASK] - 2;
    }
}

/* Many rows share few parents, so those that were found lately are kept at hand. */
static void carry_pool(const bk_machine *m, const bk_pool *pool) {
    enum { KEPT_BITS = 5 };
    int32_t kept[1 << KEPT_BITS][BK_ANCHOR_COLUMNS];
    const size_t stride = bk_column_stride(pool->type);
    int32_t *x = pool->words + BK_POOL_HEADER;
    int32_t *parent = bk_extra_column(pool, BK_EXTRA_PARENT);
    bk_zero_words(kept[0], BK_ANCHOR_COLUMNS);
    for (int i = 1; i < 1 << KEPT_BITS; i++) bk_copy_words(kept[i], kept[0], BK_ANCHOR_COLUMNS);
    for (uint32_t row = 0, rows = bk_pool_rows(pool); row < rows; row++, x++, parent++) {
        int32_t sort = parent[0], which = parent[stride];
        if (sort == BK_ANCHOR_NONE) continue;
        int32_t *anchor = kept[(uint32_t)which * 0x9E3779B9U >> (32 - KEPT_BITS)];
        if (anchor[BK_ANCHOR_SORT] == sort && anchor[BK_ANCHOR_WHICH] == which) {
            const int32_t found[BK_ANCHOR_COLUMNS] = {sort, which, anchor[BK_ANCHOR_X],
                                                      anchor[BK_ANCHOR_Y]};
            move_with_parent(x, parent, stride, found);
            for (; row + 1 < rows && parent[1] == sort && parent[stride + 1] == which; row++)
                move_with_parent(++x, ++parent, stride, found);
            continue;
        }
        if (sort == BK_ANCHOR_BULLET) carry_ancestors(m, bk_bullet_of_handle(m, which));
        carry_row(m, pool, row, anchor);
    }
}

/* ---- Targets ---- */

/* Most rows share a target, so the kernel updates all that have the last row's. */
static void update_targets(const bk_machine *m, const bk_pool *pool) {
    const size_t stride = bk_column_stride(pool->type);
    int32_t *targets = bk_extra_column(pool, BK_EXTRA_TARGET);
    bk_scan scan;
    scan.first = 0;
    scan.end = bk_pool_rows(pool);
    int32_t usual[BK_ANCHOR_COLUMNS] = {targets[scan.end - 1], targets[stride + scan.end - 1]};
    if (usual[BK_ANCHOR_SORT] < BK_ANCHOR_ACTOR || !locate_anchor(m, usual))
        usual[BK_ANCHOR_SORT] = -1;
    while (scan.end > 0) {
        uint32_t listed = bk_motion_of(pool->kernel)->retarget(pool, usual, &scan);
        for (uint32_t i = 0; i < listed; i++) {
            int32_t *target = targets + scan.rows[i];
            int32_t anchor[BK_ANCHOR_COLUMNS] = {target[0], target[stride]};
            if (!locate_anchor(m, anchor)) {
                clear_anchor(target, stride);
                continue;
            }
            target[BK_ANCHOR_X * stride] = anchor[BK_ANCHOR_X];
            target[BK_ANCHOR_Y * stride] = anchor[BK_ANCHOR_Y];
        }
    }
}

/* ---- The end of a step ---- */

static void note_positions(const bk_pool *pool) {
    const bk_kernel_loops *loops = bk_loops_of(pool->kernel);
    const bk_columns columns = bk_columns_of(pool);
    int32_t *previous = bk_extra_column(pool, BK_EXTRA_PREVIOUS);
    for (size_t axis = 0; axis < 2; axis++) {
        int32_t *older = previous + axis * columns.stride, *newer = older + 2 * columns.stride;
        loops->copy(older, newer, bk_row_count(&columns));
        loops->copy(newer, columns.x + axis * columns.stride, bk_row_count(&columns));
    }
}

/* An act counts its waits in its bullet's ticks. */
static void keep_acts_in_time(bk_machine *m, const bk_pool *pool) {
    int32_t lost = 1 - bk_extras_state(pool)[BK_STATE_TICKS];
    if (lost == 0 || !(pool->type->flags & BK_BULLET_OWNED)) return;
    for (uint32_t row = 0; row < bk_pool_rows(pool); row++) bk_delay_act(m, pool, row, lost);
}

/* Each pass is over every kind, since a parent or a target may be of any. */
void bk_settle_extras(bk_machine *m) {
    enum { UNMARK, CARRY, SWEEP, NOTE };
    for (int pass = UNMARK; pass <= NOTE; pass++) {
        for (uint32_t kind = 0; kind < m->bullet_count; kind++) {
            const bk_bullet_type *type = &m->bullet_types[kind];
            if (!type->extras || m->bullets[type->offset + BK_POOL_COUNT] == 0) continue;
            bk_pool pool = bk_pool_of(m, kind);
            int32_t *visits = visits_of(&pool);
            if (pass == UNMARK && visits) bk_zero_words(visits, bk_pool_rows(&pool));
            if (pass == CARRY && visits) carry_pool(m, &pool);
            if (pass == SWEEP && visits) bk_pool_sweep(&pool);
            if (pass != NOTE) continue;
            if (bk_extra_column(&pool, BK_EXTRA_TARGET)) update_targets(m, &pool);
            if (bk_extra_column(&pool, BK_EXTRA_PREVIOUS)) note_positions(&pool);
            if (bk_extras_are(type, BK_EXTRAS_TIMED)) keep_acts_in_time(m, &pool);
        }
    }
}
