/* The passes that deal with `test` blocks. lower/testing.h compiles what only a test can say. */
#ifndef BK_COMPILER_DECLARE_TESTS_H
#define BK_COMPILER_DECLARE_TESTS_H

#include "compiler/declare/declarations.h"

/** Takes the tests out of the declarations. In a build with tests, a bot stands in for each. */
void bk_declare_tests(bk_compiler *c);

/** Lists the tests in the program. In a build without them, it marks the acts that they call as
 * used instead. Call it once the entry points are compiled. */
void bk_define_tests(bk_compiler *c);

/** Whether a declaration is the bot that stands for a test. */
static inline bool bk_is_test_bot(const bk_node *node) {
    return node && node->kind == BK_NODE_BOT && node->a;
}

#endif
