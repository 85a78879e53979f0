/* A result, for a person and as JSON. */
#include "check/check.h"

#include "playback/values/value_text.h"

const char *bk_verdict_name(bk_verdict verdict) {
    static const char *const names[] = {"none-found", "proved", "suspected", "fault"};
    return names[verdict];
}

const char *bk_defect_name(bk_defect kind) {
    static const char *const names[] = {"", "stuck", "unwinnable", "hang", "fault"};
    return names[kind];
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
    if (!at->file)
        bk_buffer_print(lines, "%s that %s.\n",
                        result->verdict == BK_VERDICT_PROVED ? "Checked" : "Tried to show",
                        bk_buffer_text(&result->checked));
    bk_buffer_add(lines, "Assumed that:\n");
    for (uint32_t i = 0; i < result->assumption_count; i++)
        bk_buffer_print(lines, "  %s\n", bk_buffer_text(&result->assumptions[i]));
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

void bk_add_check_json(bk_buffer *line, const bk_check_result *result) {
    const bk_place *at = &result->location;
    bk_buffer_print(line, "{\"version\":%d,\"verdict\":\"%s\"", BK_CHECK_JSON_VERSION,
                    bk_verdict_name(result->verdict));
    if (at->file) {
        bk_buffer_print(line,
                        ",\"kind\":\"%s\",\"location\":{\"file\":", bk_defect_name(result->kind));
        bk_add_json_string(line, at->file);
        bk_buffer_print(line, ",\"line\":%u,\"column\":%u},\"frame\":%u", at->line, at->column,
                        result->frame);
    }
    bk_buffer_add(line, ",\"message\":");
    bk_add_json_string(line, bk_buffer_text(&result->message));
    bk_buffer_add(line, ",\"assumptions\":[");
    for (uint32_t i = 0; i < result->assumption_count; i++) {
        if (i) bk_buffer_add(line, ",");
        bk_add_json_string(line, bk_buffer_text(&result->assumptions[i]));
    }
    bk_buffer_print(line, "],\"warnings\":%u,\"states\":%llu,\"seconds\":", result->warning_count,
                    (unsigned long long)result->states);
    add_seconds(line, result->seconds);
    bk_buffer_add(line, "}\n");
}
