/* Sizes a world, and makes one in the host's memory. */
#include "runtime/coast.h"
#include "runtime/fixed.h"
#include "runtime/native_fight.h"
#include "runtime/random.h"
#include "runtime/scheduler.h"
#include "runtime/shots.h"
#include "runtime/vm.h"

typedef char machine_fits_in_fight[sizeof(bk_machine) <= sizeof(bk_fight) ? 1 : -1];

/* Where each part starts, in words. The verifier's limits keep these far from overflow. */
typedef struct world_layout {
    uint32_t streams, pools, lanes, lane_words, dozer_words, events, heap, bullets, end;
} world_layout;

#define SEAL 0xB055F167U
#define WORDS_OF(type) ((uint32_t)(sizeof(type) / sizeof(uint32_t)))

static world_layout lay_out(const bk_image *image, bool looks) {
    enum { CACHE_LINE = 16 };
    world_layout at;
    at.streams = WORDS_OF(bk_world);
    at.pools = at.streams + image->streams * BK_STREAM_WORDS;
    at.lanes = at.pools + bk_count_of(image, BK_SECTION_TYPES) * WORDS_OF(bk_pool_state);
    at.lane_words = at.lanes + bk_count_of(image, BK_SECTION_LANES) * WORDS_OF(bk_lane_state);
    at.dozer_words = at.lane_words + (looks ? image->lane_words : image->rule_lane_words);
    at.events = at.dozer_words + image->dozer_words;
    at.heap = at.events + 2 * bk_event_room(image);
    at.bullets = at.heap + (looks ? image->heap_words : image->rule_words) + image->reach;
    at.bullets = (at.bullets + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    at.end = at.bullets + image->bullet_words;
    return at;
}

static size_t world_size(const bk_image *image, bool looks) {
    return (size_t)lay_out(image, looks).end * sizeof(uint32_t);
}

/* The code of a native fight, if that is what the host gave as its image. */
static const bk_native_code *native_code_of(const bk_def *def) {
    const bk_native_fight *fight = def->image;
    if (!fight || def->image_size < sizeof *fight || !bk_can_be_native(fight)) return NULL;
    return fight->magic == BK_NATIVE_MAGIC && fight->self == fight ? fight->code : NULL;
}

/* Gives the image of a def. Unless `wholly`, only its header is checked. */
static bk_status find_image(const bk_def *def, bool wholly, const bk_image **image) {
    if (!def->image) return BK_ERROR_NULL;
    const bk_native_code *native = native_code_of(def);
    *image = native ? native->image : def->image;
    if (native) {
        if (((const bk_native_fight *)def->image)->version != BK_IMAGE_VERSION ||
            native->machine_size != sizeof(bk_machine))
            return BK_ERROR_IMAGE_VERSION;
        bool runs = bk_is_supported(*image) && (BK_IS_SMALL || !native->small);
        return runs || !wholly ? BK_OK : BK_ERROR_UNSUPPORTED;
    }
#ifdef BK_NATIVE_ONLY
    return BK_ERROR_UNSUPPORTED;
#else
    return (wholly ? bk_verify : bk_verify_header)(def->image, def->image_size);
#endif
}

size_t bk_memory_size(const bk_def *def) {
    const bk_image *image = NULL;
    if (!def || find_image(def, false, &image) != BK_OK) return 0;
    return world_size(image, def->looks);
}

static void point_into_image(bk_machine *m, const bk_image *image) {
    m->image = image;
    m->code = m->listing = bk_section_of(image, BK_SECTION_CODE);
    m->code_count = bk_count_of(image, BK_SECTION_CODE);
#ifndef BK_NATIVE_ONLY
    m->optimised = bk_section_of(image, BK_SECTION_OPTIMISED);
    m->entries = bk_section_of(image, BK_SECTION_ENTRIES);
    m->run = bk_interpret_optimised;
    m->run_frame = bk_run_frame;
#endif
#if !defined(BK_SMALL) && !defined(BK_NATIVE_ONLY)
    if (!bk_count_of(image, BK_SECTION_OPTIMISED)) m->run = bk_interpret;
#endif
    m->constants = bk_section_of(image, BK_SECTION_CONSTANTS);
    m->symbols = bk_section_of(image, BK_SECTION_SYMBOLS);
    m->types = bk_section_of(image, BK_SECTION_TYPES);
    m->track_slots = bk_section_of(image, BK_SECTION_TRACKS);
    m->lane_types = bk_section_of(image, BK_SECTION_LANES);
    m->bullet_types = bk_section_of(image, BK_SECTION_BULLETS);
    m->type_count = bk_count_of(image, BK_SECTION_TYPES);
    m->lane_count = bk_count_of(image, BK_SECTION_LANES);
    m->bullet_count = bk_count_of(image, BK_SECTION_BULLETS);
    m->bounds.left = m->bounds.top = bk_num_sub(0, image->margin);
    m->bounds.right = bk_num_add(image->field_width, image->margin);
    m->bounds.bottom = bk_num_add(image->field_height, image->margin);
    while (image->heap_words >> m->address_bits) m->address_bits++;
    m->address_mask = ((1U << m->address_bits) - 1) | BK_BY_NUMBER; /* which no address has */
}

static void make_world(bk_machine *m, const bk_def *def) {
    world_layout at = lay_out(m->image, def->looks);
    int32_t *words = def->memory;
    /* Pools may be large, and so only their headers are set. In a BK_SMALL build those are zero. */
    bk_zero_words(words, BK_IS_SMALL ? at.end : at.bullets);
    m->world = def->memory;
    m->streams = (uint32_t *)words + at.streams;
    m->pools = (void *)(words + at.pools);
    m->lanes = (void *)(words + at.lanes);
    m->lane_words = words + at.lane_words;
    if (!BK_IS_SMALL && m->image->dozer_words) m->dozer_words = words + at.dozer_words;
    m->events = words + at.events;
    m->heap = words + at.heap;
    m->bullets = words + at.bullets;
    m->heap_limit = def->looks ? m->image->heap_words : m->image->rule_words;
    m->world->stamp = m->image->stamp;
    m->world->looks = def->looks;
    m->world->stand_ins = def->stand_ins;
    for (uint32_t lane = 0; lane < m->lane_count; lane++) m->lanes[lane].soonest = BK_NEVER;
    bk_seed_streams(m, def->seed);
    for (uint32_t kind = 0; !BK_IS_SMALL && kind < m->bullet_count; kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        bk_pool_init(&pool);
    }
}

static bk_status check_def(const bk_def *def, const bk_image **image) {
    if (!def) return BK_ERROR_NULL;
    bk_status status = find_image(def, true, image);
    if (status != BK_OK) return status;
    if (!def->memory) return BK_ERROR_NULL;
    if (bk_misaligned(def->memory)) return BK_ERROR_MISALIGNED;
    if (def->memory_size < world_size(*image, def->looks)) return BK_ERROR_TOO_SMALL;
    if (!bk_has_kernel(def->kernel) || (BK_IS_SMALL && def->looks)) return BK_ERROR_UNSUPPORTED;
    if (def->stand_ins && (*image)->features & BK_FEATURE_LOST_STAND_INS)
        return BK_ERROR_UNSUPPORTED;
    return BK_OK;
}

bk_status bk_init(bk_fight *fight, const bk_def *def) {
    if (!fight) return BK_ERROR_NULL;
    bk_machine *m = bk_machine_of(fight);
    const bk_image *image = NULL;
    bk_status status = check_def(def, &image);
    /* After a failure, a fight that was running carries on, and any other reads as not set up. */
    if (status != BK_OK && m->seal == SEAL) return status;
    for (size_t i = 0; i < sizeof *fight; i++) ((unsigned char *)fight)[i] = 0;
    if (status != BK_OK) return status;
    m->seal = SEAL;
    m->kernel = def->kernel == BK_KERNEL_BEST ? bk_best_kernel() : def->kernel;
    m->lane = BK_NO_LANE;
    point_into_image(m, image);
    if (bk_can_coast(m->kernel, &m->bounds)) m->coasts = true;
    const bk_native_code *native = native_code_of(def);
    if (native) {
        m->run = native->run;
        m->run_frame = native->run_frame;
    }
    make_world(m, def);
    bk_begin_work(m, false);
    if (m->image->defaults) bk_call(m, 0, m->image->defaults, NULL, 0, NULL);
    m->hooks = def->hooks;
    return (bk_status)m->world->status;
}
