/* The layout of a kind's extras, and their values row by row. */
#include "runtime/extras.h"

#include "runtime/kernel.h"
#include "runtime/shapes.h"

enum { MOST_EXTRA_WORDS = 1 << 28 };

uint32_t bk_columns_taken(const bk_extras *extras, bk_extra extra) {
    switch (extra) {
    case BK_EXTRA_TARGET: return BK_ANCHOR_COLUMNS;
    case BK_EXTRA_PARENT: return BK_ANCHOR_COLUMNS + 1;
    case BK_EXTRA_RADIUS_CHANGE:
    case BK_EXTRA_LENGTH_CHANGE: return BK_CHANGE_COLUMNS;
    case BK_EXTRA_PREVIOUS: return 4;
    /* A trail keeps one more, to shrink smoothly while time is slow. */
    case BK_EXTRA_POINTS: return 2 * (extras->point_count + (extras->shape == BK_SHAPE_TRAIL));
    case BK_EXTRA_VARIABLES: return extras->variable_words;
    default: return 1;
    }
}

/* The loops take the columns of a motion together, so it has all of them or none. */
static void add_implied(bk_extras *extras) {
#define BIT(name) BK_EXTRA_BIT(BK_EXTRA_##name)
    static const uint32_t motions[] = {BIT(DRAG) | BIT(CRUISE), BIT(ORBIT) | BIT(REACH),
                                       BIT(HOMING) | BIT(HOMING_END) | BIT(TARGET),
                                       BIT(BOUNCE) | BIT(WRAP) | BIT(BOUNCES)};
    const uint32_t own_touch = BIT(RADIUS) | BIT(LENGTH) | BIT(WARN) | BIT(PARENT);
    extras->flags &= BK_EXTRAS_OWN_STEP - 1;
    for (size_t i = 0; i < sizeof motions / sizeof *motions; i++) {
        if (!(extras->wanted & motions[i])) continue;
        extras->wanted |= motions[i];
        extras->flags |= BK_EXTRAS_OWN_STEP;
    }
    if (extras->wanted & BIT(RADIUS_CHANGE)) extras->wanted |= BIT(RADIUS);
    if (extras->wanted & BIT(LENGTH_CHANGE)) extras->wanted |= BIT(LENGTH);
    if (extras->flags & BK_EXTRAS_SWEPT) extras->wanted |= BIT(PREVIOUS);
    extras->wanted &= ~BIT(POINTS);
    if (extras->shape >= BK_SHAPE_TRAIL) extras->wanted |= BIT(POINTS);
#undef BIT
    if (extras->flags & (BK_EXTRAS_DELAYED | BK_EXTRAS_TIMED)) extras->flags |= BK_EXTRAS_OWN_STEP;
    if (extras->flags & (BK_EXTRAS_OWN_STEP | BK_EXTRAS_SWEPT) || extras->wanted & own_touch ||
        extras->shape != BK_SHAPE_CAPSULE)
        extras->flags |= BK_EXTRAS_OWN_TOUCH;
}

bool bk_lay_out_extras(const bk_bullet_type *type, bk_extras *extras) {
    if (extras->shape > BK_SHAPE_CURVE || extras->point_count > BK_MAX_POINTS ||
        (extras->shape >= BK_SHAPE_TRAIL && extras->point_count == 0) ||
        extras->variable_words > BK_MAX_SPACE_WORDS || extras->id_shift > 7 ||
        extras->kind >= 1U << extras->id_shift || type->capacity > BK_MAX_ACTORS)
        return false;
    add_implied(extras);
    extras->state = bk_own_pool_words(type);
    extras->column_count = 0;
    uint64_t next = extras->state + BK_STATE_WORDS;
    for (int extra = 0; extra < BK_EXTRA_COUNT; extra++) {
        uint32_t count =
            extras->wanted & BK_EXTRA_BIT(extra) ? bk_columns_taken(extras, (bk_extra)extra) : 0;
        extras->columns[extra] = count ? (uint32_t)next : 0;
        extras->column_count += count;
        next += (uint64_t)count * bk_column_stride(type);
    }
    /* At most half of the slots are taken, so a free one is never far. */
    uint32_t slots = extras->columns[BK_EXTRA_ID] ? BK_BLOCK_ROWS : 0;
    while (slots && slots < 2 * type->capacity) slots *= 2;
    extras->id_table = (uint32_t)next;
    extras->id_mask = slots - 1;
    extras->end = (uint32_t)next + slots;
    return next + slots <= MOST_EXTRA_WORDS;
}

bool bk_extras_are_sound(const bk_bullet_type *type) {
    union {
        bk_extras extras;
        uint32_t words[sizeof(bk_extras) / sizeof(uint32_t)];
    } copy;
    const uint32_t *given = (const uint32_t *)bk_extras_of(type);
    const size_t count = sizeof copy.words / sizeof *copy.words;
    for (size_t i = 0; i < count; i++) copy.words[i] = given[i];
    if (!bk_lay_out_extras(type, &copy.extras)) return false;
    for (size_t i = 0; i < count; i++)
        if (copy.words[i] != given[i]) return false;
    return true;
}

/* The loops take in the unused rows of a last block, so those must hold something. */
void bk_extras_init(const bk_pool *pool) {
    for (uint32_t i = 0; i < bk_extras_of(pool->type)->end; i++) pool->words[i] = 0;
    bk_extras_state(pool)[BK_STATE_SCALE] = BK_ONE;
}

static int32_t *first_extra_column(const bk_pool *pool) {
    return bk_extras_state(pool) + BK_STATE_WORDS;
}

/* ---- Ids. A slot of the table is only a guess, which the row's own id confirms. So nothing need
 * be done when a bullet goes, and the table is not saved. ---- */

static int32_t *slot_of_id(const bk_pool *pool, int32_t id) {
    const bk_extras *extras = bk_extras_of(pool->type);
    return pool->words + extras->id_table + ((uint32_t)id >> extras->id_shift & extras->id_mask);
}

static void note_row_of_id(const bk_pool *pool, uint32_t row) {
    const int32_t *ids = bk_extra_column(pool, BK_EXTRA_ID);
    if (ids) *slot_of_id(pool, ids[row]) = (int32_t)row;
}

int32_t bk_row_of_id(const bk_pool *pool, int32_t id) {
    const int32_t *ids = bk_extra_column(pool, BK_EXTRA_ID);
    if (!ids) return -1;
    uint32_t row = (uint32_t)*slot_of_id(pool, id);
    if (row >= (uint32_t)pool->words[BK_POOL_COUNT] || ids[row] != id) return -1;
    size_t vx = BK_POOL_HEADER + BK_COLUMN_VX * (size_t)bk_column_stride(pool->type);
    return pool->words[vx + row] == BK_VANISHED ? -1 : (int32_t)row;
}

/* The next id whose slot is free. The first `rows` rows hold the older bullets. */
static int32_t new_id(const bk_pool *pool, const int32_t *ids, uint32_t rows) {
    const bk_extras *extras = bk_extras_of(pool->type);
    int32_t *serial = bk_extras_state(pool) + BK_STATE_SERIAL;
    for (;;) {
        *serial = *serial > 0 && *serial < INT32_MAX >> extras->id_shift ? *serial + 1 : 1;
        int32_t id = (int32_t)((uint32_t)*serial << extras->id_shift | extras->kind);
        const int32_t *slot = slot_of_id(pool, id);
        if ((uint32_t)*slot >= rows || slot_of_id(pool, ids[*slot]) != slot) return id;
    }
}

/* ---- Rows ---- */

static void fill_with_position(const bk_columns *columns, int32_t *column, uint32_t pairs,
                               uint32_t row) {
    for (; column && pairs > 0; pairs--, column += 2 * columns->stride) {
        column[row] = columns->x[row];
        column[columns->stride + row] = columns->y[row];
    }
}

void bk_extras_fire(const bk_pool *pool, uint32_t row) {
    const bk_extras *extras = bk_extras_of(pool->type);
    const bk_columns columns = bk_columns_of(pool);
    int32_t *word = first_extra_column(pool) + row;
    for (uint32_t left = extras->column_count; left > 0; left--, word += columns.stride) *word = 0;
    uint32_t singles = extras->wanted & (BK_EXTRA_BIT(BK_SINGLE_EXTRAS) - 1);
    for (int extra = 0; singles != 0; extra++, singles >>= 1)
        if (singles & 1) pool->words[extras->columns[extra] + row] = extras->initial[extra];
    int32_t *ids = bk_extra_column(pool, BK_EXTRA_ID);
    if (ids) ids[row] = new_id(pool, ids, row);
    note_row_of_id(pool, row);
    fill_with_position(&columns, bk_extra_column(pool, BK_EXTRA_PREVIOUS), 2, row);
    if (extras->shape == BK_SHAPE_TRAIL)
        fill_with_position(&columns, bk_extra_column(pool, BK_EXTRA_POINTS),
                           extras->point_count + 1, row);
    if (!(extras->flags & BK_EXTRAS_OWN_STEP) || columns.changes == columns.end) return;
    /* In such a pool every row counts as steered, so none ever changes places to become so. */
    columns.header[BK_POOL_STEERED] = columns.header[BK_POOL_COUNT];
    columns.vx[row] = columns.vy[row] = 0;
    for (int32_t *change = columns.changes; change != columns.end; change += columns.stride)
        change[row] = 0;
}

void bk_extras_copy_row(const bk_pool *pool, uint32_t to, uint32_t from) {
    size_t stride = bk_column_stride(pool->type);
    int32_t *column = first_extra_column(pool);
    for (uint32_t left = bk_extras_of(pool->type)->column_count; left > 0; left--, column += stride)
        column[to] = column[from];
    note_row_of_id(pool, to);
}

void bk_extras_swap_rows(const bk_pool *pool, uint32_t a, uint32_t b) {
    size_t stride = bk_column_stride(pool->type);
    int32_t *column = first_extra_column(pool);
    for (uint32_t left = bk_extras_of(pool->type)->column_count; left > 0; left--) {
        int32_t kept = column[a];
        column[a] = column[b];
        column[b] = kept;
        column += stride;
    }
    note_row_of_id(pool, a);
    note_row_of_id(pool, b);
}

/* ---- Snapshots: the state, then the rows in use of each column ---- */

uint32_t bk_extras_saved_words(const bk_bullet_type *type, uint32_t rows) {
    return BK_STATE_FIELDS + bk_extras_of(type)->column_count * rows;
}

void bk_extras_save(const bk_pool *pool, int32_t *to) {
    const bk_kernel_loops *loops = bk_loops_of(pool->kernel);
    uint32_t rows = bk_pool_rows(pool);
    const int32_t *column = first_extra_column(pool);
    loops->copy(to, bk_extras_state(pool), BK_STATE_FIELDS);
    to += BK_STATE_FIELDS;
    for (uint32_t left = bk_extras_of(pool->type)->column_count; rows && left > 0; left--) {
        loops->copy(to, column, rows);
        to += rows;
        column += bk_column_stride(pool->type);
    }
}

void bk_extras_restore(const bk_pool *pool, const int32_t *from) {
    const bk_kernel_loops *loops = bk_loops_of(pool->kernel);
    uint32_t rows = bk_pool_rows(pool);
    int32_t *state = bk_extras_state(pool);
    int32_t *column = first_extra_column(pool);
    loops->copy(state, from, BK_STATE_FIELDS);
    /* A step loops on these two, so a damaged snapshot must not leave them wild. */
    state[BK_STATE_SCALE] = bk_clamp(state[BK_STATE_SCALE], 0, BK_MAX_TIME_SCALE);
    state[BK_STATE_PHASE] &= BK_ONE - 1;
    from += BK_STATE_FIELDS;
    for (uint32_t left = bk_extras_of(pool->type)->column_count; rows && left > 0; left--) {
        loops->copy(column, from, rows);
        from += rows;
        column += bk_column_stride(pool->type);
    }
    for (uint32_t row = 0; bk_extra_column(pool, BK_EXTRA_ID) && row < rows; row++)
        note_row_of_id(pool, row);
}

/* ---- Values ---- */

int32_t *bk_value_column(const bk_pool *pool, uint32_t value) {
    if (value < BK_VALUE_EXTRAS || !pool->type->extras) return NULL;
    if (value < BK_VALUE_POINTS) return bk_extra_column(pool, (bk_extra)(value - BK_VALUE_EXTRAS));
    const bk_extras *extras = bk_extras_of(pool->type);
    bool is_point = value < BK_VALUE_VARIABLES;
    uint32_t word = value - (is_point ? BK_VALUE_POINTS : BK_VALUE_VARIABLES);
    int32_t *first = bk_extra_column(pool, is_point ? BK_EXTRA_POINTS : BK_EXTRA_VARIABLES);
    if (!first || word >= (is_point ? 2 * extras->point_count : extras->variable_words))
        return NULL;
    return first + (size_t)word * bk_column_stride(pool->type);
}

int32_t bk_extras_get(const bk_pool *pool, uint32_t row, uint32_t value) {
    if (row >= (uint32_t)pool->words[BK_POOL_COUNT]) return 0;
    const int32_t *column = bk_value_column(pool, value);
    if (column) return column[row];
    if (value - BK_VALUE_EXTRAS < BK_SINGLE_EXTRAS)
        return bk_extra_value(pool, (bk_extra)(value - BK_VALUE_EXTRAS), row);
    if (value - BK_VALUE_VELOCITY >= 2) return 0;
    int32_t velocity[2];
    bk_whole_velocity(pool, row, velocity);
    return velocity[value - BK_VALUE_VELOCITY];
}

int32_t bk_limit_value(uint32_t value, int32_t wanted) {
    switch (value - BK_VALUE_EXTRAS) {
    case BK_EXTRA_RADIUS:
    case BK_EXTRA_LENGTH: return bk_clamp(wanted, 0, BK_MAX_BULLET_SIZE);
    case BK_EXTRA_DRAG: return bk_clamp(wanted, 0, BK_ONE);
    case BK_EXTRA_CRUISE: return bk_limit_speed(wanted);
    case BK_EXTRA_REACH: return bk_clamp(wanted, -BK_NEAR_LIMIT, BK_NEAR_LIMIT);
    case BK_EXTRA_HOMING: return wanted < 0 ? bk_num_sub(0, wanted) : wanted;
    case BK_EXTRA_WARN:
    case BK_EXTRA_LIFE:
    case BK_EXTRA_BOUNCES: return wanted < 0 ? 0 : wanted;
    default: return wanted;
    }
}

/* The first column of a size's change, or NULL. */
static int32_t *size_change(const bk_pool *pool, uint32_t value) {
    if (value == BK_VALUE_EXTRAS + BK_EXTRA_RADIUS)
        return bk_extra_column(pool, BK_EXTRA_RADIUS_CHANGE);
    if (value == BK_VALUE_EXTRAS + BK_EXTRA_LENGTH)
        return bk_extra_column(pool, BK_EXTRA_LENGTH_CHANGE);
    return NULL;
}

void bk_extras_set(const bk_pool *pool, uint32_t row, uint32_t value, int32_t to) {
    int32_t *column = bk_value_column(pool, value);
    if (!column || row >= (uint32_t)pool->words[BK_POOL_COUNT]) return;
    if (value == BK_VALUE_EXTRAS + BK_EXTRA_ID) return;
    column[row] = bk_limit_value(value, to);
    int32_t *change = size_change(pool, value);
    if (change) change[row] = 0;
    if (value == BK_VALUE_EXTRAS + BK_EXTRA_HOMING)
        bk_extra_column(pool, BK_EXTRA_HOMING_END)[row] = BK_FOREVER;
}

void bk_extras_change_to(const bk_pool *pool, uint32_t row, uint32_t value, int32_t target,
                         int32_t frames) {
    int32_t *change = size_change(pool, value);
    if (!change || row >= (uint32_t)pool->words[BK_POOL_COUNT]) return;
    int32_t *size = bk_value_column(pool, value) + row;
    /* A curved laser's length is only a limit. The change starts from what can be seen. */
    if (value == BK_VALUE_EXTRAS + BK_EXTRA_LENGTH && bk_shape_of(pool->type) >= BK_SHAPE_TRAIL &&
        *size == BK_MAX_BULLET_SIZE) {
        bk_spine spine;
        bk_find_spine(pool, row, &spine);
        *size = bk_limit_value(value, bk_spine_length(&spine));
    }
    int32_t plan[BK_CHANGE_COLUMNS];
    bk_plan_change(bk_num_sub(bk_limit_value(value, target), *size), frames, plan);
    for (size_t i = 0; i < BK_CHANGE_COLUMNS; i++)
        change[i * bk_column_stride(pool->type) + row] = plan[i];
}
