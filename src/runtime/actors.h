/* Actors: their pools and their places in the running order (actors.c), finding them
 * (actors_search.c), and the messages that they get (actors_messages.c). */
#ifndef BK_RUNTIME_ACTORS_H
#define BK_RUNTIME_ACTORS_H

#include "runtime/doze.h"

/* A lane's arrays. */
typedef struct bk_lane {
    bk_lane_state *state;
    int32_t *wake, *address, *soonest;
} bk_lane;

BK_ALWAYS_INLINE bk_lane bk_lane_at(const bk_machine *m, uint32_t index) {
    BK_ASSERT(index < m->lane_count);
    const bk_lane_type *type = &m->lane_types[index];
    bk_lane lane;
    lane.state = &m->lanes[index];
    lane.wake = m->lane_words + type->offset;
    lane.address = lane.wake + type->capacity;
    lane.soonest = lane.address + type->capacity;
    return lane;
}

/** The actor at a place in a lane, or 0 if it has gone. */
BK_ALWAYS_INLINE uint32_t bk_actor_in(const bk_machine *m, const bk_lane *lane, uint32_t index) {
    uint32_t address = (uint32_t)lane->address[index];
    return address < m->heap_limit ? address : 0;
}

/** Whether a pool has room. */
bool bk_can_create(const bk_machine *m, uint32_t type);

/** A new actor of the type `index`, last in its lane, with zeroed variables and idle tracks; 0 if
 * there is no room. */
uint32_t bk_create(bk_machine *m, uint32_t index);

/** bk_create, and then the type's initial values, tracks and `init`. */
uint32_t bk_create_whole(bk_machine *m, uint32_t type);

/** Cancels an actor's tracks and removes it. */
void bk_destroy(bk_machine *m, uint32_t actor);

/** Returns a gone actor's record to its pool. */
void bk_release(bk_machine *m, uint32_t actor);

/** Closes the gaps that gone actors left in a lane. */
void bk_pack_lane(bk_machine *m, uint32_t index);

/** Gives an actor a turn no later than the frame `when`. */
void bk_wake(bk_machine *m, uint32_t actor, int32_t when);

/** Makes an actor sit out its next `turns` turns, unless it is to sit out more already. */
void bk_pause_actor(bk_machine *m, uint32_t actor, int32_t turns);

/** The address of an actor's cosmetic variables; 0 if it has none or nobody watches. */
BK_FOR_NATIVE uint32_t bk_looks_of(const bk_machine *m, uint32_t actor);

/* Where a walk over actors stands; zero at first. It stays good if actors are removed. */
typedef struct bk_actor_cursor {
    uint32_t lane, number;
} bk_actor_cursor;

/** The next actor of a realm, among a range of types, in running order; 0 after the last. */
uint32_t bk_next_of(const bk_machine *m, bk_realm realm, uint32_t types, bk_actor_cursor *cursor);

/** Steps a script's loop over a range of types: a handle, and then a cursor. */
BK_FOR_NATIVE void bk_next_in_loop(const bk_machine *m, uint32_t types, int32_t loop[3]);

/** The same, given a bit for each lane that the types are in. */
BK_FOR_NATIVE void bk_next_in_lanes(const bk_machine *m, uint32_t lanes, uint32_t types,
                                    int32_t loop[3]);

/** The first actor among a range of types, or 0. bk_first_of is quicker where it can only be one.
 */
BK_FOR_NATIVE uint32_t bk_search_for_first(const bk_machine *m, uint32_t types);

BK_INLINE_FOR_SPEED uint32_t bk_first_of(const bk_machine *m, uint32_t types) {
    uint32_t first = BK_RANGE_FIRST(types);
    if (BK_RANGE_COUNT(types) != 1 || m->types[first].capacity != 1)
        return bk_search_for_first(m, types);
    return m->pools[first].live && m->pools[first].used ? m->types[first].pool : 0;
}

static inline int32_t bk_count_actors(const bk_machine *m, uint32_t types) {
    uint32_t count = 0;
    for (uint32_t type = BK_RANGE_FIRST(types); bk_in_range(types, type); type++)
        count += m->pools[type].live;
    return (int32_t)count;
}

/** An actor's function for a selector, or 0. */
static inline uint32_t bk_method_of(const bk_machine *m, uint32_t actor, uint32_t selector) {
    const uint32_t *methods = bk_section_of(m->image, BK_SECTION_METHODS);
    if (selector >= m->image->selectors) return 0;
    return methods[bk_type_index_of(m, actor) * m->image->selectors + selector];
}

/** Runs an actor's handler for a message, then wakes its tracks that await it. Given a call, it
 * wakes only the track that runs that one. */
void bk_deliver(bk_machine *m, uint32_t actor, bk_id message, const int32_t *fields,
                bk_call_id call);

BK_INLINE_FOR_SPEED bk_realm bk_realm_of_type(const bk_machine *m, uint32_t type) {
    BK_ASSERT(type < m->type_count);
    return (bk_realm)m->lane_types[m->types[type].lane].realm;
}

#endif
