/* Questions one world of a large fight: can its goals still be reached? */
#ifndef BK_CHECK_GUIDED_SUSPECT_H
#define BK_CHECK_GUIDED_SUSPECT_H

#include "check/guided/playouts.h"

/** How one way of playing has done from the start of the fight. */
typedef struct bk_suspect_form {
    uint32_t tries, wins;
    int32_t longest_win;
} bk_suspect_form;

typedef struct bk_inquiry {
    bk_region *region;
    bk_trials trials;
    const bk_saved *opening; /* the fight just after it began */
    bk_suspect_form *forms;  /* of the host, and then of each guide */
    int32_t *longest_stay;   /* by span: the most frames after which a block has been left */
    bool has_won;            /* in any walk or trial */
    bool opening_questioned;
    bool from_opening; /* the last finding is about the opening, not the world in question */
} bk_inquiry;

/* Each fills in all of a finding but its moves, if it returns true. */

/** About an instance that has lasted `age` frames. */
bool bk_question_block(bk_inquiry *inquiry, const bk_saved *world, uint32_t instance, int32_t age,
                       bk_finding *finding);

/** About `won`, or about any ending in a script that has no `won`. */
bool bk_question_fight(bk_inquiry *inquiry, const bk_saved *world, bk_finding *finding);

/** The `winnable while` that holds in the runner's world with quiet inputs, from 1; or 0. */
uint32_t bk_quiet_condition(bk_runner *runner);

#endif
