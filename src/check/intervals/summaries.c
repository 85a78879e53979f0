/* Abstract actors: how many actors each stands for, and which of them is in hand. */
#include "check/intervals/interpreter.h"

#include <assert.h>

void bk_set_header(bk_interpreter *interp, bk_abstract_state *state,
                   const bk_abstract_actor *abstract, uint32_t word, bk_interval value) {
    bk_abstract_word header = bk_word_in(value);
    if (word == BK_ABSTRACT_COUNT) {
        header.calculated = true;
        header.floor = 0;
        header.ceiling = (int32_t)interp->code->types[abstract->type].capacity;
    }
    bk_set_word(interp->scratch, state->shared, abstract->first_word + word, header);
}

bool bk_is_single(const bk_abstract_actor *abstract, const bk_abstract_state *state) {
    return abstract->actor || bk_header_of(state, abstract, BK_ABSTRACT_MANY).high <= 0;
}

bk_abstract_actor *bk_next_abstract_actor(const bk_interpreter *interp, uint64_t *handles) {
    *handles &= ~(uint64_t)1; /* bit 0 is no actor */
    bk_abstract_actor *abstract = *handles ? interp->actors[__builtin_ctzll(*handles)] : NULL;
    if (abstract) *handles &= ~abstract->handles;
    return abstract;
}

uint64_t bk_living(const bk_interpreter *interp, const bk_abstract_state *state, uint64_t handles,
                   bk_kinds kinds) {
    uint64_t living = 0;
    for (const bk_abstract_actor *abstract; (abstract = bk_next_abstract_actor(interp, &handles));)
        if (bk_is_kind(kinds, abstract->type) &&
            bk_header_of(state, abstract, BK_ABSTRACT_COUNT).high > 0)
            living |= abstract->handles;
    return living;
}

bk_abstract_actor *bk_summary_actor_of(bk_interpreter *interp, uint32_t type) {
    assert(type < interp->code->type_count);
    bk_abstract_actor *summary = &interp->summaries[type];
    if (summary->handles) return summary;
    if (!summary->words || interp->actor_count + 2 > BK_MAX_ABSTRACT_ACTORS) {
        bk_interp_give_up(interp);
        return NULL;
    }
    summary->handles = (uint64_t)3 << interp->actor_count;
    for (int i = 0; i < 2; i++) interp->actors[interp->actor_count++] = summary;
    if (bk_realm_at(interp->code, type) == BK_REALM_BULLET)
        interp->bullet_handles |= summary->handles;
    interp->changed = true;
    return summary;
}

bool bk_is_in_hand(const bk_abstract_actor *abstract, const bk_abstract_state *state,
                   uint32_t name) {
    return name && !abstract->actor &&
           bk_word_at(state->shared, abstract->first_in_hand + BK_ABSTRACT_HELD)->name == name;
}

/* These two words are never empty, so that merging with a state that has nobody in hand leaves it
 * unknown who is. */
static void label_hand(bk_interpreter *interp, bk_abstract_state *state,
                       const bk_abstract_actor *abstract, uint32_t name) {
    bk_abstract_word zero = bk_word_in(bk_interval_one(0));
    bk_set_word(interp->scratch, state->shared, abstract->first_in_hand + BK_ABSTRACT_DIED, zero);
    zero.name = name;
    bk_set_word(interp->scratch, state->shared, abstract->first_in_hand + BK_ABSTRACT_HELD, zero);
}

void bk_put_back(bk_interpreter *interp, bk_abstract_state *state,
                 const bk_abstract_actor *abstract, bool keeps) {
    if (bk_is_single(abstract, state)) return;
    for (uint32_t word = BK_ACTOR_POS; word < abstract->words; word++) {
        const bk_abstract_word *held = bk_word_at(state->shared, abstract->first_in_hand + word);
        if (bk_interval_is_empty(held->set)) continue;
        uint32_t other = abstract->first_word + word;
        if (keeps)
            bk_set_word(interp->scratch, state->shared, other,
                        bk_join_words(bk_word_at(state->shared, other), held));
        bk_set_word(interp->scratch, state->shared, abstract->first_in_hand + word, bk_empty_word);
    }
    label_hand(interp, state, abstract, 0);
}

void bk_take_in_hand(bk_interpreter *interp, bk_abstract_state *state,
                     const bk_abstract_actor *abstract, uint32_t name) {
    if (!abstract->handles || bk_is_single(abstract, state) || bk_is_in_hand(abstract, state, name))
        return;
    bk_put_back(interp, state, abstract, true);
    for (uint32_t word = BK_ACTOR_POS; word < abstract->words; word++)
        bk_set_word(interp->scratch, state->shared, abstract->first_in_hand + word,
                    *bk_word_at(state->shared, abstract->first_word + word));
    label_hand(interp, state, abstract, name);
}

bk_abstract_word bk_add_abstract_actor(bk_interpreter *interp, bk_abstract_state *state,
                                       const bk_abstract_actor *summary) {
    bk_abstract_word handle = bk_handle_in(summary->handles);
    uint32_t first = summary->first_word;
    handle.name = ++interp->last_name;
    bk_interval count = bk_header_of(state, summary, BK_ABSTRACT_COUNT);
    /* Code may still be running as one that has gone; but then a pool of one has no room. */
    bool has_company = count.high > 0 || bk_header_of(state, summary, BK_ABSTRACT_DIED).high > 0;
    int32_t capacity = (int32_t)interp->code->types[summary->type].capacity;
    if (has_company && capacity > 1)
        bk_set_header(interp, state, summary, BK_ABSTRACT_MANY, bk_interval_one(1));
    count = bk_interval_cut(count, 0, capacity - 1);
    bk_set_header(interp, state, summary, BK_ABSTRACT_COUNT,
                  bk_interval_of(count.low + 1, count.high + 1));
    if (!bk_is_single(summary, state)) {
        bk_put_back(interp, state, summary, true);
        label_hand(interp, state, summary, handle.name);
        first = summary->first_in_hand;
    }
    for (uint32_t word = BK_ACTOR_POS; word < summary->words; word++)
        if (bk_bit(interp->slice->fields[summary->type], word))
            bk_set_word(interp->scratch, state->shared, first + word, bk_constant_word(interp, 0));
    return handle;
}

static void let_handles_go(bk_interpreter *interp, bk_abstract_words words, uint64_t handles,
                           uint32_t name) {
    for (uint32_t i = 0; i < bk_room_of(words); i++) {
        bk_abstract_word word = *bk_word_at(words, i);
        if (word.use != BK_HOLDS_HANDLE || !(word.set.small & handles)) continue;
        if (name && word.name == name) word.set = bk_interval_none();
        bk_set_word(interp->scratch, words, i, bk_or_none(word));
    }
}

void bk_remove_abstract_actor(bk_interpreter *interp, bk_abstract_state *state,
                              const bk_abstract_actor *abstract, uint32_t name) {
    bk_interval count = bk_header_of(state, abstract, BK_ABSTRACT_COUNT);
    if (count.high <= 0) return;
    bk_set_header(interp, state, abstract, BK_ABSTRACT_COUNT,
                  bk_interval_of(count.low > 0 ? count.low - 1 : 0, count.high - 1));
    bk_set_header(interp, state, abstract, BK_ABSTRACT_DIED, bk_interval_one(1));
    if (bk_is_in_hand(abstract, state, name))
        bk_set_word(interp->scratch, state->shared, abstract->first_in_hand + BK_ABSTRACT_DIED,
                    bk_word_in(bk_interval_one(1)));
    let_handles_go(interp, state->shared, abstract->handles, name);
    let_handles_go(interp, state->stack, abstract->handles, name);
}

void bk_forget_if_gone(bk_interpreter *interp, bk_abstract_state *state,
                       const bk_abstract_actor *abstract) {
    if (!bk_is_single(abstract, state) &&
        bk_word_at(state->shared, abstract->first_in_hand + BK_ABSTRACT_DIED)->set.low == 1)
        bk_put_back(interp, state, abstract, false);
    if (bk_header_of(state, abstract, BK_ABSTRACT_COUNT).high > 0) return;
    for (uint32_t word = BK_ACTOR_POS; word < abstract->words; word++)
        bk_set_word(interp->scratch, state->shared, abstract->first_word + word, bk_empty_word);
}
