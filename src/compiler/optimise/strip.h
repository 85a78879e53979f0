/* The state that the parts of bk_strip share. */
#ifndef BK_COMPILER_OPTIMISE_STRIP_H
#define BK_COMPILER_OPTIMISE_STRIP_H

#include "compiler/optimise/routine.h"

/* An image in pieces, each a copy that may be changed. */
typedef struct bk_stripper {
    bk_optimiser *o;
    bk_image header;
    bk_section_part parts[BK_SECTION_COUNT];
    bk_instruction *listing;
    uint32_t listing_count;
    bk_actor_type *types;
    uint32_t type_count;
} bk_stripper;

/** Replaces a section with a copy, and gives that. */
void *bk_own_section(bk_stripper *s, bk_section section);

/** Whether a type's actors take part in a stripped fight. */
bool bk_type_is_kept(const bk_stripper *s, uint32_t type);

/** Cuts the symbols, shapes, constants and strings down to what the code that is left needs. */
void bk_strip_tables(bk_stripper *s);

#endif
