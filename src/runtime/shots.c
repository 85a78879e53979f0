#include "runtime/shots.h"

#include "runtime/actors.h"
#include "runtime/fixed.h"
#include "runtime/tracks.h"

enum { ROW_MASK = (1 << BK_ROW_BITS) - 1, SHOT_WORDS = 5 };

static uint32_t kind_count(const bk_machine *m) {
    return bk_count_of(m->image, BK_SECTION_BULLETS);
}

/* Defers must not run in the middle of a pool's step, so the lost wait in a chain. */
static void owner_moved(void *context, uint32_t owner, int32_t row) {
    bk_machine *m = context;
    if (owner >= m->heap_limit) return;
    int32_t *bullet = &m->heap[owner + BK_ACTOR_BULLET];
    if (row >= 0) {
        *bullet = (*bullet & ~ROW_MASK) | row;
    } else {
        *bullet = ~(int32_t)m->lost_bullets;
        m->lost_bullets = owner;
    }
}

bk_pool bk_pool_of(const bk_machine *m, uint32_t kind) {
    const bk_bullet_type *type = &m->bullet_types[kind];
    bk_pool pool = {
        m->bullets + type->offset, type, m->kernel, m->world->now, owner_moved, (void *)m};
    return pool;
}

int32_t bk_fire(bk_machine *m, uint32_t firer, const int32_t *shot, uint32_t owner) {
    uint32_t kind = (uint32_t)shot[0];
    if (kind >= kind_count(m)) return -1;
    bk_pool pool = bk_pool_of(m, kind);
    int32_t row = bk_pool_fire(&pool, shot[1], shot[2], shot[3], shot[4], owner);
    if (row < 0) return -1;
    if (m->hooks.observe)
        bk_tell(m, BK_NOTE_FIRE, pool.type->symbol, bk_handle_of(m, firer), shot + 1, 4);
    return (int32_t)(kind << BK_ROW_BITS) | row;
}

void bk_fire_act(bk_machine *m, uint32_t firer, const int32_t *shot, uint32_t count,
                 uint32_t function, int32_t result[2]) {
    int32_t bullet = -1;
    uint32_t actor = 0;
    if ((uint32_t)shot[0] < kind_count(m)) {
        const bk_actor_type *type = &m->types[m->bullet_types[shot[0]].actor_type];
        actor = type->track_count ? bk_create(m, (uint32_t)(type - m->types)) : 0;
        bullet = bk_fire(m, firer, shot, actor);
        if (actor) {
            m->heap[actor + BK_ACTOR_BULLET] = bullet;
            bk_copy_words(&m->heap[actor + BK_ACTOR_POS], shot + 1, 2);
            bk_begin_track(m, actor, actor + m->track_slots[type->first_track].offset, function,
                           shot + SHOT_WORDS, count - SHOT_WORDS, bk_later(m, 1));
            if (bullet < 0) bk_destroy(m, actor);
        }
    }
    result[0] = bullet;
    result[1] = (int32_t)bk_handle_of(m, actor);
}

bool bk_locate_bullet(bk_machine *m, uint32_t actor) {
    uint32_t bullet = (uint32_t)m->heap[actor + BK_ACTOR_BULLET];
    if (bullet >> BK_ROW_BITS >= kind_count(m)) return false;
    bk_pool pool = bk_pool_of(m, bullet >> BK_ROW_BITS);
    return bk_pool_locate(&pool, bullet & ROW_MASK, &m->heap[actor + BK_ACTOR_POS]);
}

void bk_disown_bullet(bk_machine *m, uint32_t actor) {
    uint32_t bullet = (uint32_t)m->heap[actor + BK_ACTOR_BULLET];
    if (bullet >> BK_ROW_BITS >= kind_count(m)) return;
    bk_pool pool = bk_pool_of(m, bullet >> BK_ROW_BITS);
    bk_pool_disown(&pool, bullet & ROW_MASK);
}

static void one_bullet_native(bk_machine *m, bk_native native, const int32_t *args,
                              int32_t *result) {
    uint32_t kind = (uint32_t)args[0] >> BK_ROW_BITS;
    uint32_t row = (uint32_t)args[0] & ROW_MASK;
    if (kind >= kind_count(m) ||
        (native != BK_NATIVE_bullet_vanish && (uint32_t)args[1] > BK_BULLET_AGE)) {
        if (native == BK_NATIVE_bullet_get) *result = 0;
        return;
    }
    bk_pool pool = bk_pool_of(m, kind);
    if (native == BK_NATIVE_bullet_vanish) {
        bk_pool_vanish(&pool, row);
        return;
    }
    bk_bullet_value value = (bk_bullet_value)args[1];
    if (native == BK_NATIVE_bullet_get) *result = bk_pool_get(&pool, row, value);
    if (native == BK_NATIVE_bullet_set) bk_pool_set(&pool, row, value, args[2]);
    if (native == BK_NATIVE_bullet_change_to)
        bk_pool_change_to(&pool, row, value, args[2], args[3]);
    if (native == BK_NATIVE_bullet_change_by)
        bk_pool_change_by(&pool, row, value, args[2], args[3]);
}

/* A kind's rows are counted as the loop enters it, so the loop does not meet what it fires. */
static void next_bullet(const bk_machine *m, const int32_t *args, int32_t *result) {
    uint32_t kinds = (uint32_t)args[2];
    uint32_t kind = args[0] < 0 ? kinds & 0xFFFFU : (uint32_t)args[0] >> BK_ROW_BITS;
    uint32_t from = args[0] < 0 ? 0 : ((uint32_t)args[0] & ROW_MASK) + 1;
    int32_t rows = args[1];
    for (; kind < kind_count(m) && bk_in_range(kinds, kind); kind++, from = 0) {
        bk_pool pool = bk_pool_of(m, kind);
        if (from == 0) rows = (int32_t)bk_pool_rows(&pool);
        int32_t row = bk_pool_next(&pool, from);
        if (row < 0 || row >= rows) continue;
        result[0] = (int32_t)(kind << BK_ROW_BITS) | row;
        result[1] = rows;
        return;
    }
    result[0] = -1;
    result[1] = 0;
}

static uint32_t over_kinds(const bk_machine *m, bk_native native, uint32_t kinds,
                           const int32_t *circle) {
    uint32_t total = 0;
    for (uint32_t kind = kinds & 0xFFFFU; kind < kind_count(m) && bk_in_range(kinds, kind);
         kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        if (native == BK_NATIVE_clear) {
            bk_pool_clear(&pool);
        } else if (native == BK_NATIVE_count_bullets) {
            total += bk_pool_count(&pool);
        } else {
            bk_touch how = native == BK_NATIVE_hits     ? BK_TOUCH_COUNT
                           : native == BK_NATIVE_absorb ? BK_TOUCH_ABSORB
                                                        : BK_TOUCH_GRAZE;
            total += bk_pool_touch(&pool, how, circle[0], circle[1], circle[2]);
        }
    }
    return total;
}

void bk_bullet_native(bk_machine *m, bk_native native, const int32_t *args, int32_t *result) {
    if (native < BK_NATIVE_next_bullet) {
        one_bullet_native(m, native, args, result);
    } else if (native == BK_NATIVE_next_bullet) {
        next_bullet(m, args, result);
    } else {
        uint32_t kinds = (uint32_t)args[bk_native_words[native][0] - 1];
        uint32_t total = over_kinds(m, native, kinds, args);
        if (native != BK_NATIVE_clear) *result = (int32_t)total;
    }
}

void bk_step_bullets(bk_machine *m) {
    const bk_image *image = m->image;
    int32_t near = bk_num_sub(0, image->margin);
    bk_bounds bounds = {near, near, bk_num_add(image->field_width, image->margin),
                        bk_num_add(image->field_height, image->margin)};
    m->lost_bullets = 0;
    for (uint32_t kind = 0; kind < kind_count(m); kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        bk_pool_step(&pool, &bounds);
    }
    uint32_t actor = m->lost_bullets;
    while (actor && actor < m->heap_limit && m->heap[actor + BK_ACTOR_HANDLE] && !m->halted) {
        uint32_t next = ~(uint32_t)m->heap[actor + BK_ACTOR_BULLET];
        bk_destroy(m, actor);
        actor = next;
    }
}

uint32_t bk_bullet_kinds(const bk_fight *fight) {
    return kind_count(bk_const_machine_of(fight));
}

bk_bullets bk_get_bullets(const bk_fight *fight, uint32_t index) {
    const bk_machine *m = bk_const_machine_of(fight);
    bk_bullets view = {0};
    if (index >= kind_count(m)) return view;
    bk_pool pool = bk_pool_of(m, index);
    bk_pool_view(&pool, &view);
    view.kind = pool.type->symbol;
    return view;
}

uint32_t bk_hits(const bk_fight *fight, bk_id kind, int32_t x, int32_t y, int32_t radius) {
    const bk_machine *m = bk_const_machine_of(fight);
    const bk_symbol *symbol = bk_symbol_of(m, kind, BK_BULLET_KIND);
    if (!symbol && kind != BK_NO_ID) return 0;
    int32_t circle[3] = {x, y, radius};
    return over_kinds(m, BK_NATIVE_hits, symbol ? symbol->value : bk_range(0, kind_count(m)),
                      circle);
}
