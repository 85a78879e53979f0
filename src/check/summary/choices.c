/* What the host and chance choose. Both are on the player's side, since a fight is sound if some
 * inputs and some run of luck lead out of it. */
#include "check/summary/internal.h"

uint32_t bk_choose_by_fork(void *context, bk_choice_kind kind, bk_choice *choice,
                           uint32_t natural) {
    bk_summarizer *s = context;
    (void)natural;
    bool given_away = s->inputs_given_away && kind == BK_CHOOSE_VALUE;
    return bk_take_fork(&s->run, !given_away, choice->last + 1, 0);
}

static bool has_witnesses(const bk_summarizer *s, uint32_t quantity) {
    return bk_quantity_at(s, quantity)->precision != BK_FORGOTTEN;
}

int32_t bk_choose_unknown(void *context, bk_id id, const bk_type *type, uint32_t axis) {
    bk_summarizer *s = context;
    uint32_t quantity = bk_number_quantity(s->quantities, BK_QUANTITY_INPUT, id, 0);
    bk_bounds64 bounds = {INT32_MIN, INT32_MAX};
    if (type->kind == BK_TYPE_INT) bounds = (bk_bounds64){type->low, type->high};
    if (type->kind == BK_TYPE_BOOL) bounds = (bk_bounds64){0, 1};
    if (!axis) s->input_number = bk_new_input(&s->run, has_witnesses(s, quantity));
    bk_blame blame = bk_blame_quantity(quantity);
    return bk_word_of_sum(&s->run, s->inputs_given_away
                                       ? bk_new_unknown(&s->run, BK_UNKNOWN_VAGUE, bounds, blame)
                                       : bk_players_value(&s->run, s->input_number, bounds, blame));
}

static uint32_t quantity_of_draw(bk_summarizer *s, const bk_trapped *at) {
    bool is_luck = s->code->symbols[at->in->c].value == BK_STREAM_STAND_IN;
    return bk_own_quantity(s, is_luck ? BK_QUANTITY_LUCK : BK_QUANTITY_DRAW, at->pc);
}

/* A proof first tries to do without a stand-in's luck, so that the report can say if it cannot. */
static bool is_players(const bk_summarizer *s, uint32_t number) {
    const bk_quantity *quantity = bk_quantity_at(s, number);
    return quantity->kind == BK_QUANTITY_DRAW || quantity->precision != BK_FORGOTTEN;
}

/* A draw from 0 to `last`, which is unsigned. */
static bk_sum draw_up_to(bk_summarizer *s, uint32_t quantity, bk_sum last) {
    bk_run *run = &s->run;
    bk_blame blame = bk_blame_quantity(quantity);
    bk_bounds64 lasts = bk_bounds_of(run, last);
    bk_bounds64 sure = {0, lasts.low}, possible = {0, lasts.high};
    if (lasts.low < 0) {
        possible = (bk_bounds64){INT32_MIN, INT32_MAX};
        sure = lasts.low == -1 && lasts.high == -1
                   ? possible
                   : (bk_bounds64){0, lasts.high < 0 ? INT32_MAX : 0};
    }
    bool all_sure = sure.low == possible.low && sure.high == possible.high;
    if (is_players(s, quantity) && (all_sure || bk_take_fork(run, true, 2, 0)))
        return bk_players_value(run, bk_new_input(run, has_witnesses(s, quantity)), sure, blame);
    bk_sum drawn = bk_new_unknown(run, BK_UNKNOWN_VAGUE, possible,
                                  bk_join_blame(bk_blame_of(run, &last), blame));
    if (lasts.low >= 0 && last.count) bk_suppose_at_most(run, bk_difference(run, drawn, last), 0);
    return drawn;
}

const bk_instruction *bk_draw_on_sums(bk_summarizer *s, const bk_trapped *at) {
    bk_sum last = bk_commit(&s->run, bk_read_sum(s, at, at->in->b));
    bk_sum drawn = draw_up_to(s, quantity_of_draw(s, at), last);
    *bk_words_at(s, at, at->in->a) = bk_word_of_sum(&s->run, drawn);
    return bk_go_on();
}

static bool has_weight(bk_run *run, int32_t word) {
    return !bk_at_most(run, bk_sum_of_word(run, word), 0);
}

const bk_instruction *bk_pick_on_sums(bk_summarizer *s, const bk_trapped *at) {
    const int32_t *weights = bk_words_at(s, at, at->in->b);
    uint32_t quantity = quantity_of_draw(s, at);
    s->options.count = 0;
    for (uint32_t i = 0; i < BK_N_OF(at->in); i++)
        if (has_weight(&s->run, weights[i])) BK_APPEND(s->region, s->options) = i;
    uint32_t taken = bk_take_fork(&s->run, is_players(s, quantity), s->options.count,
                                  bk_blame_quantity(quantity));
    *bk_words_at(s, at, at->in->a) = s->options.count ? (int32_t)s->options.items[taken] : -1;
    return bk_go_on();
}

/* A premise adds one way to play, in which no answer that makes it false is given, and takes none
 * away. Until it is needed, whether to play that way is the adversary's choice. */
const bk_instruction *bk_meet_premise(bk_summarizer *s, const bk_trapped *at) {
    const bk_span *premise = s->code->premises[at->pc];
    if (at->pc != premise->first_pc)
        return s->counted_on == premise ? bk_cut_short(s, BK_SUMMARY_DENIED) : bk_go_on();
    s->counted_on = NULL;
    if (!s->trusted || !s->trusted[at->pc]) return bk_go_on();
    uint32_t quantity = bk_own_quantity(s, BK_QUANTITY_PREMISE, at->pc);
    if (bk_take_fork(&s->run, is_players(s, quantity), 2, bk_blame_quantity(quantity)))
        s->counted_on = premise;
    return bk_go_on();
}
