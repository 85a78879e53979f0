/* The loops over an image's lanes, tracks and kinds of bullet, written out: see runtime/frame.h. */
#include "playback/files/c_native.h"
#include "runtime/machine.h"

void bk_add_native_touch(bk_buffer *source, const bk_image *image, const char *prefix) {
    bk_buffer_print(source, "BK_TOUCH(%s) {\n    BK_BEGIN_TOUCH(%s);\n", prefix, prefix);
    for (uint32_t kind = 0; kind < bk_count_of(image, BK_SECTION_BULLETS); kind++)
        bk_buffer_print(source, "    BK_TOUCH_KIND(%s, %u);\n", prefix, kind);
    bk_buffer_print(source, "    return total;\n}\n\nBK_QUERIES(%s)\n\n", prefix);
}

static void add_pools(bk_buffer *out, const bk_image *image, const char *prefix) {
    bk_buffer_print(out, "\nBK_POOLS(%s) {\n    BK_BEGIN_POOLS();\n", prefix);
    for (uint32_t kind = 0; kind < bk_count_of(image, BK_SECTION_BULLETS); kind++)
        bk_buffer_print(out, "    BK_STEP_KIND(%s, %u);\n", prefix, kind);
    bk_buffer_add(out, "}\n");
}

static bool has_turns_in(const bk_actor_type *type, uint32_t lane) {
    return type->lane == lane && type->capacity && type->track_count;
}

/* Looks have their turns apart, and a lane of a stripped fight may have nobody left. */
static bool is_run(const bk_image *image, uint32_t lane) {
    const bk_lane_type *lanes = bk_section_of(image, BK_SECTION_LANES);
    const bk_actor_type *types = bk_section_of(image, BK_SECTION_TYPES);
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_TYPES); i++)
        if (types[i].lane == lane && types[i].capacity) return lanes[lane].realm != BK_REALM_LOOKS;
    return false;
}

static void add_lane(bk_buffer *out, const bk_image *image, const char *prefix, uint32_t lane) {
    const bk_actor_type *types = bk_section_of(image, BK_SECTION_TYPES);
    const bk_track_slot *slots = bk_section_of(image, BK_SECTION_TRACKS);
    bk_buffer_print(out, "\nBK_TRACKS(%s, %u) {\n    BK_BEGIN_TRACKS();\n", prefix, lane);
    bk_buffer_add(out, "    switch (BK_TYPE) {\n");
    for (uint32_t i = 0; i < bk_count_of(image, BK_SECTION_TYPES); i++) {
        if (!has_turns_in(&types[i], lane)) continue;
        bk_buffer_print(out, "    case %u:\n", i);
        for (uint32_t k = 0; k < types[i].track_count; k++)
            bk_buffer_print(out, "        BK_NAMED_TRACK(%s, %u);\n", prefix,
                            slots[types[i].first_track + k].offset);
        bk_buffer_add(out, "        break;\n");
    }
    bk_buffer_print(out, "    default: break;\n    }\n    return soonest;\n}\n\nBK_LANE(%s, %u)\n",
                    prefix, lane);
}

void bk_add_native_frame(bk_buffer *source, const bk_image *image, const char *prefix) {
    const uint32_t lanes = bk_count_of(image, BK_SECTION_LANES);
    bk_buffer_print(source, "\nBK_RESUME(%s)\n", prefix);
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (is_run(image, lane)) add_lane(source, image, prefix, lane);
    bk_buffer_print(source, "\nBK_ALL_LANES(%s) {\n    BK_BEGIN_LANES();\n", prefix);
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (is_run(image, lane))
            bk_buffer_print(source, "    BK_RUN_LANE(%s, %u);\n", prefix, lane);
    bk_buffer_add(source, "    return bots_ran;\n}\n");
    add_pools(source, image, prefix);
    bk_buffer_print(source, "\nBK_WHOLE_FRAME(%s)\n", prefix);
}
