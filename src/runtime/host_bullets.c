/* The public calls that read bullets field by field, find them and cancel them. */
#include "runtime/anchors.h"
#include "runtime/host.h"
#include "runtime/shapes.h"

/* The pool at `index`. False if there is none, or the fight was not set up. */
static bool find_kind(const bk_fight *fight, uint32_t index, bk_pool *pool) {
    const bk_machine *m = bk_const_machine_of(fight);
    if (BK_IS_SMALL || !fight || !m->world || index >= m->bullet_count) return false;
    *pool = bk_pool_of(m, index);
    return true;
}

bool bk_describe_bullets(const bk_fight *fight, uint32_t index, bk_bullet_kind *kind) {
    bk_pool pool;
    if (!kind || !find_kind(fight, index, &pool)) return false;
    kind->id = pool.type->symbol;
    kind->count = bk_pool_rows(&pool);
    kind->capacity = pool.type->capacity;
    kind->dropped = (uint32_t)pool.words[BK_POOL_DROPPED];
    kind->shape = bk_shape_of(pool.type);
    kind->most_points =
        2 + (kind->shape >= BK_SHAPE_TRAIL ? bk_extras_of(pool.type)->point_count : 0);
    return true;
}

int32_t bk_find_bullet_field(const bk_fight *fight, uint32_t index, const char *name) {
    const bk_machine *m = bk_const_machine_of(fight);
    bk_pool pool;
    if (!name || !find_kind(fight, index, &pool)) return BK_NO_FIELD;
    for (bk_id id = 1; id < bk_count_of(m->image, BK_SECTION_SYMBOLS); id++) {
        const bk_symbol *variable = bk_symbol_of(m, id, BK_BULLET_VARIABLE);
        if (!variable || !bk_in_range(m->symbols[variable->owner].value, index)) continue;
        const char *own = bk_string(m->image, variable->name), *wanted = name;
        while (*own && *own == *wanted) own++, wanted++;
        if (*own == *wanted) return BK_FIELD_VARIABLES + (int32_t)variable->value;
    }
    return BK_NO_FIELD;
}

/* The BK_VALUE_ number of a field that is one of the extras, else 0. */
static uint32_t value_of_field(int32_t field) {
    if (field >= BK_FIELD_VARIABLES)
        return BK_VALUE_VARIABLES + (uint32_t)(field - BK_FIELD_VARIABLES);
    switch (field) {
    case BK_FIELD_RADIUS: return BK_VALUE_EXTRAS + BK_EXTRA_RADIUS;
    case BK_FIELD_LENGTH: return BK_VALUE_EXTRAS + BK_EXTRA_LENGTH;
    case BK_FIELD_WARN: return BK_VALUE_EXTRAS + BK_EXTRA_WARN;
    case BK_FIELD_LIFE: return BK_VALUE_EXTRAS + BK_EXTRA_LIFE;
    case BK_FIELD_COLOR: return BK_VALUE_EXTRAS + BK_EXTRA_COLOR;
    case BK_FIELD_ID: return BK_VALUE_EXTRAS + BK_EXTRA_ID;
    case BK_FIELD_VELOCITY_X: return BK_VALUE_VELOCITY;
    case BK_FIELD_VELOCITY_Y: return BK_VALUE_VELOCITY + 1;
    default: return 0;
    }
}

static const int32_t *column_of_field(const bk_pool *pool, int32_t field) {
    const bk_columns columns = bk_columns_of(pool);
    const int32_t *previous = bk_extra_column(pool, BK_EXTRA_PREVIOUS);
    switch (field) {
    case BK_FIELD_X: return columns.x;
    case BK_FIELD_Y: return columns.y;
    case BK_FIELD_ANGLE: return columns.angle;
    case BK_FIELD_SPEED: return columns.speed;
    case BK_FIELD_PREVIOUS_X: return previous;
    case BK_FIELD_PREVIOUS_Y: return previous ? previous + columns.stride : NULL;
    default: return bk_value_column(pool, value_of_field(field));
    }
}

const int32_t *bk_bullet_column(const bk_fight *fight, uint32_t index, int32_t field) {
    bk_pool pool;
    return find_kind(fight, index, &pool) ? column_of_field(&pool, field) : NULL;
}

static int32_t field_with_no_column(const bk_pool *pool, uint32_t row, int32_t field) {
    switch (field) {
    case BK_FIELD_AGE: return bk_pool_get(pool, row, BK_BULLET_AGE);
    case BK_FIELD_HARMFUL: return bk_is_harmful(pool, row);
    case BK_FIELD_PREVIOUS_X: return bk_pool_get(pool, row, BK_BULLET_X);
    case BK_FIELD_PREVIOUS_Y: return bk_pool_get(pool, row, BK_BULLET_Y);
    default: return bk_extras_get(pool, row, value_of_field(field));
    }
}

uint32_t bk_read_bullets(const bk_fight *fight, uint32_t index, int32_t field, uint32_t first,
                         uint32_t count, int32_t *values) {
    bk_pool pool;
    if (!values || field < 0 || (field > BK_FIELD_PREVIOUS_Y && field < BK_FIELD_VARIABLES) ||
        !find_kind(fight, index, &pool) || first >= bk_pool_rows(&pool))
        return 0;
    if (count > bk_pool_rows(&pool) - first) count = bk_pool_rows(&pool) - first;
    const int32_t *column = column_of_field(&pool, field);
    if (column) bk_copy_words(values, column + first, count);
    for (uint32_t i = 0; !column && i < count; i++)
        values[i] = field_with_no_column(&pool, first + i, field);
    return count;
}

uint32_t bk_bullet_points(const bk_fight *fight, uint32_t index, uint32_t row, int32_t *points,
                          uint32_t capacity) {
    bk_pool pool;
    bk_spine spine;
    if (!find_kind(fight, index, &pool) || row >= bk_pool_rows(&pool)) return 0;
    bk_find_spine(&pool, row, &spine);
    for (uint32_t i = 0; points && i < spine.count && i < capacity; i++)
        bk_spine_point(&spine, i, points + 2 * (size_t)i);
    return spine.count;
}

bool bk_find_bullet(const bk_fight *fight, int32_t id, bk_bullet_ref *found) {
    bk_pool pool;
    if (!find_kind(fight, 0, &pool)) return false;
    int32_t bullet = bk_bullet_of_handle(bk_const_machine_of(fight), id);
    if (bullet >= 0 && found) {
        found->index = (uint32_t)bullet >> BK_ROW_BITS;
        found->row = (uint32_t)bullet & BK_ROW_MASK;
    }
    return bullet >= 0;
}

/* The range of kinds that an id stands for: all for BK_NO_ID, and none if it is no kind. */
static uint32_t kinds_named(const bk_machine *m, bk_id kind) {
    const bk_symbol *symbol = bk_symbol_of(m, kind, BK_BULLET_KIND);
    return symbol ? symbol->value : bk_range(0, kind == BK_NO_ID ? m->bullet_count : 0);
}

uint32_t bk_list_hits(const bk_fight *fight, bk_id kind, int32_t x, int32_t y, int32_t radius,
                      bk_bullet_ref *hits, uint32_t capacity) {
    const int32_t circle[3] = {x, y, radius};
    uint32_t count = 0;
    bk_pool pool;
    for (uint32_t index = 0; find_kind(fight, index, &pool); index++) {
        if (!bk_in_range(kinds_named(bk_const_machine_of(fight), kind), index)) continue;
        for (int32_t row = 0;
             (row = bk_next_touching(&pool, (uint32_t)row, UINT32_MAX, circle)) >= 0; row++) {
            if (!bk_is_harmful(&pool, (uint32_t)row)) continue;
            if (hits && count < capacity) {
                hits[count].index = index;
                hits[count].row = (uint32_t)row;
            }
            count++;
        }
    }
    return count;
}

static uint32_t cancel_in_pool(const bk_pool *pool, const int32_t circle[3]) {
    uint32_t count = 0;
    for (int32_t row = 0; (row = bk_next_touching(pool, (uint32_t)row, UINT32_MAX, circle)) >= 0;
         row++, count++)
        bk_pool_vanish(pool, (uint32_t)row);
    if (count > 0) bk_pool_sweep(pool);
    return count;
}

bk_status bk_cancel_bullets(bk_fight *fight, bk_id kind, int32_t x, int32_t y, int32_t radius,
                            uint32_t *count) {
    if (count) *count = 0;
    if (BK_IS_SMALL) return BK_ERROR_UNSUPPORTED;
    bk_machine *m = bk_machine_of(fight);
    if (!fight || !m->world) return BK_ERROR_NULL;
    if (kind != BK_NO_ID && !bk_symbol_of(m, kind, BK_BULLET_KIND)) return BK_ERROR_UNKNOWN_ID;
    if (radius < 0) return BK_ERROR_OUT_OF_RANGE;
    bk_status status = bk_begin_host_change(fight);
    if (status != BK_OK) return status;
    const int32_t circle[3] = {x, y, radius};
    bk_tell(m, BK_NOTE_CANCEL_BULLETS, kind, BK_NO_ACTOR, circle, 3);
    m->lost_bullets = 0;
    bk_pool pool;
    for (uint32_t index = 0; find_kind(fight, index, &pool); index++) {
        uint32_t cancelled =
            bk_in_range(kinds_named(m, kind), index) ? cancel_in_pool(&pool, circle) : 0;
        if (count) *count += cancelled;
    }
    bk_remove_lost_actors(m);
    return bk_end_host_change(fight);
}
