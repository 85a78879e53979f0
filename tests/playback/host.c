#include "playback/host.h"

#include "runtime/fixed.h"

int bk_load_arena(void **state) {
    bk_buffer errors = {0};
    *state = bk_load_program(BK_ARENA, &errors);
    print_error("%s", bk_buffer_text(&errors));
    bk_buffer_free(&errors);
    return *state == NULL;
}

int bk_free_arena(void **state) {
    if (*state) bk_free_program(*state);
    return 0;
}

bk_program *bk_compile_text(const char *text) {
    bk_program *program = bk_compile_program("test.boss", text, NULL);
    assert_non_null(program);
    if (!program->image) fail_msg("%s", program->sources.diagnostics);
    return program;
}

bk_session *bk_open(const bk_program *program, bk_session_def def) {
    bk_problem problem;
    bk_session *session = bk_session_open(program, &def, &problem);
    if (!session) fail_msg("%s", problem.text);
    return session;
}

bk_id bk_id_of(const bk_fight *fight, bk_name_kind kind, const char *name) {
    bk_id id = bk_find(fight, kind, name);
    if (id == BK_NO_ID) fail_msg("there is no %s", name);
    return id;
}

bk_session *bk_open_recording(const bk_session *recorded, bk_session_def def) {
    bk_problem problem;
    bk_replay written, read;
    bk_buffer text = {0};
    assert_true(bk_session_recording(recorded, &written, &problem));
    bk_add_replay(&text, &written, recorded->program);
    if (!bk_parse_replay(&read, recorded->program, "recording", text.text, NULL, &problem))
        fail_msg("%s", problem.text);
    def.replay = &read;
    bk_session *session = bk_open(recorded->program, def);
    bk_buffer_free(&text);
    bk_replay_free(&written);
    bk_replay_free(&read);
    return session;
}

uint32_t bk_noise(uint32_t seed, uint32_t index) {
    return (uint32_t)(bk_hash_word(bk_hash_word(bk_hash_word(1, seed), index), 0) >> 32);
}

static bool one_in(uint32_t choice, uint32_t question, uint32_t odds) {
    return bk_noise(choice, question) % odds == 0;
}

static void set(bk_fight *fight, bk_actor actor, const char *name, const int32_t *words,
                uint32_t count) {
    assert_in_range(bk_set(fight, actor, bk_id_of(fight, BK_VARIABLE, name), words, count), BK_OK,
                    BK_FINISHED);
}

static void post(bk_fight *fight, const char *name, const int32_t *words, uint32_t count) {
    assert_in_range(bk_post(fight, BK_NO_ACTOR, bk_id_of(fight, BK_MESSAGE, name), words, count),
                    BK_OK, BK_FINISHED);
}

void bk_play_host(bk_fight *fight, uint32_t choice) {
    int32_t at[] = {(int32_t)(bk_noise(choice, 0) % BK_NUM(480)), BK_NUM(500)};
    int32_t heading = (int32_t)choice;
    int32_t guard[] = {1, 1 + (int32_t)(choice % 20), 0}, open[] = {0, 0, 0};
    int32_t blow[] = {1 + (int32_t)(choice % 50), at[0], -at[1], 1, 20, 0};
    int32_t push[] = {heading >> 14, -1};
    bk_id imps = bk_id_of(fight, BK_ACTOR_KIND, "Imp");

    if (one_in(choice, 1, 4)) bk_start(fight);
    if (one_in(choice, 2, 2)) set(fight, BK_NO_ACTOR, "player", at, 2);
    if (one_in(choice, 3, 3)) set(fight, BK_NO_ACTOR, "heading", &heading, 1);
    if (one_in(choice, 4, 9)) set(fight, BK_NO_ACTOR, "stance", choice & 64 ? guard : open, 3);
    if (one_in(choice, 5, 4)) post(fight, "hit", blow, 6);
    if (one_in(choice, 6, 7)) post(fight, "leap.done", at, 1);

    bk_actor imp = bk_next_actor(fight, imps, BK_NO_ACTOR);
    if (one_in(choice, 7, 9)) bk_spawn(fight, imps, &imp);
    if (imp == BK_NO_ACTOR) return;
    if (one_in(choice, 8, 5)) set(fight, imp, "push", push, 2);
    if (one_in(choice, 9, 9)) set(fight, BK_NO_ACTOR, "target", (const int32_t *)&imp, 1);
    if (one_in(choice, 10, 9)) bk_pause(fight, imp, 1 + (int32_t)(choice % 4));
    if (one_in(choice, 11, 11)) bk_despawn(fight, imp);
}

void bk_answer_ground(void *context, bk_id id, bk_actor actor, const int32_t *args,
                      int32_t *result) {
    (void)context, (void)id, (void)actor;
    *result = (int32_t)(bk_noise((uint32_t)args[0], (uint32_t)args[1]) >> 14);
}

int32_t bk_word_of(const bk_fight *fight, const char *variable) {
    int32_t words[8] = {0};
    bk_name name;
    bk_id id = bk_id_of(fight, BK_VARIABLE, variable);
    assert_true(bk_describe(fight, id, &name) && name.words <= 8);
    assert_int_equal(bk_get(fight, BK_NO_ACTOR, id, words, name.words), BK_OK);
    return words[0];
}
