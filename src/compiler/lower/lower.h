/* lower/ turns bodies into instructions. It resolves names, checks types and writes code in a
 * single pass, because a body has no one typing: `self.hp` may be an int for one kind of actor and
 * a num for another. So a function is compiled once for each kind, mode and set of `act` arguments
 * that it is used with. Each such copy is an instance.
 *
 * Start with bk_coder and bk_value in coder.h. Then follow bk_compile_instance (specialize.c) to
 * bk_block (stmt/statements.c) and bk_expression (expr/expressions.c). The way in from compile.c is
 * passes.h.
 *
 * Expressions, statements and instances all call one another, so the files of lower/, expr/,
 * stmt/ and bullets/ include this header, which gathers the others. */
#ifndef BK_COMPILER_LOWER_LOWER_H
#define BK_COMPILER_LOWER_LOWER_H

#include "compiler/lower/bullets/bullets.h"
#include "compiler/lower/coder.h"
#include "compiler/lower/expr/calls.h"
#include "compiler/lower/expr/expressions.h"
#include "compiler/lower/expr/terms.h"
#include "compiler/lower/instances.h"
#include "compiler/lower/name_uses.h"
#include "compiler/lower/stmt/statements.h"
#include "compiler/lower/testing.h"
#include "compiler/lower/values.h"
#include "compiler/lower/warnings.h"

#endif
