#include "check/bounds/nesting.h"

typedef enum measure { LEVELS, STACK_WORDS, STARTS } measure;

/* Both arrays by pc are the most for the rest of a strand: as it runs, and as it is cancelled. */
typedef struct gauge {
    const bk_live_code *live;
    const bk_code_facts *code;
    measure measure;
    uint64_t *running, *cancelling, *cancelling_track;
    uint64_t any_cancel, any_filter;
    bool changed;
} gauge;

/* What one more level takes, with so many words of its own on the stack. */
static uint64_t level(const gauge *g, uint32_t words) {
    return g->measure == LEVELS ? 1 : g->measure == STACK_WORDS ? BK_TRACK_WORDS + words : 0;
}

static uint64_t depth_of_running(gauge *g, uint32_t pc) {
    const bk_instruction *in = &g->code->at[pc];
    const bk_numbers *inner = &g->live->inner[pc];
    bk_opcode op = BK_OPCODE_OF(in);
    bool starts = op == BK_OP_START || op == BK_OP_START_NEXT;
    bool sends = op == BK_OP_SEND || op == BK_OP_POST;
    uint64_t most = op == BK_OP_FINISH ? g->any_cancel : sends ? g->any_filter : 0;
    if (bk_opcode_is(op, BK_OPCODE_REACHES_OUT))
        most = bk_larger_count(most, bk_over_cancelled(g->live, pc, g->cancelling_track));
    for (uint32_t i = 0; i < inner->count; i++) {
        uint32_t start = inner->items[i];
        bool in_place = op == BK_OP_GROUP || op == BK_OP_FILTER;
        uint64_t own =
            op == BK_OP_CALL ? 0 : level(g, in_place ? 0 : bk_frame_words_at(g->code, start));
        most = bk_larger_count(most, own + g->running[start]);
        if (op == BK_OP_GROUP) most = bk_larger_count(most, g->cancelling[start]);
    }
    if (op == BK_OP_FILTER) bk_raise_count(&g->any_filter, most, &g->changed);
    if (g->measure == STARTS) return most || (starts && !bk_is_constructor(g->code, pc));
    /* A message's fields and an act's arguments are kept on the stack meanwhile. */
    return most + (g->measure == STACK_WORDS && (starts || sends) ? BK_N_OF(in) : 0);
}

static uint64_t depth_of_cancelling(const gauge *g, uint32_t pc) {
    const bk_numbers *inner = &g->live->inner[pc];
    bk_opcode op = bk_op_at(g->code, pc);
    uint32_t cleanup = bk_cleanup_at(g->code, pc);
    uint64_t most = cleanup ? level(g, 0) + g->running[cleanup] : 0;
    for (uint32_t i = 0; (op == BK_OP_CALL || op == BK_OP_GROUP) && i < inner->count; i++)
        most = bk_larger_count(most, (op == BK_OP_GROUP ? level(g, 0) : 0) +
                                         g->cancelling[inner->items[i]]);
    return most;
}

static void sweep(gauge *g) {
    const bk_live_code *live = g->live;
    for (uint32_t i = 0; i < live->pcs.count; i++) {
        uint32_t pc = live->pcs.items[i];
        uint64_t running =
            bk_larger_count(depth_of_running(g, pc), bk_most_after(live, pc, g->running));
        uint64_t cancelling =
            bk_larger_count(depth_of_cancelling(g, pc), bk_most_after(live, pc, g->cancelling));
        bk_raise_count(&g->running[pc], bk_bounded_sum(running, 0), &g->changed);
        bk_raise_count(&g->cancelling[pc], bk_bounded_sum(cancelling, 0), &g->changed);
        bk_raise_count(&g->any_cancel, g->cancelling[pc], &g->changed);
    }
    for (uint32_t i = 0; i < live->acts.count; i++)
        bk_raise_count(&g->cancelling_track[live->acts.items[i].track],
                       g->cancelling[live->acts.items[i].start], &g->changed);
}

/* For STARTS, it is only about defers. */
static uint64_t find_deepest(const bk_live_code *live, measure wanted) {
    gauge g = {.live = live, .code = live->code, .measure = wanted, .changed = true};
    BK_TAKE(live->region, g.running, g.code->count);
    BK_TAKE(live->region, g.cancelling, g.code->count);
    BK_TAKE(live->region, g.cancelling_track, bk_count_of(g.code->image, BK_SECTION_TRACKS));
    for (uint32_t count = 0; g.changed; count++) {
        if (count == BK_MOST_SWEEPS) return BK_UNBOUNDED;
        g.changed = false;
        sweep(&g);
    }
    uint64_t most = g.any_cancel;
    for (uint32_t i = 0; wanted != STARTS && i < live->pcs.count; i++) {
        uint32_t pc = live->pcs.items[i];
        const bk_function *function = bk_function_of(g.code, pc);
        const bk_instruction *head = &g.code->at[function->pc];
        uint32_t words = function->is_act ? 0 : head->a + BK_N_OF(head);
        if (live->effects[pc].is_root)
            most = bk_larger_count(most, level(&g, words) + g.running[pc]);
    }
    return most;
}

bk_nesting bk_bound_nesting(const bk_live_code *live) {
    return (bk_nesting){find_deepest(live, LEVELS), find_deepest(live, STACK_WORDS),
                        find_deepest(live, STARTS) != 0};
}
