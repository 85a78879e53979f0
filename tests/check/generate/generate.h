/* Small random scripts that use most of the language, for holding one method of checking against
 * another. Each script has the core topics and a few of the others. topic.h says how to add one.
 */
#ifndef BK_TESTS_CHECK_GENERATE_GENERATE_H
#define BK_TESTS_CHECK_GENERATE_GENERATE_H

#include "base/buffer.h"

/** A set of topics, with a bit for each. */
typedef uint64_t topic_set;

/** Adds a script to `text`, and returns its topics. With `marked`, each must_end block emits
 * `entered` and `gone` with its line, and the script is otherwise the same. */
topic_set generate_script(bk_buffer *text, uint32_t seed, bool marked);

/** The same, for a script that has at least these topics. */
topic_set generate_script_on(bk_buffer *text, uint32_t seed, bool marked, topic_set wanted);

/** The set of just the topic with this name; empty if there is none. */
topic_set topic_named(const char *name);

/** The name of the topic with this bit, or NULL past the last. */
const char *topic_name(uint32_t bit);

/** Whether the topic with this bit turns up in scripts that do not ask for it. */
bool topic_is_usual(uint32_t bit);

#endif
