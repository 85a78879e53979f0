/* Small random scripts that use most of the language. */
#ifndef BK_TESTS_CHECK_GENERATE_H
#define BK_TESTS_CHECK_GENERATE_H

#include "base/buffer.h"

/** With `marked`, each must_end block emits `entered` and `gone` with its line, and is otherwise
 * the same. A reroll draws from the stream `luck`, and changes nothing. */
void generate_script(bk_buffer *text, uint32_t seed, bool marked);

#endif
