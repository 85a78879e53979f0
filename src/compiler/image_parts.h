/* An image as separate sections, for those who write one or change its parts. */
#ifndef BK_COMPILER_IMAGE_PARTS_H
#define BK_COMPILER_IMAGE_PARTS_H

#include "compiler/program.h"

/** A section of an image that is being put together. */
typedef struct bk_section_part {
    const void *items;
    uint32_t count;
} bk_section_part;

/** Each of an image's sections. */
void bk_take_apart(const bk_image *image, bk_section_part parts[BK_SECTION_COUNT]);

/** An image of a header and these sections, in a program's memory. */
bk_image *bk_put_together(bk_program *program, const bk_image *header,
                          const bk_section_part parts[BK_SECTION_COUNT]);

/** Sets each section's offset, and the size of the whole, from the sections' counts. */
void bk_place_sections(bk_image *header);

#endif
