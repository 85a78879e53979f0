/* What the arithmetic instructions and the math natives give for sums. Every value that the real
 * machine could give is among those of the result. */
#ifndef BK_CHECK_SYMBOLIC_OPERATIONS_H
#define BK_CHECK_SYMBOLIC_OPERATIONS_H

#include "check/symbolic/symbolic.h"
#include "runtime/natives.h"

enum { BK_MOST_NATIVE_ARGUMENTS = 16 };

/** b op c. If it divides, the caller has tested that c is not 0. */
bk_sum bk_operate_on_sums(bk_run *run, bk_opcode op, bk_sum b, bk_sum c);

/** Runs a native that depends on its arguments alone. False if it faults. It may change them. */
bool bk_math_on_sums(bk_run *run, bk_native native, bk_sum *arguments, bk_sum *results);

/** Gives the results that a native has already given in this run, for the same arguments. */
bool bk_recall_answer(const bk_run *run, bk_native native, const bk_sum *arguments,
                      bk_sum *results);

/** Keeps a native's results for bk_recall_answer. */
void bk_remember_answer(bk_run *run, bk_native native, const bk_sum *arguments,
                        const bk_sum *results);

/** A vague result of some arguments, which are committed. */
bk_sum bk_vague_result(bk_run *run, bk_bounds64 bounds, const bk_sum *arguments, uint32_t count);

/** For the geometry natives; false for any other. */
bool bk_geometry_on_sums(bk_run *run, bk_native native, bk_sum *arguments, bk_sum *results);

/** Whether the run has shown that `after` is strictly shorter than `before`. */
bool bk_surely_shortens(const bk_run *run, const bk_way *before, const bk_way *after);

#endif
