/* The natives through which scripts reach the extras of bullets. natives.h lists their arguments.
 */
#include "runtime/anchors.h"
#include "runtime/motion.h"
#include "runtime/shapes.h"

#ifndef BK_SMALL

/* The pool and row of a bullet, given as kind << 24 | row. False if there is no such row. */
BK_ALWAYS_INLINE bool find_row(const bk_machine *m, int32_t bullet, bk_pool *pool, uint32_t *row) {
    if ((uint32_t)bullet >> BK_ROW_BITS >= m->bullet_count) return false;
    *pool = bk_pool_of(m, (uint32_t)bullet >> BK_ROW_BITS);
    *row = (uint32_t)bullet & BK_ROW_MASK;
    return *row < (uint32_t)pool->words[BK_POOL_COUNT];
}

static void set_anchor(const bk_pool *pool, uint32_t row, bool is_parent, const int32_t *anchor) {
    int32_t *first = bk_extra_column(pool, is_parent ? BK_EXTRA_PARENT : BK_EXTRA_TARGET);
    for (size_t i = 0; first && i < BK_ANCHOR_COLUMNS; i++)
        first[i * bk_column_stride(pool->type) + row] = anchor[i];
}

static void hold_back(bk_machine *m, const bk_pool *pool, uint32_t row, int32_t frames) {
    enum { LONGEST_DELAY = 1 << 30 };
    if (frames <= 0 || !bk_extras_are(pool->type, BK_EXTRAS_DELAYED)) return;
    frames = bk_clamp(frames, 0, LONGEST_DELAY);
    bk_columns_of(pool).born[row] = bk_wrap_add(pool->now, frames);
    bk_delay_act(m, pool, row, frames);
}

static int32_t owner_of_row(const bk_machine *m, const bk_pool *pool, uint32_t row) {
    const int32_t *owners = bk_columns_of(pool).owner;
    uint32_t actor = owners ? (uint32_t)owners[row] : 0;
    return actor < m->heap_limit ? (int32_t)bk_handle_of(m, actor) : 0;
}

static void point_of_row(const bk_pool *pool, uint32_t row, int32_t share, int32_t point[2]) {
    bk_spine spine;
    bk_find_spine(pool, row, &spine);
    bk_point_along(&spine, share, point);
}

/* A native whose first argument is a bullet. If there is none, its result is all zero. */
#define ROW_NATIVE(name, statement)                                                                \
    bk_fault_kind bk_native_##name(bk_machine *m, const int32_t *args, int32_t *result) {          \
        bk_pool pool;                                                                              \
        uint32_t row;                                                                              \
        if (find_row(m, args[0], &pool, &row))                                                     \
            (statement);                                                                           \
        else                                                                                       \
            bk_zero_words(result, bk_native_words[BK_NATIVE_##name][1]);                           \
        return BK_FAULT_NONE;                                                                      \
    }

ROW_NATIVE(extra_get, *result = bk_extras_get(&pool, row, (uint32_t)args[1]))
ROW_NATIVE(extra_set, bk_extras_set(&pool, row, (uint32_t)args[1], args[2]))
ROW_NATIVE(extra_change_to, bk_extras_change_to(&pool, row, (uint32_t)args[1], args[2], args[3]))
ROW_NATIVE(bullet_anchor, set_anchor(&pool, row, args[1] != 0, args + 2))
ROW_NATIVE(bullet_delay, hold_back(m, &pool, row, args[1]))
ROW_NATIVE(bullet_owner, *result = owner_of_row(m, &pool, row))
ROW_NATIVE(bullet_point, point_of_row(&pool, row, args[1], result))

/* One word of a bullet's variables, or NULL. Scripts ask often, so this goes straight there. */
BK_ALWAYS_INLINE int32_t *variable_word(const bk_machine *m, const int32_t *args) {
    uint32_t kind = (uint32_t)args[0] >> BK_ROW_BITS, row = (uint32_t)args[0] & BK_ROW_MASK;
    if (kind >= m->bullet_count || !m->bullet_types[kind].extras) return NULL;
    const bk_bullet_type *type = &m->bullet_types[kind];
    const bk_extras *extras = bk_extras_of(type);
    int32_t *pool = m->bullets + type->offset;
    uint32_t first = extras->columns[BK_EXTRA_VARIABLES], word = (uint32_t)args[1];
    if (!first || word >= extras->variable_words || row >= (uint32_t)pool[BK_POOL_COUNT])
        return NULL;
    return pool + first + (size_t)word * bk_column_stride(type) + row;
}

bk_fault_kind bk_native_variable_get(bk_machine *m, const int32_t *args, int32_t *result) {
    const int32_t *word = variable_word(m, args);
    *result = word ? *word : 0;
    return BK_FAULT_NONE;
}

bk_fault_kind bk_native_bullet_find(bk_machine *m, const int32_t *args, int32_t *result) {
    *result = bk_bullet_of_handle(m, args[0]);
    return BK_FAULT_NONE;
}

/* As bk_native_next_bullet, it does not meet what the loop fires. */
bk_fault_kind bk_native_next_touching(bk_machine *m, const int32_t *args, int32_t *result) {
    uint32_t kinds = (uint32_t)args[2];
    uint32_t kind = args[0] < 0 ? BK_RANGE_FIRST(kinds) : (uint32_t)args[0] >> BK_ROW_BITS;
    int32_t row = args[0] < 0 ? -1 : args[0] & BK_ROW_MASK;
    uint32_t rows = (uint32_t)args[1];
    for (; kind < m->bullet_count && bk_in_range(kinds, kind); kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        if (row < 0) rows = bk_pool_rows(&pool);
        while ((row = bk_next_touching(&pool, (uint32_t)(row + 1), rows, args + 3)) >= 0) {
            if (!bk_take_touch(&pool, (uint32_t)row, (bk_touch)args[6])) continue;
            result[0] = (int32_t)(kind << BK_ROW_BITS) | row;
            result[1] = (int32_t)rows;
            return BK_FAULT_NONE;
        }
    }
    result[0] = -1;
    result[1] = 0;
    return BK_FAULT_NONE;
}

/* NOLINTBEGIN(readability-non-const-parameter): all natives have one signature */

bk_fault_kind bk_native_variable_set(bk_machine *m, const int32_t *args, int32_t *result) {
    int32_t *word = variable_word(m, args);
    (void)result;
    if (word) *word = args[2];
    return BK_FAULT_NONE;
}

bk_fault_kind bk_native_time_scale(bk_machine *m, const int32_t *args, int32_t *result) {
    (void)result;
    for (uint32_t kind = 0; kind < m->bullet_count; kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        if (!bk_in_range((uint32_t)args[1], kind) || !bk_extras_are(pool.type, BK_EXTRAS_TIMED))
            continue;
        bk_extras_state(&pool)[BK_STATE_SCALE] = bk_clamp(args[0], 0, BK_MAX_TIME_SCALE);
    }
    return BK_FAULT_NONE;
}

bk_fault_kind bk_native_retarget(bk_machine *m, const int32_t *args, int32_t *result) {
    (void)result;
    if ((uint32_t)args[0] >= m->bullet_count) return BK_FAULT_NONE;
    bk_pool pool = bk_pool_of(m, (uint32_t)args[0]);
    const int32_t anchor[BK_ANCHOR_COLUMNS] = {BK_ANCHOR_VARIABLE, args[1], args[2], args[3]};
    bk_scan scan;
    scan.first = 0;
    scan.end = bk_extra_column(&pool, BK_EXTRA_TARGET) ? bk_pool_rows(&pool) : 0;
    while (scan.end > 0) bk_motion_of(pool.kernel)->retarget(&pool, anchor, &scan);
    return BK_FAULT_NONE;
}

/* NOLINTEND(readability-non-const-parameter) */

#endif
