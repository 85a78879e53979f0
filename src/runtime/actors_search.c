/* Finds actors: by number, or the next of some types in running order. A lane lists its actors
 * oldest first, so it is sorted by their numbers. */
#include "runtime/actors.h"

/* An actor that has gone leaves its number behind, negated. */
static uint32_t number_at(const bk_machine *m, const bk_lane *lane, uint32_t index) {
    uint32_t actor = bk_actor_in(m, lane, index);
    return actor ? (uint32_t)m->heap[actor + BK_ACTOR_NUMBER] : 0U - (uint32_t)lane->address[index];
}

/* The first place in a lane whose actor is newer than the one with this number. */
static uint32_t place_after(const bk_machine *m, const bk_lane *lane, uint32_t number) {
    uint32_t low = 0;
    uint32_t high = number ? lane->state->count : 0;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (number_at(m, lane, middle) <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t bk_record_by_number(const bk_machine *m, uint32_t handle) {
#ifdef BK_SMALL
    /* A console has few actors, and room for little code. */
    const bk_actor_type *type = m->types;
    for (const bk_pool_state *pool = m->pools; pool < m->pools + m->type_count; pool++, type++)
        for (uint32_t actor = type->pool; actor < type->pool + pool->used; actor += type->words)
            if ((uint32_t)m->heap[actor + BK_ACTOR_HANDLE] == handle) return actor;
#else
    uint32_t realm = handle & BK_OF_LOOKS ? BK_REALM_LOOKS : BK_REALM_RULES;
    for (uint32_t number = handle % BK_OF_LOOKS;
         number <= m->world->created[realm] && number <= INT32_MAX; number += BK_OF_LOOKS) {
        for (uint32_t index = 0; index < m->lane_count; index++) {
            if (m->lane_types[index].realm != realm) continue;
            bk_lane lane = bk_lane_at(m, index);
            uint32_t after = place_after(m, &lane, number);
            uint32_t actor = after ? bk_actor_in(m, &lane, after - 1) : 0;
            if (actor && (uint32_t)m->heap[actor + BK_ACTOR_HANDLE] == handle) return actor;
        }
    }
#endif
    return 0;
}

/* The first lane of a realm, from `first` on, in which one of the types has an actor. */
BK_ALWAYS_INLINE uint32_t lane_holding(const bk_machine *m, bk_realm realm, uint32_t types,
                                       uint32_t first) {
    uint32_t found = m->lane_count;
    for (uint32_t type = BK_RANGE_FIRST(types), end = type + BK_RANGE_COUNT(types); type < end;
         type++) {
        if (!m->pools[type].live) continue;
        uint32_t lane = m->types[type].lane;
        if (lane >= first && lane < found && m->lane_types[lane].realm == (uint32_t)realm)
            found = lane;
    }
    return found;
}

/* The first actor of the types, from a place in the cursor's lane on, that is after the cursor. */
BK_ALWAYS_INLINE uint32_t next_in_lane(const bk_machine *m, const bk_lane *lane, uint32_t place,
                                       uint32_t types, bk_actor_cursor *cursor) {
    for (; place < lane->state->count; place++) {
        uint32_t actor = bk_actor_in(m, lane, place);
        if (!actor || !bk_in_range(types, bk_type_index_of(m, actor))) continue;
        if ((uint32_t)m->heap[actor + BK_ACTOR_NUMBER] <= cursor->number) continue;
        cursor->number = (uint32_t)m->heap[actor + BK_ACTOR_NUMBER];
        return actor;
    }
    return 0;
}

uint32_t bk_next_of(const bk_machine *m, bk_realm realm, uint32_t types, bk_actor_cursor *cursor) {
    for (; cursor->lane < m->lane_count; cursor->lane++, cursor->number = 0) {
        /* A console has too few actors to be worth a search for the next lane that has one. */
        if (BK_IS_SMALL && m->lane_types[cursor->lane].realm != (uint32_t)realm) continue;
        if ((!BK_IS_SMALL && !cursor->number) ||
            m->lane_types[cursor->lane].realm != (uint32_t)realm) {
            cursor->number = 0;
            cursor->lane = lane_holding(m, realm, types, cursor->lane);
            if (cursor->lane == m->lane_count) break;
        }
        bk_lane lane = bk_lane_at(m, cursor->lane);
        uint32_t actor =
            next_in_lane(m, &lane, place_after(m, &lane, cursor->number), types, cursor);
        if (actor) return actor;
    }
    return 0;
}

BK_ALWAYS_INLINE void step_loop(const bk_machine *m, int32_t loop[3], uint32_t actor,
                                bk_actor_cursor cursor) {
    loop[0] = (int32_t)bk_handle_of(m, actor);
    loop[1] = (int32_t)cursor.lane;
    loop[2] = (int32_t)cursor.number;
}

void bk_next_in_loop(const bk_machine *m, uint32_t types, int32_t loop[3]) {
    bk_actor_cursor cursor = {(uint32_t)loop[1], (uint32_t)loop[2]};
    uint32_t actor = bk_next_of(m, bk_realm_of_type(m, BK_RANGE_FIRST(types)), types, &cursor);
    step_loop(m, loop, actor, cursor);
}

void bk_next_in_lanes(const bk_machine *m, uint32_t lanes, uint32_t types, int32_t loop[3]) {
    const int32_t *const heap = m->heap;
    const uint32_t limit = m->heap_limit;
    uint32_t lane = (uint32_t)loop[1], number = (uint32_t)loop[2], place = 0;
    /* While the last actor lives, it says where to go on from, and that saves a search. */
    if (number) {
        const uint32_t last = (uint32_t)loop[0] & m->address_mask;
        if (BK_UNLIKELY(last >= limit || heap[last + BK_ACTOR_HANDLE] != loop[0])) {
            bk_next_in_loop(m, types, loop);
            return;
        }
        place = ((uint32_t)heap[last + BK_ACTOR_PLACE] >> BK_TYPE_BITS) + 1;
    }
    for (lanes = lane < 32 ? lanes >> lane << lane : 0; lanes;
         lanes &= lanes - 1, place = number = 0) {
        lane = bk_lowest_bit(lanes);
        const uint32_t count = m->lanes[lane].count;
        if (place >= count) continue;
        if (BK_UNLIKELY(count > BK_LANE_BLOCK && !place)) {
            step_loop(m, loop, 0, (bk_actor_cursor){lane, 0});
            bk_next_in_loop(m, types, loop);
            return;
        }
        const int32_t *addresses = bk_lane_at(m, lane).address;
        do {
            const uint32_t actor = (uint32_t)addresses[place];
            if (actor >= limit) continue;
            const int32_t *record = heap + actor;
            if (!bk_in_range(types, (uint32_t)record[BK_ACTOR_PLACE] % BK_MAX_TYPES)) continue;
            if ((uint32_t)record[BK_ACTOR_NUMBER] <= number) continue;
            loop[0] = record[BK_ACTOR_HANDLE];
            loop[1] = (int32_t)lane;
            loop[2] = record[BK_ACTOR_NUMBER];
            return;
        } while (++place < count);
    }
    step_loop(m, loop, 0, (bk_actor_cursor){lane, 0});
}

uint32_t bk_search_for_first(const bk_machine *m, uint32_t types) {
    if (BK_RANGE_COUNT(types) == 0) return 0;
    bk_actor_cursor cursor = {0, 0};
    return bk_next_of(m, bk_realm_of_type(m, BK_RANGE_FIRST(types)), types, &cursor);
}
