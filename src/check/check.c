#include "check/context.h"

#include "check/report/assumptions.h"
#include "check/report/lint.h"
#include "check/report/outcomes.h"
#include "check/report/unreached.h"
#include "check/start.h"
#include "playback/values/symbols.h"

#include <stdlib.h>
#include <string.h>

static bool find_host_bot(const bk_check_context *context, bk_id *bot, bk_problem *problem) {
    const bk_replay *replay = &context->session->replay;
    const char *name = context->def->bot;
    bk_problem none;
    *bot = BK_NO_ID;
    for (size_t i = 0; i < replay->input_count; i++)
        if (replay->inputs[i].kind == BK_INPUT_BOT) *bot = replay->inputs[i].id;
    if (*bot && name && strcmp(name, bk_symbol_name(context->code->program, *bot)) != 0)
        return bk_fail(problem, "the replay is played by the bot `%s`, so `%s` cannot take over",
                       bk_symbol_name(context->code->program, *bot), name);
    if (!*bot)
        *bot = bk_find_symbol(context->code->program, BK_BOT, 0, "bot", name ? name : "anyone",
                              name ? problem : &none);
    return *bot || !name;
}

/* An input that is given with the params keeps that value. */
static const bool *find_pinned(bk_check_context *context) {
    const bk_code_facts *code = context->code;
    bool *pinned = bk_take(&context->region, code->symbol_count, sizeof *pinned);
    for (bk_id id = 1; id < code->symbol_count; id++) {
        const char *name = bk_symbol_name(code->program, id);
        for (uint32_t i = 0; i < context->def->set_count && !code->symbols[id].owner; i++) {
            const char *set = context->def->sets[i];
            pinned[id] |=
                strcspn(set, " =") == strlen(name) && strncmp(set, name, strlen(name)) == 0;
        }
    }
    /* A scene is the host's work, so its stand-in is never told of one. */
    bk_id progress = bk_scene_progress_of(code);
    if (progress) pinned[progress] = true;
    return pinned;
}

/* Says what was looked for and assumed; and with no verdict, why, and what was never reached. */
static void summarize(bk_check_context *context) {
    bk_check_result *result = context->result;
    result->states = context->budget.states;
    bk_list_assumptions(context);
    bk_list_outcomes(context);
    if (result->verdict >= BK_VERDICT_SUSPECTED) return;
    result->kind = BK_DEFECT_NONE;
    result->location = (bk_place){0};
    bk_buffer_clear(&result->message);
    bk_buffer_clear(&result->details);
    bk_add_conclusion(&result->message, context);
    if (result->verdict == BK_VERDICT_PROVED && context->search)
        result->states = context->search->states;
    if (result->verdict != BK_VERDICT_PROVED && context->guided_search && !context->has_no_run)
        bk_add_unreached(&result->details, context);
}

static bool check(bk_check_context *context, const bk_program *program, bk_problem *problem) {
    bk_region *region = &context->region;
    const bk_check_def *def = context->def;
    bk_id bot = BK_NO_ID;
    if (!bk_find_start(context, program, problem)) return false;
    if (!find_host_bot(context, &bot, problem)) return false;
    const bool *pinned = find_pinned(context);
    bool playing = bot && bk_const_machine_of(&context->session->fight)
                              ->pools[context->code->symbols[bot].value]
                              .live;
    context->root = bk_save_fight(region, &context->session->fight);
    context->is_new_game = !bk_const_machine_of(&context->session->fight)->world->started;
    bk_host_model *host = bk_describe_host(region, context->code, bot, false, def->calls, pinned);
    bk_host_model *guided =
        bk_describe_host(region, context->code, bot, !def->bot && !playing, def->calls, pinned);
    /* A replay asks about one run, and not about those that could start from its saves. */
    if (!context->is_new_game) host->saves.count = guided->saves.count = 0;
    host->faults = guided->faults = def->host_faults;
    host->spared = guided->spared = def->spared;
    host->spared_count = guided->spared_count = def->spared_count;
    context->host = host;
    context->obligations = bk_list_obligations(&context->proof_region, context->code, bot);
    context->guided = bk_build_model(region, context->code,
                                     bk_with_restarts(region, guided, context->root), NULL);

    bk_runner *runner = bk_new_runner(region, context->guided, false);
    bk_load_world(runner, context->root);
    bk_lint(region, runner, context->result);
    if (def->only_lints) return true;
    bk_run_searches(context);
    if (context->result->verdict == BK_VERDICT_PROVED && !def->host_faults) bk_add_caveats(context);
    summarize(context);
    return true;
}

static bool ran_out_of_memory(const bk_check_result *result) {
    bool failed = result->message.failed || result->details.failed || result->warnings.failed;
    for (uint32_t i = 0; i < result->obligation_count; i++)
        failed |= result->obligations[i].reason.failed || result->obligations[i].advice.failed;
    for (uint32_t i = 0; i < result->premise_count; i++) failed |= result->premises[i].failed;
    for (uint32_t i = 0; i < result->assumption_count; i++) failed |= result->assumptions[i].failed;
    return failed;
}

static bool check_within_memory(bk_check_context *context, const bk_program *program,
                                bk_problem *problem) {
    if (setjmp(context->out_of_memory)) return bk_fail(problem, "out of memory");
    return check(context, program, problem) &&
           (!ran_out_of_memory(context->result) || bk_fail(problem, "out of memory"));
}

bool bk_check(const bk_program *program, const bk_check_def *def, bk_check_result *result,
              bk_problem *problem) {
    bk_check_context context = {.def = def, .result = result};
    *result = (bk_check_result){0};
    context.region.out_of_memory = context.proof_region.out_of_memory = &context.out_of_memory;
    bk_start_budget(&context.budget, def);
    bool done = check_within_memory(&context, program, problem);
    result->seconds = bk_real_seconds(&context.budget);
    result->repeats = def->states != 0;
    bk_region_clear(&context.proof_region);
    bk_region_clear(&context.region);
    bk_session_close(context.session);
    if (!done) bk_free_check_result(result);
    return done;
}

void bk_free_check_result(bk_check_result *result) {
    bk_buffer_free(&result->message);
    bk_buffer_free(&result->details);
    bk_buffer_free(&result->warnings);
    for (uint32_t i = 0; i < result->warning_count; i++)
        bk_buffer_free(&result->warning_messages[i]);
    for (uint32_t i = 0; i < result->obligation_count; i++) {
        bk_buffer_free(&result->obligations[i].reason);
        bk_buffer_free(&result->obligations[i].advice);
    }
    free(result->obligations);
    for (uint32_t i = 0; i < result->premise_count; i++) bk_buffer_free(&result->premises[i]);
    free(result->premises);
    for (uint32_t i = 0; i < result->harm_count; i++) bk_buffer_free(&result->harms[i].message);
    for (uint32_t i = 0; i < result->assumption_count; i++) bk_buffer_free(&result->assumptions[i]);
    bk_replay_free(&result->replay);
    *result = (bk_check_result){0};
}
