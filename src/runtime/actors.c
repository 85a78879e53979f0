/* Creates, wakes, pauses and removes actors. */
#include "runtime/actors.h"

#include "runtime/doze.h"
#include "runtime/tracks.h"
#include "runtime/vm.h"

void bk_pack_lane(bk_machine *m, uint32_t index) {
    bk_lane lane = bk_lane_at(m, index);
    uint32_t kept = 0;
    uint32_t cursor = 0;
    if (!BK_IS_SMALL) bk_rouse_lane(m, index);
    for (uint32_t i = 0; i < lane.state->count; i++) {
        uint32_t actor = bk_actor_in(m, &lane, i);
        if (!actor) continue;
        int32_t *place = &m->heap[actor + BK_ACTOR_PLACE];
        *place = (int32_t)(kept << BK_TYPE_BITS) | (*place & ((1 << BK_TYPE_BITS) - 1));
        int32_t *soonest = &lane.soonest[kept / BK_LANE_BLOCK];
        if (!BK_IS_SMALL && (kept % BK_LANE_BLOCK == 0 || lane.wake[i] < *soonest))
            *soonest = lane.wake[i];
        lane.wake[kept] = lane.wake[i];
        lane.address[kept++] = (int32_t)actor;
        if (i < m->lane_cursor) cursor = kept;
    }
    if (index == m->lane) m->lane_cursor = cursor;
    lane.state->count = kept;
    lane.state->gone = 0;
    lane.state->quiet_until = 0;
    m->lane_changed = true;
}

bool bk_can_create(const bk_machine *m, uint32_t type) {
    if (bk_realm_of_type(m, type) == BK_REALM_LOOKS && !bk_has_looks(m)) return false;
    return m->pools[type].live < m->types[type].capacity;
}

static uint32_t take_record(bk_machine *m, uint32_t index) {
    const bk_actor_type *type = &m->types[index];
    bk_pool_state *pool = &m->pools[index];
    uint32_t actor = pool->free;
    if (actor) {
        if (actor >= m->heap_limit) return 0;
        pool->free = (uint32_t)m->heap[actor + BK_ACTOR_NUMBER];
    } else {
        if (pool->used + type->words > type->capacity * type->words) return 0;
        actor = type->pool + pool->used;
        pool->used += type->words;
        m->heap[actor + BK_ACTOR_PLACE] = 0;
    }
    pool->live++;
    return actor;
}

static void clear_record(bk_machine *m, const bk_actor_type *type, uint32_t actor) {
    const bk_track_slot *slots = m->track_slots + type->first_track;
    int32_t *record = m->heap + actor;
    uint32_t variables_end = type->track_count ? slots[0].offset : type->words;
    for (uint32_t i = BK_ACTOR_PAUSE; i < variables_end; i++) record[i] = 0;
    for (uint32_t i = 0; i < type->track_count; i++) bk_idle_track(record + slots[i].offset);
    uint32_t looks = type->look_words ? bk_looks_of(m, actor) : 0;
    if (looks) bk_zero_words(m->heap + looks, type->look_words);
}

#define MOST_USES (UINT32_MAX >> BK_TYPE_BITS)

static uint32_t new_handle(const bk_machine *m, uint32_t actor, uint32_t realm) {
    uint32_t uses = ((uint32_t)m->heap[actor + BK_ACTOR_PLACE] >> BK_TYPE_BITS) + 1;
    if (uses < MOST_USES && uses < BK_BY_NUMBER >> m->address_bits)
        return uses << m->address_bits | actor;
    /* Scripts cannot keep a handle to a bot or a bullet's actor, so those start their count again.
     */
    if (realm != BK_REALM_RULES && realm != BK_REALM_LOOKS) return 1U << m->address_bits | actor;
    return BK_BY_NUMBER | (!BK_IS_SMALL && realm == BK_REALM_LOOKS ? BK_OF_LOOKS : 0) |
           m->world->created[realm] % BK_OF_LOOKS;
}

uint32_t bk_create(bk_machine *m, uint32_t index) {
    if (!bk_can_create(m, index)) return 0;
    const bk_actor_type *type = &m->types[index];
    const bk_lane_type *lane_type = &m->lane_types[type->lane];
    bk_lane lane = bk_lane_at(m, type->lane);
    if (lane.state->count == lane_type->capacity) bk_pack_lane(m, type->lane);
    uint32_t actor = lane.state->count < lane_type->capacity ? take_record(m, index) : 0;
    if (!actor) return 0;

    uint32_t place = lane.state->count++;
    lane.wake[place] = BK_NEVER;
    lane.address[place] = (int32_t)actor;
    if (!BK_IS_SMALL && place % BK_LANE_BLOCK == 0) {
        bk_dozers *dozers = bk_dozers_of(m, type->lane);
        if (dozers) dozers->blocks[place / BK_LANE_BLOCK] = (bk_dozer_block){0};
        lane.soonest[place / BK_LANE_BLOCK] = BK_NEVER;
    }
    uint32_t *created = &m->world->created[lane_type->realm];
    *created = *created < INT32_MAX ? *created + 1 : 1;
    m->heap[actor + BK_ACTOR_HANDLE] = (int32_t)new_handle(m, actor, lane_type->realm);
    m->heap[actor + BK_ACTOR_NUMBER] = (int32_t)*created;
    m->heap[actor + BK_ACTOR_PLACE] = (int32_t)(place << BK_TYPE_BITS | index);
    clear_record(m, type, actor);
    return actor;
}

uint32_t bk_create_whole(bk_machine *m, uint32_t type) {
    uint32_t actor = bk_create(m, type);
    if (actor && m->types[type].init) bk_call(m, actor, m->types[type].init, NULL, 0, NULL);
    return actor;
}

void bk_release(bk_machine *m, uint32_t actor) {
    BK_ASSERT(actor < m->heap_limit);
    bk_pool_state *pool = &m->pools[bk_type_index_of(m, actor)];
    m->heap[actor + BK_ACTOR_NUMBER] = (int32_t)pool->free;
    pool->free = actor;
}

void bk_destroy(bk_machine *m, uint32_t actor) {
    int32_t *record = m->heap + actor;
    if (!actor || !record[BK_ACTOR_HANDLE]) return;
    int32_t handle = record[BK_ACTOR_HANDLE];
    bk_cancel_tracks(m, actor);
    if (record[BK_ACTOR_HANDLE] != handle) return; /* one of its defers has removed it */

    bk_rouse(m, actor);
    uint32_t type = bk_type_index_of(m, actor);
    bk_lane lane = bk_lane_at(m, m->types[type].lane);
    uint32_t place = (uint32_t)record[BK_ACTOR_PLACE] >> BK_TYPE_BITS;
    if (place < lane.state->count) {
        lane.wake[place] = BK_NEVER;
        lane.address[place] = -(record[BK_ACTOR_NUMBER] & INT32_MAX);
        lane.state->gone++;
    }
    uint32_t uses = handle < 0 ? MOST_USES : (uint32_t)handle >> m->address_bits;
    record[BK_ACTOR_PLACE] = (int32_t)(uses << BK_TYPE_BITS | type);
    record[BK_ACTOR_HANDLE] = 0;
    m->pools[type].live--;

    /* Code of its own may still be running, and must not find another actor in its record. */
    bk_activation *outermost = NULL;
    for (bk_activation *a = m->running; a; a = a->outer)
        if (a->self == actor) outermost = a;
    if (outermost)
        outermost->release_self = true;
    else
        bk_release(m, actor);
}

void bk_wake(bk_machine *m, uint32_t actor, int32_t when) {
    if (actor == m->turn) {
        m->woke_itself = true;
        return;
    }
    bk_rouse(m, actor);
    uint32_t index = bk_type_of(m, actor)->lane;
    bk_lane lane = bk_lane_at(m, index);
    uint32_t place = (uint32_t)m->heap[actor + BK_ACTOR_PLACE] >> BK_TYPE_BITS;
    if (!m->heap[actor + BK_ACTOR_HANDLE] || place >= lane.state->count || lane.wake[place] <= when)
        return;
    lane.wake[place] = when;
    if (when < lane.state->soonest) lane.state->soonest = when;
    if (BK_IS_SMALL) return;
    if (when < lane.soonest[place / BK_LANE_BLOCK]) lane.soonest[place / BK_LANE_BLOCK] = when;
    lane.state->busy_groups |= 1U << place / BK_LANE_GROUP % 32;
    if (index == m->lane && when <= m->world->now) m->lane_changed = true;
}

void bk_pause_actor(bk_machine *m, uint32_t actor, int32_t turns) {
    if (!actor || turns <= m->heap[actor + BK_ACTOR_PAUSE]) return;
    if (bk_realm_of_type(m, bk_type_index_of(m, actor)) == BK_REALM_BULLET) return;
    m->heap[actor + BK_ACTOR_PAUSE] = turns;
    bk_wake(m, actor, m->world->now);
}

uint32_t bk_looks_of(const bk_machine *m, uint32_t actor) {
    if (!actor || !bk_has_looks(m)) return 0;
    const bk_actor_type *type = bk_type_of(m, actor);
    if (!type->look_words) return 0;
    uint32_t slot = (actor - type->pool) / type->words;
    return slot < type->capacity ? type->look_pool + slot * type->look_words : 0;
}
