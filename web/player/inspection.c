/* Params, actors, variables and bullets, as JSON. */
#include "player.h"

#include "deck/inspection.h"
#include "deck/slider.h"
#include "playback/values/symbols.h"

/* The page lays out all that it is sent, so a script must not be able to send it much. */
enum { MOST_ACTORS = 100, MOST_ROWS = 200, MOST_LINES = 2000, LONGEST_VALUE = 1000 };

static json_t *report_value(bk_inspected *value) {
    if (value->text.length > LONGEST_VALUE) memcpy(value->text.text + LONGEST_VALUE - 3, "...", 4);
    return bk_json_message(bk_buffer_text(&value->text));
}

/* ---- Params ---- */

static json_t *report_name(const bk_program *program, bk_id id) {
    bk_buffer name = {0};
    bk_add_full_name(&name, program, id);
    json_t *string = bk_json_message(bk_buffer_text(&name));
    bk_buffer_free(&name);
    return string;
}

static json_t *report_choices(const bk_type *type) {
    if (type->kind == BK_TYPE_BOOL) return json_pack("[ss]", "false", "true");
    json_t *choices = json_array();
    for (uint32_t i = 0; i < type->case_count; i++)
        bk_json_append(&choices, json_string(type->cases[i].name));
    return choices;
}

static json_t *report_param(const bk_program *program, bk_id id, bk_inspected *value) {
    const bk_type *type = program->symbol_types[id];
    json_t *param =
        json_pack("{so so}", "name", report_name(program, id), "value", report_value(value));
    bk_slider slider = {0};
    bk_fit_slider(&slider, type, value->words[0]);
    if (slider.step > 0) {
        const double at = slider.low + bk_slider_share(&slider, type, value->words[0]) *
                                           (slider.high - slider.low);
        bk_json_set(&param, "slider",
                    json_pack("{sf sf sf sf ss}", "low", slider.low, "high", slider.high, "step",
                              slider.step, "at", at, "unit",
                              type->kind == BK_TYPE_ANGLE ? "deg" : ""));
    } else if (type->kind == BK_TYPE_BOOL ||
               (type->kind == BK_TYPE_ENUM && type->words == 1 && type->case_count <= MOST_ROWS)) {
        bk_json_set(&param, "choices", report_choices(type));
    }
    return param;
}

json_t *bk_report_params(const bk_session *session) {
    json_t *params = json_array();
    bk_inspected value = {0};
    for (bk_id id = BK_NO_ID;
         json_array_size(params) < MOST_ROWS && (id = bk_inspect_next_param(&value, session, id));)
        bk_json_append(&params, report_param(session->program, id, &value));
    bk_free_inspected(&value);
    return params;
}

static bool has_been_set(const bk_replay *replay, bk_id id) {
    for (size_t i = 0; i < replay->input_count && replay->inputs[i].frame == 0; i++) {
        if (replay->inputs[i].kind == BK_INPUT_SET && replay->inputs[i].id == id) return true;
    }
    return false;
}

json_t *bk_report_sets(const bk_session *session) {
    json_t *sets = json_array();
    bk_inspected value = {0};
    bk_buffer text = {0};
    for (bk_id id = BK_NO_ID; (id = bk_inspect_next_param(&value, session, id));) {
        if (!has_been_set(&session->replay, id)) continue;
        bk_buffer_clear(&text);
        bk_add_full_name(&text, session->program, id);
        bk_buffer_print(&text, "=%s", bk_buffer_text(&value.text));
        bk_json_append(&sets, bk_json_message(bk_buffer_text(&text)));
    }
    bk_buffer_free(&text);
    bk_free_inspected(&value);
    return sets;
}

/* ---- The inspector ---- */

typedef struct inspector {
    const bk_deck *deck;
    const bk_session *session;
    bk_inspected value;
    bk_wait *waits;
    uint32_t wait_count;
    size_t lines; /* so far */
} inspector;

static json_t *report_variables(inspector *work, bk_actor actor) {
    const bk_program *program = work->session->program;
    json_t *variables = json_array();
    for (bk_id id = BK_NO_ID;
         json_array_size(variables) < MOST_ROWS &&
         (id = bk_inspect_next_variable(&work->value, work->session, actor, id));) {
        bk_json_append(&variables,
                       json_pack("{ss so sb}", "name", bk_symbol_name(program, id), "value",
                                 report_value(&work->value), "input",
                                 (bk_symbol_at(program, id)->flags & BK_IS_INPUT) != 0));
    }
    work->lines += json_array_size(variables);
    return variables;
}

static json_t *report_waits(inspector *work, bk_actor actor) {
    json_t *waits = json_array();
    for (uint32_t i = 0; i < work->wait_count && json_array_size(waits) < MOST_ROWS; i++) {
        const bk_wait *wait = &work->waits[i];
        if (wait->actor != actor) continue;
        bk_wait_words words;
        bk_describe_wait(&words, work->session->program, wait);
        bk_json_append(&waits, json_pack("{so so so ss sb}", "name", bk_json_message(words.name),
                                         "place", bk_report_place(wait->own_place), "statement",
                                         bk_json_message(words.statement), "time", words.time,
                                         "stuck", bk_is_stuck(work->deck, wait)));
    }
    work->lines += json_array_size(waits);
    return waits;
}

static json_t *report_actor(inspector *work, bk_actor actor) {
    const bk_program *program = work->session->program;
    const bk_id kind = bk_actor_kind(&work->session->fight, actor);
    return json_pack("{ss sI sb so so}", "kind", bk_symbol_name(program, kind), "number",
                     (json_int_t)bk_actor_number(&work->session->fight, actor), "standard",
                     program->sources.files[program->symbol_positions[kind].file].standard, "waits",
                     report_waits(work, actor), "variables", report_variables(work, actor));
}

static json_t *report_bullets(const bk_session *session) {
    json_t *kinds = json_array();
    for (uint32_t i = 0; i < bk_bullet_kinds(&session->fight) && i < MOST_ROWS; i++) {
        const bk_bullets bullets = bk_get_bullets(&session->fight, i);
        bk_json_append(&kinds, json_pack("{ss sI sI}", "kind",
                                         bk_symbol_name(session->program, bullets.kind), "count",
                                         (json_int_t)bullets.count, "dropped",
                                         (json_int_t)bullets.dropped));
    }
    return kinds;
}

json_t *bk_report_inspection(bk_player *player) {
    inspector work = {.deck = &player->deck, .session = bk_deck_shown(&player->deck)};
    const bk_fight *fight = &work.session->fight;
    const uint32_t count = bk_get_waits(fight, NULL, 0);
    work.waits = calloc((size_t)count + 1, sizeof *work.waits);
    if (!work.waits) return NULL;
    work.wait_count = bk_get_waits(fight, work.waits, count);

    json_t *actors = json_array();
    int left_out = 0;
    for (bk_actor actor = BK_NO_ACTOR; (actor = bk_next_actor(fight, BK_NO_ID, actor));) {
        if (json_array_size(actors) < MOST_ACTORS && work.lines < MOST_LINES)
            bk_json_append(&actors, report_actor(&work, actor));
        else
            left_out++;
    }
    json_t *inspection =
        json_pack("{so si so so}", "actors", actors, "moreActors", left_out, "variables",
                  report_variables(&work, BK_NO_ACTOR), "bullets", report_bullets(work.session));
    free(work.waits);
    bk_free_inspected(&work.value);
    return inspection;
}
