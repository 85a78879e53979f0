#include "check/report/explain.h"

#include "check/report/finding_text.h"
#include "check/report/source_names.h"
#include "compiler/syntax/ast.h"

#include <stdio.h>

static bool is_in_block(const bk_explainer *e, const bk_machine *m, const bk_track_visit *visit) {
    const bk_active_block *block = &e->replayed.active_block;
    uint32_t end =
        block->frame + bk_frame_words_at(e->code, e->program->spans[block->span].first_pc);
    if (visit->track == block->track) return true;
    bool has_branches =
        bk_op_at(e->code, (uint32_t)m->heap[block->track + BK_TRACK_PC] - 1) == BK_OP_GROUP;
    return has_branches && visit->track > block->track && visit->track < end;
}

/* Of the waits that have not moved since all was lost, the newest is nearest to the cause. */
static int32_t weigh_wait(void *context, const bk_machine *m, const bk_track_visit *visit) {
    bk_explainer *e = context;
    bk_opcode op = BK_OPCODE_OF(visit->wait);
    if (op == BK_OP_GROUP || (e->finding->goal == BK_GOAL_EXIT && !is_in_block(e, m, visit)))
        return 0;
    int32_t since = m->heap[visit->track + BK_TRACK_SINCE];
    bool asks = op == BK_OP_POLL || op == BK_OP_AWAIT;
    bool still = m->world->now - since >= (int32_t)e->replayed.rested;
    int64_t score = (int64_t)(1 + asks + 2 * (still && asks)) << 32 | since;
    if (score <= e->score) return 0;
    e->score = score;
    e->wait = *visit;
    return 0;
}

static void choose_wait(bk_explainer *e) {
    const bk_machine *m = e->replayed.runner->machine;
    BK_EACH_ACTOR(m, actor) {
        bool of_rules = bk_realm_at(e->code, bk_type_index_of(m, actor)) == BK_REALM_RULES;
        if (of_rules || e->finding->goal == BK_GOAL_EXIT) bk_walk_tracks(m, actor, weigh_wait, e);
    }
}

static bk_position locate(const bk_explainer *e) {
    const bk_finding *finding = e->finding;
    if (finding->goal == BK_GOAL_NONE)
        return bk_position_of(e->program,
                              bk_const_machine_of(&e->writes->session->fight)->world->fault.pc);
    if (finding->condition)
        return bk_function_of(e->code, e->program->winnable[finding->condition - 1])->at;
    const bk_span *wait = bk_statement_at_fault(e);
    if (e->wait.track) return wait ? wait->node->at : bk_position_of(e->program, bk_pc_of_wait(e));
    return e->program->symbol_positions[e->code->won ? e->code->won : e->code->ending];
}

static bool bears_out(const bk_explainer *e) {
    const bk_fight *played = &e->writes->session->fight, *meant = &e->replayed.runner->fight;
    const bk_fault_record *fault = &bk_const_machine_of(played)->world->fault;
    if (bk_get_status(played) != bk_get_status(meant)) return false;
    if (e->finding->kind == BK_DEFECT_HANG) return fault->kind == BK_FAULT_BUDGET;
    if (e->finding->kind == BK_DEFECT_FAULT)
        return fault->pc == bk_const_machine_of(meant)->world->fault.pc;
    return bk_hash(played) == bk_hash(meant);
}

static void fill_result(bk_explainer *e) {
    bk_check_result *result = e->result;
    bk_replay_finding *noted = &e->writes->session->replay.finding;
    bk_problem problem;
    e->at = locate(e);
    result->verdict = bk_is_certain(e->finding) ? BK_VERDICT_FAULT : BK_VERDICT_SUSPECTED;
    result->kind = e->finding->kind;
    result->location = bk_place_at(e->program, e->at);
    result->frame = noted->frame = e->replayed.frame;
    snprintf(noted->kind, sizeof noted->kind, "%s", bk_defect_name(result->kind));
    snprintf(noted->place, sizeof noted->place, "%s:%u:%u",
             e->program->sources.files[e->at.file].relative, e->at.line, e->at.column);
    bk_buffer_clear(&result->message);
    bk_buffer_clear(&result->details);
    bk_add_finding_message(&result->message, e);
    bk_add_finding_details(&result->details, e);
    bk_replay_free(&result->replay);
    if (!bk_session_recording(e->writes->session, &result->replay, &problem))
        longjmp(*e->region->out_of_memory, 1);
}

static bk_obligation *obligation_of(const bk_explainer *e) {
    const bk_finding *finding = e->finding;
    const bk_world *world = bk_const_machine_of(&e->writes->session->fight)->world;
    if (finding->goal == BK_GOAL_NONE) return bk_obligation_broken_by(e->table, &world->fault);
    if (finding->goal == BK_GOAL_EXIT)
        return bk_goal_obligation(e->table, BK_OBLIGATION_MUST_END, e->replayed.active_block.span);
    if (finding->condition)
        return bk_goal_obligation(e->table, BK_OBLIGATION_WINNABLE, finding->condition - 1);
    return bk_goal_obligation(
        e->table, finding->goal == BK_GOAL_WON ? BK_OBLIGATION_WON : BK_OBLIGATION_ENDING, 0);
}

static bk_explanation settle(bk_explainer *e) {
    bk_obligation *obligation = obligation_of(e);
    bool certain = bk_is_certain(e->finding);
    if (!certain && obligation && obligation->status == BK_OBLIGATION_PROVED)
        return BK_ALREADY_PROVED;
    if (e->finding->goal == BK_GOAL_WON || e->finding->goal == BK_GOAL_ENDING)
        e->cause =
            bk_find_cause(e->region, e->context, e->replayed.runner, e->writes, e->finding->goal);
    fill_result(e);
    const char *message = bk_buffer_text(&e->result->message);
    if (certain)
        bk_mark_failed(e->table, obligation, message);
    else
        bk_leave_open(
            e->table, obligation, BK_BY_SEARCH, message,
            "write the replay with --record, and see whether you can get out from its end");
    return BK_EXPLAINED;
}

static void release(void *owned) {
    bk_explainer *e = owned;
    bk_replay_free(&e->replay);
    bk_buffer_free(&e->text);
}

static bool replay_finding(bk_explainer *e, const bk_saved_world *root) {
    bk_problem problem;
    bool faults = e->finding->goal == BK_GOAL_NONE;
    if (!bk_finding_to_replay(e->region, root, e->finding, &e->replay, &e->replayed)) return false;
    if (!faults && !e->finding->never_won) choose_wait(e);
    uint32_t watched = faults                                    ? 0
                       : e->wait.track && !e->finding->condition ? e->wait.track
                                                                 : UINT32_MAX;
    uint32_t from = e->replay.frames - (faults ? 1 : e->replayed.rested);
    if (watched && watched != UINT32_MAX && BK_OPCODE_OF(e->wait.wait) == BK_OP_POLL) {
        uint32_t since = (uint32_t)e->replayed.runner->machine->heap[watched + BK_TRACK_SINCE];
        if (since >= from && since + 1 < e->replay.frames) from = since + 1;
    }
    e->writes = bk_find_last_writes(e->region, e->finding->segments[0].model, &e->replay, watched,
                                    from, &problem);
    return e->writes && bears_out(e);
}

bk_explanation bk_explain(bk_check_context *context, const bk_finding *finding) {
    if (!finding->segments[0].model) return BK_NOT_BORNE_OUT;
    bk_region *region = bk_subregion(&context->region);
    bk_explainer *e = bk_take(region, 1, sizeof *e);
    const bk_code_facts *code = finding->segments[0].model->code;
    *e = (bk_explainer){.region = region,
                        .finding = finding,
                        .code = code,
                        .program = code->program,
                        .context = context,
                        .table = context->obligations,
                        .result = context->result};
    region->release = release;
    region->owned = e;
    if (!bk_replay_copy(&e->replay, &context->session->replay)) longjmp(*region->out_of_memory, 1);
    bk_explanation explained = replay_finding(e, context->root) ? settle(e) : BK_NOT_BORNE_OUT;
    bk_region_close(region);
    return explained;
}
