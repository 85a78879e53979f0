/* The checker, as text. */
#include "binding/objects.h"

#include "check/check.h"

#include <stdlib.h>

enum { DEFAULT_STATES = 200000, MOST_BYTES = 1 << 30 };

struct bk_findings {
    const char *verdict;
    bk_buffer report, json, replay;
};

static bool check(bk_findings *findings, const bk_program *program, const bk_check_def *def,
                  bk_problem *problem) {
    bk_check_result result;
    if (!bk_check(program, def, &result, problem)) return false;
    findings->verdict = bk_verdict_name(result.verdict);
    bk_buffer_add(&findings->report, bk_buffer_text(&result.warnings));
    bk_add_check_report(&findings->report, &result);
    bk_add_check_json(&findings->json, &result);
    if (result.verdict >= BK_VERDICT_SUSPECTED)
        bk_add_replay(&findings->replay, &result.replay, program);
    bk_free_check_result(&result);
    return true;
}

bk_findings *bk_script_check(bk_script *script, const char *bot, const char *replay,
                             uint32_t states) {
    bk_findings *findings = calloc(1, sizeof *findings);
    if (!findings) return NULL;
    const bk_program *program = bk_runnable_program(script);
    bk_problem problem = {"only a script that was compiled with no errors can be checked"};
    bk_replay start = {0};
    bk_check_def def = {.replay = replay ? &start : NULL,
                        .bot = bot,
                        .calls = BK_DEFAULT_HOST_CALLS,
                        .states = states ? states : DEFAULT_STATES,
                        .bytes = MOST_BYTES};
    bool ok = program && program->symbol_types &&
              (!replay || bk_parse_replay(&start, program, "the replay", replay, NULL, &problem)) &&
              check(findings, program, &def, &problem);
    bk_replay_free(&start);
    if (!ok) {
        findings->verdict = "error";
        bk_buffer_print(&findings->report, "%s\n", problem.text);
    }
    if (!findings->report.failed && !findings->json.failed && !findings->replay.failed)
        return findings;
    bk_findings_free(findings);
    return NULL;
}

void bk_findings_free(bk_findings *findings) {
    if (!findings) return;
    bk_buffer_free(&findings->report);
    bk_buffer_free(&findings->json);
    bk_buffer_free(&findings->replay);
    free(findings);
}

const char *bk_findings_verdict(const bk_findings *findings) {
    return findings ? findings->verdict : "error";
}

const char *bk_findings_report(const bk_findings *findings) {
    return findings ? bk_buffer_text(&findings->report) : "";
}

const char *bk_findings_json(const bk_findings *findings) {
    return findings ? bk_buffer_text(&findings->json) : "";
}

const char *bk_findings_replay(const bk_findings *findings) {
    return findings ? bk_buffer_text(&findings->replay) : "";
}
