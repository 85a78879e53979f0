/* The only way from declare/ up to lower/. A declaration may hold expressions, as in `[int; n * 2]`
 * or `var hp = full()`, and only lower/ can work those out. It defines these functions, in
 * const_eval.c. In each, `scope` is the kind whose members the expression sees, or NULL. */
#ifndef BK_COMPILER_DECLARE_CONSTANTS_H
#define BK_COMPILER_DECLARE_CONSTANTS_H

#include "compiler/declare/declarations.h"

/** The words of an expression that must be known while the script is built, converted to `type`.
 * Returns NULL after an error, or if it needs a constant that an abstract kind leaves open. */
const int32_t *bk_evaluate_constant(bk_compiler *c, bk_kind *scope, const bk_node *expression,
                                    const bk_type *type);

/** The type of a variable's initial value, which need not be constant. It makes no code. */
const bk_type *bk_type_of_initial_value(bk_compiler *c, bk_kind *scope, const bk_node *expression);

/** The type that an array's size names, as `Side` does in `[int; Side]`; NULL if it is a value. */
const bk_type *bk_type_named_by_size(bk_compiler *c, bk_kind *scope, const bk_node *size);

#endif
