#include "check/context.h"

#include "check/report/lint.h"
#include "playback/values/symbols.h"

#include <string.h>

static bool open_session(bk_case_file *file, const bk_program *program, bk_problem *problem) {
    const bk_check_def *def = file->def;
    bk_session_def start = {
        .replay = def->replay, .seed = def->seed, .sets = def->sets, .set_count = def->set_count};
    bk_session *session = file->session = bk_session_open(program, &start, problem);
    if (!session) return false;
    while (session->frame < session->replay.frames && bk_session_step(session) == BK_OK) continue;
    if (session->diverged_at >= 0)
        return bk_fail(problem,
                       "the fight diverges from the replay by frame %u, so it would be checked "
                       "from somewhere else",
                       (uint32_t)session->diverged_at);
    return bk_get_status(&session->fight) != BK_FINISHED ||
           bk_fail(problem,
                   "the fight has ended by the end of the replay, so there is nothing to check");
}

static bool find_host_bot(const bk_case_file *file, bk_id *bot, bk_problem *problem) {
    const bk_replay *replay = &file->session->replay;
    const char *name = file->def->bot;
    bk_problem none;
    *bot = BK_NO_ID;
    for (size_t i = 0; i < replay->input_count; i++)
        if (replay->inputs[i].kind == BK_INPUT_BOT) *bot = replay->inputs[i].id;
    if (*bot && name && strcmp(name, bk_symbol_name(file->code->program, *bot)) != 0)
        return bk_fail(problem, "the replay is played by the bot `%s`, so `%s` cannot take over",
                       bk_symbol_name(file->code->program, *bot), name);
    if (!*bot)
        *bot = bk_find_symbol(file->code->program, BK_BOT, 0, "bot", name ? name : "anyone",
                              name ? problem : &none);
    return *bot || !name;
}

/* An input that is given with the params keeps that value. */
static const bool *find_pinned(bk_case_file *file) {
    const bk_code *code = file->code;
    bool *pinned = bk_take(&file->region, code->symbol_count, sizeof *pinned);
    for (bk_id id = 1; id < code->symbol_count; id++) {
        const char *name = bk_symbol_name(code->program, id);
        for (uint32_t i = 0; i < file->def->set_count && !code->symbols[id].owner; i++) {
            const char *set = file->def->sets[i];
            pinned[id] |=
                strcspn(set, " =") == strlen(name) && strncmp(set, name, strlen(name)) == 0;
        }
    }
    return pinned;
}

static bool check(bk_case_file *file, const bk_program *program, bk_problem *problem) {
    bk_region *region = &file->region;
    const bk_check_def *def = file->def;
    bk_id bot = BK_NO_ID;
    if (!open_session(file, program, problem)) return false;
    file->code = bk_read_code(region, program, file->session->replay.stand_ins);
    if (!find_host_bot(file, &bot, problem)) return false;
    const bool *pinned = find_pinned(file);
    bool playing =
        bot &&
        bk_const_machine_of(&file->session->fight)->pools[file->code->symbols[bot].value].live;
    file->root = bk_save_fight(region, &file->session->fight);
    file->host = bk_describe_host(region, file->code, bot, false, def->calls, pinned);
    const bk_host *guided =
        bk_describe_host(region, file->code, bot, !def->bot && !playing, def->calls, pinned);
    file->guided = bk_build_model(region, file->code, guided, NULL);

    bk_runner *runner = bk_new_runner(region, file->guided, false);
    bk_load_world(runner, file->root);
    bk_lint(region, runner, file->result);
    bk_investigate(file);
    bk_sum_up(file);
    return true;
}

static bool ran_out_of_memory(const bk_check_result *result) {
    bool failed = result->message.failed || result->details.failed || result->warnings.failed ||
                  result->checked.failed;
    for (uint32_t i = 0; i < result->assumption_count; i++) failed |= result->assumptions[i].failed;
    return failed;
}

static bool check_within_memory(bk_case_file *file, const bk_program *program,
                                bk_problem *problem) {
    if (setjmp(file->out_of_memory)) return bk_fail(problem, "out of memory");
    return check(file, program, problem) &&
           (!ran_out_of_memory(file->result) || bk_fail(problem, "out of memory"));
}

bool bk_check(const bk_program *program, const bk_check_def *def, bk_check_result *result,
              bk_problem *problem) {
    bk_case_file file = {.def = def, .result = result};
    *result = (bk_check_result){0};
    file.region.out_of_memory = &file.out_of_memory;
    bk_start_budget(&file.budget, def);
    bool done = check_within_memory(&file, program, problem);
    result->seconds = bk_seconds_spent(&file.budget);
    bk_region_clear(&file.region);
    bk_session_close(file.session);
    if (!done) bk_free_check_result(result);
    return done;
}

void bk_free_check_result(bk_check_result *result) {
    bk_buffer_free(&result->message);
    bk_buffer_free(&result->details);
    bk_buffer_free(&result->warnings);
    bk_buffer_free(&result->checked);
    for (uint32_t i = 0; i < result->assumption_count; i++) bk_buffer_free(&result->assumptions[i]);
    bk_replay_free(&result->replay);
    *result = (bk_check_result){0};
}
