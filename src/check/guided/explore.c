#include "check/guided/explore.h"

#include "check/guided/goal_probe.h"
#include "check/guided/novelty.h"
#include "check/guided/random_player.h"
#include "runtime/fixed.h"

#include <assert.h>
#include <string.h>

enum {
    SHORTEST_WALK_BITS = 5,
    WALK_SIZES = 8,
    WALKS_BEFORE_LONG_IDLE = 4,
    FIRST_PATIENCE = 300, /* frames inside a block before it is probed */
    ARCHIVE_BYTES = 256 << 20
};

/* A world that showed something new, and the walk that led to it. */
typedef struct landmark {
    const struct landmark *parent;
    uint64_t seed;
    uint32_t moves, visits;
    const bk_saved_world *world;
    const int32_t *entered; /* by active block: the frame on which it was first seen */
} landmark;

typedef struct explorer {
    bk_guided_search *guided_search;
    jmp_buf out_of_memory;
    bk_region *region, *archive, *scratch;
    bk_runner *runner;
    bk_novelty *novelty;
    bk_goal_probe probe;
    bk_random_player player;
    BK_LIST(landmark *) landmarks;
    landmark here; /* the walk in hand */
    int32_t entered[BK_MAX_ACTIVE_BLOCKS];
    int32_t *patience; /* by span: extra frames before a probe, which grow with each probe */
    uint64_t random, walks, moves, novel_at;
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
    bool suspects;
    atomic_bool found;
};

/* Seed 0 is the quiet walk. */
static void begin_walk(explorer *e, const landmark *from, uint64_t seed) {
    bk_load_world(e->runner, from->world);
    (seed ? bk_play_randomly : bk_play_quietly)(&e->player, e->runner, seed);
    e->player.restarts = seed && bk_next_random(&seed) % 2;
}

/* Walks again from the root, since only the seeds are kept. */
static void tape_walks(explorer *e, const landmark *last) {
    BK_LIST(const landmark *) chain = {0};
    for (; last->parent; last = last->parent) BK_APPEND(e->scratch, chain) = last;
    e->finding.segments[0] = (bk_path_segment){.model = e->runner->model};
    e->finding.dead_end_after = 0;
    while (chain.count) {
        const landmark *walk = chain.items[--chain.count];
        begin_walk(e, walk->parent, walk->seed);
        for (uint32_t i = 0; i < walk->moves; i++, e->finding.dead_end_after++) {
            bk_play_move(e->runner);
            bk_tape_move(e->scratch, &e->finding.segments[0].tape, e->runner);
        }
    }
}

static bool report(explorer *e) {
    if (!bk_is_certain(&e->finding) && !e->guided_search->suspects) return false;
    tape_walks(e, &e->here);
    e->guided_search->found = e->found = true;
    return true;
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

static void add_landmark(explorer *e) {
    size_t most = ARCHIVE_BYTES, cap = e->guided_search->budget->def->bytes;
    if (cap && cap / 4 / bk_jobs_of(e->guided_search->budget) < most)
        most = cap / 4 / bk_jobs_of(e->guided_search->budget);
    e->novel_at = e->moves;
    if (e->archive->bytes > most && e->landmarks.count) return;
    landmark *mark = bk_take_copy(e->archive, &e->here, 1, sizeof *mark);
    mark->world = bk_save_world(e->archive, e->runner);
    mark->entered =
        bk_take_copy(e->archive, e->entered, e->runner->active_blocks.count, sizeof *e->entered);
    BK_APPEND(e->archive, e->landmarks) = mark;
}

/* The least visited of a few, which are often from the latest. */
static landmark *pick_landmark(explorer *e) {
    enum { CANDIDATES = 3, FRESH_STARTS = 24 };
    assert(e->landmarks.count > 0); /* the root is always kept */
    landmark *best = e->landmarks.items[0];
    if (bk_next_random(&e->random) % FRESH_STARTS == 0) return best;
    uint32_t count = e->landmarks.count, among = (count >> bk_next_random(&e->random) % 3 * 2) + 1;
    for (int i = 0; i < CANDIDATES; i++) {
        landmark *mark = e->landmarks.items[count - 1 - bk_next_random(&e->random) % among % count];
        if (!i || mark->visits < best->visits) best = mark;
    }
    return best;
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

/* Asks whether an active block can be left; or, with BK_FATE_OPEN, whether the fight can end. */
static void probe_world(explorer *e, uint32_t active_block) {
    const bk_runner *runner = e->runner;
    const bk_saved_world *world = bk_save_world(e->scratch, runner);
    double before = bk_seconds_spent(e->guided_search->budget);
    bool found = false;
    if (active_block == BK_FATE_OPEN) {
        found = bk_probe_fight(&e->probe, world, &e->finding);
    } else {
        int32_t age = runner->machine->world->now - e->entered[active_block];
        e->patience[runner->active_blocks.items[active_block].span] += FIRST_PATIENCE / 4;
        found = bk_probe_block(&e->probe, world, active_block, age, &e->finding);
    }
    double spent = bk_seconds_spent(e->guided_search->budget) - before;
    e->probing += spent;
    e->walking -= spent;
    /* A fight that has never been won is suspect from its first move. */
    if (found && e->probe.from_start)
        e->here = (landmark){.parent = e->landmarks.items[0], .seed = 0, .moves = 1};
    e->probe.from_start = false;
    if (found) report(e);
}

/* Probes get `share` times as long as walks do. */
static bool may_probe(const explorer *e, uint32_t share) {
    return e->probing <= e->walking * share && e->runner->phase.begun;
}

static void walk(explorer *e) {
    landmark *from = pick_landmark(e);
    const bk_code_facts *code = e->runner->model->code;
    uint32_t length = 1U << (SHORTEST_WALK_BITS + bk_next_random(&e->random) % WALK_SIZES);
    /* Once, the host does nothing for half an hour, in which any timer should run out. */
    bool long_idle = e == e->guided_search->explorers[0] && e->walks++ == WALKS_BEFORE_LONG_IDLE;
    if (long_idle) {
        from = e->landmarks.items[0];
        length = 3 * BK_LONG_PLAY;
    }
    from->visits++;
    e->here = (landmark){.parent = from, .seed = long_idle ? 0 : e->random};
    begin_walk(e, from, e->here.seed);
    bk_is_novel(e->novelty, false);
    memcpy(e->entered, from->entered, e->runner->active_blocks.count * sizeof *e->entered);
    while (e->here.moves < length || e->runner->phase.calls) {
        bk_move_result result = bk_play_move(e->runner);
        e->here.moves++;
        e->moves++;
        e->probe.has_won |= result == BK_MOVE_WON;
        if (result == BK_MOVE_FAULTED) report_fault(e);
        uint32_t overdue = age_active_blocks(e);
        if (result != BK_MOVED) return;
        if (bk_is_novel(e->novelty, true)) add_landmark(e);
        if (overdue == BK_FATE_OPEN || e->runner->phase.calls || !may_probe(e, 3)) continue;
        probe_world(e, overdue);
        return;
    }
    if (code->ending && (long_idle || may_probe(e, 1))) probe_world(e, BK_FATE_OPEN);
}

static void set_up(explorer *e) {
    const bk_model *model = e->guided_search->model;
    uint32_t spans = model->code->program->span_count;
    e->archive = bk_subregion(e->region);
    e->scratch = bk_subregion(e->region);
    e->runner = bk_new_runner(e->region, model, false);
    e->novelty = bk_new_novelty(e->runner);
    e->probe.region = e->region;
    e->probe.playouts =
        (bk_playout_runner){e->runner, e->guided_search->budget, ~e->random, .timed = true};
    BK_TAKE(e->region, e->probe.records, model->host->players.count + 1);
    BK_TAKE(e->region, e->probe.longest_stay, spans);
    BK_TAKE(e->region, e->patience, spans);
    bk_load_world(e->runner, e->guided_search->root);
    for (uint32_t i = 0; i < e->runner->active_blocks.count; i++)
        e->entered[i] = e->runner->machine->world->now;
    add_landmark(e);
    begin_walk(e, e->landmarks.items[0], 0);
    bk_play_move(e->runner);
    e->probe.opening = bk_save_world(e->region, e->runner);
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
    do {
        uint64_t before = e->moves + e->probe.playouts.moves;
        bk_region_clear(e->scratch);
        double started = bk_seconds_spent(guided_search->budget);
        walk(e);
        bk_count_moves(guided_search->budget, e->here.moves);
        double ended = bk_seconds_spent(guided_search->budget);
        e->walking += ended - started;
        guided_search->budget->states += e->moves + e->probe.playouts.moves - before;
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
    guided_search->suspects = true;
    for (uint32_t i = 0; i < bk_jobs_of(budget); i++) {
        bk_region *own = bk_subregion(region);
        explorer *e = guided_search->explorers[i] = bk_take(own, 1, sizeof *e);
        e->guided_search = guided_search;
        e->region = own;
        e->random = bk_hash_word(bk_hash_word(1, budget->def->seed), i);
        own->out_of_memory = &e->out_of_memory;
    }
    return guided_search;
}

bool bk_explore(bk_guided_search *guided_search, double seconds, bk_finding *finding) {
    explorer *const *explorers = guided_search->explorers;
    uint32_t jobs = bk_jobs_of(guided_search->budget);
    guided_search->deadline = bk_seconds_spent(guided_search->budget) + seconds;
    guided_search->found = false;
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

void bk_stop_suspecting(bk_guided_search *guided_search) {
    guided_search->suspects = false;
}

bool bk_has_reached(const bk_guided_search *guided_search, uint32_t pc) {
    for (uint32_t i = 0; i < bk_jobs_of(guided_search->budget); i++) {
        const bk_runner *runner = guided_search->explorers[i]->runner;
        if (runner && runner->reached && runner->reached[pc]) return true;
    }
    return false;
}

uint64_t bk_moves_explored(const bk_guided_search *guided_search, uint64_t *stale) {
    uint64_t moves = 0;
    *stale = 0;
    for (uint32_t i = 0; i < bk_jobs_of(guided_search->budget); i++) {
        const explorer *e = guided_search->explorers[i];
        moves += e->moves;
        *stale += e->moves - e->novel_at;
    }
    return moves;
}
