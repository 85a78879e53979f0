/* The depfile that `bosskit build` writes for make, ninja and CMake. */
#ifndef BK_PLAYBACK_FILES_MAKE_RULE_H
#define BK_PLAYBACK_FILES_MAKE_RULE_H

#include "compiler/program.h"

/** Adds a rule by which `target` depends on each file that the program was built from. */
void bk_add_make_rule(bk_buffer *rule, const char *target, const bk_program *program);

#endif
