/* What worker.mjs can ask for. */
#include "player.h"

#include "playback/files/load.h"
#include "playback/session/scene.h"

#include <emscripten.h>
#include <math.h>

/* How far ahead the timeline looks. With no bot, it shows a player who does nothing. */
enum { SECONDS_WITH_A_BOT = 600, SECONDS_WITHOUT = 60 };

static bk_player player;

static const char *text_of(const json_t *request, const char *key) {
    const char *text = bk_json_text(request, key);
    return text ? text : "";
}

static double number_of(const json_t *request, const char *key) {
    return json_number_value(json_object_get(request, key));
}

static uint32_t whole(double number) {
    return (uint32_t)fmin(fmax(number, 0), UINT32_MAX);
}

static bool flag_of(const json_t *request, const char *key) {
    return json_is_true(json_object_get(request, key));
}

/* An Outcome. */
static json_t *outcome(bool ok, const char *problem) {
    return json_pack("{sb so}", "ok", ok, "problem", bk_json_message(ok ? "" : problem));
}

/* ---- Opening and editing ---- */

static void hear(void *unused, const char *event, int32_t cue) {
    (void)unused;
    if (!player.heard) player.heard = json_array();
    if (json_array_size(player.heard) == BK_MOST_SOUNDS) return;
    bk_json_append(&player.heard, json_pack("{ss si}", "event", event, "cue", cue));
}

static void close_fight(void) {
    if (player.session) bk_deck_close(&player.deck);
    bk_session_close(player.session);
    if (player.program) bk_free_program(player.program);
    json_decref(player.opening);
    player = (bk_player){.screen = player.screen, .heard = player.heard};
}

static void renew_assets(void) {
    if (player.screen.renderer) bk_retry_assets(player.screen.renderer);
}

static bool open_session(const json_t *opening, bk_problem *problem) {
    const json_t *sets = json_object_get(opening, "sets");
    const char **assignments = calloc(json_array_size(sets) + 1, sizeof *assignments);
    if (!assignments) return bk_fail(problem, "out of memory");
    bk_session_def def = {.seed = whole(number_of(opening, "seed")),
                          .sets = assignments,
                          .bot = *text_of(opening, "bot") ? text_of(opening, "bot") : NULL,
                          .looks = true,
                          .seeks = true,
                          .hooks = {.context = &player.deck, .observe = bk_deck_note}};
    for (size_t i = 0; i < json_array_size(sets); i++) {
        assignments[def.set_count] = json_string_value(json_array_get(sets, i));
        def.set_count += assignments[def.set_count] != NULL;
    }
    bk_replay replay = {0};
    const char *replay_path = bk_json_text(opening, "replay");
    def.replay = replay_path ? &replay : NULL;
    if (!replay_path || bk_read_replay(&replay, player.program, replay_path, problem))
        player.session = bk_session_open(player.program, &def, problem);
    bk_replay_free(&replay);
    free(assignments);
    if (!player.session) return false;

    const uint32_t ahead = player.program->image->rate * (def.bot       ? SECONDS_WITH_A_BOT
                                                          : replay_path ? 0
                                                                        : SECONDS_WITHOUT);
    bk_deck_open(&player.deck, &(bk_watched){.path = text_of(opening, "main"),
                                             .program = &player.program,
                                             .session = player.session,
                                             .bot = def.bot,
                                             .replaying = replay_path != NULL,
                                             .frames = player.session->replay.frames + ahead});
    player.deck.hear = hear;
    return true;
}

/* Its answer also says whether the script compiled. */
static json_t *open_fight(json_t *opening) {
    close_fight();
    renew_assets();
    player.opening = json_incref(opening);
    bk_buffer errors = {0};
    bk_problem problem;
    player.program = bk_load_program(text_of(opening, "main"), &errors);
    const bool compiled = player.program != NULL;
    if (compiled && !open_session(opening, &problem)) {
        bk_buffer_add(&errors, problem.text);
        close_fight();
    }
    if (player.session) {
        if (json_object_get(opening, "frame"))
            bk_transport_seek(&player.deck.transport, whole(number_of(opening, "frame")));
        player.deck.paused |= flag_of(opening, "paused");
    }
    json_t *answer = outcome(player.session != NULL, bk_buffer_text(&errors));
    bk_json_set(&answer, "compiled", json_boolean(compiled));
    bk_buffer_free(&errors);
    return answer;
}

/* Its answer also passes on the transport's `misfit`. */
static json_t *reload(json_t *request) {
    (void)request;
    renew_assets();
    if (!bk_deck_reload(&player.deck)) {
        const bk_transport *transport = &player.deck.transport;
        json_t *answer = outcome(false, bk_buffer_text(&transport->errors));
        bk_json_set(&answer, "misfit", json_boolean(transport->misfit));
        return answer;
    }
    const char *failure = bk_scene_failure(player.session);
    return outcome(!*failure, failure);
}

static json_t *set_param(json_t *request) {
    bk_problem problem = {0};
    return outcome(bk_deck_set(&player.deck, text_of(request, "assignment"), &problem),
                   problem.text);
}

static json_t *set_seed(json_t *request) {
    bk_problem problem = {0};
    return outcome(bk_deck_seed(&player.deck, text_of(request, "digits"), &problem), problem.text);
}

/* ---- Moving through time ---- */

static json_t *seek(json_t *request) {
    bk_transport_seek(&player.deck.transport, whole(number_of(request, "frame")));
    player.deck.stale = true;
    return json_null();
}

static json_t *step(json_t *request) {
    const double frames = number_of(request, "frames");
    if (frames < 0)
        bk_transport_seek(&player.deck.transport, whole(player.session->frame + frames));
    for (uint32_t i = 0; i < whole(frames); i++) bk_deck_do(&player.deck, BK_DO_STEP);
    player.deck.paused = player.deck.stale = true;
    return json_null();
}

static json_t *act(json_t *request) {
    static const struct {
        const char *name;
        bk_action action;
    } actions[] = {{"nextPhase", BK_DO_NEXT_PHASE},
                   {"lastPhase", BK_DO_LAST_PHASE},
                   {"restart", BK_DO_RESTART},
                   {"takeOver", BK_DO_TAKE_OVER}};
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++) {
        if (strcmp(actions[i].name, text_of(request, "action")) == 0)
            bk_deck_do(&player.deck, actions[i].action);
    }
    return json_null();
}

static void switch_to(const json_t *request, const char *key, bool now, bk_action toggle) {
    if (json_object_get(request, key) && flag_of(request, key) != now)
        bk_deck_do(&player.deck, toggle);
}

static json_t *adjust(json_t *request) {
    bk_deck *deck = &player.deck;
    switch_to(request, "paused", deck->paused, BK_DO_PAUSE_OR_PLAY);
    switch_to(request, "hitShapes", deck->hit_shapes, BK_DO_HIT_SHAPES);
    switch_to(request, "trails", deck->probe.shows_trails, BK_DO_TRAILS);
    if (json_object_get(request, "muted")) deck->muted = flag_of(request, "muted");
    if (number_of(request, "speed") > 0)
        deck->speed =
            (int)fmin(fmax(round(log2(number_of(request, "speed"))), BK_SLOWEST), BK_FASTEST);
    return json_null();
}

static const struct key_code {
    bk_keycode key;
    const char *code;
} key_codes[] = {
#define KEY_CODE(name, usage, code) {BK_KEY_##name, code},
    BK_KEYS(KEY_CODE){BK_NO_KEY, ""}};

const char *bk_code_of_key(bk_keycode key) {
    const struct key_code *known = key_codes;
    while (known->key != BK_NO_KEY && known->key != key) known++;
    return known->code;
}

static void take_press(const json_t *press) {
    bk_deck *deck = &player.deck;
    const bool down = flag_of(press, "down");
    if (json_object_get(press, "button")) {
        const bk_pad_button button = (bk_pad_button)whole(number_of(press, "button"));
        bk_controls_pad(&deck->controls, button, down);
        if (down) bk_deck_do(deck, bk_action_of_button(button));
        return;
    }
    const struct key_code *known = key_codes;
    while (known->key != BK_NO_KEY && strcmp(known->code, text_of(press, "code")) != 0) known++;
    bk_controls_key(&deck->controls, known->key, down);
    if (down)
        bk_deck_do(deck, bk_action_of_key(known->key, flag_of(press, "shifted"),
                                          flag_of(press, "repeated")));
}

/* Answers whether there will be more to do as time passes. */
static json_t *tick(json_t *request) {
    bk_deck *deck = &player.deck;
    const json_t *presses = json_object_get(request, "presses");
    const json_t *axes = json_object_get(request, "axes");
    for (size_t i = 0; i < BK_PAD_AXES; i++)
        deck->controls.axes[i] = (float)json_number_value(json_array_get(axes, i));
    for (size_t i = 0; i < json_array_size(presses); i++) take_press(json_array_get(presses, i));
    bk_deck_advance(deck, number_of(request, "seconds"), false);
    const bool goes_on = deck->loop_end || bk_get_status(&player.session->fight) == BK_OK;
    return json_boolean(bk_deck_scout(deck) || deck->notice_left > 0 || (!deck->paused && goes_on));
}

/* ---- Looking ---- */

/* Paints only if the picture would differ from the last. Answers with a Painting, or with no
 * fight, null. */
static json_t *paint(json_t *request) {
    bk_screen *screen = &player.screen;
    const int room[2] = {(int)number_of(request, "width"), (int)number_of(request, "height")};
    const bool paints = player.deck.stale || memcmp(room, screen->room, sizeof room) != 0;
    memcpy(screen->room, room, sizeof room);
    player.deck.stale = false;
    bk_problem problem = {0};
    if (paints && !bk_paint_screen(screen, &player.deck, &problem))
        return outcome(false, problem.text);
    json_t *heard = player.heard ? player.heard : json_array();
    player.heard = NULL;
    return json_pack("{sb sb so sO so}", "ok", true, "painted", paints, "state",
                     bk_report_state(&player), "bindings", screen->sounds, "heard", heard);
}

static json_t *describe_script(json_t *request) {
    (void)request;
    return bk_report_script(&player);
}

static json_t *describe_timeline(json_t *request) {
    (void)request;
    return bk_report_rows(&player);
}

static json_t *inspect(json_t *request) {
    (void)request;
    return bk_report_inspection(&player);
}

static json_t *write_replay(json_t *request) {
    bk_problem problem = {0};
    return outcome(bk_session_write_replay(player.session, text_of(request, "path"), &problem),
                   problem.text);
}

static json_t *answer(json_t *request) {
    static const struct {
        const char *name;
        json_t *(*answer)(json_t *request);
    } requests[] = {{"reload", reload},
                    {"set", set_param},
                    {"seed", set_seed},
                    {"seek", seek},
                    {"step", step},
                    {"act", act},
                    {"adjust", adjust},
                    {"tick", tick},
                    {"paint", paint},
                    {"script", describe_script},
                    {"timeline", describe_timeline},
                    {"inspect", inspect},
                    {"record", write_replay}};
    const char *name = text_of(request, "ask");
    if (strcmp(name, "open") == 0) return open_fight(request);
    for (size_t i = 0; player.session && i < sizeof requests / sizeof *requests; i++) {
        if (strcmp(requests[i].name, name) == 0) return requests[i].answer(request);
    }
    return strcmp(name, "paint") == 0 ? json_null() : outcome(false, "No fight is running.");
}

EMSCRIPTEN_KEEPALIVE const char *bk_player_ask(const char *request) {
    static bk_buffer text;
    json_error_t error;
    json_t *parsed = json_loads(request, JSON_DECODE_INT_AS_REAL, &error);
    bk_buffer_free(&text);
    bk_add_json_line(&text, json_pack("[o]", parsed ? answer(parsed) : outcome(false, error.text)));
    json_decref(parsed);
    return text.failed ? NULL : text.text;
}
