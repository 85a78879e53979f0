/* A result, for a person and as JSON. */
#include "check/check.h"

#include "check/report/harms.h"
#include "check/report/source_names.h"
#include "playback/values/value_text.h"

#include <string.h>

enum { MOST_OPEN_OF_A_KIND = 6 };

const char *bk_verdict_name(bk_verdict verdict) {
    static const char *const names[] = {"none-found", "proved", "suspected", "fault"};
    return names[verdict];
}

const char *bk_defect_name(bk_defect kind) {
    static const char *const names[] = {"", "stuck", "unwinnable", "hang", "fault"};
    return names[kind];
}

const char *bk_obligation_name(bk_obligation_kind kind) {
    static const char *const names[] = {"fault", "hang", "must_end", "winnable", "ending", "won"};
    return names[kind];
}

/* Obligations that the report counts, with a noun for one and for several; else NULL. */
static const char *noun_of(const bk_listed_obligation *obligation, bool plural) {
    if (obligation->is_place) return plural ? "places that can fault" : "place that can fault";
    if (obligation->kind == BK_OBLIGATION_MUST_END)
        return plural ? "must_end blocks" : "must_end block";
    if (obligation->kind != BK_OBLIGATION_WINNABLE) return NULL;
    return plural ? "`winnable while` conditions" : "`winnable while` condition";
}

/* The end of the run of obligations that share a line of the report with the one at `first`. */
static uint32_t end_of_group(const bk_check_result *result, uint32_t first) {
    const bk_listed_obligation *all = result->obligations;
    uint32_t end = first + 1;
    while (noun_of(&all[first], true) && end < result->obligation_count &&
           all[end].kind == all[first].kind && all[end].is_place == all[first].is_place)
        end++;
    return end;
}

static void add_proved(bk_buffer *lines, const bk_check_result *result) {
    const char *heading = "Proved:\n";
    for (uint32_t first = 0, end = 0; first < result->obligation_count; first = end) {
        const bk_listed_obligation *one = &result->obligations[first];
        uint32_t proved = 0;
        end = end_of_group(result, first);
        for (uint32_t i = first; i < end; i++)
            proved += result->obligations[i].status == BK_OBLIGATION_PROVED;
        if (!proved) continue;
        bk_buffer_add(lines, heading);
        heading = "";
        if (noun_of(one, true))
            bk_buffer_print(lines, "  %u of %u %s\n", proved, end - first,
                            noun_of(one, end - first > 1));
        else
            bk_buffer_print(lines, "  %s\n", one->claim);
    }
}

static bool have_same_text(const bk_buffer *a, const bk_buffer *b) {
    return strcmp(bk_buffer_text(a), bk_buffer_text(b)) == 0;
}

/* What would only repeat the obligation before it is left out. */
static void add_open_one(bk_buffer *lines, const bk_listed_obligation *open,
                         const bk_listed_obligation *before) {
    const bk_place *at = &open->location;
    bool repeats = before && have_same_text(&before->advice, &open->advice);
    bk_buffer_add(lines, "  ");
    if (noun_of(open, true)) bk_buffer_print(lines, "%s:%u:%u: ", at->file, at->line, at->column);
    if (repeats && have_same_text(&before->reason, &open->reason))
        bk_buffer_print(lines, "%s: likewise\n", open->claim);
    else if (open->is_place && open->method != BK_BY_NOTHING) /* its reason is about the place */
        bk_buffer_print(lines, "%s\n", bk_buffer_text(&open->reason));
    else
        bk_buffer_print(lines, "%s: %s\n", open->claim, bk_buffer_text(&open->reason));
    if (open->advice.length && !repeats)
        bk_buffer_print(lines, "    hint: %s\n", bk_buffer_text(&open->advice));
}

static void add_open(bk_buffer *lines, const bk_check_result *result) {
    const bk_listed_obligation *before = NULL;
    for (uint32_t first = 0, end = 0; first < result->obligation_count; first = end) {
        uint32_t count = 0;
        end = end_of_group(result, first);
        for (uint32_t i = first; i < end; i++) {
            const bk_listed_obligation *each = &result->obligations[i];
            if (each->status == BK_OBLIGATION_PROVED || ++count > MOST_OPEN_OF_A_KIND) continue;
            if (!before) bk_buffer_add(lines, "Not proved:\n");
            add_open_one(lines, each, before);
            before = each;
        }
        if (count <= MOST_OPEN_OF_A_KIND) continue;
        count -= MOST_OPEN_OF_A_KIND;
        bk_buffer_print(lines, "  and %u more %s: --json lists them all\n", count,
                        noun_of(&result->obligations[first], count > 1));
    }
}

static void add_sentences(bk_buffer *lines, const char *heading, const bk_buffer *sentences,
                          uint32_t count) {
    if (count) bk_buffer_add(lines, heading);
    for (uint32_t i = 0; i < count; i++)
        bk_buffer_print(lines, "  %s\n", bk_buffer_text(&sentences[i]));
}

/* Seconds to a thousandth, with a point in any locale. */
static void add_seconds(bk_buffer *buffer, double seconds) {
    unsigned long long thousandths = (unsigned long long)(seconds * 1000 + 0.5);
    bk_buffer_print(buffer, "%llu.%03llu", thousandths / 1000, thousandths % 1000);
}

void bk_add_check_report(bk_buffer *lines, const bk_check_result *result) {
    const bk_place *at = &result->location;
    if (at->file)
        bk_buffer_print(lines, "%s:%u:%u: %s: %s\n", at->file, at->line, at->column,
                        bk_defect_name(result->kind), bk_buffer_text(&result->message));
    if (result->details.length) bk_buffer_print(lines, "%s\n", bk_buffer_text(&result->details));
    /* Beside a defect, the rest is of little interest until that is mended. */
    if (!at->file) {
        add_proved(lines, result);
        add_open(lines, result);
        add_sentences(lines, "Relied on the premises that:\n", result->premises,
                      result->premise_count);
    }
    bk_add_harms(lines, result);
    add_sentences(lines, "Assumed that:\n", result->assumptions, result->assumption_count);
    bk_buffer_print(lines, "\n%s: %s (%llu state%s", bk_verdict_name(result->verdict),
                    at->file && result->kind != BK_DEFECT_FAULT ? bk_defect_name(result->kind)
                                                                : bk_buffer_text(&result->message),
                    (unsigned long long)result->states, result->states == 1 ? "" : "s");
    if (!result->repeats) {
        bk_buffer_add(lines, ", ");
        add_seconds(lines, result->seconds);
        bk_buffer_add(lines, " s");
    }
    bk_buffer_add(lines, ")\n");
}

static void add_json_text(bk_buffer *line, const char *key, const char *text) {
    bk_buffer_print(line, ",\"%s\":", key);
    bk_add_json_string(line, text);
}

static void add_json_sentences(bk_buffer *line, const char *key, const bk_buffer *sentences,
                               uint32_t count) {
    bk_buffer_print(line, ",\"%s\":[", key);
    for (uint32_t i = 0; i < count; i++) {
        if (i) bk_buffer_add(line, ",");
        bk_add_json_string(line, bk_buffer_text(&sentences[i]));
    }
    bk_buffer_add(line, "]");
}

static void add_json_obligation(bk_buffer *line, const bk_listed_obligation *obligation) {
    static const char *const statuses[] = {"open", "proved", "failed"};
    static const char *const methods[] = {"", "bounds", "game", "search"};
    bk_buffer_print(line, "{\"kind\":\"%s\"", bk_obligation_name(obligation->kind));
    bk_add_json_place(line, "location", &obligation->location);
    add_json_text(line, "claim", obligation->claim);
    add_json_text(line, "status", statuses[obligation->status]);
    if (obligation->status == BK_OBLIGATION_PROVED)
        add_json_text(line, "method", methods[obligation->method]);
    else
        add_json_text(line, "reason", bk_buffer_text(&obligation->reason));
    if (obligation->advice.length) add_json_text(line, "hint", bk_buffer_text(&obligation->advice));
    bk_buffer_add(line, "}");
}

void bk_add_check_json(bk_buffer *line, const bk_check_result *result) {
    bk_buffer_print(line, "{\"version\":%d,\"verdict\":\"%s\"", BK_CHECK_JSON_VERSION,
                    bk_verdict_name(result->verdict));
    if (result->location.file) {
        add_json_text(line, "kind", bk_defect_name(result->kind));
        bk_add_json_place(line, "location", &result->location);
        bk_buffer_print(line, ",\"frame\":%u", result->frame);
    }
    add_json_text(line, "message", bk_buffer_text(&result->message));
    bk_add_harms_json(line, result);
    add_json_sentences(line, "assumptions", result->assumptions, result->assumption_count);
    add_json_sentences(line, "premises", result->premises, result->premise_count);
    bk_buffer_add(line, ",\"obligations\":[");
    for (uint32_t i = 0; i < result->obligation_count; i++) {
        if (i) bk_buffer_add(line, ",");
        add_json_obligation(line, &result->obligations[i]);
    }
    bk_buffer_print(line, "],\"warnings\":%u,\"states\":%llu,\"seconds\":", result->warning_count,
                    (unsigned long long)result->states);
    add_seconds(line, result->seconds);
    bk_buffer_add(line, "}\n");
}
