/* States, and the bounds through which one track sees what the others do. */
#include "check/intervals/interpreter.h"

#include <assert.h>

/* A bound may grow in this many passes before it is widened: more while it is a set of cases. After
 * the last of these, widening stops trying its guesses. */
enum { PATIENCE = 2, PATIENCE_WITH_CASES = 10, PATIENCE_WITH_GUESSES = 20 };

enum { HIGH_FLOOR = 256, FLOOR_STEP = 4 };

void bk_interp_raise(bk_interpreter *interp, bool *flag) {
    interp->changed |= !*flag;
    *flag = true;
}

void bk_interp_give_up(bk_interpreter *interp) {
    interp->reachability.decided = false;
    interp->done = true;
}

void bk_interp_reach_goal(bk_interpreter *interp) {
    interp->reachability.reaches_goal = interp->done = true;
}

bk_bound bk_new_bound(bk_interpreter *interp, uint32_t count) {
    bk_bound bound = {.words = bk_new_words(interp->region, count)};
    BK_TAKE(interp->region, bound.growths, bk_room_of(bound.words));
    BK_TAKE(interp->region, bound.last_pass, bk_room_of(bound.words));
    return bound;
}

typedef struct raising {
    const bk_interpreter *interp;
    bk_bound *bound;
} raising;

static bk_abstract_word widen_in_time(void *context, uint32_t index, const bk_abstract_word *old,
                                      bk_abstract_word grown) {
    const raising *raise = context;
    assert(index < bk_room_of(raise->bound->words));
    grown = bk_unnamed(grown);
    /* A bullet goes by itself, with no instruction to say so. */
    if (grown.use == BK_HOLDS_HANDLE && grown.set.small & raise->interp->bullet_handles)
        return bk_or_none(grown);
    if (!grown.calculated || bk_interval_is_empty(old->set)) return grown;
    uint8_t *growths = &raise->bound->growths[index];
    /* The ends of a counter move outward a step at a time, even within one pass. */
    bool creeps =
        grown.set.low == old->set.low - (int64_t)1 || grown.set.high == old->set.high + (int64_t)1;
    bool cases = grown.set.low >= 0 && grown.set.high < 64;
    bool fresh = raise->bound->last_pass[index] != raise->interp->pass;
    raise->bound->last_pass[index] = raise->interp->pass;
    if ((fresh || creeps || !cases) && *growths < UINT8_MAX) ++*growths;
    if (*growths <= (cases ? PATIENCE_WITH_CASES : PATIENCE)) return grown;
    bool guesses = *growths <= PATIENCE_WITH_GUESSES;
    bk_abstract_word wide = bk_widen_word(old, grown, guesses);
    /* A floor under some health often decides whether a goal is in reach, so a high lower bound is
     * widened a step at a time. */
    if (guesses && raise->interp->def.goal && grown.set.low > HIGH_FLOOR &&
        wide.set.low < grown.set.low / FLOOR_STEP)
        wide.set = bk_interval_of(grown.set.low / FLOOR_STEP, wide.set.high);
    return wide;
}

void bk_raise_bound(bk_interpreter *interp, bk_bound *bound, bk_abstract_words words) {
    raising raise = {interp, bound};
    bk_interp_raise(interp, &bound->used);
    interp->changed |= bk_cover_words(interp->region, bound->words, words, widen_in_time, &raise);
}

bk_abstract_state *bk_new_state(bk_interpreter *interp, bk_abstract_words shared) {
    bk_abstract_state *state = bk_take(interp->scratch, 1, sizeof *state);
    state->shared = bk_fork_words(interp->scratch, shared);
    state->stack = bk_new_words(interp->scratch, 0);
    return state;
}

bk_abstract_state *bk_fork_state(bk_interpreter *interp, const bk_abstract_state *state) {
    bk_abstract_state *copy = bk_take(interp->scratch, 1, sizeof *copy);
    *copy = *state;
    copy->shared = bk_fork_words(interp->scratch, state->shared);
    copy->stack = bk_fork_words(interp->scratch, state->stack);
    return copy;
}

bk_abstract_state *bk_merge_states(bk_interpreter *interp, bk_abstract_state *into,
                                   bk_abstract_state *from) {
    if (!into || !from) return into ? into : from;
    assert(into->frame == from->frame);
    if (into->last_called != from->last_called) into->last_called = 0;
    if (into->last_called)
        into->last_result = bk_interval_join(into->last_result, from->last_result);
    bk_cover_words(interp->scratch, into->shared, from->shared, NULL, NULL);
    bk_cover_words(interp->scratch, into->stack, from->stack, NULL, NULL);
    return into;
}

bk_abstract_state *bk_push_frame(bk_interpreter *interp, const bk_abstract_state *state,
                                 uint32_t pc, bk_abstract_word self) {
    bk_abstract_state *callee = bk_take(interp->scratch, 1, sizeof *callee);
    uint32_t frame = bk_room_of(state->stack), end = frame + bk_frame_words_at(interp->code, pc);
    *callee = (bk_abstract_state){.shared = state->shared,
                                  .stack = bk_resize_words(interp->scratch, state->stack, end),
                                  .frame = frame};
    if (!self.name) self.name = ++interp->last_name;
    bk_set_local(interp, callee, BK_FRAME_SELF, self);
    return callee;
}

void bk_pop_frame(bk_interpreter *interp, bk_abstract_state *state,
                  const bk_abstract_state *caller) {
    state->stack = bk_resize_words(interp->scratch, state->stack, state->frame);
    state->frame = caller->frame;
    state->last_called = 0;
}

bk_abstract_word bk_after_a_while(const bk_interpreter *interp, const bk_abstract_state *state,
                                  bk_abstract_word word) {
    uint64_t handles = word.use == BK_HOLDS_HANDLE && !(word.set.small & 1) ? word.set.small : 0;
    for (const bk_abstract_actor *abstract; (abstract = bk_next_abstract_actor(interp, &handles));)
        if (bk_header_of(state, abstract, BK_ABSTRACT_DIED).high > 0) return bk_or_none(word);
    return word;
}

static void let_host_set_inputs(bk_interpreter *interp, bk_abstract_state *state) {
    for (uint32_t i = 0; i < interp->inputs.count; i++) {
        const bk_input_word *input = &interp->inputs.items[i];
        const bk_abstract_word *old = bk_word_at(state->shared, input->index);
        if (bk_interval_is_empty(old->set)) continue;
        bk_abstract_word any = bk_any_word_of(interp, input->input, input->word);
        bk_set_word(interp->scratch, state->shared, input->index, bk_join_words(old, &any));
    }
}

void bk_interp_share(bk_interpreter *interp, bk_abstract_state *state) {
    for (uint64_t all = UINT64_MAX; all;) {
        const bk_abstract_actor *abstract = bk_next_abstract_actor(interp, &all);
        if (!abstract) break;
        bk_put_back(interp, state, abstract, true);
    }
    let_host_set_inputs(interp, state);
    bk_raise_bound(interp, interp->bound, state->shared);
    state->shared = bk_fork_words(interp->scratch, interp->bound->words);
    for (uint32_t i = 0; i < bk_room_of(state->stack); i++)
        if (bk_word_at(state->stack, i)->use == BK_HOLDS_HANDLE)
            bk_set_word(interp->scratch, state->stack, i,
                        bk_after_a_while(interp, state, *bk_word_at(state->stack, i)));
}

void bk_share_with(bk_interpreter *interp, bk_abstract_state *state, bk_bound *bound) {
    bk_bound *in_use = interp->bound;
    interp->bound = bound;
    bk_interp_share(interp, state);
    interp->bound = in_use;
}

void bk_interp_end_turn(bk_interpreter *interp, bk_abstract_state *state) {
    uint64_t all = UINT64_MAX;
    for (const bk_abstract_actor *abstract; (abstract = bk_next_abstract_actor(interp, &all));)
        bk_forget_if_gone(interp, state, abstract);
    bk_interp_share(interp, state);
}

bk_abstract_word bk_any_word_of(const bk_interpreter *interp, bk_id id, uint32_t word) {
    const bk_symbol *symbol = &interp->code->symbols[id];
    const bk_word_shape *shapes = bk_section_of(interp->code->image, BK_SECTION_SHAPES);
    const bk_word_shape *shape = &shapes[symbol->shape + word % symbol->period];
    if (shape->kind != BK_WORD_PLAIN) return bk_word_in(bk_interval_any());
    bk_interval values = bk_interval_of(shape->low, shape->high);
    /* A field of an enum's case is zero while the enum is in another. */
    return bk_word_in(shape->case_back ? bk_interval_join(values, bk_interval_one(0)) : values);
}

bk_abstract_word bk_constant_word(const bk_interpreter *interp, int32_t value) {
    bk_abstract_word word = bk_word_in(bk_interval_one(value));
    for (uint32_t i = 0; i < interp->table_count && !word.tables; i++)
        if (interp->tables[i] == value) word.tables = 1U << i;
    return word;
}

bk_abstract_word bk_seen_word(const bk_interpreter *interp, int32_t value, bool is_handle) {
    const bk_machine *m = interp->runner->machine;
    if (!is_handle) return bk_constant_word(interp, value);
    uint32_t actor = bk_record_of(m, (bk_actor)value);
    if (!actor) return bk_handle_in(1);
    for (uint32_t i = 1; i < interp->actor_count; i++)
        if (interp->actors[i]->actor == actor) return bk_handle_in(interp->actors[i]->handles);
    /* A guide is in no abstract actor, as it is about to go. */
    uint64_t handles = interp->summaries[bk_type_index_of(m, actor)].handles;
    return bk_handle_in(handles ? handles : 1);
}
