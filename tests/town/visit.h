/* A visit to the example town, for tests. Each function fails the test if it cannot do its job. */
#ifndef BK_TESTS_VISIT_H
#define BK_TESTS_VISIT_H

#include "playback/session/session.h"

#include <bosskit/stage.h>

#include <stdarg.h>

#include <cmocka.h>

#define BK_PROBE "tests/town/parts/probe.boss"

/** A cmocka group's setup and teardown. */
int bk_load_town(void **state);
int bk_unload_town(void **state);

/** Ends any visit and starts another. `sets` ends with NULL. */
bk_session *bk_visit(const char *bot, bool looks, const char *const *sets);
#define BK_LOOK_AT(...) bk_visit(NULL, true, (const char *[]){__VA_ARGS__, NULL})

/** Runs until the end of this frame, and gives its picture. */
const bk_draw_list *bk_picture_of(uint32_t frame);

/** Whether an item's image has this file name. */
bool bk_has_image(const bk_item *item, const char *name);

#endif
