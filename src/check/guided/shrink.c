#include "check/guided/shrink.h"

#include "check/guided/lasting.h"

#include <assert.h>

static const double shrinking_seconds = 1;

/* A move, as its place on the first tape; or one with no choices, which is the quietest. */
enum { QUIET = UINT32_MAX };

typedef struct shrinker {
    bk_region *region;
    bk_runner *runner;
    const bk_saved_world *root;
    bk_budget *budget;
    double deadline;
    const bk_tape *tape;
    bk_finding *finding;
    bk_goal_judge judge;
    uint32_t mark;               /* the pc of the fault, or the span of the block */
    bk_numbers moves, candidate; /* the shortest that show the finding, and the next to try */
} shrinker;

/* Plays the first `*count` moves, or fewer if the fight stops; `*count` is then how many. */
static bk_move_result play(const shrinker *s, const bk_numbers *moves, uint32_t *count) {
    bk_move_result result = BK_MOVED;
    uint32_t made = 0;
    bk_load_world(s->runner, s->root);
    for (; made < *count && result == BK_MOVED; made++) {
        s->runner->choices.count = 0;
        if (moves->items[made] != QUIET) bk_load_move(s->runner, s->tape, moves->items[made]);
        result = bk_make_move(s->runner);
    }
    *count = made;
    bk_count_moves(s->budget, made);
    return result;
}

static bool is_shut_in(const shrinker *s) {
    for (uint32_t i = 0; i < s->runner->active_blocks.count; i++) {
        if (s->runner->active_blocks.items[i].span != s->mark) continue;
        if (!s->judge.rules_out(s->judge.context, s->runner, BK_GOAL_EXIT, i)) continue;
        s->finding->active_block = i;
        return true;
    }
    return false;
}

/* Whether these moves still lead to the same fault, or to a world with no way to the goal. */
static bool shows_it(const shrinker *s, const bk_numbers *moves, uint32_t *count) {
    const bk_finding *finding = s->finding;
    bk_move_result result = play(s, moves, count);
    if (finding->goal == BK_GOAL_NONE)
        return result == BK_MOVE_FAULTED && s->runner->machine->world->fault.pc == s->mark;
    if (result != BK_MOVED || !s->runner->phase.begun) return false;
    if (finding->goal == BK_GOAL_EXIT) return is_shut_in(s);
    if (finding->condition && bk_sampled_condition(s->runner) != finding->condition) return false;
    return s->judge.rules_out(s->judge.context, s->runner, finding->goal, 0);
}

static bool has_time(const shrinker *s) {
    return bk_seconds_spent(s->budget) < s->deadline && !bk_is_interrupted(s->budget);
}

/* A fight that is lost stays lost, so the first moment can be found by halving. */
static void cut_tail(shrinker *s) {
    for (uint32_t fine = 0; s->moves.count - fine > 1 && !bk_is_interrupted(s->budget);) {
        uint32_t middle = fine + (s->moves.count - fine) / 2, count = middle;
        if (shows_it(s, &s->moves, &count))
            s->moves.count = count;
        else
            fine = middle;
    }
}

/* Tries without a stretch of the moves, or with it quiet. */
static bool try_without(shrinker *s, uint32_t first, uint32_t count, bool drops) {
    bool differs = drops;
    s->candidate.count = 0;
    for (uint32_t i = 0; i < s->moves.count; i++) {
        uint32_t move = s->moves.items[i];
        bool inside = i - first < count;
        if (inside && drops) continue;
        for (uint32_t k = 0; inside && move != QUIET && k < s->tape->items[move]; k++)
            differs |= s->tape->items[move + 1 + k] != 0;
        BK_APPEND(s->region, s->candidate) = inside ? QUIET : move;
    }
    if (!differs || !shows_it(s, &s->candidate, &s->candidate.count)) return false;
    bk_numbers spare = s->moves;
    s->moves = s->candidate;
    s->candidate = spare;
    return true;
}

static void thin_out(shrinker *s) {
    for (uint32_t size = s->moves.count; size; size /= 2) {
        /* The first move begins the fight. */
        for (uint32_t first = 1; first < s->moves.count && has_time(s);) {
            if (try_without(s, first, size, true)) continue;
            try_without(s, first, size, false);
            first += size;
        }
    }
}

/* What made the first finding a softlock must hold for the shorter one too. */
static bool still_lasts(shrinker *s) {
    bk_playout_runner playouts = {s->runner, s->budget, .timed = false};
    if (!shows_it(s, &s->moves, &s->moves.count)) return false;
    const bk_finding *finding = s->finding;
    if (finding->goal == BK_GOAL_NONE) return true;
    const bk_saved_world *world = bk_save_world(s->region, s->runner);
    if (finding->condition) return bk_is_on_a_run(&playouts, world);
    bk_lasting needed =
        finding->goal == BK_GOAL_WON && bk_is_certain(finding) ? BK_LASTS_FOR_EVER : BK_LASTS_LONG;
    return bk_how_lasting(&playouts, world, finding->goal, finding->active_block, needed) >= needed;
}

static bk_tape write_tape(bk_region *region, const shrinker *s) {
    bk_tape tape = {0};
    for (uint32_t i = 0; i < s->moves.count; i++) {
        uint32_t move = s->moves.items[i], count = move == QUIET ? 0 : s->tape->items[move];
        BK_APPEND(region, tape) = count;
        for (uint32_t k = 0; k < count; k++) BK_APPEND(region, tape) = s->tape->items[move + 1 + k];
    }
    return tape;
}

void bk_shrink(bk_region *region, const bk_saved_world *root, bk_finding *finding,
               bk_goal_judge judge, bk_budget *budget) {
    assert(finding->segments[0].model && !finding->segments[1].model);
    bk_finding shrunk = *finding;
    shrinker s = {.region = bk_subregion(region),
                  .root = root,
                  .budget = budget,
                  .finding = &shrunk,
                  .judge = judge};
    s.tape = &finding->segments[0].tape;
    s.runner = bk_new_runner(s.region, finding->segments[0].model, false);
    for (uint32_t place = 0; place < s.tape->count; place += 1 + s.tape->items[place])
        BK_APPEND(s.region, s.moves) = place;
    play(&s, &s.moves, &s.moves.count);
    s.mark = finding->goal == BK_GOAL_EXIT
                 ? s.runner->active_blocks.items[finding->active_block].span
                 : s.runner->machine->world->fault.pc;
    if (finding->goal != BK_GOAL_NONE) cut_tail(&s);
    s.deadline = bk_seconds_spent(budget) + shrinking_seconds;
    thin_out(&s);
    if (still_lasts(&s)) {
        shrunk.segments[0].tape = write_tape(region, &s);
        shrunk.dead_end_after = s.moves.count;
        *finding = shrunk;
    }
    bk_region_close(s.region);
}
