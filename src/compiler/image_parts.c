#include "compiler/image_parts.h"

#include "runtime/machine.h"

#include <string.h>

void bk_take_apart(const bk_image *image, bk_section_part parts[BK_SECTION_COUNT]) {
    for (bk_section section = 0; section < BK_SECTION_COUNT; section++)
        parts[section] =
            (bk_section_part){bk_section_of(image, section), bk_count_of(image, section)};
}

bk_image *bk_put_together(bk_program *program, const bk_image *header,
                          const bk_section_part parts[BK_SECTION_COUNT]) {
    bk_image sized = *header;
    for (int i = 0; i < BK_SECTION_COUNT; i++) sized.sections[i].count = parts[i].count;
    bk_place_sections(&sized);
    bk_image *image = bk_allocate(&program->sources, sized.words * sizeof(uint32_t));
    *image = sized;
    for (int i = 0; i < BK_SECTION_COUNT; i++)
        if (parts[i].count)
            memcpy((uint32_t *)image + sized.sections[i].offset, parts[i].items,
                   (size_t)parts[i].count * bk_section_widths[i]);
    image->stamp = bk_image_stamp(image);
    return image;
}

void bk_place_sections(bk_image *header) {
    header->words = sizeof *header / sizeof(uint32_t);
    for (int i = 0; i < BK_SECTION_COUNT; i++) {
        header->sections[i].offset = header->words;
        header->words +=
            header->sections[i].count * (bk_section_widths[i] / (uint32_t)sizeof(uint32_t));
    }
}
