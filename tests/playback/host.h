/* For the tests of playback: arena.boss, and a game that does something different on every frame.
 */
#ifndef BK_TESTS_PLAYBACK_HOST_H
#define BK_TESTS_PLAYBACK_HOST_H

#include "playback/files/load.h"
#include "playback/session/session.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define BK_ARENA "tests/playback/arena.boss"

/** A cmocka group's setup and teardown, whose state is the arena's program. */
int bk_load_arena(void **state);
int bk_free_arena(void **state);

/* These fail the test if they cannot do as asked. */
bk_program *bk_compile_text(const char *text);
bk_session *bk_open(const bk_program *program, bk_session_def def);
bk_id bk_id_of(const bk_fight *fight, bk_name_kind kind, const char *name);

/** A session that follows another's recording, carried by text. */
bk_session *bk_open_recording(const bk_session *recorded, bk_session_def def);

/** A well-mixed number that depends on these two alone. */
uint32_t bk_noise(uint32_t seed, uint32_t index);

/** Gives the arena the inputs that `choice` stands for. */
void bk_play_host(bk_fight *fight, uint32_t choice);

/** Answers `ground`, in a way that its stand-in does not. */
void bk_answer_ground(void *context, bk_id id, bk_actor actor, const int32_t *args,
                      int32_t *result);

/** The first word of a variable. */
int32_t bk_word_of(const bk_fight *fight, const char *variable);

#endif
