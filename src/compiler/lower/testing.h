/* What only a test can say, and the cues (see bk_cue) that a build with tests adds to other code.
 * In a game's build none of these emits anything. */
#ifndef BK_COMPILER_LOWER_TESTING_H
#define BK_COMPILER_LOWER_TESTING_H

#include "compiler/lower/values.h"

/** Goes to `label` if the condition of an `assert`, `invariant` or `until` holds, and shows the
 * test runner the values that it is made of. */
void bk_jump_if_check_holds(bk_coder *f, const bk_node *check, bk_label label);

/** Hears of each expression that is compiled while `f->check` is set. */
void bk_show_value(bk_coder *f, const bk_node *node, bk_value value);

/** Tells the test runner the low end of the `random` that is about to draw. */
void bk_cue_draw(bk_coder *f, const bk_type *type, bk_value low);

/** A call of `force`, on a named stream or with NULL the main one. */
bk_value bk_force(bk_coder *f, const bk_node *call, const bk_entity *stream);

/** Whether this code is a test's, and so awaits events rather than messages. */
bool bk_is_in_test(const bk_coder *f);

/** Compiles a test's `await`, which goes to `done` if the event comes. */
void bk_wait_for_event(bk_coder *f, const bk_node *node, bk_label done);

#endif
