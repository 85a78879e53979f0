#include "playback/files/memory_map.h"

#include "playback/files/c_export.h"
#include "playback/values/symbols.h"
#include "runtime/machine.h"

/* Starts a part's line, and gives its bytes. */
static size_t begin_part(FILE *out, size_t words) {
    fprintf(out, "%8zu  ", words * sizeof(uint32_t));
    return words * sizeof(uint32_t);
}

static size_t print_bullets(FILE *out, const bk_program *program) {
    const bk_image *image = program->image;
    const bk_bullet_type *types = bk_section_of(image, BK_SECTION_BULLETS);
    const uint32_t count = bk_count_of(image, BK_SECTION_BULLETS);
    size_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t end = i + 1 < count ? types[i + 1].offset : image->bullet_words;
        bytes += begin_part(out, end - types[i].offset);
        fprintf(out, "bullet %s, capacity: %u\n", bk_symbol_name(program, types[i].symbol),
                types[i].capacity);
    }
    return bytes;
}

static size_t print_actors(FILE *out, const bk_program *program) {
    const bk_image *image = program->image;
    const bk_actor_type *types = bk_section_of(image, BK_SECTION_TYPES);
    const bk_lane_type *lanes = bk_section_of(image, BK_SECTION_LANES);
    size_t bytes = 0;
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_TYPES); i++) {
        if (!types[i].capacity || lanes[types[i].lane].realm != BK_REALM_RULES) continue;
        bytes += begin_part(out, (size_t)types[i].capacity * types[i].words);
        fprintf(out, "actor %s, capacity: %u\n", bk_symbol_name(program, types[i].symbol),
                types[i].capacity);
    }
    return bytes;
}

void bk_print_memory_map(FILE *out, const bk_program *program) {
    const bk_image *image = program->image;
    size_t bytes = print_bullets(out, program);
    bytes += print_actors(out, program);
    bytes += begin_part(out, image->global_words);
    fputs("top-level variables\n", out);
    bytes += begin_part(out, 2 * (size_t)bk_event_room(image));
    fprintf(out, "the setting events: %u\n", image->event_words);
    begin_part(out, (bk_world_size(program, false) - bytes) / sizeof(uint32_t));
    fputs("the script's stack, and the runtime's own tables\n", out);
}
