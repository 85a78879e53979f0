/* Tries one plan after another, the cheap ones first. */
#include "check/focus/focus.h"

#include "check/focus/stays.h"

enum {
    MOST_NODES = 400 * 1000,
    FIRST_REVIEW = 64,
    NODES_PER_LIMIT_CHECK = 16,
    MOVES_PER_NODE = 8 /* of the searches, which take about as long */
};

/* Some blocks of one actor, and whom to follow for them. */
typedef struct attempt {
    bk_numbers blocks;
    bk_type_set meddlers;
    bool allows_crowd;
} attempt;

struct bk_focus {
    bk_region *region;
    const bk_live_code *live;
    bk_obligations *table;
    bk_budget *budget;
    BK_LIST(attempt) attempts;
    uint32_t finished;
    bool is_planned;
    /* The attempt in hand. Its survey comes first. */
    bk_region *own_region, *graph_region;
    bk_focus_plan plan, survey;
    bk_sketch_graph *graph;
    bool is_surveying;
    uint32_t next_review; /* of its flags, in nodes */
};

bk_focus *bk_open_focus(bk_region *region, const bk_live_code *live, bk_obligations *table,
                        bk_budget *budget) {
    bk_focus *f = bk_take(region, 1, sizeof *f);
    *f = (bk_focus){.region = region, .live = live, .table = table, .budget = budget};
    f->own_region = bk_subregion(region);
    f->graph_region = bk_subregion(region);
    return f;
}

static bk_obligation *obligation_of(const bk_focus *f, uint32_t span) {
    return bk_goal_obligation(f->table, BK_OBLIGATION_MUST_END, span);
}

/* Blocks that need the same share an attempt, if it has yet to begin. */
static void add_block(bk_focus *f, uint32_t span, bk_type_set meddlers, bool allows_crowd) {
    attempt *joined = NULL;
    for (uint32_t i = f->finished + (f->graph != NULL); i < f->attempts.count; i++) {
        attempt *each = &f->attempts.items[i];
        if (each->meddlers == meddlers && each->allows_crowd == allows_crowd &&
            each->blocks.count < BK_MOST_WATCHED_BLOCKS &&
            bk_owner_of_block(f->live, each->blocks.items[0]) == bk_owner_of_block(f->live, span))
            joined = each;
    }
    if (!joined) {
        joined = &BK_APPEND(f->region, f->attempts);
        *joined = (attempt){.meddlers = meddlers, .allows_crowd = allows_crowd};
    }
    BK_APPEND(f->region, joined->blocks) = span;
}

static bk_type_set crowd_of(bk_focus *f, uint32_t span) {
    bk_focus_plan plan = bk_plan_focus(f->own_region, f->live, (bk_numbers){&span, 1, 1}, 0);
    bk_type_set crowd = bk_crowd_of(f->live, &plan);
    bk_region_clear(f->own_region);
    return crowd;
}

static bool spawns_any(const bk_focus *f, uint32_t span, bk_type_set types) {
    const bk_span *block = &f->live->code->program->spans[span];
    for (uint32_t pc = block->first_pc; pc < block->end_pc; pc++)
        if (f->live->effects[pc].spawns & types) return true;
    return false;
}

/* An attempt that follows a crowd also watches the blocks that add to it. Their lengths are then
 * known, which keeps them from spawning far more than they really can. */
static void plan_attempts(bk_focus *f) {
    bk_numbers plain = {0};
    bk_type_set crowds = 0;
    BK_EACH_OBLIGATION(f->table, each) {
        if (each->kind != BK_OBLIGATION_MUST_END || !bk_is_yet_to_prove(each) ||
            bk_owner_of_block(f->live, each->span) == UINT32_MAX)
            continue;
        bk_type_set crowd = crowd_of(f, each->span);
        add_block(f, each->span, 0, crowd != 0);
        if (!crowd) BK_APPEND(f->region, plain) = each->span;
        crowds |= crowd;
    }
    for (uint32_t i = 0; i < plain.count; i++)
        if (spawns_any(f, plain.items[i], crowds)) add_block(f, plain.items[i], 0, true);
    f->is_planned = true;
}

static int dearness_of(const attempt *a) {
    return 2 * __builtin_popcountll(a->meddlers) + a->allows_crowd;
}

static void bring_cheapest_forward(bk_focus *f) {
    attempt *first = &f->attempts.items[f->finished];
    for (attempt *each = first + 1; each < f->attempts.items + f->attempts.count; each++) {
        if (dearness_of(each) >= dearness_of(first)) continue;
        attempt cheaper = *each;
        *each = *first;
        *first = cheaper;
    }
}

static bool has_open_block(const bk_focus *f, const attempt *a) {
    for (uint32_t i = 0; i < a->blocks.count; i++)
        if (bk_is_yet_to_prove(obligation_of(f, a->blocks.items[i]))) return true;
    return false;
}

static void begin_survey(bk_focus *f) {
    bk_region_clear(f->graph_region);
    f->survey = bk_plan_survey(f->own_region, f->live, &f->plan);
    f->graph = bk_open_sketch_graph(f->graph_region, f->live, &f->survey);
    f->is_surveying = true;
    f->next_review = FIRST_REVIEW;
}

static void end_attempt(bk_focus *f) {
    bk_region_clear(f->graph_region);
    bk_region_clear(f->own_region);
    f->graph = NULL;
    f->finished++;
}

/* Each flag multiplies the survey, so it starts over as soon as any turn out to vary. */
static bool drop_unsteady_flags(bk_focus *f) {
    const bk_code_facts *code = f->live->code;
    bool dropped = false;
    for (uint32_t type = 0; type < code->type_count; type++) {
        for (uint32_t word = 0; word < code->types[type].words; word++) {
            if (!f->plan.flags[type][word] || bk_is_steady_on_entry(f->graph, type, word)) continue;
            f->plan.flags[type][word] = false;
            dropped = true;
        }
    }
    f->next_review += f->next_review / 2;
    return dropped;
}

static void end_survey(bk_focus *f) {
    const bk_code_facts *code = f->live->code;
    for (uint32_t type = 0; type < code->type_count; type++)
        for (uint32_t word = 0; word < code->types[type].words; word++)
            if (f->plan.flags[type][word]) f->plan.fields[type][word] = BK_KEPT_ALWAYS;
    bk_region_clear(f->graph_region);
    f->graph = bk_open_sketch_graph(f->graph_region, f->live, &f->plan);
    f->is_surveying = false;
}

static void judge(bk_focus *f, attempt a) {
    for (uint32_t i = 0; i < a.blocks.count; i++) {
        uint32_t span = a.blocks.items[i];
        bk_type_set meddlers = a.meddlers;
        bool stays = bk_may_stay(f->graph_region, f->graph, i, &meddlers);
        if (!stays)
            bk_mark_proved(obligation_of(f, span), BK_BY_GAME);
        else if (meddlers != a.meddlers && !a.allows_crowd)
            add_block(f, span, meddlers, false);
    }
}

static void work(bk_focus *f) {
    if (!f->graph) bring_cheapest_forward(f);
    attempt a = f->attempts.items[f->finished];
    if (!f->graph && !has_open_block(f, &a)) {
        f->finished++;
        return;
    }
    if (!f->graph) {
        f->plan = bk_plan_focus(f->own_region, f->live, a.blocks, a.meddlers);
        begin_survey(f);
    }
    uint32_t grown = 0;
    while (grown < NODES_PER_LIMIT_CHECK && bk_grow_sketch_graph(f->graph)) grown++;
    size_t room = f->budget->def->bytes;
    bool is_too_large =
        f->graph->inside.count > MOST_NODES || (room && f->graph_region->bytes > room / 4);
    bool is_due = grown < NODES_PER_LIMIT_CHECK || f->graph->expanded >= f->next_review;
    if (f->is_surveying && is_due && drop_unsteady_flags(f)) {
        begin_survey(f);
        return;
    }
    if (grown == NODES_PER_LIMIT_CHECK && !is_too_large) return;
    bool is_complete =
        !f->graph->sketcher->has_failed && f->graph->expanded == f->graph->inside.count;
    if (is_complete && f->is_surveying) {
        end_survey(f);
        return;
    }
    if (is_complete) judge(f, a);
    end_attempt(f);
}

bool bk_run_focus(bk_focus *f, double seconds) {
    double end = bk_seconds_spent(f->budget) + seconds;
    if (!f->is_planned) plan_attempts(f);
    while (f->finished < f->attempts.count && !bk_must_stop(f->budget) &&
           bk_seconds_spent(f->budget) < end) {
        work(f);
        bk_count_moves(f->budget, NODES_PER_LIMIT_CHECK * MOVES_PER_NODE);
    }
    return f->finished < f->attempts.count;
}
