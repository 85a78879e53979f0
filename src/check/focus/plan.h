/* What is followed, to judge some must_end blocks of one actor. Any plan is sound: a poor one only
 * proves less, or takes longer.
 *
 * A track is *near* a block while it runs the act that holds the block, or is about to.
 */
#ifndef BK_CHECK_FOCUS_PLAN_H
#define BK_CHECK_FOCUS_PLAN_H

#include "check/bounds/live_code.h"

enum { BK_MOST_WATCHED_BLOCKS = 16 };

/** A set of the plan's blocks, with a bit for each. */
typedef uint32_t bk_block_set;

#define BK_KEPT_ALWAYS UINT32_MAX
#define BK_KEPT_WITHIN_MOVE (1U << BK_MOST_WATCHED_BLOCKS) /* near a block that there cannot be */

typedef enum bk_role {
    BK_IN_BACKGROUND,
    BK_FOLLOWED,
    /* Only those that are spawned near a block. The others' acts must all run out. */
    BK_FOLLOWED_NEAR
} bk_role;

typedef struct bk_focus_plan {
    uint32_t owner;    /* the type that runs the blocks; it has one actor at most */
    bk_numbers blocks; /* spans */
    bk_role *roles;    /* by type */
    /* By word, and by type and word: the blocks near which its value is kept; or BK_KEPT_ALWAYS. */
    bk_block_set *globals, **fields;
    /* By type and word: a flag that is worth keeping always, if it has one value whenever a block
     * is entered. That often says why the block is safe, and costs little. */
    bool **flags;
} bk_focus_plan;

/** The one type whose only actor runs a block; or UINT32_MAX if there may be several. */
uint32_t bk_owner_of_block(const bk_live_code *live, uint32_t span);

/** Follows the owner and all that the conditions of the blocks' loops read. It also follows the
 * `meddlers`, and whoever spawns them. */
bk_focus_plan bk_plan_focus(bk_region *region, const bk_live_code *live, bk_numbers blocks,
                            bk_type_set meddlers);

/** The types that a plan follows all the time, though their actors come and go. That is dear. */
bk_type_set bk_crowd_of(const bk_live_code *live, const bk_focus_plan *plan);

/** A plan that keeps all the flags of another and nothing else, to learn which are worth it. */
bk_focus_plan bk_plan_survey(bk_region *region, const bk_live_code *live,
                             const bk_focus_plan *plan);

#endif
