#include "check/intervals/interpreter.h"

#include <assert.h>

/* A bound may grow in this many passes before it is widened: more while it is a set of cases. */
enum { PATIENCE = 2, PATIENCE_WITH_CASES = 10 };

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
    bk_bound bound = {.intervals = bk_new_intervals(interp->region, count)};
    BK_TAKE(interp->region, bound.growths, bound.intervals.chunk_count * BK_CHUNK_INTERVALS);
    BK_TAKE(interp->region, bound.last_pass, bound.intervals.chunk_count * BK_CHUNK_INTERVALS);
    return bound;
}

typedef struct raising {
    bk_bound *bound;
    uint32_t pass;
} raising;

static bk_interval widen_in_time(void *context, uint32_t index, bk_interval old,
                                 bk_interval grown) {
    const raising *raise = context;
    assert(index < raise->bound->intervals.chunk_count * BK_CHUNK_INTERVALS);
    uint8_t *growths = &raise->bound->growths[index];
    /* The ends of a counter move outward a step at a time, even within one pass. */
    bool creeps = grown.low == old.low - (int64_t)1 || grown.high == old.high + (int64_t)1;
    bool cases = grown.low >= 0 && grown.high < 64;
    bool fresh = raise->bound->last_pass[index] != raise->pass;
    raise->bound->last_pass[index] = raise->pass;
    if ((fresh || creeps || !cases) && *growths < UINT8_MAX) ++*growths;
    return *growths > (cases ? PATIENCE_WITH_CASES : PATIENCE) + 1 ? bk_interval_widen(old, grown)
                                                                   : grown;
}

void bk_raise_bound(bk_interpreter *interp, bk_bound *bound, bk_interval_array values) {
    raising raise = {bound, interp->pass};
    bk_interp_raise(interp, &bound->used);
    interp->changed |=
        bk_join_intervals(interp->region, bound->intervals, values, widen_in_time, &raise);
}

bk_abstract_state *bk_new_state(bk_interpreter *interp, bk_interval_array shared,
                                uint32_t function) {
    bk_abstract_state *state = bk_take(interp->scratch, 1, sizeof *state);
    state->shared = bk_copy_intervals(interp->scratch, shared);
    state->frame =
        bk_new_intervals(interp->scratch, function ? bk_frame_words_at(interp->code, function) : 0);
    return state;
}

bk_abstract_state *bk_fork_state(bk_interpreter *interp, bk_abstract_state *state) {
    bk_abstract_state *copy = bk_take(interp->scratch, 1, sizeof *copy);
    *copy = (bk_abstract_state){bk_copy_intervals(interp->scratch, state->shared),
                                bk_copy_intervals(interp->scratch, state->frame)};
    return copy;
}

bk_abstract_state *bk_merge_states(bk_interpreter *interp, bk_abstract_state *into,
                                   bk_abstract_state *from) {
    if (!into || !from) return into ? into : from;
    bk_join_intervals(interp->scratch, into->shared, from->shared, NULL, NULL);
    bk_join_intervals(interp->scratch, into->frame, from->frame, NULL, NULL);
    return into;
}

void bk_interp_share(bk_interpreter *interp, bk_abstract_state *state) {
    bk_raise_bound(interp, &interp->common, state->shared);
    state->shared = bk_copy_intervals(interp->scratch, interp->common.intervals);
}

bk_interval bk_any_word_of(const bk_interpreter *interp, bk_id id, uint32_t word) {
    const bk_symbol *symbol = &interp->code->symbols[id];
    const bk_word_shape *shapes = bk_section_of(interp->code->image, BK_SECTION_SHAPES);
    const bk_word_shape *shape = &shapes[symbol->shape + word % symbol->period];
    return shape->kind == BK_WORD_PLAIN ? bk_interval_of(shape->low, shape->high)
                                        : bk_interval_any();
}

bk_interval bk_interp_read(const bk_interpreter *interp, const bk_abstract_actor *self,
                           const bk_abstract_state *state, uint32_t operand, uint32_t word) {
    bk_space space = BK_SPACE_OF(operand);
    uint32_t offset = BK_OFFSET_OF(operand) + word;
    if (space == BK_SPACE_CONST) return bk_interval_one(interp->code->constants[offset]);
    bk_interval value = bk_interval_none();
    if (space == BK_SPACE_FRAME) {
        value = bk_interval_at(state->frame, offset);
    } else if (space == BK_SPACE_GLOBAL || (space == BK_SPACE_SELF && self->handles)) {
        bk_id input = bk_input_at(interp->code, interp->host, space, self->type, offset);
        if (input)
            return bk_any_word_of(interp, input,
                                  offset - BK_OFFSET_OF(interp->code->symbols[input].value));
        value =
            bk_interval_at(state->shared, offset + (space == BK_SPACE_SELF ? self->first_word : 0));
    }
    return bk_interval_is_empty(value) ? bk_interval_any() : value;
}

bool bk_is_single(const bk_abstract_actor *abstract, const bk_abstract_state *state) {
    return abstract->actor ||
           bk_interval_at(state->shared, abstract->first_word + BK_ABSTRACT_COUNT).high <= 1;
}

void bk_interp_write(bk_interpreter *interp, const bk_abstract_actor *self,
                     bk_abstract_state *state, uint32_t operand, uint32_t word, bk_interval value) {
    bk_space space = BK_SPACE_OF(operand);
    uint32_t offset = BK_OFFSET_OF(operand) + word;
    if (space == BK_SPACE_FRAME) bk_set_interval(interp->scratch, state->frame, offset, value);
    if (space == BK_SPACE_GLOBAL && bk_bit(interp->slice->globals, offset))
        bk_set_interval(interp->scratch, state->shared, offset, value);
    if (space != BK_SPACE_SELF || !self->handles ||
        !bk_bit(interp->slice->fields[self->type], offset))
        return;
    uint32_t index = self->first_word + offset;
    /* A write to one of many actors leaves the others with their old values. */
    if (!bk_is_single(self, state))
        value = bk_interval_join(value, bk_interval_at(state->shared, index));
    bk_set_interval(interp->scratch, state->shared, index, value);
}

bk_interval_array bk_interp_read_all(bk_interpreter *interp, const bk_abstract_actor *self,
                                     const bk_abstract_state *state, uint32_t operand,
                                     uint32_t first, uint32_t count) {
    bk_interval_array values = bk_new_intervals(interp->scratch, count);
    for (uint32_t i = 0; i < count; i++)
        bk_set_interval(interp->scratch, values, i,
                        bk_interp_read(interp, self, state, operand, first + i));
    return values;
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
            bk_interval_at(state->shared, abstract->first_word + BK_ABSTRACT_COUNT).high > 0)
            living |= abstract->handles;
    return living;
}

bk_abstract_actor *bk_summary_actor_of(bk_interpreter *interp, uint32_t type) {
    assert(type < interp->code->type_count);
    bk_abstract_actor *summary = &interp->summaries[type];
    if (summary->handles) return summary;
    if (interp->actor_count + 2 > BK_MAX_ABSTRACT_ACTORS) {
        bk_interp_give_up(interp);
        return NULL;
    }
    summary->handles = (uint64_t)3 << interp->actor_count;
    for (int i = 0; i < 2; i++) interp->actors[interp->actor_count++] = summary;
    interp->changed = true;
    return summary;
}

bk_interval bk_seen_word(const bk_interpreter *interp, int32_t value, bool is_handle) {
    const bk_machine *m = interp->runner->machine;
    if (!is_handle) return bk_interval_one(value);
    uint32_t actor = bk_record_of(m, (bk_actor)value);
    if (!actor) return bk_interval_one(0);
    for (uint32_t i = 1; i < interp->actor_count; i++)
        if (interp->actors[i]->actor == actor) return bk_interval_one((int32_t)i);
    return bk_interval_of_set(interp->summaries[bk_type_index_of(m, actor)].handles);
}
