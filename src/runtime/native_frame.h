/* What a native fight's frame is written in: see frame.h. `fight` is the prefix of the fight's
 * names, and FIGHT_words is its image, which the C compiler reads as constants. */
#ifndef BK_RUNTIME_NATIVE_FRAME_H
#define BK_RUNTIME_NATIVE_FRAME_H

#include "runtime/frame.h"
#include "runtime/lean_pool.h"
#include "runtime/shots.h"

/* clang-format off */

#define BK_IMAGE_OF(fight) ((const bk_image *)fight##_words)
#define BK_ROW_OF(fight, type, section, index) \
    ((const type *)bk_section_of(BK_IMAGE_OF(fight), section) + (index))

/* ---- Turns ---- */

#define BK_RESUME(fight) \
    static inline int fight##_resume(bk_machine *m, int32_t *record, uint32_t offset) { \
        return bk_run_named_track(m, record, offset, fight##_run); \
    }

/* A lane's bk_tracks_runner, which has a case for each type. */
#define BK_TRACKS(fight, lane) \
    static inline int32_t fight##_tracks_##lane(bk_machine *m, int32_t *record, int32_t now)
#define BK_BEGIN_TRACKS() int32_t soonest = BK_NEVER; (void)m, (void)now
#define BK_TYPE ((uint32_t)record[BK_ACTOR_PLACE] % BK_MAX_TYPES)
#define BK_NAMED_TRACK(fight, offset) \
    if (record[(offset) + BK_TRACK_WAKE] <= now && !fight##_resume(m, record, offset)) return BK_NEVER; \
    if (record[(offset) + BK_TRACK_WAKE] < soonest) soonest = record[(offset) + BK_TRACK_WAKE]

#define BK_LANE(fight, lane) \
    static inline void fight##_lane_##lane(bk_machine *m, const bk_lane_type *type, \
                                           bk_lane_state *state, int32_t now) { \
        bk_run_short_lane(m, type, state, now, fight##_tracks_##lane); \
    }

#define BK_ALL_LANES(fight) static inline bool fight##_lanes(bk_machine *m, int32_t now)
#define BK_BEGIN_LANES() bool bots_ran = false; (void)m, (void)now
#define BK_RUN_LANE(fight, lane) \
    if (m->lanes[lane].soonest <= now && \
        !bk_run_lane(m, lane, BK_ROW_OF(fight, bk_lane_type, BK_SECTION_LANES, lane), now, &bots_ran, \
                     fight##_lane_##lane, fight##_relay)) \
        return bots_ran

#define BK_WHOLE_FRAME(fight) \
    static void fight##_frame(bk_machine *m) { \
        bk_run_frame_with(m, BK_IMAGE_OF(fight), fight##_lanes, fight##_pools); \
    }

/* ---- Bullets. Only in a BK_SMALL build does finding a pool cost much beside going through it. ---- */

#define BK_KIND_OF(fight, kind) BK_ROW_OF(fight, bk_bullet_type, BK_SECTION_BULLETS, kind)
#define BK_POOL_OF(fight, kind) (m->bullets + BK_KIND_OF(fight, kind)->offset)

#define BK_POOLS(fight) static inline void fight##_pools(bk_machine *m)
#define BK_BEGIN_POOLS() if (!BK_IS_SMALL) bk_step_bullets(m)
#define BK_STEP_KIND(fight, kind) \
    if (BK_IS_SMALL && BK_POOL_OF(fight, kind)[BK_POOL_COUNT]) \
        bk_lean_step(BK_POOL_OF(fight, kind), BK_KIND_OF(fight, kind), &m->bounds)

/* The arguments of `hits` or `absorb` are a circle and a range of kinds. */
#define BK_TOUCH(fight) \
    BK_ALWAYS_INLINE uint32_t fight##_touch(bk_machine *m, const int32_t *args, bool absorb)
#define BK_BEGIN_TOUCH(fight) \
    const uint32_t kinds = (uint32_t)args[3]; \
    uint32_t total = 0; \
    (void)m, (void)absorb, (void)kinds
#define BK_TOUCH_KIND(fight, kind) \
    if (bk_in_range(kinds, kind) && BK_POOL_OF(fight, kind)[BK_POOL_COUNT]) \
        total += bk_lean_touch(BK_POOL_OF(fight, kind), BK_KIND_OF(fight, kind), absorb, args)

#define BK_QUERY(fight, name, absorb) \
    BK_ALWAYS_INLINE bk_fault_kind fight##_##name(bk_machine *m, const int32_t *args, int32_t *result) { \
        if (!BK_IS_SMALL || !BK_IS_CONSTANT(args[3])) return bk_native_##name(m, args, result); \
        *result = (int32_t)fight##_touch(m, args, absorb); \
        return BK_FAULT_NONE; \
    }
#define BK_QUERIES(fight) BK_QUERY(fight, hits, false) BK_QUERY(fight, absorb, true)

/* clang-format on */

#endif
