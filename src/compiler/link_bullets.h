/* The part of linking that lays out the bullets: each kind's columns, and how it will be moved and
 * searched. */
#ifndef BK_COMPILER_LINK_BULLETS_H
#define BK_COMPILER_LINK_BULLETS_H

#include "compiler/declare/declarations.h"

/** The image's two sections on bullets. */
typedef struct bk_bullet_tables {
    bk_bullet_type *types; /* one for each kind that can be fired */
    bk_extras *extras;     /* for those kinds that have any */
    uint32_t extras_count;
    uint64_t pool_words; /* that all the pools take in a world; it may be too many */
} bk_bullet_tables;

/** It needs the linked code and kinds of actor, to see whether grids are worth their room. */
bk_bullet_tables bk_lay_out_bullets(bk_compiler *c, const bk_instruction *code,
                                    const bk_actor_type *actors);

#define BK_MODEST_FIELD (BK_NEAR_LIMIT / 2)

/** Whether the field and its margin are each under that, so that no bullet can wrap round into the
 * field. Only then is a kind of bullet marked as plain. */
bool bk_has_modest_field(const bk_image *header);

#endif
