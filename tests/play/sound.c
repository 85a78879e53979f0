/* Cues play their WAV files. SDL's disk driver stands in for the speakers. */
#include "rig.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void bind(test_rig *rig, const char *wav) {
    char text[8192];
    snprintf(text, sizeof text,
             "use draw\nevent sound(cue: int)\n"
             "draw { bind_sound(\"sound\", \"%s\", cue: 2) }\n"
             "act main { emit sound(1); wait 10; emit sound(2); wait forever }\n",
             wav);
    rig_open_text(rig, text);
    rig_play(rig, 1);
    rig->viewer.sound = bk_create_sound(rig->path);
    bk_stage *stage = bk_create_stage();
    bk_bind_sounds(rig->viewer.sound, bk_stage_draw(stage, &rig->session->fight, 0));
    bk_destroy_stage(stage);
}

/* Waits for the driver to write this much more, and tells whether all so far is silence. */
static bool stays_silent(const char *speakers, size_t more_bytes) {
    size_t start = 0;
    size_t size = 0;
    SDL_free(SDL_LoadFile(speakers, &start));
    bool silent = true;
    for (; silent && size < start + more_bytes; SDL_Delay(2)) {
        char *samples = SDL_LoadFile(speakers, &size);
        assert_non_null(samples);
        for (size_t i = 0; i < size; i++) silent &= samples[i] == 0;
        SDL_free(samples);
    }
    return silent;
}

static void a_cue_sounds_when_played_and_not_when_sought_past(void **state) {
    test_rig *rig = *state;
    char speakers[300];
    char wav[4096];
    snprintf(speakers, sizeof speakers, "%s/speakers", rig->folder);
    SDL_setenv("SDL_AUDIODRIVER", "disk", 1);
    SDL_setenv("SDL_DISKAUDIOFILE", speakers, 1);
    assert_non_null(realpath("examples/cheese/sounds/squeak.wav", wav));
    bind(rig, wav);
    assert_null(bk_sound_problem(rig->viewer.sound, 0));
    bk_transport_seek(&rig->viewer.deck.transport, 50);
    bk_transport_seek(&rig->viewer.deck.transport, 0);
    rig_play(rig, 10);
    assert_true(stays_silent(speakers, 16384));
    rig_play(rig, 1);
    assert_false(stays_silent(speakers, 16384));
    unlink(speakers);
}

static void a_missing_file_is_named(void **state) {
    test_rig *rig = *state;
    SDL_setenv("SDL_AUDIODRIVER", "dummy", 1);
    bind(rig, "absent.wav");
    rig_play(rig, 20);
    assert_non_null(strstr(bk_sound_problem(rig->viewer.sound, 0), "/absent.wav"));
    assert_null(bk_sound_problem(rig->viewer.sound, 1));
}

static void a_file_that_is_no_wav_is_named(void **state) {
    test_rig *rig = *state;
    SDL_setenv("SDL_AUDIODRIVER", "dummy", 1);
    bind(rig, "fight.boss");
    rig_play(rig, 20);
    assert_non_null(strstr(bk_sound_problem(rig->viewer.sound, 0), rig->path));
}

static int close_audio(void **state) {
    int status = rig_tear_down(state);
    SDL_Quit();
    return status;
}

#define SOUND_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, close_audio)

int main(void) {
    const struct CMUnitTest tests[] = {
        SOUND_TEST(a_cue_sounds_when_played_and_not_when_sought_past),
        SOUND_TEST(a_missing_file_is_named),
        SOUND_TEST(a_file_that_is_no_wav_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
