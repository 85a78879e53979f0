/* Turns a user's file into a program, and finds names in it. */
#ifndef BK_PLAYBACK_LOAD_H
#define BK_PLAYBACK_LOAD_H

#include "compiler/program.h"
#include "playback/buffer.h"

/** Compiles a script or a BulletML file. On failure returns NULL, and adds messages that are ready
 * to print to `errors`. Free the result with bk_free_program. */
bk_program *bk_load_program(const char *path, bk_buffer *errors);

/** How many ids there are, counting BK_NO_ID. */
uint32_t bk_symbol_count(const bk_program *program);

const bk_symbol *bk_symbol_at(const bk_program *program, bk_id id);

/** A symbol's own name, such as "hp"; "" for BK_NO_ID. */
const char *bk_symbol_name(const bk_program *program, bk_id id);

/** Adds its name with its actor's, such as "Golem.hp". */
void bk_add_full_name(bk_buffer *buffer, const bk_program *program, bk_id id);

/** Like bk_find. If there is no such name, or several, `problem` says so and offers others.
 * `flags`, unless 0, are the BK_IS_... of which it must have one. `noun` is such as "param". */
bk_id bk_find_symbol(const bk_program *program, bk_name_kind kind, uint32_t flags, const char *noun,
                     const char *name, bk_problem *problem);

#endif
