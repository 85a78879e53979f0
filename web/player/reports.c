/* The fight's state, its script and its timeline, as JSON. */
#include "player.h"

#include "deck/troubles.h"
#include "playback/values/symbols.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { MOST_ASSET_PROBLEMS = 4 };

/* A row has at most about this many marks, which is more than a timeline has pixels. */
enum { MOST_MARKS = 2000 };

json_t *bk_report_place(bk_place place) {
    return json_pack("{so si si}", "file", bk_json_message(place.file), "line", (int)place.line,
                     "column", (int)place.column);
}

static void add_trouble(json_t **troubles, const bk_trouble *trouble) {
    json_t *added =
        json_pack("{ss sb ss so}", "kind", trouble->kind, "alarming", trouble->alarming, "title",
                  trouble->title, "text", bk_json_message(bk_buffer_text(&trouble->text)));
    if (trouble->place.line > 0) bk_json_set(&added, "place", bk_report_place(trouble->place));
    bk_json_append(troubles, added);
}

static json_t *report_troubles(bk_player *player) {
    json_t *troubles = json_array();
    bk_trouble trouble = {0};
    while (bk_next_trouble(&player->deck, &trouble)) add_trouble(&troubles, &trouble);
    trouble = (bk_trouble){.kind = "files", .title = BK_ASSET_TROUBLE};
    for (uint32_t i = 0; i < MOST_ASSET_PROBLEMS; i++) {
        const char *problem = bk_asset_problem(player->screen.renderer, i);
        if (problem) bk_buffer_print(&trouble.text, "%s\n", problem);
    }
    if (trouble.text.length > 0) add_trouble(&troubles, &trouble);
    bk_buffer_free(&trouble.text);

    if (player->screen.left_out == 0) return troubles;
    trouble = (bk_trouble){.kind = "looks", .title = "There is too much to paint in a browser."};
    bk_buffer_print(&trouble.text, "the last %u things are left out",
                    (unsigned)player->screen.left_out);
    add_trouble(&troubles, &trouble);
    bk_buffer_free(&trouble.text);
    return troubles;
}

static const char *name_outlook(bk_transport *transport) {
    if (bk_transport_scout(transport, 0)) return "looking";
    const bool ends =
        !transport->scout || (transport->watched.replaying && !transport->watched.bot);
    return ends && !transport->by_hand ? "ends" : "goes on";
}

json_t *bk_report_state(bk_player *player) {
    bk_deck *deck = &player->deck;
    const bk_session *session = player->session;
    const bk_status status = bk_get_status(&session->fight);
    const bool faulted = bk_get_status(&bk_deck_shown(deck)->fight) == BK_FAULTED;
    char hash[17] = "";
    if (deck->paused || status != BK_OK)
        snprintf(hash, sizeof hash, "%016" PRIx64, bk_hash(&session->fight));
    const char *bot = deck->transport.watched.bot;

    json_t *state = json_object();
    bk_json_set(&state, "status",
                json_string(faulted           ? "faulted"
                            : status == BK_OK ? "running"
                                              : "finished"));
    bk_json_set(&state, "ending",
                json_string(bk_symbol_name(session->program, bk_ending(&session->fight))));
    bk_json_set(&state, "frame", json_integer(session->frame));
    bk_json_set(&state, "length", json_integer(bk_deck_length(deck)));
    bk_json_set(&state, "outlook", json_string(name_outlook(&deck->transport)));
    bk_json_set(&state, "rate", json_integer(session->program->image->rate));
    bk_json_set(&state, "paused", json_boolean(deck->paused));
    bk_json_set(&state, "speed", json_real(ldexp(1, deck->speed)));
    bk_json_set(&state, "seed", json_integer(session->replay.seed));
    bk_json_set(&state, "sets", bk_report_sets(session));
    bk_json_set(&state, "bot", json_string(bot ? bot : ""));
    bk_json_set(&state, "watching", json_boolean(bk_deck_watches_another(deck)));
    bk_json_set(&state, "hitShapes", json_boolean(deck->hit_shapes));
    bk_json_set(&state, "trails", json_boolean(deck->probe.shows_trails));
    bk_json_set(&state, "muted", json_boolean(deck->muted));
    bk_json_set(&state, "hash", json_string(hash));
    bk_json_set(&state, "notice", bk_json_message(deck->notice_left > 0 ? deck->notice : ""));
    bk_json_set(&state, "troubles", report_troubles(player));
    return state;
}

/* ---- The script ---- */

/* A key's name on a US keyboard. Those that go to a script are letters. */
static const char *name_key(bk_keycode key) {
    const char *code = bk_code_of_key(key);
    return strncmp(code, "Key", 3) == 0 ? code + 3 : code;
}

static json_t *report_controls(bk_deck *deck) {
    const bk_program *program = bk_deck_shown(deck)->program;
    json_t *controls = json_array();
    for (uint32_t i = 0; i < deck->controls.binding_count; i++) {
        bk_buffer keys = {0}, pad = {0}, effect = {0};
        bk_describe_binding(&deck->controls.bindings[i], program, name_key, &keys, &pad, &effect);
        bk_json_append(&controls, json_pack("{ss ss}", "keys", bk_buffer_text(&keys), "effect",
                                            bk_buffer_text(&effect)));
        bk_buffer_free(&keys);
        bk_buffer_free(&pad);
        bk_buffer_free(&effect);
    }
    return controls;
}

static json_t *report_bots(const bk_program *program) {
    json_t *bots = json_array();
    for (bk_id id = 1; id < bk_symbol_count(program); id++) {
        if (bk_symbol_at(program, id)->kind == BK_BOT)
            bk_json_append(&bots, json_string(bk_symbol_name(program, id)));
    }
    return bots;
}

json_t *bk_report_script(bk_player *player) {
    const float *canvas = player->screen.canvas;
    return json_pack("{so so so s[ff]}", "bots", report_bots(player->program), "params",
                     bk_report_params(player->session), "controls", report_controls(&player->deck),
                     "canvas", (double)canvas[0], (double)canvas[1]);
}

/* ---- The timeline ---- */

/* Of marks that would be drawn in one place, only the last is kept. */
static json_t *report_row(bk_player *player, const bk_timeline_row *row, const char *kind,
                          const char *name) {
    const bk_timeline *timeline = &player->deck.transport.timeline;
    const uint32_t grain = row->count > MOST_MARKS ? timeline->known / MOST_MARKS + 1 : 1;
    json_t *marks = json_array();
    for (size_t i = 0; i < row->count; i++) {
        const bk_timeline_mark *mark = &row->marks[i];
        if (i + 1 < row->count && mark[1].frame / grain == mark->frame / grain) continue;
        char label[BK_MARK_NAME_SIZE];
        if (row == &timeline->rows[BK_TIMELINE_EVENTS])
            bk_name_event(label, player->program, mark);
        else
            bk_name_span(label, player->session, row, i);
        bk_json_append(&marks, json_pack("{sI so}", "frame", (json_int_t)mark->frame, "name",
                                         bk_json_message(label)));
    }
    return json_pack("{ss so so}", "kind", kind, "name", bk_json_message(name), "marks", marks);
}

json_t *bk_report_rows(bk_player *player) {
    const bk_timeline *timeline = &player->deck.transport.timeline;
    json_t *rows = json_array();
    if (timeline->rows[BK_TIMELINE_PHASES].count > 0)
        bk_json_append(&rows,
                       report_row(player, &timeline->rows[BK_TIMELINE_PHASES], "phases", "phases"));
    const bk_timeline_row *actors[BK_SHOWN_ACTORS];
    const uint32_t count = bk_pick_actor_rows(timeline, actors);
    for (uint32_t i = 0; i < count; i++) {
        char name[BK_MARK_NAME_SIZE];
        bk_name_actor_row(name, player->program, actors[i]);
        bk_json_append(&rows, report_row(player, actors[i], "actor", name));
    }
    bk_json_append(&rows,
                   report_row(player, &timeline->rows[BK_TIMELINE_EVENTS], "events", "events"));
    return rows;
}
