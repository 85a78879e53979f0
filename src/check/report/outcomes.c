#include "check/report/outcomes.h"

#include "check/report/costly_values.h"
#include "check/report/source_names.h"
#include "playback/values/symbols.h"

#include <stdlib.h>

static const char *claim_of(const bk_obligation *obligation) {
    static const char *const of_hazards[BK_HAZARD_COUNT] = {
        [BK_HAZARD_DIVISION] = "the divisor is not 0",
        [BK_HAZARD_RANGE] = "the value stays in its range",
        [BK_HAZARD_INDEX] = "the index stays in its array",
        [BK_HAZARD_GONE] = "the actor is there",
        [BK_HAZARD_ASSERT] = "the condition holds",
        [BK_HAZARD_NO_CHOICE] = "some option is open",
        [BK_HAZARD_POOL] = "the pool has room",
        [BK_HAZARD_BUDGET] = "every frame ends",
        [BK_HAZARD_EVENTS] = "the event queue never fills",
        [BK_HAZARD_NESTING] = "handlers, calls and defers nest safely"};
    static const char *const of_goals[BK_OBLIGATION_KIND_COUNT] = {
        [BK_OBLIGATION_MUST_END] = "no track is shut in this must_end block for ever",
        [BK_OBLIGATION_WINNABLE] = "`won` is within reach whenever this holds",
        [BK_OBLIGATION_ENDING] = "an ending stays within reach",
        [BK_OBLIGATION_WON] = "`won` stays within reach, unless another ending is bound to come"};
    return obligation->hazard ? of_hazards[obligation->hazard] : of_goals[obligation->kind];
}

/* Copies of one obligation compare as equal. */
static int compare_places(const bk_obligation *a, const bk_obligation *b) {
    const uint32_t left[] = {a->kind,    !bk_is_place(a), a->at.file,
                             a->at.line, a->at.column,    a->hazard};
    const uint32_t right[] = {b->kind,    !bk_is_place(b), b->at.file,
                              b->at.line, b->at.column,    b->hazard};
    for (size_t i = 0; i < sizeof left / sizeof *left; i++)
        if (left[i] != right[i]) return left[i] < right[i] ? -1 : 1;
    return 0;
}

/* The first copy speaks for them all: one that failed, else one that is open, else the dearest. */
static int compare_obligations(const void *left, const void *right) {
    static const int ranks[] = {
        [BK_OBLIGATION_FAILED] = 0, [BK_OBLIGATION_OPEN] = 1, [BK_OBLIGATION_PROVED] = 2};
    const bk_obligation *a = left, *b = right;
    int order = compare_places(a, b);
    if (!order) order = ranks[a->status] - ranks[b->status];
    if (!order) order = (int)b->method - (int)a->method;
    return order ? order : (a->pc > b->pc) - (a->pc < b->pc);
}

/* Why the search did not visit every world. Returns whether there were simply too many. */
static bool add_search_reason(bk_buffer *reason, bk_buffer *advice,
                              const bk_check_context *context) {
    const bk_search *search = context->search;
    if (context->result->verdict >= BK_VERDICT_SUSPECTED) {
        bk_buffer_add(reason, "the check stopped at what it found");
    } else if (context->has_no_run) {
        bk_buffer_add(reason, "every run breaks an `assume`, which leaves no run to check");
    } else if (bk_is_interrupted(&context->budget) || !search) {
        bk_buffer_add(reason, "the check was interrupted");
    } else if (context->unexplained) {
        bk_buffer_add(reason, "something was found that its replay did not show");
    } else if (search->instant_call) {
        bk_buffer_print(reason,
                        "the stand-in of `%s` can return without waiting, so no mistake could be "
                        "tried on that call",
                        bk_function_of(context->code, search->instant_call)->name);
        bk_buffer_add(advice, "give the stand-in a `wait 1`, as a game's `done` takes a frame too");
    } else if (context->code->has_premise && !context->prover && !context->host->faults) {
        bk_buffer_add(reason, "the limit came during the hunt for softlocks that must come before "
                              "any use of a premise");
        bk_buffer_add(advice, "allow more --states or --seconds");
    } else if (search->partial && search->sampled_input) {
        bk_buffer_add(reason, "`");
        bk_add_full_name(reason, context->code->program, search->sampled_input);
        bk_buffer_add(reason, "` has too many values to try");
        bk_buffer_add(advice, "give it a range, or describe the host in `bot anyone`");
    } else if (search->partial) {
        bk_buffer_add(reason,
                      "some frame has too many draws, or a draw too many results, to try them all");
    } else if (search->model->slice->clock) {
        bk_buffer_add(reason, "the rules read `now()`, so no world repeats");
        bk_buffer_add(advice, "use a `timer`, or a counter with a range");
    } else {
        bool of_states = context->def->states && context->budget.states >= context->def->states;
        bk_buffer_add(reason, search->status == BK_SEARCH_FULL ? "the memory ran out"
                              : context->gave_up               ? "there are too many states"
                              : of_states                      ? "the limit of states was reached"
                                                               : "the time ran out");
        return true;
    }
    return false;
}

static void explain_the_rest(bk_check_context *context) {
    bk_buffer reason = {0}, advice = {0};
    bool too_many = add_search_reason(&reason, &advice, context);
    bk_costly_values costly =
        too_many ? bk_find_costly_values(&context->region, context->search) : (bk_costly_values){0};
    bk_add_costly_values(&reason, &advice, context->code->program, &costly);
    BK_EACH_OBLIGATION(context->obligations, each) {
        if (!each->reason)
            bk_leave_open(context->obligations, each, BK_BY_NOTHING, bk_buffer_text(&reason),
                          bk_buffer_text(&advice));
    }
    bk_buffer_free(&reason);
    bk_buffer_free(&advice);
}

static void *take_for_result(bk_check_context *context, size_t count, size_t size) {
    void *items = calloc(count + 1, size);
    if (!items) longjmp(context->out_of_memory, 1);
    return items;
}

void bk_list_outcomes(bk_check_context *context) {
    const bk_obligations *table = context->obligations;
    bk_check_result *result = context->result;
    if (!bk_all_proved(table)) explain_the_rest(context);
    bk_obligation *all =
        bk_take_copy(&context->region, table->all.items, table->all.count, sizeof *all);
    qsort(all, table->all.count, sizeof *all, compare_obligations);
    result->obligations = take_for_result(context, table->all.count, sizeof *result->obligations);
    for (uint32_t i = 0; i < table->all.count; i++) {
        if (i && !compare_places(&all[i - 1], &all[i])) continue;
        bk_listed_obligation *listed = &result->obligations[result->obligation_count++];
        *listed = (bk_listed_obligation){.kind = all[i].kind,
                                         .status = all[i].status,
                                         .method = all[i].method,
                                         .location = bk_place_at(table->code->program, all[i].at),
                                         .claim = claim_of(&all[i]),
                                         .is_place = bk_is_place(&all[i])};
        if (all[i].reason) bk_buffer_add(&listed->reason, all[i].reason);
        if (all[i].advice) bk_buffer_add(&listed->advice, all[i].advice);
    }
    result->premises = take_for_result(context, table->premises.count, sizeof *result->premises);
    for (uint32_t i = 0; i < table->premises.count; i++)
        bk_buffer_add(&result->premises[result->premise_count++], table->premises.items[i]);
}

/* A wide input stops only the search. If the prover has tried, its reason is the one to give. */
static const char *provers_reason(const bk_check_context *context) {
    const char *reason = NULL;
    if (!context->search || !context->search->partial || bk_is_interrupted(&context->budget))
        return NULL;
    BK_EACH_OBLIGATION(context->obligations, each) {
        if (each->status == BK_OBLIGATION_OPEN && each->method == BK_BY_GAME) reason = each->reason;
    }
    return reason;
}

void bk_add_conclusion(bk_buffer *line, const bk_check_context *context) {
    static const char *const proofs[] = {
        [BK_BY_NOTHING] = "there is nothing to prove",
        [BK_BY_INTERVALS] = "the ranges of the variables and the bounds of the loops show it all",
        [BK_BY_GAME] = "it holds on a summary of every world that can be reached",
        [BK_BY_SEARCH] = "every world that can be reached has been visited"};
    const bk_check_result *result = context->result;
    bk_proof_method dearest = BK_BY_NOTHING;
    uint32_t open = 0;
    for (uint32_t i = 0; i < result->obligation_count; i++) {
        open += result->obligations[i].status != BK_OBLIGATION_PROVED;
        if (result->obligations[i].method > dearest) dearest = result->obligations[i].method;
    }
    if (result->verdict == BK_VERDICT_PROVED) {
        bk_buffer_add(line, proofs[dearest]);
        return;
    }
    bk_buffer advice = {0};
    bk_buffer_add(line, "no proof");
    if (open) bk_buffer_print(line, " of %u of the %u obligations", open, result->obligation_count);
    bk_buffer_add(line, ": ");
    if (provers_reason(context))
        bk_buffer_add(line, provers_reason(context));
    else
        add_search_reason(line, &advice, context);
    if (context->gave_up) bk_buffer_print(line, "; the search stopped early, %s", context->gave_up);
    bk_buffer_free(&advice);
}
