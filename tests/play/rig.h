/* A viewer with no window, fed the events that its window would give it. */
#ifndef BK_TESTS_PLAY_RIG_H
#define BK_TESTS_PLAY_RIG_H

#include "viewer/viewer.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct test_rig {
    bk_viewer viewer;
    bk_program *program;
    bk_session *session;
    char folder[256], path[300]; /* of the script that rig_save writes */
} test_rig;

/* A cmocka test whose state is a rig. */
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, rig_tear_down)
int rig_set_up(void **state);
int rig_tear_down(void **state);

void rig_save(test_rig *rig, const char *text);
void rig_open(test_rig *rig, const char *path, bk_session_def def);
void rig_open_text(test_rig *rig, const char *text);

void rig_key(test_rig *rig, SDL_Scancode key, bool down);
void rig_tap(test_rig *rig, SDL_Scancode key);

/* Lets the time of this many frames pass. */
void rig_play(test_rig *rig, int frames);

/* One word of a top-level variable, or of "Actor.name" in the first such actor. */
int32_t rig_word(const test_rig *rig, const char *name, int index);

/* The hash of a run with no viewer and no looks, after this many frames. */
uint64_t headless_hash(const bk_program *program, bk_session_def def, uint32_t frames);

#endif
