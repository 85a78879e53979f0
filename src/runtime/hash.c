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
