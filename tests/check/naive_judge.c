/* What the states of a naive search show, by the plainest fixed points. */
#include "check/naive.h"

/* In place of a block's bit: any edge will do. */
enum { ANY_EDGE = 0 };

static void spread_goals(const naive_result *result) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = result->states.count; i--;) {
            naive_state *state = &result->states.items[i], before = *state;
            for (uint32_t k = 0; k < state->edges.count; k++) {
                const naive_state *target = &result->states.items[state->edges.items[k].target];
                state->can_win |= target->can_win;
                state->can_end |= target->can_end;
                state->can_lose |= target->can_lose;
                state->has_hope |= target->has_hope;
                state->can_leave |= target->can_leave & state->edges.items[k].stayed;
            }
            for (uint32_t k = 0; k < state->saves.count; k++)
                state->has_hope |= result->states.items[state->saves.items[k]].has_hope;
            changed |= before.can_lose != state->can_lose || before.has_hope != state->has_hope;
            changed |= before.can_win != state->can_win || before.can_end != state->can_end ||
                       before.can_leave != state->can_leave;
        }
    }
}

/* Drops the states that cannot, while staying in the set, come to a move across which `call` is not
 * open. Returns whether it dropped any. */
static bool keep_those_that_close(const naive_result *result, bool *set, bool *closes,
                                  uint32_t block, uint32_t call) {
    bool dropped = false;
    for (uint32_t i = 0; i < result->states.count; i++) closes[i] = false;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = result->states.count; i--;) {
            const naive_state *state = &result->states.items[i];
            for (uint32_t k = 0; set[i] && !closes[i] && k < state->edges.count; k++) {
                naive_edge edge = state->edges.items[k];
                closes[i] = set[edge.target] && (edge.stayed & block) == block &&
                            (closes[edge.target] || !(edge.still_open >> call & 1));
                changed |= closes[i];
            }
        }
    }
    for (uint32_t i = 0; i < result->states.count; i++) {
        dropped |= set[i] && !closes[i];
        set[i] = closes[i];
    }
    return dropped;
}

/* Keeps the states from which play can stay in the set, and in a block, for ever, with no call left
 * open for ever. Returns whether there are any. */
static bool keep_endless(bk_region *region, const naive_result *result, bool *set, uint32_t block) {
    bool *closes = bk_take(region, result->states.count, sizeof *closes), any = false;
    for (bool dropped = true; dropped;) {
        dropped = false;
        for (uint32_t call = 0; call < NAIVE_MAX_OPEN_CALLS; call++)
            dropped |= keep_those_that_close(result, set, closes, block, call);
    }
    for (uint32_t i = 0; i < result->states.count; i++) any |= set[i];
    return any;
}

void naive_judge(bk_region *region, naive_result *result, bool has_ending, bool has_won) {
    const naive_state *states = result->states.items;
    uint32_t count = result->states.count;
    bool *set = bk_take(region, count, sizeof *set), is_ever_won = false;
    spread_goals(result);
    /* A state that can neither end nor go on for ever is bound to break an `assume`. */
    bool *on_run = bk_take(region, count, sizeof *on_run);
    for (uint32_t i = 0; i < count; i++) on_run[i] = !states[i].can_end;
    result->stuck |= keep_endless(region, result, on_run, ANY_EDGE) && has_ending;
    for (uint32_t i = 0; i < count; i++) on_run[i] |= states[i].can_end;
    result->has_run = on_run[0];

    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < states[i].edges.count; k++)
            if (on_run[states[i].edges.items[k].target])
                result->states.items[i].can_leave |= states[i].edges.items[k].left;
    spread_goals(result);
    for (uint32_t block = 0; block < NAIVE_MAX_BLOCKS; block++) {
        for (uint32_t i = 0; i < count; i++)
            set[i] = states[i].blocks[block].line && !(states[i].can_leave >> block & 1);
        result->stuck |= keep_endless(region, result, set, 1U << block);
    }
    for (uint32_t i = 0; i < count; i++) set[i] = !states[i].can_win;
    result->unwinnable = keep_endless(region, result, set, ANY_EDGE) && has_won;
    for (uint32_t i = 0; i < count; i++) {
        result->unwinnable |= states[i].must_be_winnable && !states[i].can_win && on_run[i];
        result->unwinnable |=
            has_won && !states[i].begun && states[i].can_lose && !states[i].has_hope;
        is_ever_won |= states[i].can_win;
    }
    result->unwinnable |= has_won && result->has_run && !is_ever_won;
}
