/* Tries the script's premises in real play, before a proof may rest on them. */
#ifndef BK_CHECK_GUIDED_PREMISES_H
#define BK_CHECK_GUIDED_PREMISES_H

#include "check/step/runner.h"
#include "check/support/budget.h"

typedef struct bk_doubted_premise {
    const bk_span *premise;
    int32_t frame; /* of a world from which it was never true again; -1 if it never was at all */
} bk_doubted_premise;

typedef struct bk_tested_premises {
    const bool *trusted; /* by pc, at the first instruction of each */
    BK_LIST(bk_doubted_premise) doubts;
} bk_tested_premises;

/** A premise is trusted if play has made it true, and could make it true again from each of a
 * sample of worlds, wherever the fight went on and kept testing it. That is evidence, and no proof.
 */
bk_tested_premises bk_test_premises(bk_region *region, const bk_model *model,
                                    const bk_saved_world *root, bk_budget *budget);

#endif
