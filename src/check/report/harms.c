#include "check/report/harms.h"

#include "check/report/source_names.h"
#include "playback/values/value_text.h"

const char *bk_host_fault_name(bk_host_fault fault) {
    static const char *const names[] = {"late", "doubled", "lost", "pause", "despawn"};
    return names[fault];
}

const char *bk_describe_host_fault(bk_host_fault fault) {
    static const char *const causes[] = {
        "this call's `done` comes late", "a stray `done` ends this call early",
        "this call's `done` never comes", "the game pauses this actor",
        "the game despawns this actor"};
    return causes[fault];
}

void bk_add_harms(bk_buffer *lines, const bk_check_result *result) {
    if (!result->harm_count) return;
    bk_buffer_add(lines, "What a faulty host would do:\n");
    for (const bk_harm *harm = result->harms; harm < result->harms + result->harm_count; harm++) {
        const bk_place *cause = &harm->place, *effect = &harm->location;
        bk_buffer_print(lines, "  %s:%u:%u: if %s\n    ", cause->file, cause->line, cause->column,
                        bk_describe_host_fault(harm->fault));
        /* A lost call is itself the wait that hangs. */
        if (harm->fault != BK_HOST_LOST || harm->kind == BK_DEFECT_FAULT)
            bk_buffer_print(lines, "%s:%u:%u: ", effect->file, effect->line, effect->column);
        bk_buffer_print(lines, "%s%s: %s\n",
                        harm->verdict == BK_VERDICT_SUSPECTED ? "perhaps " : "",
                        bk_defect_name(harm->kind), bk_buffer_text(&harm->message));
    }
    bk_buffer_add(lines, result->other_mishaps == BK_VERDICT_PROVED
                             ? "  It is proved that no other such fault does harm.\n\n"
                             : "  No other was found in the time given.\n\n");
}

void bk_add_harms_json(bk_buffer *line, const bk_check_result *result) {
    if (!result->harm_count) return;
    for (uint32_t i = 0; i < result->harm_count; i++) {
        const bk_harm *harm = &result->harms[i];
        bk_buffer_print(line, "%s{\"fault\":\"%s\"", i ? "," : ",\"host_faults\":[",
                        bk_host_fault_name(harm->fault));
        bk_add_json_place(line, "cause", &harm->place);
        bk_buffer_print(line, ",\"verdict\":\"%s\",\"kind\":\"%s\"", bk_verdict_name(harm->verdict),
                        bk_defect_name(harm->kind));
        bk_add_json_place(line, "location", &harm->location);
        bk_buffer_add(line, ",\"message\":");
        bk_add_json_string(line, bk_buffer_text(&harm->message));
        bk_buffer_add(line, "}");
    }
    bk_buffer_print(line, "],\"other_host_faults\":\"%s\"", bk_verdict_name(result->other_mishaps));
}
