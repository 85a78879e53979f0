/* What compile.c calls in lower/, in this order. lower.h says how the folder works. */
#ifndef BK_COMPILER_LOWER_PASSES_H
#define BK_COMPILER_LOWER_PASSES_H

#include "compiler/declare/declarations.h"

/** Names the functions that the compiler itself provides, such as `len`. */
void bk_declare_builtins(bk_compiler *c);

/** Names those that only a test may call, such as `force`. */
void bk_declare_test_builtins(bk_compiler *c);

/** Compiles the functions that the runtime calls, and from them all that can run. */
void bk_compile_entry_points(bk_compiler *c);

/** Checks that each event, act and ending that a test asks about exists. */
void bk_check_cues(bk_compiler *c);

/** Checks the types in the script's own functions that nothing calls. */
void bk_check_unused(bk_compiler *c);

/** Compiles `c->query`. NULL after a syntax error in it. */
bk_instance *bk_compile_query(bk_compiler *c);

#endif
