/* bosskit check: finds a softlock, or proves that there is none. */
#include "check/check.h"
#include "base/system_platform.h"
#include "cli/commands.h"
#include "cli/fight.h"
#include "cli/progress.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#endif

enum { DEFAULT_SECONDS = 20, DEFAULT_MEGABYTES = 4096, MAX_CALLS = 1000 };

typedef struct request {
    const char *file, *replay, *record, *sarif;
    bk_option_list sets;
    const char *faults;
    uint32_t states, megabytes;
    bool json, timed;
    bk_check_def def;
} request;

typedef struct outputs {
    bk_output record, sarif;
} outputs;

static void show_progress(void *context, uint64_t states, double seconds) {
    (void)context;
    bk_print_progress("%llu states, %.0f s (Ctrl-C for what is known so far)",
                      (unsigned long long)states, seconds);
}

#ifdef _WIN32
static long long memory_bytes(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? (long long)memory.ullTotalPhys : 0;
}
#else
static long long memory_bytes(void) {
    return (long long)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}
#endif

static uint32_t core_count(void) {
    uint32_t cores = bk_processor_count();
    return cores > BK_MAX_JOBS ? BK_MAX_JOBS : cores;
}

static uint32_t default_megabytes(void) {
    long long half = memory_bytes() / 2 >> 20;
    return half > 0 && half < DEFAULT_MEGABYTES ? (uint32_t)half : DEFAULT_MEGABYTES;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

static bool parse_faults(const char *list, uint32_t *faults) {
    for (const char *at = list;; at++) {
        at += strspn(at, " ");
        size_t length = strcspn(at, ", ");
        uint32_t named = is_word(at, length, "all") ? (1U << BK_HOST_FAULT_COUNT) - 1 : 0;
        for (bk_host_fault fault = 0; fault < BK_HOST_FAULT_COUNT; fault++)
            named |= (uint32_t)is_word(at, length, bk_host_fault_name(fault)) << fault;
        if (!named) return false;
        *faults |= named;
        at += length;
        if (!*at) return true;
    }
}

static bool parse(request *r, int argc, char **argv, int *status) {
    bk_check_def *def = &r->def;
    const bk_option options[] = {
        {"--set", "NAME=VALUE", "set a param, or hold an input at a value", .list = &r->sets},
        {"--bot", "NAME", "the bot that plays the host (default: `anyone`, else any input)",
         .text = &def->bot},
        {"--messages", "N", "with no bot, the most messages between two frames (default 2)",
         .whole = &def->calls, .high = MAX_CALLS},
        {"--faulty-host", "LIST",
         "also try a game's faults: all, or some of late,doubled,lost,pause,despawn",
         .text = &r->faults},
        {"--seed", "S", "where the guided search goes; each seed is a shard of its own",
         .whole = &def->seed},
        {"--seconds", "T", "stop after this long (default 20, unless --states or --prove)",
         .number = &def->seconds, .low = 0.001, .high = 1e9, .given = &r->timed},
        {"--states", "N", "stop after about this many states", .whole = &r->states, .low = 1},
        {"--memory", "MB", "the most memory to search with (default 4096, or half of all)",
         .whole = &r->megabytes, .low = 8},
        {"--jobs", "N", "threads (default: one for each core)", .whole = &def->jobs, .low = 1,
         .high = BK_MAX_JOBS},
        {"--replay", "FILE", "start from the end of this replay", .text = &r->replay},
        {"--record", "FILE", "write a replay that leads to what is found", .text = &r->record},
        {"--sarif", "FILE", "write findings, warnings and what is not proved, for code review",
         .text = &r->sarif},
        {"--prove", NULL, "spend the time on a proof, and exit with 3 without one",
         .flag = &def->prove},
        {"--json", NULL, "print the result as one JSON object", .flag = &r->json},
        {0}};
    const bk_usage usage = {
        .command = "check",
        .synopsis = "FILE",
        .summary = "Searches a fight for softlocks, hangs and faults, or proves that it has none.",
        .operands = &r->file,
        .operand_count = 1,
        .options = {options}};
    *def = (bk_check_def){.calls = BK_DEFAULT_HOST_CALLS,
                          .jobs = core_count(),
                          .platform = bk_system_platform(),
                          .progress = show_progress};
    r->megabytes = default_megabytes();
    if (!bk_parse_options(&usage, argc, argv, status)) return false;
    if (r->faults && !parse_faults(r->faults, &def->host_faults)) {
        *status = bk_complain(
            "--faulty-host takes `all`, or some of late,doubled,lost,pause,despawn; not `%s`",
            r->faults);
        return false;
    }
    if (!r->timed && !r->states && !def->prove) def->seconds = DEFAULT_SECONDS;
    def->sets = r->sets.items;
    def->set_count = r->sets.count;
    def->states = r->states;
    def->bytes =
        (uint64_t)r->megabytes << 20 > SIZE_MAX / 2 ? SIZE_MAX / 2 : (size_t)r->megabytes << 20;
    return true;
}

static int exit_status(const request *r, bk_verdict verdict) {
    if (verdict == BK_VERDICT_FAULT) return BK_EXIT_FAULT;
    bool short_of_proof = r->def.prove && verdict != BK_VERDICT_PROVED;
    return verdict == BK_VERDICT_SUSPECTED || short_of_proof ? BK_EXIT_SUSPECTED : BK_EXIT_OK;
}

/* Writes a text as the whole of an output, and empties it. */
static bool commit_text(bk_output *output, bk_buffer *text, bk_problem *problem) {
    if (text->failed) return bk_fail(problem, "out of memory");
    fputs(bk_buffer_text(text), output->file);
    bk_buffer_clear(text);
    return bk_output_commit(output, problem);
}

static int publish(const request *r, const bk_program *program, const bk_check_result *result,
                   outputs *files) {
    bk_buffer text = {0};
    bk_problem problem;
    bool takes_stdout = files->record.file == stdout || files->sarif.file == stdout;
    fputs(bk_buffer_text(&result->warnings), stderr);
    (r->json ? bk_add_check_json : bk_add_check_report)(&text, result);
    fputs(bk_buffer_text(&text), takes_stdout ? stderr : stdout);
    bool written = !text.failed || bk_fail(&problem, "out of memory");
    bk_buffer_clear(&text);
    if (written && r->record && result->verdict >= BK_VERDICT_SUSPECTED) {
        bk_add_replay(&text, &result->replay, program);
        written = commit_text(&files->record, &text, &problem);
    }
    if (written && r->sarif) {
        bk_add_check_sarif(&text, program, result);
        written = commit_text(&files->sarif, &text, &problem);
    }
    bk_buffer_free(&text);
    return written ? exit_status(r, result->verdict) : bk_complain("%s", problem.text);
}

static int check(request *r, const bk_program *program, outputs *files) {
    bk_check_result result;
    bk_problem problem;
    r->def.interrupted = bk_begin_progress();
    bool done = (r->faults ? bk_check_faulty_host : bk_check)(program, &r->def, &result, &problem);
    bk_end_progress();
    if (!done) return bk_complain("%s", problem.text);
    int status = publish(r, program, &result, files);
    bk_free_check_result(&result);
    return status;
}

int bk_check_command(int argc, char **argv) {
    request r = {0};
    int status;
    if (!parse(&r, argc, argv, &status)) return status;
    bk_program *program = bk_cli_load(r.file);
    if (!program) return BK_EXIT_USAGE;
    bk_replay replay = {0};
    outputs files = {0};
    bk_problem problem;
    if (r.replay) r.def.replay = &replay;
    /* A path that cannot be written is refused now, not after the search. */
    bool ready = (!r.replay || bk_read_replay(&replay, program, r.replay, &problem)) &&
                 (!r.record || bk_output_open(&files.record, r.record, &problem)) &&
                 (!r.sarif || bk_output_open(&files.sarif, r.sarif, &problem));
    status = ready ? check(&r, program, &files) : bk_complain("%s", problem.text);
    bk_output_discard(&files.record);
    bk_output_discard(&files.sarif);
    bk_replay_free(&replay);
    bk_free_program(program);
    return status;
}
