/* What a proof allows, though a designer may not want it: a block that only a timeout gets out of,
 * and a way out that needs a stand-in's luck. */
#include "check/context.h"

#include "check/guided/playouts.h"
#include "check/intervals/reachability.h"
#include "check/report/lint.h"
#include "compiler/syntax/ast.h"

#include <stdio.h>

/* For a search with a stand-in's draws held. */
enum { FEWEST_STATES = 5000 };

static void warn_of_freeze(bk_check_context *context, uint32_t span, const char *certainty) {
    const bk_program *program = context->code->program;
    bk_add_warning(context->result, program, BK_W_ONLY_CANCELLED, program->spans[span].node->at,
                   "a track ", certainty,
                   " be in this must_end block with no way out but being cancelled, and is frozen "
                   "until then");
}

/* A block is often cut off just before it would have ended. That is worth no warning, so it must be
 * one that could never end, or that the track stays in for long. */
static void warn_if_frozen(bk_region *region, bk_check_context *context, const bk_finding *way,
                           bool *known) {
    const bk_tape *tape = &way->segments[0].tape;
    bk_runner *runner = bk_new_runner(region, context->guided, false);
    bk_runner *walker = bk_new_runner(region, way->segments[0].model, true);
    bk_load_world(walker, context->root);
    for (uint32_t place = 0; place < tape->count; bk_make_move(walker))
        place = bk_load_move(walker, tape, place);
    const bk_saved_world *world = bk_save_world(region, walker);
    bk_load_world(runner, world);
    assert(way->active_block < runner->active_blocks.count);
    uint32_t span = runner->active_blocks.items[way->active_block].span;
    known[span] = true;
    bk_playout_runner playouts = {runner, &context->budget, .timed = false};
    bk_playout stay = {world, BK_GOAL_EXIT, way->active_block, .quiet = true,
                       .frames = BK_LONG_FREEZE};
    int32_t frames = 0;
    if (!bk_rules_out(region, runner, BK_GOAL_EXIT, way->active_block) &&
        bk_run_playout(&playouts, stay, &frames) != BK_PLAYOUT_LASTED)
        return;
    warn_of_freeze(context, span, "can");
}

static void warn_of_frozen_blocks(bk_region *region, bk_check_context *context) {
    bool *known = bk_take(region, context->code->program->span_count, sizeof *known);
    bk_finding way;
    while (!bk_is_interrupted(&context->budget) &&
           bk_find_shut_in(region, context->search, known, &way))
        warn_if_frozen(region, context, &way, known);
    for (uint32_t span = 0; context->prover && span < context->code->program->span_count; span++)
        if (!known[span] && !bk_has_seen_all(context->search) &&
            bk_may_freeze_in(context->prover, span))
            warn_of_freeze(context, span, "may");
}

/* Whether the fight locks if the marked draws always fall the same way. The worlds of such a search
 * are among those of the main one, so it gets no more states than that has had. */
static bool locks_with(bk_region *region, const bk_check_context *context, bk_held_draws held) {
    bk_region *scratch = bk_subregion(region);
    bk_model *model = bk_take_copy(scratch, context->search->model, 1, sizeof *model);
    bk_host_model *host = bk_take_copy(scratch, model->host, 1, sizeof *host);
    bk_check_def def = *context->def;
    bk_budget budget;
    bk_finding finding;
    host->held = held;
    model->host = host;
    def.states = context->search->states + FEWEST_STATES;
    def.progress = NULL;
    bk_start_budget(&budget, &def);
    bk_search *search = bk_open_search(scratch, model, context->root, &budget);
    while (bk_run_search(search, 1) == BK_SEARCH_PAUSED && !search->left_model &&
           !bk_must_stop(&budget))
        continue;
    bool locks = bk_find_dead_end(scratch, search, &finding) && finding.goal != BK_GOAL_NONE;
    bk_region_close(scratch);
    return locks;
}

/* By pc: the draws that matter in every copy of a stand-in; or NULL if there are none. */
static const bool *draws_of(bk_region *region, const bk_check_context *context, uint32_t index) {
    const bk_code_facts *code = context->code;
    const bk_span *spans = code->program->spans;
    bool *draws = bk_take(region, code->count, sizeof *draws), any = false;
    for (uint32_t i = 0; i < code->program->span_count; i++) {
        if (spans[i].kind != BK_SPAN_STAND_IN || spans[i].node != spans[index].node) continue;
        if (i < index) return NULL;
        const bool *own = bk_host_code_from(region, code, spans[i].first_pc, spans[i].end_pc);
        for (uint32_t pc = 0; pc < code->count; pc++) {
            bool is_draw = bk_op_at(code, pc) == BK_OP_RANDOM || bk_op_at(code, pc) == BK_OP_PICK;
            draws[pc] |= own[pc] && is_draw && context->search->model->slice->result_used[pc];
            any |= draws[pc];
        }
    }
    return any ? draws : NULL;
}

static void warn_if_proof_was_lucky(bk_check_context *context, uint32_t index, const bool *draws) {
    const bk_node *stand_in = context->code->program->spans[index].node;
    for (uint32_t pc = 0; context->prover && pc < context->code->count; pc++) {
        if (!draws[pc] || !bk_needed_luck_at(context->prover, pc)) continue;
        bk_add_warning(context->result, context->code->program, BK_W_LUCKY_STAND_IN, stand_in->at,
                       "a way out relies on `", stand_in->name,
                       "`: the proof needs the draws of its stand-in sometimes to fall right");
        BK_APPEND(&context->region, context->lucky) = index;
        return;
    }
}

static void warn_of_luck(bk_region *region, bk_check_context *context, uint32_t index) {
    static const char *const endings[] = {
        "` sometimes being slow, or its draws otherwise falling right: the fight can lock if each "
        "draw of its stand-in always gives its first result",
        "` varying: the fight can lock if each draw of its stand-in always gives its middle result",
        "` sometimes being quick, or its draws otherwise falling right: the fight can lock if each "
        "draw of its stand-in always gives its last result"};
    static const uint32_t halves[] = {2, 0, 1};
    const bk_program *program = context->code->program;
    const bk_node *stand_in = program->spans[index].node;
    const bool *draws = draws_of(region, context, index);
    if (draws && !bk_has_seen_all(context->search)) {
        warn_if_proof_was_lucky(context, index, draws);
        return;
    }
    for (uint32_t i = 0; draws && i < sizeof halves / sizeof *halves; i++) {
        if (!locks_with(region, context, (bk_held_draws){draws, halves[i]})) continue;
        bk_add_warning(context->result, program, BK_W_LUCKY_STAND_IN, stand_in->at,
                       "a way out relies on `", stand_in->name, endings[halves[i]]);
        BK_APPEND(&context->region, context->lucky) = index;
        return;
    }
}

void bk_add_caveats(bk_check_context *context) {
    const bk_program *program = context->code->program;
    if (!context->search) return;
    bk_region *scratch = bk_subregion(&context->region);
    if (context->code->has_must_end) warn_of_frozen_blocks(scratch, context);
    for (uint32_t i = 0; i < program->span_count; i++)
        if (program->spans[i].kind == BK_SPAN_STAND_IN &&
            !bk_is_hosted(context->code, program->spans[i].node->at))
            warn_of_luck(scratch, context, i);
    bk_region_close(scratch);
}

void bk_warn_of_premises(bk_check_context *context, const bk_tested_premises *tested) {
    for (uint32_t i = 0; i < tested->doubts.count; i++) {
        const bk_doubted_premise *doubt = &tested->doubts.items[i];
        char frame[16];
        (void)snprintf(frame, sizeof frame, "%d", doubt->frame);
        bool is_never_true = doubt->frame < 0;
        bk_add_warning(
            context->result, context->code->program, BK_W_DOUBTED_PREMISE, doubt->premise->node->at,
            is_never_true ? "no play that was tried made this premise true"
                          : "nothing that was tried made this premise true after frame ",
            is_never_true ? "" : frame,
            is_never_true ? ", so no proof uses it" : " of one play, so no proof uses it");
    }
}
