/* The one fault that a faulty host may make in a play. */
#include "check/step/runner.h"

#include "check/check.h"
#include "playback/session/running_calls.h"
#include "runtime/actors.h"

/* A delay or a pause is brief or long: a tenth of a second, or ten seconds. */
enum { BRIEF_SHARE = 10, LONG_SECONDS = 10 };

typedef struct offer {
    bk_runner *runner;
    uint32_t count, chosen; /* of the faults so far; the one to make, from 1 */
    bk_status status;
} offer;

static bool is_spared(const bk_host_model *host, bk_host_fault fault, bk_position at) {
    for (uint32_t i = 0; i < host->spared_count; i++) {
        const bk_mishap *each = &host->spared[i];
        if (each->fault == fault && bk_same_position(each->at, at)) return true;
    }
    return !(host->faults >> fault & 1);
}

/* Counts a fault, and says whether it is the one to make. */
static bool takes(offer *o, bk_host_fault fault, bk_position at) {
    return !is_spared(o->runner->model->host, fault, at) && ++o->count == o->chosen;
}

static int32_t choose_frames(bk_runner *runner) {
    int32_t rate = (int32_t)runner->machine->image->rate;
    return bk_make_choice(runner, BK_CHOOSE_VALUE, 0, 1, 0)
               ? rate * LONG_SECONDS
               : (rate + BRIEF_SHARE - 1) / BRIEF_SHARE;
}

static void mishandle(bk_runner *runner, bk_input_kind kind, const bk_running_call *call) {
    bk_machine *m = runner->machine;
    int32_t frames = kind == BK_INPUT_DELAY ? choose_frames(runner) : BK_NEVER;
    bk_input input = {.kind = kind,
                      .actor = (uint32_t)m->heap[call->actor + BK_ACTOR_NUMBER],
                      .count = kind == BK_INPUT_DELAY,
                      .call = call->id};
    if (runner->driver.mishandle) runner->driver.mishandle(runner->driver.context, input, &frames);
    if (kind == BK_INPUT_CUT)
        bk_cut_call(m, call);
    else
        bk_delay_call(m, call, frames);
}

/* A call with no stand-in may end at any time anyway, so it can only be lost. */
static void offer_call(offer *o, const bk_running_call *call) {
    bk_position at = bk_position_of(o->runner->model->code->program, call->site);
    if (takes(o, BK_HOST_LOST, at)) mishandle(o->runner, BK_INPUT_LOSE, call);
    if (call->stand_in && takes(o, BK_HOST_DOUBLED, at)) mishandle(o->runner, BK_INPUT_CUT, call);
    if (call->stand_in && takes(o, BK_HOST_LATE, at)) mishandle(o->runner, BK_INPUT_DELAY, call);
}

static void offer_actor(offer *o, uint32_t actor) {
    bk_runner *runner = o->runner;
    const bk_machine *m = runner->machine;
    bk_running_call calls[BK_MAX_RUNNING_CALLS];
    uint32_t count = bk_list_running_calls(m, actor, calls);
    runner->sampled |= count > BK_MAX_RUNNING_CALLS;
    for (uint32_t i = 0; i < count && i < BK_MAX_RUNNING_CALLS; i++) offer_call(o, &calls[i]);
    /* Type 0 runs the script's own `main`, and is nothing that a game would stop. */
    if (bk_type_index_of(m, actor) == 0) return;
    bk_position at = runner->model->code->program->symbol_positions[bk_type_of(m, actor)->symbol];
    if (takes(o, BK_HOST_PAUSE, at))
        o->status = bk_pause(&runner->fight, bk_handle_of(m, actor), choose_frames(runner));
    if (takes(o, BK_HOST_DESPAWN, at))
        o->status = bk_despawn(&runner->fight, bk_handle_of(m, actor));
}

static offer offer_faults(bk_runner *runner, uint32_t chosen) {
    const bk_machine *m = runner->machine;
    offer o = {runner, 0, chosen, BK_OK};
    BK_EACH_ACTOR(m, actor) {
        if (bk_realm_of_type(m, bk_type_index_of(m, actor)) == BK_REALM_RULES)
            offer_actor(&o, actor);
        if (chosen && o.count >= chosen) return o;
    }
    return o;
}

bool bk_choose_host_fault(bk_runner *runner, bk_status *status) {
    uint32_t chosen = bk_make_choice(runner, BK_CHOOSE_FAULT, 0, offer_faults(runner, 0).count, 0);
    if (!chosen) return false;
    runner->phase.erred = true;
    *status = offer_faults(runner, chosen).status;
    return true;
}

/* Faults are made between moves, as a replay makes them. A call that begins and ends in one move
 * escapes them all, though in a game it would wait for its `done` like any other. */
void bk_watch_call(bk_runner *runner, uint32_t pc, uint32_t frame) {
    if (!bk_host_may_err(runner)) return;
    if (bk_op_at(runner->model->code, pc) != BK_OP_RETURN)
        bk_include_number(runner->region, &runner->calls_begun, frame);
    else if (bk_has_number(&runner->calls_begun, frame))
        runner->instant_call = pc;
}
