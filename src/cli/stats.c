/* bosskit stats: plays many fights, and sums them up. */
#include "stats/stats.h"
#include "base/system_platform.h"
#include "base/text_file.h"
#include "cli/commands.h"
#include "cli/fight.h"
#include "cli/progress.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_RUNS = 1000 };

typedef struct request {
    const char *file, *page;
    bk_option_list sets, sweeps, watches, phases;
    bool json;
    bk_stats_def def;
} request;

static void show_progress(void *context, uint64_t done, uint64_t total) {
    (void)context;
    bk_print_progress("%" PRIu64 " of %" PRIu64 " fights (Ctrl-C for those so far)", done, total);
}

static bool parse(request *r, int argc, char **argv, int *status) {
    bk_stats_def *def = &r->def;
    const bk_option options[] = {
        {"--bot", "NAME", "the bot that plays", .text = &def->bot},
        {"--runs", "N", "fights for each row (default 1000)", .whole = &def->runs, .low = 1,
         .high = BK_MOST_FIGHTS},
        {"--seed", "S", "the first fight's seed; they count up (default 0)", .whole = &def->seed},
        {"--frames", "N", "count a fight as unfinished after N frames (default 36000)",
         .whole = &def->frames, .low = 1, .high = INT32_MAX - 2},
        {"--set", "NAME=VALUE", "set a param, input or saved variable", .list = &r->sets},
        {"--sweep", "NAME=A,B,C", "a row for each value; or for each row of a CSV file",
         .list = &r->sweeps},
        {"--watch", "NAME", "follow a variable over time", .list = &r->watches},
        {"--every", "K", "frames between its samples (default: a second)", .whole = &def->every,
         .low = 1},
        {"--phase", "NAME",
         "the variable that is the phase (default `phase`), or acts that begin one",
         .list = &r->phases},
        {"--jobs", "N", "threads (default: one for each core)", .whole = &def->jobs, .low = 1,
         .high = BK_MOST_STATS_JOBS},
        {"--json", NULL, "print the result as one JSON object", .flag = &r->json},
        {"--output", "FILE", "also write an HTML page with charts", .text = &r->page,
         .alias = "-o"},
        {0}};
    const bk_usage usage = {.command = "stats",
                            .synopsis = "FILE",
                            .summary = "Plays many fights with a bot, and shows how they went.",
                            .operands = &r->file,
                            .operand_count = 1,
                            .options = {options}};
    uint32_t cores = bk_processor_count();
    *def = (bk_stats_def){.runs = DEFAULT_RUNS,
                          .frames = BK_DEFAULT_FRAMES,
                          .jobs = cores < BK_MOST_STATS_JOBS ? cores : BK_MOST_STATS_JOBS,
                          .platform = bk_system_platform(),
                          .progress = show_progress};
    if (!bk_parse_options(&usage, argc, argv, status)) return false;
    def->sets = r->sets.items;
    def->set_count = r->sets.count;
    def->watches = r->watches.items;
    def->watch_count = r->watches.count;
    def->phases = r->phases.items;
    def->phase_count = r->phases.count;
    return true;
}

static bool add_sweep(bk_sweep *sweep, const bk_program *program, const char *argument,
                      bk_problem *problem) {
    if (strchr(argument, '=') && access(argument, F_OK) != 0)
        return bk_sweep_list(sweep, program, argument, problem);
    bk_text_file file;
    if (!bk_read_text(&file, argument, BK_MOST_SWEEP_BYTES))
        return bk_fail(problem, "cannot read %s: %s (--sweep takes NAME=A,B,C or a CSV file)",
                       argument, file.problem);
    if (file.invalid_line)
        fprintf(stderr,
                "%s:%u: warning: this is not UTF-8, so some letters are lost; save it as "
                "\"CSV UTF-8\"\n",
                argument, file.invalid_line);
    bk_buffer warnings = {0};
    bool ok = bk_sweep_table(sweep, program, argument, file.text, &warnings, problem);
    fputs(bk_buffer_text(&warnings), stderr);
    bk_buffer_free(&warnings);
    free(file.text);
    return ok;
}

static int publish(const request *r, json_t *stats, bk_output *page) {
    bk_buffer text = {0}, html = {0};
    bk_problem problem = {"out of memory"};
    if (r->json)
        bk_add_json_line(&text, json_incref(stats));
    else
        bk_add_stats_table(&text, stats);
    if (r->page) bk_add_stats_page(&html, stats, r->file);
    bool ok = !text.failed && !html.failed;
    if (ok) fputs(bk_buffer_text(&text), page->file == stdout ? stderr : stdout);
    if (ok && r->page) fputs(bk_buffer_text(&html), page->file);
    ok = ok && (!r->page || bk_output_commit(page, &problem));
    bk_buffer_free(&text);
    bk_buffer_free(&html);
    if (!ok) return bk_complain("%s", problem.text);
    if (json_is_true(json_object_get(stats, "stopped")))
        return bk_complain("stopped before every fight was played");
    return bk_stats_have_faults(stats) ? BK_EXIT_FAULT : BK_EXIT_OK;
}

int bk_stats_command(int argc, char **argv) {
    request r = {0};
    int status;
    if (!parse(&r, argc, argv, &status)) return status;
    bk_program *program = bk_cli_load(r.file);
    if (!program) return BK_EXIT_USAGE;
    bk_output page = {0};
    bk_problem problem;
    json_t *stats = NULL;
    bool ready = true;
    for (uint32_t i = 0; ready && i < r.sweeps.count; i++)
        ready = add_sweep(&r.def.sweep, program, r.sweeps.items[i], &problem);
    if (ready && (!r.page || bk_output_open(&page, r.page, &problem))) {
        r.def.interrupted = bk_begin_progress();
        stats = bk_stats(program, &r.def, &problem);
        bk_end_progress();
    }
    status = stats ? publish(&r, stats, &page) : bk_complain("%s", problem.text);
    json_decref(stats);
    bk_output_discard(&page);
    bk_free_sweep(&r.def.sweep);
    bk_free_program(program);
    return status;
}
