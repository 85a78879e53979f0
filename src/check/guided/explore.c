#include "check/guided/explore.h"

#include "check/guided/goal_probe.h"
#include "check/guided/landmarks.h"
#include "runtime/fixed.h"

#include <string.h>

enum {
    WALKS_BEFORE_LONG_IDLE = 4,
    FIRST_PATIENCE = 300, /* frames inside a block before it is probed */
    LANDMARK_BYTES = 256 << 20,
    STALE_MOVES = 200 * 1000 /* with nothing new, after which the walks are unlikely to win */
};

typedef struct explorer {
    bk_guided_search *guided_search;
    jmp_buf out_of_memory;
    bk_region *region, *scratch;
    bk_landmarks *marks;
    bk_runner *runner; /* the landmarks' */
    bk_goal_probe probe;
    bk_landmark here;               /* the walk in hand */
    BK_LIST(bk_landmark *) unasked; /* the last landmark of each walk that has added any */
    int32_t entered[BK_MAX_ACTIVE_BLOCKS];
    int32_t *patience; /* by span: extra frames before a probe, which grow with each probe */
    uint64_t seed, walks, moves, novel_at;
    double walking, probing; /* seconds spent */
    bool found, failed;
    bk_finding finding;
} explorer;

struct bk_guided_search {
    const bk_model *model;
    const bk_saved_world *root;
    bk_budget *budget;
    explorer *explorers[BK_MAX_JOBS];
    double deadline;
    bk_evidence weakest;
    atomic_bool found;
};

/* Walks again from the root, since only the seeds are kept. */
static void tape_walks(explorer *e, const bk_landmark *last) {
    BK_LIST(const bk_landmark *) chain = {0};
    for (; last->parent; last = last->parent) BK_APPEND(e->scratch, chain) = last;
    e->finding.segments[0] = (bk_path_segment){.model = e->runner->model};
    e->finding.dead_end_after = 0;
    while (chain.count) {
        const bk_landmark *walk = chain.items[--chain.count];
        bk_begin_walk(e->marks, walk);
        for (uint32_t i = 0; i < walk->moves; i++, e->finding.dead_end_after++) {
            bk_play_move(e->runner);
            bk_tape_move(e->scratch, &e->finding.segments[0].tape, e->runner);
        }
    }
}

static void report(explorer *e) {
    if (e->finding.evidence > e->guided_search->weakest) return;
    tape_walks(e, &e->here);
    e->guided_search->found = e->found = true;
}

/* A guide's own fault would not happen in a replay, which has only what it did. */
static void report_fault(explorer *e) {
    const bk_fault_record *fault = &e->runner->machine->world->fault;
    if (e->runner->phase.guided &&
        bk_function_of(e->runner->model->code, fault->pc)->realm == BK_REALM_BOT)
        return;
    e->finding =
        (bk_finding){.kind = fault->kind == BK_FAULT_BUDGET ? BK_DEFECT_HANG : BK_DEFECT_FAULT};
    report(e);
}

static bk_landmark *add_landmark(explorer *e) {
    bk_landmark *mark = bk_add_landmark(e->marks, &e->here);
    e->novel_at = e->moves;
    if (mark)
        mark->entered = bk_take_copy(e->marks->region, e->entered, e->runner->active_blocks.count,
                                     sizeof *e->entered);
    return mark;
}

/* Notes how long each active block has lasted. Returns one that has lasted long enough to be worth
 * a probe, or BK_FATE_OPEN. */
static uint32_t age_active_blocks(explorer *e) {
    const bk_runner *runner = e->runner;
    int32_t now = runner->machine->world->now, before[BK_MAX_ACTIVE_BLOCKS];
    uint32_t overdue = BK_FATE_OPEN;
    memcpy(before, e->entered, runner->before.count * sizeof *before);
    for (uint32_t i = 0; i < runner->active_blocks.count; i++) e->entered[i] = now;
    for (uint32_t i = 0; i < runner->before.count; i++) {
        uint32_t span = runner->before.items[i].span, fate = runner->fates[i];
        int32_t age = now - before[i], *longest = &e->probe.longest_stay[span];
        if (fate == BK_FATE_LEFT && age > *longest) *longest = age;
        if (fate >= BK_FATE_OPEN) continue;
        e->entered[fate] = before[i];
        if (fate < overdue && age > FIRST_PATIENCE + e->patience[span] + *longest) overdue = fate;
    }
    return overdue;
}

/* Probes get `share` times as long as walks do. */
static bool may_probe(const explorer *e, uint32_t share) {
    return e->probing <= e->walking * share;
}

static void count_as_probing(explorer *e, double since) {
    double spent = bk_seconds_spent(e->guided_search->budget) - since;
    e->probe.players.playouts.met_hang = false;
    e->probing += spent;
    e->walking -= spent;
}

static void probe_block(explorer *e, uint32_t active_block) {
    const bk_runner *runner = e->runner;
    double since = bk_seconds_spent(e->guided_search->budget);
    int32_t age = runner->machine->world->now - e->entered[active_block];
    e->patience[runner->active_blocks.items[active_block].span] += FIRST_PATIENCE / 4;
    if (bk_probe_block(&e->probe, bk_save_world(e->scratch, runner), active_block, age,
                       &e->finding) == BK_PROBE_FOUND)
        report(e);
    count_as_probing(e, since);
}

/* What leads to a world that can be won can be won too, unless there is a restart on the way. */
static void clear_way_here(explorer *e) {
    for (bk_landmark *mark = e->here.parent; mark && !e->runner->model->host->new_game;
         mark = mark->parent)
        mark->asked = true;
}

/* The newest landmarks show the rarest things, so they are asked about first. */
static const bk_landmark *next_to_ask(explorer *e) {
    while (e->unasked.count) {
        bk_landmark *mark = e->unasked.items[--e->unasked.count];
        if (mark->asked || !mark->world->phase.begun) continue;
        mark->asked = true;
        return mark;
    }
    return NULL;
}

/* Asks whether the fight can still be won from a landmark; or from a walk's `end`, if given. */
static void probe_fight(explorer *e, const bk_saved_world *end, bool prefers_end) {
    double since = bk_seconds_spent(e->guided_search->budget);
    const bk_landmark *mark = end && prefers_end ? NULL : next_to_ask(e);
    bk_probe_result result = BK_PROBE_UNSURE;
    if (mark) e->here = *mark;
    if (mark || end) result = bk_probe_fight(&e->probe, mark ? mark->world : end, &e->finding);
    if (result == BK_PROBE_REACHED) clear_way_here(e);
    if (result == BK_PROBE_FOUND) report(e);
    bool stale = e->moves - e->novel_at > STALE_MOVES || e->moves > 10 * (uint64_t)STALE_MOVES;
    if (!e->found && bk_probe_opening(&e->probe, stale, &e->finding) == BK_PROBE_FOUND) {
        e->here = (bk_landmark){.parent = e->marks->all.items[0], .seed = 0, .moves = 1};
        report(e);
    }
    count_as_probing(e, since);
}

/* Makes the moves of the walk in hand, unless it comes to a block that is worth a probe. */
static bk_move_result make_moves(explorer *e, uint32_t length, uint32_t *overdue) {
    bk_move_result result = BK_MOVED;
    bk_landmark *newest = NULL;
    *overdue = BK_FATE_OPEN;
    bk_begin_walk(e->marks, &e->here);
    memcpy(e->entered, e->here.parent->entered,
           e->runner->active_blocks.count * sizeof *e->entered);
    while (result == BK_MOVED && *overdue == BK_FATE_OPEN &&
           (e->here.moves < length || e->runner->phase.calls)) {
        result = bk_play_move(e->runner);
        e->here.moves++;
        e->moves++;
        *overdue = age_active_blocks(e);
        if (result != BK_MOVED || e->runner->phase.calls || !may_probe(e, 3))
            *overdue = BK_FATE_OPEN;
        if (result != BK_MOVED || !bk_is_novel(e->marks->novelty, true)) continue;
        bk_landmark *mark = add_landmark(e);
        if (mark) newest = mark;
    }
    if (newest) BK_APPEND(e->region, e->unasked) = newest;
    if (newest && result == BK_MOVE_WON && !e->runner->model->host->new_game) newest->asked = true;
    return result;
}

static void walk(explorer *e) {
    bk_players *players = &e->probe.players;
    uint32_t length = 0, overdue = BK_FATE_OPEN;
    e->here = bk_plan_walk(e->marks, &length);
    /* Once, the host does nothing for half an hour, in which any timer should run out. */
    bool long_idle = e->walks++ == WALKS_BEFORE_LONG_IDLE && e == e->guided_search->explorers[0];
    if (long_idle) {
        e->here = (bk_landmark){.parent = e->marks->all.items[0]};
        length = 3 * BK_LONG_PLAY;
    }
    bk_move_result result = make_moves(e, length, &overdue);
    if (result == BK_MOVE_WON || (result == BK_MOVE_ENDED && players->goal == BK_GOAL_ENDING)) {
        players->has_won = players->host_has_won = true;
        clear_way_here(e);
    }
    if (result == BK_MOVE_FAULTED) {
        report_fault(e);
    } else if (overdue != BK_FATE_OPEN) {
        probe_block(e, overdue);
    } else if (e->runner->model->code->ending && (long_idle || may_probe(e, 1))) {
        bool goes_on = result == BK_MOVED && e->runner->phase.begun;
        probe_fight(e, goes_on ? bk_save_world(e->scratch, e->runner) : NULL,
                    long_idle || e->walks % 3 == 0);
    }
}

static void set_up(explorer *e) {
    bk_budget *budget = e->guided_search->budget;
    const bk_model *model = e->guided_search->model;
    uint32_t spans = model->code->program->span_count;
    size_t share = budget->def->bytes / 4 / bk_most_jobs(budget);
    e->scratch = bk_subregion(e->region);
    e->marks = bk_open_landmarks(e->region, model,
                                 share && share < LANDMARK_BYTES ? share : LANDMARK_BYTES, e->seed);
    e->marks->restarts = true;
    e->runner = e->marks->runner;
    e->probe.players.playouts = (bk_playout_runner){e->runner, budget, ~e->seed, .timed = true};
    BK_TAKE(e->region, e->probe.longest_stay, spans);
    BK_TAKE(e->region, e->patience, spans);
    bk_load_world(e->runner, e->guided_search->root);
    for (uint32_t i = 0; i < e->runner->active_blocks.count; i++)
        e->entered[i] = e->runner->machine->world->now;
    bk_begin_walk(e->marks, &(bk_landmark){.parent = add_landmark(e)});
    e->probe.opening_probed = bk_play_move(e->runner) != BK_MOVED;
    e->probe.players.opening = bk_save_world(e->region, e->runner);
    bk_meet_players(&e->probe.players);
}

static void explore(void *argument, uint32_t index, const bk_monitor *monitor) {
    (void)monitor;
    bk_guided_search *guided_search = argument;
    explorer *e = guided_search->explorers[index];
    e->found = false;
    if (e->failed) return;
    if (setjmp(e->out_of_memory)) {
        e->failed = true;
        return;
    }
    if (!e->runner) set_up(e);
    e->probe.weakest = guided_search->weakest;
    do {
        uint64_t before = e->moves + e->probe.players.playouts.moves;
        bk_region_clear(e->scratch);
        double started = bk_seconds_spent(guided_search->budget);
        walk(e);
        bk_count_moves(guided_search->budget, e->here.moves);
        double ended = bk_seconds_spent(guided_search->budget);
        e->walking += ended - started;
        guided_search->budget->states += e->moves + e->probe.players.playouts.moves - before;
        if (index == 0) bk_show_progress(guided_search->budget, ended);
    } while (!guided_search->found && !bk_must_stop(guided_search->budget) &&
             bk_seconds_spent(guided_search->budget) < guided_search->deadline);
}

bk_guided_search *bk_open_guided_search(bk_region *region, const bk_model *model,
                                        const bk_saved_world *root, bk_budget *budget) {
    bk_guided_search *guided_search = bk_take(region, 1, sizeof *guided_search);
    guided_search->model = model;
    guided_search->root = root;
    guided_search->budget = budget;
    for (uint32_t i = 0; i < bk_most_jobs(budget); i++) {
        bk_region *own = bk_subregion(region);
        explorer *e = guided_search->explorers[i] = bk_take(own, 1, sizeof *e);
        e->guided_search = guided_search;
        e->region = own;
        e->seed = bk_hash_word(bk_hash_word(1, budget->def->seed), i);
        own->out_of_memory = &e->out_of_memory;
    }
    return guided_search;
}

bool bk_explore(bk_guided_search *guided_search, double seconds, bk_evidence weakest,
                bk_finding *finding) {
    explorer *const *explorers = guided_search->explorers;
    uint32_t jobs = bk_jobs_of(guided_search->budget);
    guided_search->deadline = bk_seconds_spent(guided_search->budget) + seconds;
    guided_search->found = false;
    guided_search->weakest = weakest;
    bk_run_jobs(&guided_search->budget->platform, jobs, explore, guided_search);
    const explorer *best = NULL;
    for (uint32_t i = 0; i < jobs; i++) {
        if (explorers[i]->found &&
            (!best || explorers[i]->finding.evidence < best->finding.evidence))
            best = explorers[i];
    }
    if (best) *finding = best->finding;
    return best != NULL;
}

bool bk_anyone_has_won(const bk_guided_search *guided_search) {
    for (uint32_t i = 0; i < bk_most_jobs(guided_search->budget); i++)
        if (guided_search->explorers[i]->probe.players.has_won) return true;
    return false;
}

bool bk_host_has_won(const bk_guided_search *guided_search) {
    for (uint32_t i = 0; i < bk_most_jobs(guided_search->budget); i++)
        if (guided_search->explorers[i]->probe.players.host_has_won) return true;
    return false;
}

bool bk_has_reached(const bk_guided_search *guided_search, uint32_t pc) {
    for (uint32_t i = 0; i < bk_most_jobs(guided_search->budget); i++) {
        const bk_runner *runner = guided_search->explorers[i]->runner;
        if (runner && runner->reached && runner->reached[pc]) return true;
    }
    return false;
}

uint64_t bk_moves_explored(const bk_guided_search *guided_search, uint64_t *stale) {
    uint64_t moves = 0;
    *stale = 0;
    for (uint32_t i = 0; i < bk_most_jobs(guided_search->budget); i++) {
        const explorer *e = guided_search->explorers[i];
        moves += e->moves;
        *stale += e->moves - e->novel_at;
    }
    return moves;
}
