#include "deck/timeline.h"

#include "playback/files/load.h"
#include "playback/values/value_text.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MARKS = 1 << 20, MOST_OF_A_KIND = 3 };

static void add_mark(bk_timeline_row *row, bk_timeline_mark mark) {
    if (row->count == MOST_MARKS) return;
    if (!bk_reserve(&row->marks, &row->capacity, row->count + 1, sizeof mark)) return;
    row->marks[row->count++] = mark;
}

static bool is_phase(const bk_program *program, bk_id id) {
    const char *name = bk_symbol_name(program, id);
    uint32_t kind = bk_symbol_at(program, id)->kind;
    if (kind == BK_EVENT) return strncmp(name, "phase", 5) == 0 && !strstr(name, "_end");
    return kind == BK_ACT && strncmp(name, "phase_", 6) == 0;
}

static int32_t first_text(const bk_program *program, const bk_note *note) {
    const bk_type *fields = program->symbol_types[note->id];
    for (uint32_t i = 0; fields && i < fields->field_count; i++) {
        const bk_field *field = &fields->fields[i];
        if (field->type->kind == BK_TYPE_TEXT) return note->values[field->offset];
    }
    return 0;
}

/* An actor's row, which is added if it is new. Bots, bullets and cosmetic actors have none, nor do
 * any but the first MOST_OF_A_KIND of a kind. */
static bk_timeline_row *row_of(bk_timeline *timeline, const bk_fight *fight, bk_actor actor) {
    bk_id kind = bk_actor_kind(fight, actor);
    bk_name name;
    if (!bk_describe(fight, kind, &name) || name.kind != BK_ACTOR_KIND) return NULL;
    if (name.flags & BK_IS_COSMETIC) return NULL;
    assert(BK_TIMELINE_FIRST_ACTOR + timeline->actor_rows <= BK_TIMELINE_ROWS);
    uint32_t place = 0;
    for (bk_actor other = BK_NO_ACTOR; (other = bk_next_actor(fight, kind, other)) != actor;) {
        if (other == BK_NO_ACTOR || ++place == MOST_OF_A_KIND) return NULL;
    }
    bk_timeline_row *row = &timeline->rows[BK_TIMELINE_FIRST_ACTOR];
    for (uint32_t i = 0; i < timeline->actor_rows; i++, row++) {
        if (row->kind == kind && row->place == place) return row;
    }
    if (row == timeline->rows + BK_TIMELINE_ROWS) return NULL;
    timeline->actor_rows++;
    row->kind = kind;
    row->place = place;
    return row;
}

void bk_timeline_note(bk_timeline *timeline, const bk_session *session, const bk_note *note) {
    if (note->kind != BK_NOTE_ENTER && note->kind != BK_NOTE_EVENT) return;
    const bk_program *program = session->program;
    bk_timeline_mark mark = {bk_frame(&session->fight), note->id, 0};
    if (mark.frame < timeline->known) return;
    if (note->kind == BK_NOTE_EVENT) {
        bool phase = is_phase(program, note->id);
        if (note->count > 0) mark.value = phase ? first_text(program, note) : note->values[0];
        add_mark(&timeline->rows[phase ? BK_TIMELINE_PHASES : BK_TIMELINE_EVENTS], mark);
        return;
    }
    /* A library's acts are steps of the script's own, and would hide them. */
    if (program->sources.files[program->symbol_positions[note->id].file].standard) return;
    bk_timeline_row *row = row_of(timeline, &session->fight, note->actor);
    if (!row) return;
    if (row->count > 0 && mark.frame > row->marks[0].frame) {
        uint64_t bit = (uint64_t)1 << note->id % 64;
        row->acts += !(row->act_bits & bit);
        row->act_bits |= bit;
    }
    add_mark(is_phase(program, note->id) ? &timeline->rows[BK_TIMELINE_PHASES] : row, mark);
}

size_t bk_mark_from(const bk_timeline_row *row, uint32_t frame) {
    assert(row->count <= row->capacity);
    size_t low = 0;
    for (size_t high = row->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (row->marks[middle].frame < frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void bk_timeline_cut(bk_timeline *timeline, uint32_t frame) {
    for (int i = 0; i < BK_TIMELINE_ROWS; i++) {
        timeline->rows[i].count = bk_mark_from(&timeline->rows[i], frame);
    }
    timeline->known = frame;
}

void bk_timeline_free(bk_timeline *timeline) {
    for (int i = 0; i < BK_TIMELINE_ROWS; i++) free(timeline->rows[i].marks);
    *timeline = (bk_timeline){0};
}

const bk_timeline_row *bk_timeline_chapters(const bk_timeline *timeline,
                                            const bk_program *program) {
    const bk_timeline_row *chapters = &timeline->rows[BK_TIMELINE_PHASES];
    for (bk_id id = 1; id < bk_symbol_count(program); id++) {
        if (is_phase(program, id)) return chapters;
    }
    for (uint32_t i = 0; i < timeline->actor_rows; i++) {
        const bk_timeline_row *row = &timeline->rows[BK_TIMELINE_FIRST_ACTOR + i];
        if (row->acts > chapters->acts) chapters = row;
    }
    return chapters;
}

uint32_t bk_pick_actor_rows(const bk_timeline *timeline,
                            const bk_timeline_row *picked[BK_SHOWN_ACTORS]) {
    const bk_timeline_row *rows = &timeline->rows[BK_TIMELINE_FIRST_ACTOR];
    uint32_t count = 0;
    for (uint32_t i = 0; i < timeline->actor_rows && count < BK_SHOWN_ACTORS; i++) {
        uint32_t better = 0;
        for (uint32_t j = 0; j < timeline->actor_rows; j++) better += rows[j].acts > rows[i].acts;
        if (better < BK_SHOWN_ACTORS && rows[i].acts > 0) picked[count++] = &rows[i];
    }
    if (count == 0 && timeline->actor_rows > 0) picked[count++] = rows;
    return count;
}

void bk_name_actor_row(char name[BK_MARK_NAME_SIZE], const bk_program *program,
                       const bk_timeline_row *row) {
    snprintf(name, BK_MARK_NAME_SIZE, row->place > 0 ? "%s %u" : "%s",
             bk_symbol_name(program, row->kind), (unsigned)row->place + 1);
}

void bk_name_span(char name[BK_MARK_NAME_SIZE], const bk_session *session,
                  const bk_timeline_row *row, size_t last) {
    const size_t first = bk_mark_from(row, row->marks[last].frame);
    name[0] = '\0';
    for (size_t i = first; i <= last && i < first + 8; i++) {
        const char *title = bk_text(&session->fight, row->marks[i].value);
        const size_t length = strlen(name);
        snprintf(name + length, BK_MARK_NAME_SIZE - length, "%s%s", i > first ? ", " : "",
                 *title ? title : bk_symbol_name(session->program, row->marks[i].id));
    }
}

void bk_name_event(char name[BK_MARK_NAME_SIZE], const bk_program *program,
                   const bk_timeline_mark *mark) {
    const bk_type *fields = program->symbol_types[mark->id];
    const bk_type *first = fields && fields->field_count > 0 ? fields->fields[0].type : NULL;
    bk_buffer text = {0};
    bk_buffer_add(&text, bk_symbol_name(program, mark->id));
    if (first && first->words == 1 && first->kind != BK_TYPE_ACTOR) {
        bk_buffer_add(&text, " ");
        bk_add_value(&text, (bk_typed_value){program, NULL, first, &mark->value});
    }
    snprintf(name, BK_MARK_NAME_SIZE, "%s", bk_buffer_text(&text));
    bk_buffer_free(&text);
}
