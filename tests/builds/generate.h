/* Random scripts that are full of what the optimiser works on: small functions, copies of structs
 * and arrays, loops over bullets, and crowds of actors and bullets that run the same act. */
#ifndef BK_TESTS_BUILDS_GENERATE_H
#define BK_TESTS_BUILDS_GENERATE_H

#include "base/buffer.h"

void generate_busy_script(bk_buffer *text, uint32_t seed);

#endif
