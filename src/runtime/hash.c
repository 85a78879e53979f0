/* The hash of a fight's named state. Replays store it, so it depends on names and values alone:
 * not on addresses, the order of declarations, or variables that are all zero. */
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

static uint64_t hash_variable(const bk_machine *m, uint32_t actor, const bk_symbol *symbol) {
    const bk_word_shape *shapes = bk_section_of(m->image, BK_SECTION_SHAPES);
    const int32_t *words = m->heap + bk_address_of(m, actor, symbol);
    uint64_t hash = bk_hash_word(1, symbol->name_hash);
    uint32_t any = 0;
    for (uint32_t i = 0, phase = 0; i < symbol->words; i++) {
        uint32_t word = portable_word(m, &shapes[symbol->shape + phase], words[i]);
        any |= word;
        hash = bk_hash_word(hash, word);
        if (++phase == symbol->period) phase = 0;
    }
    return any ? hash : 0;
}

/* An actor's variables; with no actor, the globals and the streams. */
static uint64_t hash_names(const bk_machine *m, uint32_t actor) {
    uint64_t sum = 0;
    for (bk_id id = 1; id < bk_count_of(m->image, BK_SECTION_SYMBOLS); id++) {
        const bk_symbol *symbol = &m->symbols[id];
        if (symbol->kind == BK_STREAM && !actor && symbol->value >= BK_STREAM_MAIN) {
            const uint32_t *state = m->streams + (size_t)symbol->value * BK_STREAM_WORDS;
            if (bk_stream_used(state)) sum += bk_hash_word(bk_hash_word(2, state[2]), state[3]);
        }
        if (symbol->kind != BK_VARIABLE) continue;
        if (BK_SPACE_OF(symbol->value) != (actor ? BK_SPACE_SELF : BK_SPACE_GLOBAL)) continue;
        if (!actor || bk_in_range(bk_family_of(m, symbol->owner), bk_type_index_of(m, actor)))
            sum += hash_variable(m, actor, symbol);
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
        if (bk_pool_count(&pool))
            bullets += fold_sum(m->symbols[pool.type->symbol].name_hash, bk_pool_hash(&pool));
    }
    return fold_sum(hash, bullets);
}
