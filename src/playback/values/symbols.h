/* values/ reads and writes a script's names and values as text. Start here, with the names in a
 * program's image; value_text.h has the values. */
#ifndef BK_PLAYBACK_VALUES_SYMBOLS_H
#define BK_PLAYBACK_VALUES_SYMBOLS_H

#include "base/buffer.h"
#include "compiler/program.h"

/** The first entry of one of the image's sections. */
const void *bk_program_section(const bk_program *program, bk_section section);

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

/** Whether `name` is this symbol's full name. An actor kind's name does for those it extends. */
bool bk_has_full_name(const bk_program *program, bk_id id, const char *name);

/** The same, but only with the name of the kind that declares it, as bk_add_full_name writes it. */
bool bk_is_declared_as(const bk_program *program, bk_id id, const char *name);

/** Who an actor kind or a bot works for. */
bk_realm bk_realm_of(const bk_program *program, bk_id kind);

/** Its entry in `symbol_types`; NULL for a program that is only an image. */
const bk_type *bk_symbol_type(const bk_program *program, bk_id id);

#endif
