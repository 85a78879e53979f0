#include "playback/observe/trace.h"

#include "playback/values/symbols.h"
#include "runtime/machine.h"

static void begin_line(bk_buffer *lines, uint32_t frame, const char *event) {
    bk_buffer_add(lines, "{\"frame\":");
    bk_buffer_add_int(lines, frame);
    bk_buffer_add(lines, ",\"event\":");
    bk_add_json_string(lines, event);
}

static void add_key(bk_buffer *lines, const char *key) {
    bk_buffer_add(lines, ",");
    bk_add_json_string(lines, key);
    bk_buffer_add(lines, ":");
}

static void add_string(bk_buffer *lines, const char *key, const char *text) {
    add_key(lines, key);
    bk_add_json_string(lines, text);
}

/* For an image, which has no types. */
static void add_words(bk_buffer *buffer, const bk_note *note) {
    for (uint32_t i = 0; i < note->count; i++)
        bk_buffer_print(buffer, "%c%d", i == 0 ? '[' : ',', note->values[i]);
    if (note->count > 0) bk_buffer_add(buffer, "]");
}

static bk_typed_value fields_of(const bk_session *session, const bk_note *note) {
    return (bk_typed_value){session->program, &session->fight,
                            bk_symbol_type(session->program, note->id), note->values};
}

static void add_event(bk_buffer *lines, const bk_session *session, const bk_note *note) {
    bk_typed_value fields = fields_of(session, note);
    begin_line(lines, session->frame, bk_symbol_name(session->program, note->id));
    if (!fields.type && note->count > 0) {
        add_key(lines, "words");
        add_words(lines, note);
    }
    for (uint32_t i = 0; fields.type && i < fields.type->field_count; i++) {
        const bk_field *field = &fields.type->fields[i];
        add_key(lines, field->name);
        bk_add_json(lines, bk_field_of(fields, field));
    }
}

static void add_fire(bk_buffer *lines, uint32_t frame, const int32_t *shot) {
    const uint32_t quarter_turn = 1U << 30; /* BulletML's 0 is up */
    begin_line(lines, frame, "fire");
    bk_buffer_add(lines, ",\"x\":");
    bk_add_num(lines, shot[0]);
    bk_buffer_add(lines, ",\"y\":");
    bk_add_num(lines, shot[1]);
    bk_buffer_add(lines, ",\"direction\":");
    bk_add_degrees(lines, (uint32_t)shot[2] + quarter_turn);
    bk_buffer_add(lines, ",\"speed\":");
    bk_add_num(lines, shot[3]);
}

static void add_print_text(bk_buffer *text, const bk_session *session, const bk_note *note) {
    bk_typed_value fields = fields_of(session, note);
    if (fields.type)
        bk_add_printed(text, fields);
    else
        add_words(text, note);
}

void bk_add_print_line(bk_buffer *lines, const bk_session *session, uint32_t frame,
                       const bk_note *note) {
    bk_buffer_print(lines, "%u: ", frame);
    add_print_text(lines, session, note);
    bk_buffer_add(lines, "\n");
}

static void add_print(bk_buffer *lines, const bk_session *session, const bk_note *note) {
    bk_buffer text = {0};
    add_print_text(&text, session, note);
    begin_line(lines, session->frame, "print");
    add_string(lines, "text", bk_buffer_text(&text));
    lines->failed |= text.failed;
    bk_buffer_free(&text);
}

/* The acts of bots and looks are left out, so that a fight has one trace however it is run. */
static bool add_enter(bk_buffer *lines, const bk_session *session, const bk_note *note) {
    bk_id kind = bk_actor_kind(&session->fight, note->actor);
    if (bk_realm_of(session->program, kind) != BK_REALM_RULES) return false;
    begin_line(lines, session->frame, "enter");
    add_string(lines, "actor", bk_symbol_name(session->program, kind));
    add_string(lines, "act", bk_symbol_name(session->program, note->id));
    return true;
}

/* The note's id is the position that was picked, plus 1. */
static bool add_choose(bk_buffer *lines, const bk_session *session, const bk_note *note) {
    const bk_program *program = session->program;
    const bk_machine *m = bk_const_machine_of(&session->fight);
    /* An image does not say which draws are a `choose`. */
    const bk_draw_source *source = program->facts ? &program->facts[m->pc]->draw : NULL;
    if (!source || source->form != BK_WROTE_CHOOSE || (source->tentative && !note->id))
        return false;
    if (bk_symbol_at(program, m->listing[m->pc].c)->value < BK_STREAM_MAIN) return false;
    bk_place place = bk_place_of(m, m->pc);
    begin_line(lines, session->frame, "choose");
    add_string(lines, "@file", place.file);
    bk_buffer_print(lines, ",\"@line\":%u,\"@weights\":[", place.line);
    for (uint32_t i = 0; i < note->count; i++) {
        int32_t weight = note->values[i] > 0 ? note->values[i] : 0;
        if (i > 0) bk_buffer_add(lines, ",");
        if (source->fractional)
            bk_add_num(lines, weight);
        else
            bk_buffer_add_int(lines, weight);
    }
    bk_buffer_add(lines, "],\"@picked\":");
    if (note->id)
        bk_buffer_add_int(lines, note->id - 1);
    else
        bk_buffer_add(lines, "null");
    return true;
}

/* No field's name can start with `@`. */
static void add_detail(bk_buffer *lines, const bk_session *session, const bk_note *note) {
    const bk_machine *m = bk_const_machine_of(&session->fight);
    bk_actor actor = note->kind == BK_NOTE_FINISH && m->running ? bk_handle_of(m, m->running->self)
                                                                : note->actor;
    bk_id kind = bk_actor_kind(&session->fight, actor);
    if (kind != BK_NO_ID) add_string(lines, "@kind", bk_symbol_name(session->program, kind));
    if (kind != BK_NO_ID && bk_realm_of(session->program, kind) == BK_REALM_RULES)
        bk_buffer_print(lines, ",\"@actor\":%u", bk_actor_number(&session->fight, actor));
    if (note->call) bk_buffer_print(lines, ",\"@call\":%u", note->call);
}

void bk_trace_note(bk_buffer *lines, const bk_session *session, const bk_note *note) {
    switch (note->kind) {
    case BK_NOTE_EVENT: add_event(lines, session, note); break;
    case BK_NOTE_FIRE: add_fire(lines, session->frame, note->values); break;
    case BK_NOTE_PRINT: add_print(lines, session, note); break;
    case BK_NOTE_ENTER:
        if (!add_enter(lines, session, note)) return;
        break;
    case BK_NOTE_FINISH:
        begin_line(lines, session->frame, "finish");
        add_string(lines, "ending", bk_symbol_name(session->program, note->id));
        break;
    case BK_NOTE_PICK:
        if (!add_choose(lines, session, note)) return;
        break;
    default: return;
    }
    if (session->detailed) add_detail(lines, session, note);
    bk_buffer_add(lines, "}\n");
}

void bk_trace_scene_note(bk_buffer *lines, const bk_session *session, const bk_session *scene,
                         const bk_note *note) {
    bk_buffer own = {0};
    bk_trace_note(&own, scene, note);
    if (own.length > 0 && !own.failed) {
        begin_line(lines, session->frame, "play_scene.line");
        add_key(lines, "line");
        bk_buffer_add_bytes(lines, own.text, own.length - 1);
        bk_buffer_add(lines, "}\n");
    }
    lines->failed |= own.failed;
    bk_buffer_free(&own);
}

void bk_trace_bullets(bk_buffer *lines, const bk_session *session) {
    begin_line(lines, session->frame - 1, "bullets");
    bk_buffer_add(lines, ",\"at\":[");
    const char *opening = "[";
    for (uint32_t kind = 0; kind < bk_bullet_kinds(&session->fight); kind++) {
        bk_bullets bullets = bk_get_bullets(&session->fight, kind);
        for (uint32_t i = 0; i < bullets.count; i++, opening = ",[") {
            bk_buffer_add(lines, opening);
            bk_add_num(lines, bullets.x[i]);
            bk_buffer_add(lines, ",");
            bk_add_num(lines, bullets.y[i]);
            bk_buffer_add(lines, "]");
        }
    }
    bk_buffer_add(lines, "]}\n");
}

void bk_trace_watch(bk_buffer *lines, const bk_session *session, const char *name,
                    bk_typed_value value) {
    begin_line(lines, session->frame - 1, "watch");
    add_string(lines, "name", name);
    add_key(lines, "value");
    bk_add_json(lines, value);
    bk_buffer_add(lines, "}\n");
}
