/* The hash of a fight's named state. Replays store it, so it depends on names and values alone:
 * not on addresses, the order of declarations, or variables that are all zero.
 *
 * The image's section BK_SECTION_HASHED lists the symbols to hash: first for the top level, and
 * then for each actor type. It starts with where each list does, and where the last ends. An item
 * is an id times 2, plus 1 for a variable whose words are all BK_WORD_PLAIN. */
#include "runtime/actors.h"
#include "runtime/anchors.h"
#include "runtime/fixed.h"
#include "runtime/host.h"
#include "runtime/random.h"
#include "runtime/shots.h"
#include "runtime/timers.h"

static uint32_t portable_word(const bk_machine *m, const bk_word_shape *shape, int32_t word) {
    if (shape->kind == BK_WORD_HANDLE) {
        uint32_t actor = bk_record_of(m, (bk_actor)word);
        return actor ? (uint32_t)m->heap[actor + BK_ACTOR_NUMBER] : 0;
    }
    /* Its id, less the kind, whose number depends on the order of declarations. */
    if (!BK_IS_SMALL && shape->kind == BK_WORD_BULLET)
        return bk_bullet_of_handle(m, word) < 0 ? 0
                                                : (uint32_t)word >> bk_id_shift(m->bullet_count);
    if (shape->kind == BK_WORD_TIMER) return (uint32_t)bk_frames_left(m->world->now, word);
    if (shape->kind == BK_WORD_REF && (uint32_t)word < bk_count_of(m->image, BK_SECTION_CONSTANTS))
        return (uint32_t)m->constants[word + BK_REF_HASH];
    return (uint32_t)word;
}

/* Most variables are a word or two, and many are all zero. */
BK_ALWAYS_INLINE uint64_t hash_plain_words(const bk_symbol *symbol, const int32_t *words) {
    const int32_t *word = words, *end = words + symbol->words;
    while (word != end && !*word) word++;
    if (word == end) return 0;
    uint64_t hash = bk_hash_word(1, symbol->name_hash);
    do hash = bk_hash_word(hash, (uint32_t)*words);
    while (++words != end);
    return hash;
}

static uint64_t hash_shaped_words(const bk_machine *m, const bk_symbol *symbol,
                                  const int32_t *words) {
    const bk_word_shape *shapes = bk_section_of(m->image, BK_SECTION_SHAPES);
    uint64_t hash = bk_hash_word(1, symbol->name_hash);
    uint32_t any = 0;
    for (uint32_t i = 0, phase = 0; i < symbol->words; i++) {
        const bk_word_shape *shape = &shapes[symbol->shape + phase];
        uint32_t word =
            shape->kind == BK_WORD_PLAIN ? (uint32_t)words[i] : portable_word(m, shape, words[i]);
        any |= word;
        hash = bk_hash_word(hash, word);
        if (++phase == symbol->period) phase = 0;
    }
    return any ? hash : 0;
}

static uint64_t hash_stream(const bk_machine *m, const bk_symbol *symbol) {
    const uint32_t *state = m->streams + (size_t)symbol->value * BK_STREAM_WORDS;
    return bk_stream_used(state) ? bk_hash_word(bk_hash_word(2, state[2]), state[3]) : 0;
}

/* An actor's variables; with no actor, the globals and the streams. */
static uint64_t hash_names(const bk_machine *m, uint32_t actor) {
    const uint32_t *hashed = bk_section_of(m->image, BK_SECTION_HASHED);
    const uint32_t *list = hashed + (actor ? 1 + bk_type_index_of(m, actor) : 0);
    const int32_t *base = m->heap + actor;
    uint64_t sum = 0;
    for (const uint32_t *item = hashed + list[0], *end = hashed + list[1]; item < end; item++) {
        const bk_symbol *symbol = &m->symbols[*item / 2];
        if (*item % 2)
            sum += hash_plain_words(symbol, base + BK_OFFSET_OF(symbol->value));
        else if (symbol->kind == BK_STREAM)
            sum += hash_stream(m, symbol);
        else
            sum += hash_shaped_words(m, symbol, base + BK_OFFSET_OF(symbol->value));
    }
    return sum;
}

/* ---- Bullets. Each part of one is hashed along with where it is, and the parts are summed. So
 * rows may be in any order, and a column that nothing has changed counts as one that is absent.
 * ---- */

/* Numbers that tell the parts apart. An extra goes by its bk_extra. Stored hashes depend on all. */
enum { PART_AGE = 64, PART_GRAZED, PART_DRIFT, PART_CHANGES };

static uint64_t hash_place(const bk_columns *columns, uint32_t row, uint32_t part) {
    uint64_t hash = bk_hash_word(bk_hash_word(4, part), (uint32_t)columns->x[row]);
    return bk_hash_word(hash, (uint32_t)columns->y[row]);
}

/* A row of `count` neighbouring columns; 0 if the kind lacks them. */
static uint64_t hash_part(const bk_columns *columns, uint32_t row, uint32_t part,
                          const int32_t *column, size_t count) {
    if (!column) return 0;
    uint64_t hash = hash_place(columns, row, part);
    uint32_t any = 0;
    for (size_t i = 0; i < count; i++) {
        any |= (uint32_t)column[i * columns->stride + row];
        hash = bk_hash_word(hash, (uint32_t)column[i * columns->stride + row]);
    }
    return any ? hash : 0;
}

/* A change that has ended leaves its step behind. */
static uint64_t hash_change(const bk_columns *columns, uint32_t row, uint32_t part,
                            const int32_t *change) {
    return change && change[row] ? hash_part(columns, row, part, change, BK_CHANGE_COLUMNS) : 0;
}

static uint64_t hash_own_columns(const bk_pool *pool, const bk_columns *columns, uint32_t row) {
    uint32_t age = (uint32_t)bk_wrap_sub(pool->now, columns->born[row]);
    uint64_t sum = bk_hash_word(hash_place(columns, row, PART_AGE), age) +
                   hash_part(columns, row, PART_GRAZED, columns->grazed, 1) +
                   hash_part(columns, row, PART_DRIFT, columns->drift, 2);
    if (row >= bk_steered_count(columns) && columns->vx[row] != BK_JOINING) return sum;
    uint32_t part = PART_CHANGES;
    for (const int32_t *change = columns->changes; change != columns->end;
         change += BK_CHANGE_COLUMNS * columns->stride)
        sum += hash_change(columns, row, part++, change);
    return sum;
}

/* A variable that is a target is known by its address, which is left out. */
static uint64_t hash_anchor(const bk_machine *m, const bk_pool *pool, const bk_columns *columns,
                            uint32_t row, bk_extra extra) {
    const int32_t *anchor = bk_extra_column(pool, extra);
    if (!anchor || anchor[row] == BK_ANCHOR_NONE) return 0;
    uint64_t hash = hash_part(columns, row, extra, anchor + BK_ANCHOR_X * columns->stride, 2);
    hash = bk_hash_word(hash + hash_place(columns, row, extra), (uint32_t)anchor[row]);
    if (anchor[row] < BK_ANCHOR_ACTOR) return hash;
    const bk_word_shape which = {.kind = anchor[row] == BK_ANCHOR_ACTOR ? BK_WORD_HANDLE
                                                                        : BK_WORD_BULLET};
    return bk_hash_word(hash, portable_word(m, &which, anchor[columns->stride + row]));
}

/* Looks and tools can add the id and the origin, so those are left out. */
static uint64_t hash_extras(const bk_machine *m, const bk_pool *pool, const bk_columns *columns,
                            uint32_t row) {
    const bk_extras *extras = bk_extras_of(pool->type);
    uint64_t sum = hash_anchor(m, pool, columns, row, BK_EXTRA_TARGET) +
                   hash_anchor(m, pool, columns, row, BK_EXTRA_PARENT);
    for (bk_extra extra = 0; extra < BK_EXTRA_ORIGIN; extra++) {
        const int32_t *column = bk_extra_column(pool, extra);
        if (!column || column[row] == extras->initial[extra]) continue;
        sum += bk_hash_word(hash_place(columns, row, extra), (uint32_t)column[row]);
    }
    for (bk_extra extra = BK_EXTRA_RADIUS_CHANGE; extra <= BK_EXTRA_LENGTH_CHANGE; extra++)
        sum += hash_change(columns, row, extra, bk_extra_column(pool, extra));
    if (extras->flags & BK_EXTRAS_SWEPT)
        sum +=
            hash_part(columns, row, BK_EXTRA_PREVIOUS, bk_extra_column(pool, BK_EXTRA_PREVIOUS), 2);
    return sum + hash_part(columns, row, BK_EXTRA_POINTS, bk_extra_column(pool, BK_EXTRA_POINTS),
                           bk_columns_taken(extras, BK_EXTRA_POINTS));
}

static uint64_t hash_bullet_variable(const bk_machine *m, const bk_pool *pool,
                                     const bk_symbol *variable) {
    const bk_word_shape *shapes = bk_section_of(m->image, BK_SECTION_SHAPES);
    const bk_columns columns = bk_columns_of(pool);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < variable->words; i++) {
        const int32_t *column = bk_value_column(pool, BK_VALUE_VARIABLES + variable->value + i);
        const bk_word_shape *shape = &shapes[variable->shape + i % variable->period];
        for (uint32_t row = 0; column && row < bk_row_count(&columns); row++) {
            uint32_t word = portable_word(m, shape, column[row]);
            if (!word || columns.vx[row] == BK_VANISHED) continue;
            uint64_t hash = hash_place(&columns, row, BK_EXTRA_VARIABLES);
            sum += bk_hash_word(bk_hash_word(bk_hash_word(hash, variable->name_hash), i), word);
        }
    }
    return sum;
}

/* All of a kind's state that bk_pool_hash leaves out. It is 0 for an empty pool at its usual pace.
 */
static uint64_t hash_rest_of_pool(const bk_machine *m, const bk_pool *pool, uint32_t kind) {
    const bk_columns columns = bk_columns_of(pool);
    uint64_t sum = 0;
    for (uint32_t row = 0; row < bk_row_count(&columns); row++) {
        if (columns.vx[row] == BK_VANISHED) continue;
        sum += hash_own_columns(pool, &columns, row);
        if (pool->type->extras) sum += hash_extras(m, pool, &columns, row);
    }
    if (!pool->type->extras) return sum;
    const int32_t *state = bk_extras_state(pool);
    if (state[BK_STATE_SCALE] != BK_ONE || state[BK_STATE_PHASE] != 0)
        sum += bk_hash_word(bk_hash_word(5, (uint32_t)state[BK_STATE_SCALE]),
                            (uint32_t)state[BK_STATE_PHASE]);
    if (!bk_pool_count(pool) || !bk_extra_column(pool, BK_EXTRA_VARIABLES)) return sum;
    for (bk_id id = 1; id < bk_count_of(m->image, BK_SECTION_SYMBOLS); id++) {
        const bk_symbol *symbol = &m->symbols[id];
        if (symbol->kind == BK_BULLET_VARIABLE &&
            bk_in_range(m->symbols[symbol->owner].value, kind))
            sum += hash_bullet_variable(m, pool, symbol);
    }
    return sum;
}

static uint64_t fold_sum(uint64_t hash, uint64_t sum) {
    return bk_hash_word(bk_hash_word(hash, (uint32_t)sum), (uint32_t)(sum >> 32));
}

uint64_t bk_hash(const bk_fight *fight) {
    if (!bk_is_set_up(fight)) return 0;
    const bk_machine *m = bk_const_machine_of(fight);
    const bk_symbol *ending = bk_symbol_of(m, m->world->ending, BK_ENDING);
    uint64_t hash = bk_hash_word(3, (uint32_t)m->world->now);
    hash = bk_hash_word(bk_hash_word(hash, m->world->status), ending ? ending->name_hash : 0);
    hash = fold_sum(hash, hash_names(m, 0));
    bk_actor_cursor cursor = {0, 0};
    uint32_t everyone = bk_family_of(m, BK_NO_ID);
    for (uint32_t actor = 0; (actor = bk_next_of(m, BK_REALM_RULES, everyone, &cursor));) {
        hash = bk_hash_word(hash, m->symbols[bk_type_of(m, actor)->symbol].name_hash);
        hash = fold_sum(bk_hash_word(hash, cursor.number), hash_names(m, actor));
    }
    uint64_t bullets = 0;
    for (uint32_t kind = 0; kind < m->bullet_count; kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        uint64_t rest = !BK_IS_SMALL && pool.type->flags & BK_BULLET_HASHED_IN_FULL
                            ? hash_rest_of_pool(m, &pool, kind)
                            : 0;
        if (bk_pool_count(&pool) || rest)
            bullets +=
                fold_sum(m->symbols[pool.type->symbol].name_hash, bk_pool_hash(&pool) + rest);
    }
    return fold_sum(hash, bullets);
}
