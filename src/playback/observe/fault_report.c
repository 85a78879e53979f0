#include "playback/observe/fault_report.h"

#include "playback/values/symbols.h"

#include <stdlib.h>
#include <string.h>

/* An image names files from the script's folder; the user knows them from where they stand. */
static uint32_t find_file(const bk_program *program, bk_place place) {
    uint32_t file = 0;
    while (file < program->sources.file_count &&
           strcmp(program->sources.files[file].relative, place.file) != 0)
        file++;
    return file;
}

static void add_place(bk_buffer *lines, const bk_program *program, bk_place place) {
    if (!place.line) {
        bk_buffer_add(lines, "bosskit");
        return;
    }
    uint32_t file = find_file(program, place);
    if (!*place.file) {
        bk_buffer_add(lines, "(stripped)");
        return;
    }
    bk_buffer_print(lines, "%s:%u:%u",
                    file < program->sources.file_count ? program->sources.files[file].path
                                                       : place.file,
                    place.line, place.column);
}

void bk_report_source(bk_buffer *lines, const bk_program *program, bk_position at) {
    bk_render_excerpt(lines, &program->sources, at);
}

void bk_add_fault_cause(bk_buffer *text, bk_fault fault) {
    bk_buffer_add(text, fault.what);
    if (fault.why[0]) bk_buffer_print(text, ": %s", fault.why);
    if (fault.kind == BK_FAULT_RANGE || fault.kind == BK_FAULT_INDEX)
        bk_buffer_print(text, " (it was %d)", fault.value);
}

void bk_report_fault(bk_buffer *lines, const bk_program *program, const char *severity,
                     bk_fault fault) {
    add_place(lines, program, fault.place);
    bk_buffer_print(lines, ": %s: ", severity);
    bk_add_fault_cause(lines, fault);
    bk_buffer_print(lines, ", on frame %u\n", fault.frame);

    bk_position at = {find_file(program, fault.place), fault.place.line, fault.place.column};
    if (at.file < program->sources.file_count) bk_report_source(lines, program, at);
    if (fault.kind == BK_FAULT_EVENTS_FULL)
        bk_buffer_print(lines,
                        "  hint: a frame has room for %u words of events; `settings { events: %u "
                        "}` doubles that\n",
                        program->image->event_words, 2 * program->image->event_words);
    if (fault.kind == BK_FAULT_BUDGET)
        bk_buffer_print(lines,
                        "  hint: a loop must wait or end; if this one only does much work, raise "
                        "`settings { budget: %u }`\n",
                        program->image->budget);
    if (fault.kind == BK_FAULT_POOL_FULL)
        bk_buffer_add(
            lines,
            "  hint: raise the actor's `capacity`, or use `try spawn`, which gives `none`\n");
}

static void add_wait(bk_buffer *lines, const bk_program *program, const bk_fight *fight,
                     const bk_wait *wait) {
    add_place(lines, program, wait->own_place);
    bk_buffer_print(lines, ": %s#%u, track %s",
                    bk_symbol_name(program, bk_actor_kind(fight, wait->actor)),
                    bk_actor_number(fight, wait->actor), bk_symbol_name(program, wait->track));
    if (wait->act) bk_buffer_print(lines, ", act %s", bk_symbol_name(program, wait->act));
    bk_buffer_add(lines, ": ");
    switch (wait->kind) {
    case BK_WAIT_TURN: bk_buffer_add(lines, "waits for its first turn\n"); return;
    case BK_WAIT_FRAMES: bk_buffer_add(lines, "waits"); break;
    case BK_WAIT_FOREVER: bk_buffer_add(lines, "waits forever"); break;
    case BK_WAIT_UNTIL: bk_buffer_print(lines, "waits until `%s`", wait->on); break;
    case BK_WAIT_MESSAGE: bk_buffer_print(lines, "awaits `%s`", wait->on); break;
    }
    bk_buffer_print(lines, " (%u frame%s so far", wait->waited, wait->waited == 1 ? "" : "s");
    if (wait->left) bk_buffer_print(lines, ", %u left", wait->left);
    bk_buffer_add(lines, ")\n");
}

void bk_report_waits(bk_buffer *lines, const bk_program *program, const bk_fight *fight) {
    uint32_t count = bk_get_waits(fight, NULL, 0);
    if (count == 0) {
        bk_buffer_add(lines, "no track is running\n");
        return;
    }
    bk_wait *waits = calloc(count, sizeof *waits);
    if (!waits) {
        lines->failed = true;
        return;
    }
    bk_get_waits(fight, waits, count);
    for (uint32_t i = 0; i < count; i++) add_wait(lines, program, fight, &waits[i]);
    free(waits);
}

bool bk_has_outgrown_replay(const bk_session *session) {
    const bk_replay *replay = &session->replay;
    if (session->diverged_at < 0 || bk_get_status(&session->fight) != BK_FINISHED) return false;
    return replay->finding.kind[0] ||
           (replay->script_hash != session->program->source_hash &&
            session->diverged_at == session->frame && session->frame < replay->frames);
}

void bk_report_divergence(bk_buffer *lines, const bk_session *session) {
    if (session->diverged_at < 0) return;
    bk_buffer_print(lines, "the fight diverges from its replay by frame %u",
                    (uint32_t)session->diverged_at);
    if (session->matched_at > 0)
        bk_buffer_print(lines, " (it still matched on frame %u)", session->matched_at);
    if (session->replay.script_hash != session->program->source_hash)
        bk_buffer_add(lines, "; the script has changed since it was recorded");
    bk_buffer_add(lines, "\n");
}
