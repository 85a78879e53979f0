/* Places and code, as a report names them. */
#ifndef BK_CHECK_REPORT_SOURCE_NAMES_H
#define BK_CHECK_REPORT_SOURCE_NAMES_H

#include "base/buffer.h"
#include "check/model/code_facts.h"

/** A position, with its file's path. */
bk_place bk_place_at(const bk_program *program, bk_position at);

/** Adds `file:line:column`. */
void bk_add_position(bk_buffer *buffer, const bk_program *program, bk_position at);

/** Adds a key with a place to an open JSON object, after a comma. */
void bk_add_json_place(bk_buffer *line, const char *key, const bk_place *at);

/** Adds the first line of a span's statement, in backquotes. */
void bk_add_statement(bk_buffer *buffer, const bk_program *program, const bk_span *span);

/** Whether an instruction comes from the user's files rather than the standard library. */
bool bk_is_own_code(const bk_program *program, uint32_t pc);

/** The variable that holds a word that the instruction at `pc` names, or NULL. */
const bk_variable *bk_variable_at(const bk_code_facts *code, uint32_t pc, bk_space space,
                                  bk_kinds kinds, uint32_t offset);

#endif
