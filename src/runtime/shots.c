#include "runtime/shots.h"

#include "runtime/actors.h"
#include "runtime/anchors.h"
#include "runtime/coast.h"
#include "runtime/fixed.h"
#include "runtime/lean_pool.h"
#include "runtime/tracks.h"

/* Removing an actor runs its defers, which must not happen in the middle of a pool's step. So an
 * actor whose bullet has gone is put on the chain `lost_bullets`, and removed afterwards. */
static void owner_moved(void *context, uint32_t owner, int32_t row) {
    bk_machine *m = context;
    if (owner >= m->heap_limit) return;
    int32_t *bullet = &m->heap[owner + BK_ACTOR_BULLET];
    if (row >= 0) {
        *bullet = (*bullet & ~BK_ROW_MASK) | row;
    } else {
        *bullet = ~(int32_t)m->lost_bullets;
        m->lost_bullets = owner;
    }
}

BK_ALWAYS_INLINE bk_pool pool_of_type(const bk_machine *m, const bk_bullet_type *type) {
    bk_owner_moved *moved = BK_IS_SMALL ? NULL : owner_moved;
    return (bk_pool){m->bullets + type->offset, type, m->kernel, m->world->now, moved, (void *)m};
}

bk_pool bk_pool_of(const bk_machine *m, uint32_t kind) {
    return pool_of_type(m, &m->bullet_types[kind]);
}

void bk_shoot_unobserved(bk_machine *m, const bk_bullet_type *type, const int32_t at[2],
                         int32_t angle, int32_t speed) {
    if (bk_is_lean(type)) {
        (void)bk_lean_fire(m->bullets + type->offset, type, at, angle, speed, m->world->now);
    } else {
        bk_pool pool = pool_of_type(m, type);
        bk_pool_fire(&pool, at[0], at[1], angle, speed, 0);
    }
}

static void tell_of_shot(const bk_machine *m, const bk_bullet_type *type, const int32_t shot[4]) {
    bk_tell(m, BK_NOTE_FIRE, type->symbol, bk_handle_of(m, m->running->self), shot, 4);
}

void bk_shoot(bk_machine *m, const bk_bullet_type *type, const int32_t at[2], int32_t angle,
              int32_t speed) {
    const int32_t shot[] = {at[0], at[1], angle, speed};
    const bool has_room = (uint32_t)m->bullets[type->offset + BK_POOL_COUNT] < type->capacity;
    bk_shoot_unobserved(m, type, at, angle, speed);
    if (has_room) tell_of_shot(m, type, shot);
}

int32_t bk_fire(bk_machine *m, const int32_t *shot, uint32_t owner) {
    const uint32_t kind = (uint32_t)shot[0];
    if (kind >= m->bullet_count) return -1;
    const bk_pool pool = pool_of_type(m, &m->bullet_types[kind]);
    const int32_t row = pool.words[BK_POOL_COUNT];
    if (bk_is_lean(pool.type))
        bk_shoot_unobserved(m, pool.type, shot + 1, shot[3], shot[4]);
    else
        bk_pool_fire(&pool, shot[1], shot[2], shot[3], shot[4], owner);
    if ((uint32_t)row >= pool.type->capacity) return -1;
    if (m->hooks.observe) tell_of_shot(m, pool.type, shot + 1);
    return (int32_t)(kind << BK_ROW_BITS) | row;
}

void bk_fire_act(bk_machine *m, const int32_t *shot, uint32_t count, uint32_t function,
                 int32_t result[2]) {
    int32_t bullet = -1;
    uint32_t actor = 0;
    if ((uint32_t)shot[0] < m->bullet_count) {
        const bk_actor_type *type = &m->types[m->bullet_types[shot[0]].actor_type];
        actor = type->track_count ? bk_create(m, (uint32_t)(type - m->types)) : 0;
        bullet = bk_fire(m, shot, actor);
        if (actor) {
            m->heap[actor + BK_ACTOR_BULLET] = bullet;
            bk_copy_words(&m->heap[actor + BK_ACTOR_POS], shot + 1, 2);
            bk_begin_track(m, actor, actor + m->track_slots[type->first_track].offset, function,
                           shot + BK_SHOT_WORDS, count - BK_SHOT_WORDS, bk_later(m, 1));
            if (bullet < 0) bk_destroy(m, actor);
        }
    }
    result[0] = bullet;
    result[1] = (int32_t)bk_handle_of(m, actor);
}

bool bk_locate_bullet(bk_machine *m, uint32_t actor) {
    uint32_t bullet = (uint32_t)m->heap[actor + BK_ACTOR_BULLET];
    if (bullet >> BK_ROW_BITS >= m->bullet_count) return false;
    bk_pool pool = bk_pool_of(m, bullet >> BK_ROW_BITS);
    return bk_pool_locate(&pool, bullet & BK_ROW_MASK, &m->heap[actor + BK_ACTOR_POS]);
}

void bk_disown_bullet(bk_machine *m, uint32_t actor) {
    uint32_t bullet = (uint32_t)m->heap[actor + BK_ACTOR_BULLET];
    if (bullet >> BK_ROW_BITS >= m->bullet_count) return;
    bk_pool pool = bk_pool_of(m, bullet >> BK_ROW_BITS);
    bk_pool_disown(&pool, bullet & BK_ROW_MASK);
}

/* The pool of the bullet that a native's arguments start with; false if they name none. */
BK_ALWAYS_INLINE bool find_pool(const bk_machine *m, int32_t bullet, int32_t value, bk_pool *pool) {
    if ((uint32_t)bullet >> BK_ROW_BITS >= m->bullet_count || (uint32_t)value > BK_BULLET_AGE)
        return false;
    *pool = bk_pool_of(m, (uint32_t)bullet >> BK_ROW_BITS);
    return true;
}

bk_fault_kind bk_native_bullet_get(bk_machine *m, const int32_t *args, int32_t *result) {
    bk_pool pool;
    bool found = find_pool(m, args[0], args[1], &pool);
    *result =
        found ? bk_pool_get(&pool, (uint32_t)args[0] & BK_ROW_MASK, (bk_bullet_value)args[1]) : 0;
    return BK_FAULT_NONE;
}

#define CHANGE_NATIVE(name, value, call)                                                           \
    bk_fault_kind bk_native_bullet_##name(bk_machine *m, const int32_t *args, int32_t *result) {   \
        bk_pool pool;                                                                              \
        uint32_t row = (uint32_t)args[0] & BK_ROW_MASK;                                            \
        (void)result;                                                                              \
        if (find_pool(m, args[0], value, &pool)) (call);                                           \
        return BK_FAULT_NONE;                                                                      \
    }

/* NOLINTBEGIN(readability-non-const-parameter): all natives have one signature */
CHANGE_NATIVE(set, args[1], bk_pool_set(&pool, row, (bk_bullet_value)args[1], args[2]))
CHANGE_NATIVE(change_to, BK_IS_SMALL ? -1 : args[1],
              bk_pool_change_to(&pool, row, (bk_bullet_value)args[1], args[2], args[3]))
CHANGE_NATIVE(change_by, BK_IS_SMALL ? -1 : args[1],
              bk_pool_change_by(&pool, row, (bk_bullet_value)args[1], args[2], args[3]))
CHANGE_NATIVE(vanish, 0, bk_pool_vanish(&pool, row))
/* NOLINTEND(readability-non-const-parameter) */

/* A kind's rows are counted as the loop enters it, so the loop does not meet what it fires. */
bk_fault_kind bk_native_next_bullet(bk_machine *m, const int32_t *args, int32_t *result) {
    uint32_t kinds = (uint32_t)args[2];
    uint32_t kind = args[0] < 0 ? BK_RANGE_FIRST(kinds) : (uint32_t)args[0] >> BK_ROW_BITS;
    uint32_t from = args[0] < 0 ? 0 : ((uint32_t)args[0] & BK_ROW_MASK) + 1;
    int32_t rows = args[1];
    for (; kind < m->bullet_count && bk_in_range(kinds, kind); kind++, from = 0) {
        bk_pool pool = bk_pool_of(m, kind);
        if (from == 0) rows = (int32_t)bk_pool_rows(&pool);
        int32_t row = bk_pool_next(&pool, from);
        if (row < 0 || row >= rows) continue;
        result[0] = (int32_t)(kind << BK_ROW_BITS) | row;
        result[1] = rows;
        return BK_FAULT_NONE;
    }
    result[0] = -1;
    result[1] = 0;
    return BK_FAULT_NONE;
}

typedef enum pool_job {
    COUNT_TOUCHING = BK_TOUCH_COUNT,
    ABSORB = BK_TOUCH_ABSORB,
    GRAZE = BK_TOUCH_GRAZE,
    COUNT_ALL,
    CLEAR
} pool_job;

BK_NEVER_INLINE uint32_t do_general_job(const bk_machine *m, pool_job job,
                                        const bk_bullet_type *type, const int32_t *circle) {
    bk_pool pool = pool_of_type(m, type);
    if (job != CLEAR) return bk_pool_touch(&pool, (bk_touch)job, circle[0], circle[1], circle[2]);
    bk_pool_clear(&pool);
    return 0;
}

BK_INLINE_FOR_SPEED int32_t over_kinds(const bk_machine *m, pool_job job, uint32_t kinds,
                                       const int32_t *circle) {
    const uint32_t first = BK_RANGE_FIRST(kinds);
    uint32_t total = 0, left = BK_RANGE_COUNT(kinds);
    if (first + left > m->bullet_count) return 0;
    for (const bk_bullet_type *type = m->bullet_types + first; left; left--, type++) {
        int32_t *pool = m->bullets + type->offset;
        if (!pool[BK_POOL_COUNT]) continue;
        if (job <= ABSORB && bk_is_lean(type))
            total += bk_lean_touch(pool, type, job == ABSORB, circle);
        else if (job == COUNT_ALL)
            total += (uint32_t)pool[BK_POOL_COUNT] - (uint32_t)pool[BK_POOL_VANISHED];
        else if (job == CLEAR && bk_is_lean(type))
            bk_lean_clear(pool, type);
        else if (!BK_IS_SMALL)
            total += do_general_job(m, job, type, circle);
    }
    return (int32_t)total;
}

#define QUERY_NATIVE(name, job, kinds)                                                             \
    bk_fault_kind bk_native_##name(bk_machine *m, const int32_t *args, int32_t *result) {          \
        int32_t total = over_kinds(m, job, (uint32_t)args[kinds], args);                           \
        if ((job) != CLEAR) *result = total;                                                       \
        return BK_FAULT_NONE;                                                                      \
    }

QUERY_NATIVE(hits, COUNT_TOUCHING, 3)
QUERY_NATIVE(absorb, ABSORB, 3)
QUERY_NATIVE(grazes, GRAZE, 3)
QUERY_NATIVE(count_bullets, COUNT_ALL, 0)
QUERY_NATIVE(clear, CLEAR, 0)

BK_NEVER_INLINE void step_general_pool(bk_machine *m, const bk_bullet_type *type, uint32_t rows) {
    bk_pool pool = pool_of_type(m, type);
    bk_pool_step(&pool, &m->bounds, rows);
}

BK_HOT void bk_step_bullets(bk_machine *m) {
    const bk_bullet_type *type = m->bullet_types;
    if (!BK_IS_SMALL) m->lost_bullets = 0;
    for (uint32_t left = m->bullet_count; left--; type++) {
        int32_t *pool = m->bullets + type->offset;
        if (!pool[BK_POOL_COUNT]) continue;
        if (bk_is_lean(type)) {
            bk_lean_step(pool, type, &m->bounds);
            continue;
        }
        uint32_t rows = BK_LIKELY(m->coasts) ? bk_coast(pool, type, m->kernel, &m->bounds)
                                             : (uint32_t)pool[BK_POOL_COUNT];
        if (rows) step_general_pool(m, type, rows);
    }
    if (BK_IS_SMALL) return;
    if (m->image->features & BK_FEATURE_SETTLES) bk_settle_extras(m);
    if (m->lost_bullets) bk_remove_lost_actors(m);
}

void bk_remove_lost_actors(bk_machine *m) {
    uint32_t actor = m->lost_bullets;
    while (actor && actor < m->heap_limit && m->heap[actor + BK_ACTOR_HANDLE] && !m->halted) {
        uint32_t next = ~(uint32_t)m->heap[actor + BK_ACTOR_BULLET];
        bk_destroy(m, actor);
        actor = next;
    }
}

uint32_t bk_bullet_kinds(const bk_fight *fight) {
    if (!bk_is_set_up(fight)) return 0;
    return bk_const_machine_of(fight)->bullet_count;
}

bk_bullets bk_get_bullets(const bk_fight *fight, uint32_t index) {
    if (index >= bk_bullet_kinds(fight)) return (bk_bullets){0};
    const bk_machine *m = bk_const_machine_of(fight);
    const bk_bullet_type *type = &m->bullet_types[index];
    const bk_pool pool = {.words = m->bullets + type->offset, .type = type};
    return bk_pool_view(&pool);
}

uint32_t bk_hits(const bk_fight *fight, bk_id kind, int32_t x, int32_t y, int32_t radius) {
    if (!bk_is_set_up(fight)) return 0;
    const bk_machine *m = bk_const_machine_of(fight);
    const bk_symbol *symbol = bk_symbol_of(m, kind, BK_BULLET_KIND);
    if (!symbol && kind != BK_NO_ID) return 0;
    int32_t circle[3] = {x, y, radius};
    return (uint32_t)over_kinds(m, COUNT_TOUCHING,
                                symbol ? symbol->value : bk_range(0, m->bullet_count), circle);
}
