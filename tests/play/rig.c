#include "rig.h"

#include "base/atomic_file.h"
#include "playback/files/load.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int rig_set_up(void **state) {
    test_rig *rig = *state = calloc(1, sizeof *rig);
    if (!rig) return -1;
    const char *scratch = getenv("TMPDIR");
    snprintf(rig->folder, sizeof rig->folder, "%s/bosskit-XXXXXX", scratch ? scratch : "/tmp");
    if (!mkdtemp(rig->folder)) return -1;
    snprintf(rig->path, sizeof rig->path, "%s/fight.boss", rig->folder);
    return 0;
}

int rig_tear_down(void **state) {
    test_rig *rig = *state;
    bk_destroy_sound(rig->viewer.sound);
    bk_viewer_close(&rig->viewer);
    bk_session_close(rig->session);
    if (rig->program) bk_free_program(rig->program);
    unlink(rig->path);
    rmdir(rig->folder);
    free(rig);
    return 0;
}

void rig_save(test_rig *rig, const char *text) {
    bk_problem problem;
    if (!bk_write_file(rig->path, text, strlen(text), &problem)) fail_msg("%s", problem.text);
}

void rig_open(test_rig *rig, const char *path, bk_session_def def) {
    bk_buffer errors = {0};
    rig->program = bk_load_program(path, &errors);
    if (!rig->program) fail_msg("%s", bk_buffer_text(&errors));
    bk_buffer_free(&errors);
    def.looks = def.seeks = true;
    def.hooks = (bk_hooks){.context = &rig->viewer.deck, .observe = bk_deck_note};
    bk_problem problem;
    rig->session = bk_session_open(rig->program, &def, &problem);
    if (!rig->session) fail_msg("%s", problem.text);
    bk_watched watched = {.path = path,
                          .program = &rig->program,
                          .session = rig->session,
                          .bot = def.bot,
                          .replaying = def.replay != NULL,
                          .frames = def.replay ? def.replay->frames : 3600};
    bk_viewer_open(&rig->viewer, &watched);
}

void rig_open_text(test_rig *rig, const char *text) {
    rig_save(rig, text);
    rig_open(rig, rig->path, (bk_session_def){0});
}

void rig_key(test_rig *rig, SDL_Scancode key, bool down) {
    SDL_Event event = {.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = key}};
    bk_viewer_event(&rig->viewer, &event);
}

void rig_tap(test_rig *rig, SDL_Scancode key) {
    rig_key(rig, key, true);
    rig_key(rig, key, false);
}

void rig_play(test_rig *rig, int frames) {
    for (int i = 0; i < frames; i++) {
        bk_viewer_advance(&rig->viewer, (1 + 1e-9) / rig->program->image->rate);
    }
}

int32_t rig_word(const test_rig *rig, const char *name, int index) {
    const bk_fight *fight = &rig->session->fight;
    char kind[64];
    snprintf(kind, sizeof kind, "%.*s", (int)strcspn(name, "."), name);
    bk_actor actor = BK_NO_ACTOR;
    if (strchr(name, '.')) actor = bk_next_actor(fight, bk_find(fight, BK_ACTOR_KIND, kind), actor);
    bk_id id = bk_find(fight, BK_VARIABLE, name);
    bk_name about;
    int32_t words[4];
    if (!bk_describe(fight, id, &about) || about.words > 4) fail_msg("cannot read %s", name);
    assert_int_equal(bk_get(fight, actor, id, words, about.words), BK_OK);
    return words[index];
}

uint64_t headless_hash(const bk_program *program, bk_session_def def, uint32_t frames) {
    bk_problem problem;
    bk_session *session = bk_session_open(program, &def, &problem);
    assert_non_null(session);
    for (uint32_t i = 0; i < frames; i++) bk_session_step(session);
    uint64_t hash = bk_hash(&session->fight);
    bk_session_close(session);
    return hash;
}
