#include "check/intervals/interpreter.h"

/* A bound may grow in this many passes before it is widened: more while it is a set of cases. */
enum { PATIENCE = 2, PATIENCE_WITH_CASES = 10 };

void bk_seer_raise(bk_seer *seer, bool *flag) {
    seer->changed |= !*flag;
    *flag = true;
}

void bk_seer_give_up(bk_seer *seer) {
    seer->outlook.decided = false;
    seer->done = true;
}

void bk_seer_reach_goal(bk_seer *seer) {
    seer->outlook.reaches_goal = seer->done = true;
}

bk_bound bk_new_bound(bk_seer *seer, uint32_t count) {
    bk_bound bound = {.cells = bk_new_cells(seer->region, count)};
    BK_TAKE(seer->region, bound.growths, bound.cells.chunk_count * BK_CHUNK_CELLS);
    BK_TAKE(seer->region, bound.last_pass, bound.cells.chunk_count * BK_CHUNK_CELLS);
    return bound;
}

typedef struct raising {
    bk_bound *bound;
    uint32_t pass;
} raising;

static bk_interval widen_in_time(void *context, uint32_t index, bk_interval old,
                                 bk_interval grown) {
    const raising *raise = context;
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

void bk_raise_bound(bk_seer *seer, bk_bound *bound, bk_cells values) {
    raising raise = {bound, seer->pass};
    bk_seer_raise(seer, &bound->used);
    seer->changed |= bk_join_cells(seer->region, bound->cells, values, widen_in_time, &raise);
}

bk_state *bk_new_state(bk_seer *seer, bk_cells shared, uint32_t function) {
    bk_state *state = bk_take(seer->scratch, 1, sizeof *state);
    state->shared = bk_copy_cells(seer->scratch, shared);
    state->frame =
        bk_new_cells(seer->scratch, function ? bk_frame_words_at(seer->code, function) : 0);
    return state;
}

bk_state *bk_fork_state(bk_seer *seer, bk_state *state) {
    bk_state *copy = bk_take(seer->scratch, 1, sizeof *copy);
    *copy = (bk_state){bk_copy_cells(seer->scratch, state->shared),
                       bk_copy_cells(seer->scratch, state->frame)};
    return copy;
}

bk_state *bk_merge_states(bk_seer *seer, bk_state *into, bk_state *from) {
    if (!into || !from) return into ? into : from;
    bk_join_cells(seer->scratch, into->shared, from->shared, NULL, NULL);
    bk_join_cells(seer->scratch, into->frame, from->frame, NULL, NULL);
    return into;
}

void bk_seer_share(bk_seer *seer, bk_state *state) {
    bk_raise_bound(seer, &seer->common, state->shared);
    state->shared = bk_copy_cells(seer->scratch, seer->common.cells);
}

bk_interval bk_any_word_of(const bk_seer *seer, bk_id id, uint32_t word) {
    const bk_symbol *symbol = &seer->code->symbols[id];
    const bk_word_shape *shapes = bk_section_of(seer->code->image, BK_SECTION_SHAPES);
    const bk_word_shape *shape = &shapes[symbol->shape + word % symbol->period];
    return shape->kind == BK_WORD_PLAIN ? bk_interval_of(shape->low, shape->high)
                                        : bk_interval_any();
}

bk_interval bk_seer_read(const bk_seer *seer, const bk_figure *self, const bk_state *state,
                         uint32_t operand, uint32_t word) {
    bk_space space = BK_SPACE_OF(operand);
    uint32_t offset = BK_OFFSET_OF(operand) + word;
    if (space == BK_SPACE_CONST) return bk_interval_one(seer->code->constants[offset]);
    bk_interval value = bk_interval_none();
    if (space == BK_SPACE_FRAME) {
        value = bk_cell(state->frame, offset);
    } else if (space == BK_SPACE_GLOBAL || (space == BK_SPACE_SELF && self->handles)) {
        bk_id input = bk_input_at(seer->code, seer->host, space, self->type, offset);
        if (input)
            return bk_any_word_of(seer, input,
                                  offset - BK_OFFSET_OF(seer->code->symbols[input].value));
        value = bk_cell(state->shared, offset + (space == BK_SPACE_SELF ? self->first_cell : 0));
    }
    return bk_interval_is_empty(value) ? bk_interval_any() : value;
}

bool bk_is_single(const bk_figure *figure, const bk_state *state) {
    return figure->actor || bk_cell(state->shared, figure->first_cell + BK_FIGURE_COUNT).high <= 1;
}

void bk_seer_write(bk_seer *seer, const bk_figure *self, bk_state *state, uint32_t operand,
                   uint32_t word, bk_interval value) {
    bk_space space = BK_SPACE_OF(operand);
    uint32_t offset = BK_OFFSET_OF(operand) + word;
    if (space == BK_SPACE_FRAME) bk_set_cell(seer->scratch, state->frame, offset, value);
    if (space == BK_SPACE_GLOBAL && bk_bit(seer->slice->globals, offset))
        bk_set_cell(seer->scratch, state->shared, offset, value);
    if (space != BK_SPACE_SELF || !self->handles ||
        !bk_bit(seer->slice->fields[self->type], offset))
        return;
    uint32_t cell = self->first_cell + offset;
    if (!bk_is_single(self, state)) value = bk_interval_join(value, bk_cell(state->shared, cell));
    bk_set_cell(seer->scratch, state->shared, cell, value);
}

bk_cells bk_seer_read_all(bk_seer *seer, const bk_figure *self, const bk_state *state,
                          uint32_t operand, uint32_t first, uint32_t count) {
    bk_cells values = bk_new_cells(seer->scratch, count);
    for (uint32_t i = 0; i < count; i++)
        bk_set_cell(seer->scratch, values, i, bk_seer_read(seer, self, state, operand, first + i));
    return values;
}

bk_figure *bk_next_figure(const bk_seer *seer, uint64_t *handles) {
    *handles &= ~(uint64_t)1;
    bk_figure *figure = *handles ? seer->figures[__builtin_ctzll(*handles)] : NULL;
    if (figure) *handles &= ~figure->handles;
    return figure;
}

uint64_t bk_living(const bk_seer *seer, const bk_state *state, uint64_t handles, bk_kinds kinds) {
    uint64_t living = 0;
    for (const bk_figure *figure; (figure = bk_next_figure(seer, &handles));)
        if (bk_is_kind(kinds, figure->type) &&
            bk_cell(state->shared, figure->first_cell + BK_FIGURE_COUNT).high > 0)
            living |= figure->handles;
    return living;
}

bk_figure *bk_crowd_of(bk_seer *seer, uint32_t type) {
    bk_figure *crowd = &seer->crowds[type];
    if (crowd->handles) return crowd;
    if (seer->figure_count + 2 > BK_MAX_FIGURES) {
        bk_seer_give_up(seer);
        return NULL;
    }
    crowd->handles = (uint64_t)3 << seer->figure_count;
    for (int i = 0; i < 2; i++) seer->figures[seer->figure_count++] = crowd;
    seer->changed = true;
    return crowd;
}

bk_interval bk_seen_word(const bk_seer *seer, int32_t value, bool is_handle) {
    const bk_machine *m = seer->runner->machine;
    if (!is_handle) return bk_interval_one(value);
    uint32_t actor = bk_record_of(m, (bk_actor)value);
    if (!actor) return bk_interval_one(0);
    for (uint32_t i = 1; i < seer->figure_count; i++)
        if (seer->figures[i]->actor == actor) return bk_interval_one((int32_t)i);
    return bk_interval_of_set(seer->crowds[bk_type_index_of(m, actor)].handles);
}
