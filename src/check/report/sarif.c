/* A result as a SARIF 2.1.0 log, the form in which code review tools take findings. */
#include "check/check.h"

#include "base/path.h"
#include "check/report/harms.h"
#include "check/report/source_names.h"
#include "playback/values/value_text.h"

#include <stdio.h>
#include <string.h>

enum { MOST_RULES = 128, LONGEST_RULE = 64 };

typedef struct sarif_log {
    bk_buffer results, text;
    char rules[MOST_RULES][LONGEST_RULE];
    uint32_t rule_count;
} sarif_log;

/* A relative path stays relative, which a review tool takes to be from its checkout. */
static void add_uri(bk_buffer *log, const char *path) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~";
    bk_buffer_add(log, bk_is_separator(path[0]) ? "\"file://" : "\"");
    if (bk_has_windows_paths && path[0] && path[1] == ':') {
        bk_buffer_print(log, "file:///%c:", path[0]);
        path += 2;
    }
    while (path[0] == '.' && bk_is_separator(path[1])) path += 2;
    for (; *path; path++) {
        if (bk_is_separator(*path) || strchr(plain, *path))
            bk_buffer_print(log, "%c", bk_is_separator(*path) ? '/' : *path);
        else
            bk_buffer_print(log, "%%%02X", (unsigned char)*path);
    }
    bk_buffer_add(log, "\"");
}

static void note_rule(sarif_log *log, const char *rule) {
    for (uint32_t i = 0; i < log->rule_count; i++)
        if (strcmp(log->rules[i], rule) == 0) return;
    if (log->rule_count < MOST_RULES)
        snprintf(log->rules[log->rule_count++], LONGEST_RULE, "%s", rule);
}

/* SARIF takes text in square brackets to be a link, and in braces to be an argument. */
static void add_plain_text(bk_buffer *text, const char *plain) {
    for (; *plain; plain++) {
        if (*plain == '[' || *plain == ']') bk_buffer_add(text, "\\");
        if (*plain == '{' || *plain == '}') bk_buffer_add_bytes(text, plain, 1);
        bk_buffer_add_bytes(text, plain, 1);
    }
}

/* Its message is the text so far, and then the hint, which may be NULL. */
static void add_result(sarif_log *log, const char *rule, const char *level, bk_place at,
                       const char *hint) {
    bk_buffer *results = &log->results;
    if (hint && hint[0]) {
        bk_buffer_add(&log->text, "\nhint: ");
        add_plain_text(&log->text, hint);
    }
    note_rule(log, rule);
    bk_buffer_print(results, "%s\n{\"ruleId\":\"%s\",\"level\":\"%s\",\"message\":{\"text\":",
                    results->length ? "," : "", rule, level);
    bk_add_json_string(results, bk_buffer_text(&log->text));
    bk_buffer_add(results,
                  "},\"locations\":[{\"physicalLocation\":{\"artifactLocation\":{\"uri\":");
    add_uri(results, at.file);
    bk_buffer_print(results, "},\"region\":{\"startLine\":%u,\"startColumn\":%u}}}]}",
                    at.line ? at.line : 1, at.column ? at.column : 1);
    results->failed |= log->text.failed;
    bk_buffer_clear(&log->text);
}

static void add_finding(sarif_log *log, const bk_check_result *result) {
    bool certain = result->verdict == BK_VERDICT_FAULT;
    if (!certain) bk_buffer_add(&log->text, "suspected: ");
    add_plain_text(&log->text, bk_buffer_text(&result->message));
    bk_buffer_add(&log->text, "\n\n");
    add_plain_text(&log->text, bk_buffer_text(&result->details));
    add_result(log, bk_defect_name(result->kind), certain ? "error" : "warning", result->location,
               NULL);
}

static void add_harm(sarif_log *log, const bk_harm *harm) {
    char rule[LONGEST_RULE];
    snprintf(rule, sizeof rule, "faulty-host/%s", bk_host_fault_name(harm->fault));
    bk_buffer_print(&log->text, "if %s: ", bk_describe_host_fault(harm->fault));
    add_plain_text(&log->text, bk_buffer_text(&harm->message));
    add_result(log, rule, harm->verdict == BK_VERDICT_FAULT ? "error" : "warning", harm->place,
               NULL);
}

static void add_warnings(sarif_log *log, const bk_program *program, const bk_diagnostic *warnings,
                         uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        add_plain_text(&log->text, warnings[i].message);
        add_result(log, bk_diagnostic_name(warnings[i].code), "warning",
                   bk_place_at(program, warnings[i].start), warnings[i].hint);
    }
}

static void add_open_obligation(sarif_log *log, const bk_listed_obligation *open) {
    char rule[LONGEST_RULE];
    snprintf(rule, sizeof rule, "unproved/%s", bk_obligation_name(open->kind));
    bk_buffer_print(&log->text, "not proved that %s: ", open->claim);
    add_plain_text(&log->text, bk_buffer_text(&open->reason));
    add_result(log, rule, "note", open->location, bk_buffer_text(&open->advice));
}

void bk_add_check_sarif(bk_buffer *log, const bk_program *program, const bk_check_result *result) {
    sarif_log own = {0};
    uint32_t lints =
        result->warning_count < BK_MAX_LINT_WARNINGS ? result->warning_count : BK_MAX_LINT_WARNINGS;
    if (result->location.file) add_finding(&own, result);
    for (uint32_t i = 0; i < result->harm_count; i++) add_harm(&own, &result->harms[i]);
    add_warnings(&own, program, program->sources.records, program->sources.record_count);
    add_warnings(&own, program, result->warning_records, lints);
    for (uint32_t i = 0; i < result->obligation_count; i++)
        if (result->obligations[i].status == BK_OBLIGATION_OPEN)
            add_open_obligation(&own, &result->obligations[i]);

    bk_buffer_add(
        log, "{\"$schema\":\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
             "sarif-schema-2.1.0.json\",\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":"
             "{\"name\":\"bosskit\",\"version\":\"" BK_VERSION "\",\"rules\":[");
    for (uint32_t i = 0; i < own.rule_count; i++)
        bk_buffer_print(log, "%s{\"id\":\"%s\"}", i ? "," : "", own.rules[i]);
    bk_buffer_print(log,
                    "]}},\"columnKind\":\"unicodeCodePoints\",\"properties\":{\"verdict\":\"%s\"},"
                    "\"results\":[",
                    bk_verdict_name(result->verdict));
    bk_buffer_add(log, bk_buffer_text(&own.results));
    bk_buffer_add(log, "\n]}]}\n");
    log->failed |= own.results.failed;
    bk_buffer_free(&own.results);
    bk_buffer_free(&own.text);
}
