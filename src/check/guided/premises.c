#include "check/guided/premises.h"

#include "check/guided/playouts.h"

enum {
    PLAYS = 8,       /* from the start, to find worlds to try from */
    SAMPLES = 5,     /* in each, further and further apart */
    FIRST_GAP = 100, /* frames */
    TRIES = 24,      /* from each sample */
    STRETCH = 200,   /* frames of a try between looks at the premise */
    STRETCHES = 30
};

typedef struct tester {
    bk_region *region, *worlds[2];
    bk_playout_runner playouts;
    const bk_numbers *players;
    uint32_t first, last; /* the pcs of the premise in hand */
    bool was_ever_true;
} tester;

static uint64_t times_tested(const tester *t) {
    return t->playouts.runner->premise_runs[t->first];
}

static uint64_t times_true(const tester *t) {
    return times_tested(t) - t->playouts.runner->premise_runs[t->last];
}

/* The script's own bots take turns with the host's random play. */
static bk_id player_for(const tester *t, uint32_t turn) {
    return turn % 2 || !t->players->count ? BK_NO_ID
                                          : t->players->items[turn / 2 % t->players->count];
}

/* Plays on, and gives the world after that; or NULL if the fight is over. */
static const bk_saved_world *play_for(tester *t, bk_region *into, bk_playout playout) {
    int32_t frames = 0;
    uint64_t before = times_true(t);
    bool goes_on = bk_was_going_on(bk_run_playout(&t->playouts, playout, &frames));
    t->was_ever_true |= times_true(t) > before;
    bk_region_rewind(into);
    return goes_on ? bk_save_world(into, t->playouts.runner) : NULL;
}

/* Whether some try goes on testing the premise to its end, and none makes it true. */
static bool is_refuted_from(tester *t, const bk_saved_world *sample) {
    uint64_t true_before = times_true(t);
    bool kept_failing = false;
    for (uint32_t turn = 0; turn < TRIES; turn++) {
        bk_playout playout = {sample, .guide = player_for(t, turn), .frames = STRETCH};
        uint64_t tested_by_half_way = 0;
        for (uint32_t i = 0; playout.from && i < STRETCHES; i++) {
            if (i == STRETCHES / 2) tested_by_half_way = times_tested(t);
            playout.from = play_for(t, t->worlds[i % 2], playout);
            if (times_true(t) > true_before) return false;
        }
        kept_failing |= playout.from && times_tested(t) > tested_by_half_way;
    }
    return kept_failing;
}

/* The frame of a world that refutes the premise, or 0. */
static int32_t find_refutation(tester *t, const bk_saved_world *root) {
    for (uint32_t play = 0; play < PLAYS; play++) {
        bk_playout playout = {root, .guide = player_for(t, play), .frames = FIRST_GAP};
        for (uint32_t i = 0; i < SAMPLES; i++, playout.frames *= 3) {
            playout.from = play_for(t, bk_subregion(t->region), playout);
            if (!playout.from) break;
            int32_t frame = t->playouts.runner->machine->world->now;
            playout.style = t->playouts.style;
            if (is_refuted_from(t, playout.from)) return frame;
        }
    }
    return 0;
}

bk_tested_premises bk_test_premises(bk_region *region, const bk_model *model,
                                    const bk_saved_world *root, bk_budget *budget) {
    const bk_code_facts *code = model->code;
    bool *trusted = bk_take(region, code->count, sizeof *trusted);
    bk_tested_premises tested = {.trusted = trusted};
    bk_region *scratch = bk_subregion(region);
    tester t = {.region = scratch,
                .worlds = {bk_subregion(scratch), bk_subregion(scratch)},
                .playouts = {bk_new_runner(scratch, model, false), budget, budget->def->seed + 1ULL,
                             .timed = true},
                .players = &model->host->players};
    BK_TAKE(scratch, t.playouts.runner->premise_runs, code->count);
    bk_load_world(t.playouts.runner, root);
    if (!root->phase.begun && bk_make_move(t.playouts.runner) == BK_MOVED)
        root = bk_save_world(scratch, t.playouts.runner);
    for (t.first = 0; t.first < code->count; t.first++) {
        const bk_span *premise = code->premises[t.first];
        if (!premise || premise->first_pc != t.first) continue;
        t.last = premise->end_pc - 1;
        t.was_ever_true = times_true(&t) > 0;
        int32_t frame = find_refutation(&t, root);
        if (bk_must_stop(budget)) break;
        trusted[t.first] = t.was_ever_true && !frame;
        if (!trusted[t.first] && times_tested(&t))
            BK_APPEND(region, tested.doubts) =
                (bk_doubted_premise){premise, t.was_ever_true ? frame : -1};
    }
    bk_region_close(scratch);
    return tested;
}
