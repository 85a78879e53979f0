/* One script at a time on a stage, for tests. */
#ifndef BK_TESTS_STAGE_SCENE_H
#define BK_TESTS_STAGE_SCENE_H

#include <bosskit/stage.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/** Ends the last fight and starts this script, as if it were a file in tests/stage. */
bk_fight *open_script(const char *text);

/** Runs on until `frame` has run, and draws. Fails on any fault, in the looks too. */
const bk_draw_list *draw_frame(uint32_t frame);

/** Draws the fight as it is. */
const bk_draw_list *draw_now(uint32_t flags);

/** The `index`th item of a kind in a layer, or NULL. */
const bk_item *find_item(const bk_draw_list *list, bk_item_kind kind, int32_t layer,
                         uint32_t index);

uint32_t count_items(const bk_draw_list *list, bk_item_kind kind, int32_t layer);

/** A cmocka teardown. */
int close_script(void **state);

#endif
